"""Reads PyArrow's arrays, chunked arrays, tables, record batches and scalars."""

import functools
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from . import _arrow, _encodings, _in_place
from ._batch import CHUNK_INDICES, Batch
from ._in_place import Described
from ._keys import Instant, not_a_key

_MILLISECONDS_IN_A_DAY = 1000 * _encodings.DAY
_VIEW = pa.binary(16)
_WITHOUT_VIEWS = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}
_PLAIN_KEYS = {
    kind.id  # which is the same for every width and unit
    for kind in (
        *(pa.string(), pa.large_string(), pa.string_view()),
        *(pa.binary(), pa.large_binary(), pa.binary_view(), pa.binary(1)),
        *(pa.timestamp("s"), pa.date32(), pa.date64()),
    )
}
_SAMPLE = 256  # keys


def names(column: Any) -> list[object]:
    return list(column.schema.names) if isinstance(column, pa.Table | pa.RecordBatch) else []


def chunks(batch: Batch, column: Any) -> Iterator[Any]:
    for array in _arrays(column):
        if pa.types.is_dictionary(array.type):
            yield from batch.chunks_of_indices(array)
        elif len(array) <= _SAMPLE:
            yield from [array] if len(array) else []
        else:
            for chunk in batch.chunks(array, _key_size(array[:_SAMPLE])):
                # Each slice of views comes with all of the column's buffers, which may be many.
                yield chunk.cast(_WITHOUT_VIEWS[chunk.type]) if _is_a_view(chunk.type) else chunk


def describe(array: Any) -> Described:
    keep = valid(array)
    return describe_where(keep, array) if keep is None or keep.true_count else []


def aligned(answers: memoryview, column: Any) -> Any:
    stored, kind = (pa.uint8(), pa.bool_()) if answers.format == "?" else (pa.int64(), pa.int64())
    found = pa.Array.from_buffers(stored, len(answers), [None, pa.py_buffer(answers.obj)])
    found = found.cast(kind)
    if len(found) != len(column):
        where = valid_in_column(column)
        found = pc.replace_with_mask(where.cast(kind), where, found)
    return pa.chunked_array([found]) if isinstance(column, pa.ChunkedArray | pa.Table) else found


def valid_in_column(column: Any) -> Any:
    """Which keys are not null, in a column or a table that is not empty."""
    masks = ((valid(array), len(array)) for array in _arrays(column))
    return pa.concat_arrays([pa.repeat(True, n) if each is None else each for each, n in masks])


def valid(array: Any) -> Any:
    """Which keys are not null, or None if all. A null may also be in a dictionary or a member."""
    array = _unwrapped(array)
    if pa.types.is_dictionary(array.type):
        if (values := valid(array.dictionary)) is not None:
            return values.take(array.indices).fill_null(False)
        array = array.indices
    masks = [array.is_valid()] if array.null_count else []
    if pa.types.is_struct(array.type):
        masks += [each for _, member in _members(array) if (each := valid(member)) is not None]
    return functools.reduce(pc.and_, masks) if masks else None


def describe_where(keep: Any, array: Any) -> Described:
    """The keys that a mask keeps: at least one, and no null. None keeps them all."""
    return _describe_at(None if keep is None else pc.indices_nonzero(keep), array)


def _describe_at(rows: Any, array: Any) -> Described:
    """The keys at some row numbers, or all of them for None.

    A dictionary's values may be null where no index picks them, and are read as what they hold.
    """
    array = _unwrapped(array)
    kind = array.type
    if pa.types.is_struct(kind):
        return _in_place.rows(_members(array), functools.partial(_describe_at, rows))
    if pa.types.is_dictionary(kind):
        indices = _filled(_take(rows, array.indices), 0)
        if len(indices) < len(array.dictionary):
            return _describe_at(indices, array.dictionary)
        indices = indices if kind.index_type.bit_width == 32 else indices.cast(pa.uint32())
        values = _describe_at(None, array.dictionary)
        return _arrow.describe_indices(pa.chunked_array([indices]), values)
    if not _is_a_plain_key(kind):
        raise not_a_key(kind)
    if _is_a_view(kind):  # PyArrow cannot take from these, but it can from their bytes.
        views = pa.Array.from_buffers(_VIEW, len(array), array.buffers()[:2], offset=array.offset)
        views = _filled(_take(rows, views), bytes(_VIEW.byte_width))
        return _arrow.describe_views(pa.chunked_array([views]), pa.chunked_array([array]))
    array = _take(rows, array)
    if pa.types.is_integer(kind) and kind.bit_width < 64:
        array = array.cast(pa.uint64() if pa.types.is_unsigned_integer(kind) else pa.int64())
    elif pa.types.is_date64(kind):
        array = pc.floor_temporal(array.view(pa.timestamp("ms")), unit="day")
    array.validate()  # This checks the last offset, and the library checks the others.
    return _arrow.describe(pa.chunked_array([array]))


