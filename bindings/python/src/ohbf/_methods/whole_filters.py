"""Merging, comparing, copying and clearing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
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
        return self._merge(library().ohbf_union, other)

    def __iand__(self, other: OneHashBloomFilter) -> Self:
        if not self._merges_with(other):
            return NotImplemented
        return self._merge(library().ohbf_intersect, other)

    def union(self, *others: OneHashBloomFilter) -> Self:
        """Return a new filter with the keys of this one and of all the others, as `|` does."""
        return self._merged(library().ohbf_union, others)

    def intersection(self, *others: OneHashBloomFilter) -> Self:
        """Return a new filter with the bits that this one and all the others have, as `&` does."""
        return self._merged(library().ohbf_intersect, others)

    def issubset(self, other: OneHashBloomFilter) -> bool:
        """Whether `other` has every bit of this filter, and so reports all of its keys present.

        False is certain. True may be a false positive. The two must agree as for a union.
        """
        self._require_filter(other)
        return _is_subset(self._handle, other._handle)

    def issuperset(self, other: OneHashBloomFilter) -> bool:
        """Whether `other.issubset(self)`."""
        self._require_filter(other)
        return _is_subset(other._handle, self._handle)

    def __le__(self, other: OneHashBloomFilter) -> bool:
        return self.issubset(other) if _is_filter(other) else NotImplemented

    def __ge__(self, other: OneHashBloomFilter) -> bool:
        return self.issuperset(other) if _is_filter(other) else NotImplemented

    def __lt__(self, other: OneHashBloomFilter) -> bool:
        return self.issubset(other) and self != other if _is_filter(other) else NotImplemented

    def __gt__(self, other: OneHashBloomFilter) -> bool:
        return self.issuperset(other) and self != other if _is_filter(other) else NotImplemented

    def _merged(self, function: Callable[..., int], others: Sequence[OneHashBloomFilter]) -> Self:
        for other in others:
            self._require_filter(other)
        merged = self.copy()
        for other in others:
            merged._merge(function, other)
        return merged

    def _merge(self, function: Callable[..., int], other: OneHashBloomFilter) -> Self:
        self._handle.search_start = 0
        check(self._handle.write(function, other._handle.pointer))
        return self

    def _require_filter(self, other: object) -> None:
        if not self._merges_with(other):
            raise TypeError(
                f"expected a filter, not {type(other).__name__}. Several filters are separate "
                "arguments, and keys go to update or contains_many"
            )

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
        made._set_attributes(self._attributes())
        return made

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        from copy import deepcopy

        made = memo[id(self)] = self.copy()
        made._set_attributes(deepcopy(self._attributes(), memo))
        return made

    def clear(self) -> None:
        """Remove every key."""
        check(self._handle.write(library().ohbf_clear))


def _is_subset(a: Handle, b: Handle) -> bool:
    subset = c_bool()
    check(library().ohbf_is_subset(a.pointer, b.pointer, byref(subset)))
    return subset.value


def _is_filter(value: object) -> TypeGuard[OneHashBloomFilter]:
    return isinstance(getattr(value, "_handle", None), Handle)
