"""Reads PyArrow's arrays and chunked arrays."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from . import _abi, _arrow, _iterables
from ._batch import Batch
from ._keys import not_a_key

_OFFSET_SIZES = {pa.string(): 4, pa.binary(): 4, pa.large_string(): 8, pa.large_binary(): 8}
_WITHOUT_VIEWS = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}


def feed(batch: Batch, column: Any) -> None:
    for chunk in _decoded(batch, column):
        if len(chunk := chunk.drop_null() if chunk.null_count else chunk):
            _feed_chunk(batch, chunk)


def mask(batch: Batch, column: Any) -> Any:
    answers = batch.answers
    found = pa.Array.from_buffers(pa.uint8(), len(answers), [None, pa.py_buffer(answers)])
    found = found.cast(pa.bool_())
    if len(found) != len(column):
        from pyarrow.compute import replace_with_mask

        # Decoded, because a null may be among a dictionary's values.
        valid = pa.concat_arrays([chunk.is_valid() for chunk in _decoded(batch, column)])
        found = replace_with_mask(valid, valid, found)
    return pa.chunked_array([found]) if isinstance(column, pa.ChunkedArray) else found


def _decoded(batch: Batch, column: Any) -> Iterator[Any]:
    """The column in chunks, without a dictionary or views."""
    for array in column.chunks if isinstance(column, pa.ChunkedArray) else [column]:
        if pa.types.is_dictionary(array.type):
            values = _without_views(array.dictionary)
            yield from map(values.take, batch.chunks(array.indices, _key_size(values)))
        else:
            yield from map(_without_views, batch.chunks(array, _key_size(array)))


def _key_size(array: Any) -> float:
    sample = _without_views(array[:256])
    return float(sample.nbytes) / max(1, len(sample))


def _without_views(array: Any) -> Any:
    return array.cast(_WITHOUT_VIEWS[array.type]) if _is_in(array.type, _WITHOUT_VIEWS) else array


def _is_in(kind: Any, kinds: dict[Any, Any]) -> bool:
    """`kind in kinds`, but safe for an extension type, which may be unhashable."""
    return not isinstance(kind, pa.BaseExtensionType) and kind in kinds


def _address(array: Any, buffer: int) -> int:
    held = array.buffers()[buffer]
    return 0 if held is None else int(held.address)


def _feed_chunk(batch: Batch, keys: Any) -> None:
    kind = keys.type
    integers, unsigned = pa.types.is_integer(kind), pa.types.is_unsigned_integer(kind)
    fixed = pa.types.is_fixed_size_binary(kind)
    if not (integers or fixed or _is_in(kind, _OFFSET_SIZES)):
        raise not_a_key(kind)
    if not batch.reads_memory(unsigned_integers=unsigned) or (fixed and kind.byte_width == 0):
        _iterables.feed(batch, keys.to_pylist())
    elif integers:
        keys = keys if kind.bit_width == 64 else keys.cast(pa.int64())
        batch.send_integers(_address(keys, 1) + 8 * keys.offset, len(keys))
    elif fixed:
        first = _address(keys, 1) + kind.byte_width * keys.offset
        batch.send_rows(_abi.KEYS_FIXED, first, kind.byte_width, len(keys))
    else:
        keys.validate()  # This checks the last offset, and the library checks the others.
        size = _OFFSET_SIZES[kind]
        offsets = _address(keys, 1) + size * keys.offset
        _arrow.feed_binary(batch, _address(keys, 2), offsets, size, len(keys))
