"""Reads Polars' series, with no need of NumPy or PyArrow."""

from typing import Any

import polars as pl

from . import _arrow, _iterables
from ._batch import Batch
from ._keys import not_a_key

_UNSIGNED = (pl.UInt8, pl.UInt16, pl.UInt32, pl.UInt64)
_SIGNED = (pl.Int8, pl.Int16, pl.Int32, pl.Int64)
_TEXT = (pl.String, pl.Categorical, pl.Enum)


def feed(batch: Batch, column: Any) -> None:
    for chunk in batch.chunks(column, column.estimated_size() / max(1, len(column))):
        if len(chunk := chunk.drop_nulls() if chunk.null_count() else chunk):
            _feed_chunk(batch, chunk)


def mask(batch: Batch, column: Any) -> Any:
    found = pl.Series(column.name, [bytes(batch.answers)]).cast(pl.List(pl.UInt8))[0]
    found = found.cast(pl.Boolean).alias(column.name)
    if len(found) == len(column):
        return found
    valid = column.is_not_null()
    return valid.clone().scatter(valid.arg_true(), found) if len(found) else valid


def _feed_chunk(batch: Batch, keys: Any) -> None:
    kind = keys.dtype
    if kind in _TEXT:
        keys = keys.cast(pl.String)
    elif not (kind.is_integer() or kind in (pl.Binary, pl.Object)):
        raise not_a_key(kind)

    if kind in _UNSIGNED + _SIGNED and batch.reads_memory(unsigned_integers=kind in _UNSIGNED):
        for array in _arrow.arrays(keys if kind == pl.UInt64 else keys.cast(pl.Int64)):
            batch.send_integers(array.buffers[1] + 8 * array.offset, array.length)
    elif keys.dtype in (pl.String, pl.Binary) and batch.reads_memory():
        # Polars keeps strings as views. As lists of bytes they have offsets and one buffer.
        for array in _arrow.arrays(keys.cast(pl.Binary).cast(pl.List(pl.UInt8))):
            data, offsets = array.children[0].contents, array.buffers[1] + 8 * array.offset
            _arrow.feed_binary(batch, data.buffers[1] + data.offset, offsets, 8, array.length)
    else:
        _iterables.feed(batch, keys.to_list())
