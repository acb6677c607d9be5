"""Reads Polars' series and data frames, with no need of NumPy or PyArrow."""

import functools
import operator
from collections.abc import Iterator
from typing import Any

import polars as pl

from . import _arrow, _in_place, _objects
from ._batch import Batch
from ._in_place import Described
from ._keys import not_a_key

_READ_AS_THEY_ARE = (pl.Int64, pl.UInt64, pl.String, pl.Binary)


def names(column: Any) -> list[object]:
    return list(column.columns) if isinstance(column, pl.DataFrame) else []


def chunks(batch: Batch, column: Any) -> Iterator[Any]:
    if isinstance(column, pl.Series) and column.dtype in (pl.Categorical, pl.Enum):
        return batch.chunks_of_indices(column)
    return batch.chunks(column, column.estimated_size() / max(1, len(column)))


def describe(chunk: Any) -> Described:
    if (keep := _valid(chunk)) is not None:
        chunk = chunk.filter(keep)
    return _describe_all(chunk) if len(chunk) else []


def aligned(answers: memoryview, column: Any) -> Any:
    name = column.name if isinstance(column, pl.Series) else ""
    if answers.format == "?":
        found = pl.Series([bytes(answers)]).cast(pl.List(pl.UInt8))[0].cast(pl.Boolean)
    else:
        found = pl.Series(answers.tolist(), dtype=pl.Int64)
    if len(found) != len(column):
        valid = _valid(column)
        zeros = valid.cast(found.dtype).clone()  # at the nulls
        found = zeros.scatter(valid.arg_true(), found) if len(found) else zeros
    return found.alias(name)


def _members(column: Any) -> Any:
    """The columns of a data frame or a struct, or None for another series."""
    if isinstance(column, pl.DataFrame):
        return column.get_columns()
    return column.struct.unnest().get_columns() if column.dtype == pl.Struct else None


def _valid(column: Any) -> Any:
    """Which keys are not null, or None if all. A row with a null member is null."""
    masks = [each for each in map(_valid, _members(column) or ()) if each is not None]
    if isinstance(column, pl.Series) and column.null_count():
        masks.append(column.is_not_null())
    return functools.reduce(operator.and_, masks) if masks else None


def _describe_all(keys: Any) -> Described:
    if (members := _members(keys)) is not None:
        return _in_place.rows(((member.name, member) for member in members), _describe_all)
    kind = keys.dtype
    if kind in _READ_AS_THEY_ARE:
        return _arrow.describe(keys.rechunk())
    if kind in (pl.Datetime, pl.Date, pl.Decimal):  # Older releases cannot export these themselves.
        return _arrow.describe(keys.to_physical().rechunk(), _arrow_format(kind))
    if kind in (pl.Categorical, pl.Enum):
        return _describe_categories(keys)
    if kind.is_integer():
        for wide in (pl.UInt64,) if kind.is_unsigned_integer() else (pl.Int64, pl.UInt64):
            if not (cast := keys.cast(wide, strict=False)).null_count():
                return _describe_all(cast)
    if kind.is_integer() or kind == pl.Object:
        return _objects.describe(keys.to_list())
    if hasattr(kind, "ext_name") and kind.ext_name() in _arrow.TRANSPARENT_EXTENSIONS:
        return _describe_all(keys.ext.storage())
    raise not_a_key(kind)


def _arrow_format(kind: Any) -> str:
    if kind == pl.Datetime:
        return f"ts{kind.time_unit[0]}:"
    return "tdD" if kind == pl.Date else f"d:38,{kind.scale}"


def _describe_categories(keys: Any) -> Described:
    """Polars may share categories among all columns, so the dictionary is made from the keys."""
    codes = keys.to_physical().cast(pl.UInt32).rechunk()
    if (size := codes.max() + 1) > len(keys):
        return _describe_all(keys.cast(pl.String))
    rows = pl.int_range(len(keys), dtype=pl.UInt32, eager=True)
    row_with_code = pl.zeros(size, pl.UInt32, eager=True).scatter(codes, rows)
    return _arrow.describe_indices(codes, _describe_all(keys.gather(row_with_code).cast(pl.String)))