def _take(rows: Any, array: Any) -> Any:
    return array if rows is None else array.take(rows)


def _filled(array: Any, value: object) -> Any:
    return array.fill_null(pa.scalar(value, array.type)) if array.null_count else array


def scalar_value(scalar: Any) -> object:
    kind = scalar.type
    if not scalar.is_valid:
        raise not_a_key("a null")
    if _is_transparent(kind) or pa.types.is_dictionary(kind) or pa.types.is_run_end_encoded(kind):
        return scalar_value(scalar.value)
    if pa.types.is_struct(kind):
        return tuple(scalar[i] for i in range(kind.num_fields))
    # Python's datetime has no nanoseconds, and ends in the year 9999.
    if pa.types.is_timestamp(kind):
        return Instant(_encodings.instant_key(scalar.value, _arrow.TICKS_IN_A_SECOND[kind.unit[0]]))
    if pa.types.is_date(kind):
        in_a_day = _MILLISECONDS_IN_A_DAY if pa.types.is_date64(kind) else 1
        return Instant(_encodings.days_key(scalar.value // in_a_day))
    if _is_a_plain_key(kind):
        return scalar.as_py()
    raise not_a_key(kind)


def _arrays(column: Any) -> Iterator[Any]:
    """The arrays that make up a column. Neighbours that share a dictionary come joined."""
    if isinstance(column, pa.Table | pa.RecordBatch):
        batches = column.to_batches() if isinstance(column, pa.Table) else [column]
        yield from (each.to_struct_array() for each in batches)
    elif isinstance(column, pa.Array):
        yield column
    elif pa.types.is_dictionary(column.type):
        for _, sharing in groupby(column.chunks, lambda array: _identity(array.dictionary)):
            yield from _joined(list(sharing))
    else:
        yield from column.chunks


def _identity(values: Any) -> object:
    """Something that is equal only for arrays that lie in the same memory."""
    if values.type.num_fields or pa.types.is_dictionary(values.type):
        return object()  # Its buffers do not say everything about it.
    return values.offset, len(values), [each and each.address for each in values.buffers()]


def _joined(sharing: list[Any]) -> Iterator[Any]:
    indices = pa.chunked_array([array.indices for array in sharing])
    for start in range(0, len(indices), CHUNK_INDICES):
        some = indices[start : start + CHUNK_INDICES]
        joined = some.chunk(0) if some.num_chunks == 1 else some.combine_chunks()
        yield pa.DictionaryArray.from_arrays(joined, sharing[0].dictionary, safe=False)


def _unwrapped(array: Any) -> Any:
    """An extension array as its storage, and runs as a dictionary with a value for each run."""
    if _is_transparent(array.type):
        return array.storage
    if not pa.types.is_run_end_encoded(array.type) or len(array) == 0:
        return array
    first, count = array.find_physical_offset(), array.find_physical_length()
    numbers = pc.indices_nonzero(pa.repeat(True, count))
    numbered = pa.RunEndEncodedArray.from_arrays(array.run_ends.slice(first, count), numbers)
    indices = pc.run_end_decode(numbered.slice(array.offset, len(array)))
    return pa.DictionaryArray.from_arrays(indices, array.values.slice(first, count), safe=False)


def _members(struct: Any) -> list[tuple[str, Any]]:
    return [(field.name, struct.field(i)) for i, field in enumerate(struct.type)]


def _key_size(sample: Any) -> float:
    """The mean size of a few keys, without the dictionary or the buffers that they share."""
    sample = _unwrapped(sample)
    if pa.types.is_struct(sample.type):
        return sum(_key_size(member) for _, member in _members(sample))
    if _is_a_view(sample.type):
        sample = sample.cast(pa.large_binary())
    return float(sample.nbytes) / max(1, len(sample)) if _is_a_plain_key(sample.type) else 8


def _is_transparent(kind: Any) -> bool:
    return getattr(kind, "extension_name", None) in _arrow.TRANSPARENT_EXTENSIONS


def _is_a_view(kind: Any) -> bool:
    return bool(pa.types.is_string_view(kind) or pa.types.is_binary_view(kind))


def _is_a_plain_key(kind: Any) -> bool:
    return bool(kind.id in _PLAIN_KEYS or pa.types.is_integer(kind) or pa.types.is_decimal(kind))
