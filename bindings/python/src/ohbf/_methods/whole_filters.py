"""Merging, comparing, copying and clearing."""

from __future__ import annotations

from ctypes import byref, c_bool
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeGuard

from .. import _arguments
from .._handle import Handle, new_handle
from .._library import check, library
from .base import Base

if TYPE_CHECKING:
    from typing_extensions import Self

    from .._filter import OneHashBloomFilter


class WholeFilters(Base):
    def __or__(self, other: OneHashBloomFilter) -> Self:
        """A filter with the keys of both, and the sum of their lens. Both must be plain."""
        return self.copy().__ior__(other) if self._merges_with(other) else NotImplemented

    def __and__(self, other: OneHashBloomFilter) -> Self:
        """A filter with the bits that both have, and the smaller len."""
        return self.copy().__iand__(other) if self._merges_with(other) else NotImplemented

    def __ior__(self, other: OneHashBloomFilter) -> Self:
        if not self._merges_with(other):
            return NotImplemented
        check(self._handle.write(library().ohbf_union, other._handle.pointer))
        return self

    def __iand__(self, other: OneHashBloomFilter) -> Self:
        if not self._merges_with(other):
            return NotImplemented
        check(self._handle.write(library().ohbf_intersect, other._handle.pointer))
        return self

    def _merges_with(self, other: object) -> bool:
        """Whether `other` is a filter. This checks hash_fn; the library checks the rest."""
        if not _is_filter(other):
            return False
        if self.hash_fn is not None and other.hash_fn not in (None, self.hash_fn):
            raise ValueError(f"filters differ: hash_fn is {self.hash_fn!r} and {other.hash_fn!r}")
        return True

    def __eq__(self, other: object) -> bool:
        """Whether the parameters and bits are the same, whatever the lens."""
        if not _is_filter(other):
            return NotImplemented
        equal = c_bool()
        check(library().ohbf_equal(self._handle.pointer, other._handle.pointer, byref(equal)))
        return equal.value

    def copy(self, *, concurrent: bool = False, threads: SupportsIndex | None = None) -> Self:
        """Return an independent copy, which is concurrent if this filter is or if you ask.

        It has this filter's `threads` unless you give another number. The copy of a shared filter
        or of a view is a private snapshot, which can be written to.
        """
        options = _arguments.options(hash=self.hash, concurrent=concurrent, threads=threads)
        made = self._from_handle(
            new_handle(library().ohbf_copy, self._handle.pointer, options), self.hash_fn
        )
        made._set_attributes(getattr(self, "__dict__", {}))
        return made

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        from copy import deepcopy

        made = memo[id(self)] = self.copy()
        made._set_attributes(deepcopy(getattr(self, "__dict__", {}), memo))
        return made

    def clear(self) -> None:
        """Remove every key."""
        check(self._handle.write(library().ohbf_clear))


def _is_filter(value: object) -> TypeGuard[OneHashBloomFilter]:
    return isinstance(getattr(value, "_handle", None), Handle)
