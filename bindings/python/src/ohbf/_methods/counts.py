"""What a filter holds: its counts, its rates and its bits."""

from __future__ import annotations

from typing import SupportsIndex

from .._arguments import unsigned
from .._library import check, library
from .base import Base


class Counts(Base):
    def __len__(self) -> int:
        """The number of adds, duplicates included. A test-and-add counts only a new key."""
        return self._handle.read_integer(library().ohbf_len)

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
        shape = f"{self.layout} {self.hash}{' seeded' * bool(self.seed)}"
        try:
            state = f"len={len(self)} expected_fp_rate={self.expected_fp_rate():.3g}"
        except ValueError:
            state = "closed"
        concurrent = " concurrent" * self.concurrent
        return (
            f"<{type(self).__name__} {shape}{concurrent} k={self.k} bits={self.bit_count} {state}>"
        )
