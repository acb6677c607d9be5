"""Describes keys where they lie in memory, with a function for each kind of batch in ohbf.h.

Each function takes the object that owns the memory, and the description keeps that alive.
"""

from __future__ import annotations

import ctypes
import functools
import struct
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from typing import Any, TypeAlias

from . import _abi, _encodings
from ._buffers import memory_at
from ._keys import Instant, Text, joined, key_bytes, name_column, not_a_key

_VIEW = struct.Struct("=i4xii")  # the length, and a long key's buffer and offset
_LONGEST_KEY_IN_A_VIEW = 12
# By whether bytes are text: how to tell the library, and the class for one such key.
_READINGS = {True: (_abi.KEYS_AS_TEXT, Text), False: (_abi.KEYS_AS_BINARY, bytes)}


@dataclass(slots=True)
class InPlace:
    """At least one key, and no nulls."""

    keys: _abi.Keys
    key: Callable[[int], Any]  # one of the keys as a Python object
    owner: object
    size: int = 0  # the bytes in the keys whose lengths vary, where that is known
    unsigned: bool = False  # whether they are unsigned integers, which can serve as hashes
    dictionary: InPlace | None = None
    indices: Sequence[int] = ()  # into the dictionary
    typed: bool = True  # whether `keys` tells a key format the type of each key


# What a reader makes of a chunk. It is a list where the keys have to become Python objects.
Described: TypeAlias = InPlace | list[Any]


def integers(owner: object, address: int, count: int, *, unsigned: bool) -> InPlace:
    data, values = _numbers(address, count, "Q" if unsigned else "q")
    keys = _abi.Keys(_abi.KEYS_U64, 0, count, data)
    return InPlace(keys, values.__getitem__, owner, unsigned=unsigned)


def instants(owner: object, address: int, count: int, ticks_in_a_second: int) -> InPlace:
    data, ticks = _numbers(address, count, "q")
    keys = _abi.Keys(_abi.KEYS_INSTANTS, 0, count, data, 0, ticks_in_a_second)
    return InPlace(
        keys, lambda i: Instant(_encodings.instant_key(ticks[i], ticks_in_a_second)), owner
    )


def dates(owner: object, address: int, count: int) -> InPlace:
    data, days = _numbers(address, count, "i")
    keys = _abi.Keys(_abi.KEYS_DATES, 0, count, data)
    return InPlace(keys, lambda i: Instant(_encodings.days_key(days[i])), owner)


def decimals(owner: object, address: int, count: int, width: int, scale: int) -> InPlace:
    def key(i: int) -> Decimal:
        unscaled = int.from_bytes(_item(address, width, i), "little", signed=True)
        return Decimal(f"{unscaled}e{-scale}")

    return InPlace(_abi.Keys(_abi.KEYS_DECIMALS, scale, count, address, 0, width), key, owner)


def fixed(owner: object, address: int, count: int, width: int) -> Described:
    if width == 0:
        return [b""] * count
    keys = _abi.Keys(_abi.KEYS_FIXED | _abi.KEYS_AS_BINARY, 0, count, address, 0, width)
    return InPlace(keys, functools.partial(_item, address, width), owner)


def padded(owner: object, address: int, count: int, width: int, *, text: bool) -> InPlace:
    reading, marked = _READINGS[text]
    keys = _abi.Keys(_abi.KEYS_PADDED | reading, 0, count, address, 0, width)
    return InPlace(keys, lambda i: marked(_item(address, width, i).rstrip(b"\0")), owner)


def packed(
    owner: object, address: int, count: int, offsets: int, offset_size: int, *, text: bool
) -> InPlace:
    """Keys that lie end to end, between count + 1 offsets. The caller vouches for the last."""
    kind, code = (_abi.KEYS_PACKED32, "i") if offset_size == 4 else (_abi.KEYS_PACKED64, "q")
    aligned, ends = _numbers(offsets, count + 1, code)
    data = memory_at(address, ends[-1])
    reading, marked = _READINGS[text]
    keys = _abi.Keys(kind | reading, 0, count, address, len(data), 0, aligned)
    return InPlace(keys, lambda i: marked(data[ends[i] : ends[i + 1]]), owner, ends[-1] - ends[0])


def views(
    owner: object, address: int, count: int, buffers: Sequence[tuple[int, int]], *, text: bool
) -> InPlace:
    """Arrow's views, and the address and size of each buffer that they point into."""
    reading, marked = _READINGS[text]

    def key(i: int) -> bytes:
        view = _item(address, _VIEW.size, i)
        length, buffer, offset = _VIEW.unpack(view)
        if length <= _LONGEST_KEY_IN_A_VIEW:
            return marked(view[4 : 4 + length])
        return marked(memory_at(*buffers[buffer])[offset : offset + length])

    slices = struct.pack(f"{2 * len(buffers)}N", *chain.from_iterable(buffers))  # ohbf_slice
    data, _ = _numbers(address, 2 * count, "q")
    keys = _abi.Keys(_abi.KEYS_VIEWS | reading, 0, count, data, 0, len(buffers), slices)
    return InPlace(keys, key, owner)


def indexed(owner: object, address: int, count: int, values: Described) -> InPlace:
    """Keys that 32-bit indices pick from a dictionary of values."""
    dictionary = _in_place(values)
    data, indices = _numbers(address, count, "I")
    keys = _abi.Keys(_abi.KEYS_INDEXED, 0, count, ctypes.addressof(dictionary.keys), 0, 0, data)
    return InPlace(
        keys,
        lambda i: dictionary.key(indices[i]),
        owner,
        dictionary=dictionary,
        indices=indices,
        typed=dictionary.typed,
    )


def rows(members: Iterable[tuple[object, Any]], describe: Callable[[Any], Described]) -> InPlace:
    """The rows of some columns, each of which comes with its name."""
    columns = []
    for name, member in members:
        try:
            columns.append(_in_place(describe(member)))
        except TypeError as failure:
            name_column(failure, name)
            raise
    if not columns:
        raise not_a_key("a row of no columns")
    return InPlace(
        row_of([column.keys for column in columns]),
        lambda i: tuple(column.key(i) for column in columns),
        None,
        sum(column.size for column in columns),
        typed=all(column.typed for column in columns),
    )


def row_of(columns: Sequence[_abi.Keys]) -> _abi.Keys:
    """A batch of rows, which keeps its columns' descriptions alive."""
    structs = (_abi.Keys * len(columns))(*columns)
    keys = _abi.Keys(
        _abi.KEYS_ROWS, 0, columns[0].count, ctypes.addressof(structs), 0, len(structs)
    )
    vars(keys)["columns"] = structs, columns
    return keys


def _in_place(described: Described) -> InPlace:
    if isinstance(described, InPlace):
        return described
    classes = set(map(type, described))
    if classes == {bytes}:
        keys = joined(described, _abi.KEYS_AS_BINARY)
    elif classes == {str}:
        keys = joined(list(map(str.encode, described)), _abi.KEYS_AS_TEXT)
    else:
        keys = joined(list(map(key_bytes, described)))
    return InPlace(keys, described.__getitem__, None, typed=classes in ({bytes}, {str}))


def _item(address: int, width: int, index: int) -> bytes:
    return ctypes.string_at(address + width * index, width)


def _numbers(address: int, count: int, code: Any) -> tuple[int | bytes, Sequence[int]]:
    """Numbers for the library, copied if they are not aligned, and the same for Python."""
    size = struct.calcsize(code)
    memory = memory_at(address, size * count)
    return bytes(memory) if address % size else address, memory.cast(code)
