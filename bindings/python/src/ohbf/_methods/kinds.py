"""What a filter was made for, and the calls that only some kinds have."""

from __future__ import annotations

import ctypes
from typing import TYPE_CHECKING

from .. import _abi, _arguments, _times
from .._handle import new_handle
from .._library import check, library
from .base import Base

if TYPE_CHECKING:
    from datetime import datetime

    from typing_extensions import Buffer, Self


class Kinds(Base):
    @property
    def capacity(self) -> int | None:
        """The capacity that was asked for.

        It is None for a filter made from sizes, and for a plain one that was saved or pickled
        without metadata.
        """
        return self._handle.traits.capacity

    @property
    def rate(self) -> float | None:
        """The false-positive rate that was asked for, or None where `capacity` is."""
        return self._handle.traits.rate

    @property
    def ttl(self) -> float | None:
        """The seconds for which an expiring filter keeps a key, or None for another kind."""
        return self._handle.traits.ttl

    @property
    def overfull(self) -> bool | None:
        """Whether `current_fp_rate` is over 1.5 times `rate`, or None if `rate` is.

        It reads every bit.
        """
        out = ctypes.c_int()
        check(library().ohbf_overfull(self._handle.pointer, ctypes.byref(out)))
        return None if out.value < 0 else bool(out.value)

    @property
    def metadata(self) -> bytes:
        """Up to 64 KiB of your own, saved with the filter. A shared file's or a view's is fixed."""
        out, length = bytes(_abi.MAX_METADATA), ctypes.c_size_t()
        check(library().ohbf_metadata(self._handle.pointer, out, len(out), ctypes.byref(length)))
        return out[: length.value]

    @metadata.setter
    def metadata(self, metadata: Buffer) -> None:
        data = _arguments.metadata_bytes(metadata)
        check(self._handle.write(library().ohbf_set_metadata, data, len(data)))

    def advance(self, seconds: float | datetime) -> None:
        """Move a manual clock to a time: seconds since 1970, or a datetime.

        An earlier time than the clock's changes nothing. A datetime without a zone is in UTC.
        """
        check(self._handle.write(library().ohbf_advance, _times.nanoseconds_since_1970(seconds)))

    def flatten(self) -> Self:
        """Return a plain filter with the keys that a counting or an expiring one has now.

        It takes a quarter of the memory, and can be merged. A plain filter gives a copy.
        """
        options = _arguments.options(hash=self.hash)
        handle = new_handle(library().ohbf_flatten, self._handle.pointer, options)
        made = self._from_handle(handle, self.hash_fn)
        made._set_attributes(self._attributes())
        return made
