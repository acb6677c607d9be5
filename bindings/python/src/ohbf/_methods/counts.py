"""What a filter holds: its counts, its rates and its bits."""

from __future__ import annotations

import math
from itertools import chain
from typing import SupportsIndex

from .._arguments import unsigned
from .._library import check, library
from .base import Base

_QUICK_TO_READ = 1 << 24  # bytes
_PIECE = 1 << 16


class Counts(Base):
    def __len__(self) -> int:
        """The number of adds, duplicates included, less any removes.

        A test-and-add counts only a new key, except in a counting filter.
        """
        return self._handle.read_integer(library().ohbf_len)

    def __bool__(self) -> bool:
        """False if the filter is empty: also when `&` has left no bit, or every key has expired."""
        if len(self) == 0:
            return False
        if self.kind == "expiring":
            return self.fill_ratio() > 0
        if self.kind != "plain" or (start := self._handle.search_start) is None:
            return True
        size = self.byte_count
        for at in chain(range(start, size, _PIECE), range(0, start, _PIECE)):
            if (piece := self.bits(at, min(_PIECE, size - at))) != bytes(len(piece)):
                self._handle.search_start = at
                return True
        return False

    def expected_fp_rate(self) -> float:
        """Return the false-positive rate that the layout's formula predicts at `len(self)`."""
        return self._handle.read_float(library().ohbf_expected_fp_rate)

    def fill_ratio(self) -> float:
        """Return the share of bits that are set: 0.4 to 0.5 at capacity.

        Like `current_fp_rate` and `approx_count` it reads every bit, so duplicates and unions
        do not distort it. Beside adds, each lies between its values at the call's start and end.
        """
        return self._handle.read_float(library().ohbf_fill_ratio)

    def current_fp_rate(self) -> float:
        """Return the chance that a key never added is reported present."""
        return self._handle.read_float(library().ohbf_current_fp_rate)

    def approx_count(self) -> float:
        """Estimate the distinct keys: inf when every bit is set, and too many after `&`."""
        return self._handle.read_float(library().ohbf_approx_count)

    def bits(self, offset: SupportsIndex = 0, size: SupportsIndex | None = None) -> bytes:
        """Return `size` bytes of the bit array from byte `offset` on, by default all of them.

        Bit i is bit i % 8 of byte i // 8.
        """
        start = unsigned(offset, "offset", 0, self.byte_count)
        rest = self.byte_count - start
        out = bytes(rest if size is None else unsigned(size, "size", 0, rest))
        # No one else has `out` yet, so filling it in place is safe and spares a copy.
        check(library().ohbf_read_bits(self._handle.pointer, start, out, len(out)))
        return out

    def __repr__(self) -> str:
        # The seed may be a secret, and a repr ends up in logs.
        traits = self._handle.traits
        words = [type(self).__name__]
        words += [self.kind] * (self.kind != "plain") + [self.layout, self.hash]
        words += ["seeded"] * bool(self.seed) + ["shared"] * traits.shared
        words += ["concurrent"] * self.concurrent + ["read-only"] * traits.read_only
        words.append(f"k={self.k}")
        try:
            words.append(f"bits={self.bit_count}")
            words += self._figures()
        except ValueError:
            words.append("closed")
        return f"<{' '.join(words)}>"

    def _figures(self) -> list[str]:
        """The figures for a repr. It leaves out those that would mislead, or take long to get."""
        length, ttl = len(self), self._handle.traits.ttl
        # An expiring filter's len includes the keys that it has forgotten.
        figures = [f"len={length}" if ttl is None else f"ttl={ttl:.10g}s"]
        if self.byte_count <= _QUICK_TO_READ:
            # Duplicates, test-and-adds and merges all lead the rate that len predicts astray.
            expected, current = self.expected_fp_rate(), self.current_fp_rate()
            if ttl is None and math.isclose(expected, current, rel_tol=0.1):
                figures.append(f"expected_fp_rate={expected:.3g}")
            else:
                figures.append(f"current_fp_rate={current:.3g}")
        return figures
