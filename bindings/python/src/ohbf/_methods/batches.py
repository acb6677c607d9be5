"""Many keys, or many external hashes, in one call."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, SupportsIndex

from .. import _abi, _columns
from .._batch import Batch, Operation
from .._handle import Handle
from .._keys import Keys, given_hash
from .._library import error
from .base import Base


class Batches(Base):
    def update(self, keys: Keys) -> None:
        """Add many keys, far faster than a loop does.

        `keys` is any iterable, a NumPy array, or an Arrow, pandas or Polars column or table,
        whose nulls are skipped. At a bad key it stops, with the earlier keys added.
        """
        _run(self._handle, "add_many", keys, self._handle.to_hash)

    def contains_many(self, keys: Keys) -> Any:
        """Return `key in self` for each key, and False for each null.

        For an array or a column the result is a boolean mask of the same library.
        Otherwise it is a list.
        """
        return _run(self._handle, "contains_many", keys, self._handle.to_hash)

    def test_and_add_many(self, keys: Keys) -> Any:
        """Return `test_and_add` of each key in turn, in the form that `contains_many` does.

        Any exception, Ctrl-C too, stops it with the earlier keys added. Their answers, which
        asking again would not give, are a list in the exception's `answers`.
        """
        return _run(self._handle, "test_and_add_many", keys, self._handle.to_hash)

    def remove_many(self, keys: Keys) -> Any:
        """Return `remove` of each key in turn, as `test_and_add_many` does for its keys."""
        return _run(self._handle, "remove_many", keys, self._handle.to_hash)

    # The extension replaces the four above, and hands back the calls that it does not take.
    _update_in_python = update
    _contains_many_in_python = contains_many
    _test_and_add_many_in_python = test_and_add_many
    _remove_many_in_python = remove_many

    def update_hashes(self, values: Iterable[SupportsIndex]) -> None:
        """`update`, for external hashes. Arrays and columns of uint64 are read in place."""
        _run(self._handle, "add_many", values, given_hash)

    def contains_hashes(self, values: Iterable[SupportsIndex]) -> Any:
        """`contains_many`, for external hashes."""
        return _run(self._handle, "contains_many", values, given_hash)

    def test_and_add_hashes(self, values: Iterable[SupportsIndex]) -> Any:
        """`test_and_add_many`, for external hashes."""
        return _run(self._handle, "test_and_add_many", values, given_hash)

    def remove_hashes(self, values: Iterable[SupportsIndex]) -> Any:
        """`remove_many`, for external hashes."""
        return _run(self._handle, "remove_many", values, given_hash)


def _run(
    handle: Handle, operation: Operation, keys: object, to_hash: Callable[[Any], int] | None
) -> Any:
    batch = Batch(handle, operation, to_hash)
    try:
        if handle.closed:
            raise error(_abi.ERR_BAD_HANDLE)
        result = _columns.run(batch, keys)
        if batch.growth_error is not None:
            raise batch.growth_error
        return result
    except BaseException as failure:
        if operation in ("test_and_add_many", "remove_many"):
            vars(failure)["answers"] = batch.answers_so_far()
        raise
