"""Freeing a filter's memory, and reporting it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import _abi
from .._library import error
from .base import Base

if TYPE_CHECKING:
    from typing_extensions import Self


class Lifetime(Base):
    @property
    def closed(self) -> bool:
        """Whether `close` has been called."""
        return self._handle.closed

    def close(self) -> None:
        """Free the bits now, instead of with the object. Later use raises ValueError.

        Calls that are under way in other threads end safely. A second close does nothing.
        """
        self._handle.close()

    def __enter__(self) -> Self:
        if self.closed:
            raise error(_abi.ERR_BAD_HANDLE)
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __sizeof__(self) -> int:
        """Counts the bits, so that caches and schedulers that weigh objects see them.

        A view's bits are its buffer's, and are not counted again.
        """
        has_bits = not self.closed and self._handle.viewed is None
        return object.__sizeof__(self) + (self.byte_count if has_bits else 0)
