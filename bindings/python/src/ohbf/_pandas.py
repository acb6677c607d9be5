"""Reads pandas' series, indexes, arrays and data frames, as the NumPy or Arrow data they hold."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from . import _in_place, _numpy
from ._batch import Batch
from ._in_place import Described

# NumPy makes an array of these classes' very elements, once their nulls are gone.
_LIKE_NUMPY = (
    pd.arrays.NumpyExtensionArray,
    pd.arrays.IntegerArray,
    pd.arrays.FloatingArray,
    pd.arrays.BooleanArray,
    pd.arrays.TimedeltaArray,
)


@dataclass(frozen=True)
class _Rows:
    """The columns of a data frame or the levels of a MultiIndex, each with its name."""

    members: list[tuple[object, Any]]
    length: int

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, part: slice) -> _Rows:
        members = [(name, member[part]) for name, member in self.members]
        return _Rows(members, len(range(self.length)[part]))


@dataclass(frozen=True)
class _Coded:
    """Codes that pick from an index without nulls. A code of -1 is a null."""

    codes: Any
    values: Any

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, part: Any) -> _Coded:
        return _Coded(self.codes[part], self.values)


def names(column: Any) -> list[object]:
    if isinstance(column, pd.MultiIndex):
        return list(column.names)
    return list(column.columns) if isinstance(column, pd.DataFrame) else []


def chunks(batch: Batch, column: Any) -> Iterator[Any]:
    data = _data(column)
    if _is_arrow(data):
        yield from _arrow_reader().chunks(batch, data)
    elif isinstance(data, _Coded):
        yield from batch.chunks_of_indices(data)
    elif isinstance(data, _Rows):
        # The library needs each member in one piece, so a chunk ends where any Arrow chunk does.
        cuts = {0, len(data)}
        for _, member in data.members:
            cuts.update(accumulate(map(len, member.chunks)) if _is_arrow(member) else ())
        for start, stop in pairwise(sorted(cuts)):
            yield from batch.chunks(data[start:stop], 8 * len(data.members))
    else:
        yield from batch.chunks(data, 8)


def describe(chunk: Any) -> Described:
    if _is_arrow(chunk):
        described: Described = _arrow_reader().describe(chunk)
        return described
    keep = _valid(chunk)
    if keep is None or keep.all():
        return _describe_where(None, chunk)
    return _describe_where(keep, chunk) if keep.any() else []


def aligned(answers: memoryview, column: Any) -> Any:
    found = _numpy.spread(answers, None if len(answers) == len(column) else _valid(_data(column)))
    if isinstance(column, pd.Series):
        return pd.Series(found, index=column.index, name=column.name, copy=False)
    if isinstance(column, pd.DataFrame):
        return pd.Series(found, index=column.index, copy=False)
    return found


def _data(column: Any) -> Any:
    """What a column holds: _Rows, _Coded, an Arrow chunked array, or one of pandas' arrays."""
    if isinstance(column, pd.DataFrame):
        return _Rows([(name, _data(member)) for name, member in column.items()], len(column))
    if isinstance(column, pd.MultiIndex):
        levels = [
            _data(column.get_level_values(i)) if level.hasnans else _Coded(codes, level)
            for i, (codes, level) in enumerate(zip(column.codes, column.levels, strict=True))
        ]
        return _Rows(list(zip(column.names, levels, strict=True)), len(column))
    array = getattr(column, "array", column)
    if isinstance(array, pd.Categorical):
        return _Coded(array.codes, array.categories)
    return array.__arrow_array__() if isinstance(array, pd.arrays.ArrowExtensionArray) else array


def _valid(data: Any) -> Any:
    """Which keys are not null, or None if all."""
    if isinstance(data, _Rows):
        return _numpy.in_all(_valid(member) for _, member in data.members)
    if isinstance(data, _Coded):
        return data.codes >= 0
    if _is_arrow(data):
        return np.asarray(_arrow_reader().valid_in_column(data))
    if isinstance(data, pd.arrays.NumpyExtensionArray):
        values = np.asarray(data)
        if values.dtype.kind in "iu":
            return None
        if pd.api.types.infer_dtype(values).startswith("mixed") and _has_a_tuple(values):
            return ~np.fromiter(map(_is_null, values), bool)
    return ~np.asarray(data.isna())


def _has_a_tuple(values: Any) -> bool:
    return any(issubclass(kind, tuple) for kind in set(map(type, values)))


def _is_null(value: object) -> bool:
    return any(map(_is_null, value)) if isinstance(value, tuple) else pd.isna(value) is True


def _describe_where(keep: Any, data: Any) -> Described:
    """The keys that a mask keeps: at least one, and no null. None keeps them all."""
    if isinstance(data, _Rows):
        return _in_place.rows(data.members, functools.partial(_describe_where, keep))
    if _is_arrow(data):
        pieces = [piece for piece in data.chunks if len(piece)]
        whole = pieces[0] if len(pieces) == 1 else data.combine_chunks()
        described: Described = _arrow_reader().describe_where(keep, whole)
        return described
    data = data if keep is None else data[keep]
    if isinstance(data, _Coded):
        if len(data) < len(data.values):
            return _describe_where(None, _data(data.values.take(data.codes)))
        codes = np.ascontiguousarray(data.codes, np.uint32)
        values = _describe_where(None, _data(data.values))
        return _in_place.indexed(codes, codes.ctypes.data, len(codes), values)
    if isinstance(data, pd.arrays.DatetimeArray):
        return _numpy.describe_all(np.asarray(data, f"M8[{data.unit}]"))  # in UTC, if it has a zone
    if isinstance(data, pd.arrays.SparseArray):
        return _numpy.describe_all(np.asarray(data, data.dtype.subtype))
    return _numpy.describe_all(np.asarray(data)) if isinstance(data, _LIKE_NUMPY) else list(data)


def _is_arrow(data: Any) -> bool:
    return type(data).__module__.startswith("pyarrow")


def _arrow_reader() -> ModuleType:
    from . import _pyarrow  # pandas may be installed without PyArrow.

    return _pyarrow
