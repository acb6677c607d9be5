"""Describes an Arrow array of any library, through Arrow's C stream interface."""

import ctypes
import functools
from ctypes import POINTER, PYFUNCTYPE, c_char_p, c_int, c_int64, c_void_p
from typing import Any

from . import _in_place
from ._buffers import memory_at
from ._in_place import Described
from ._keys import not_a_key

# By the first letter of the unit.
TICKS_IN_A_SECOND = {"s": 1, "m": 10**3, "u": 10**6, "n": 10**9}
# The extension types whose values are what they store. Others, such as booleans kept in bytes or
# pandas' periods, mean something else.
TRANSPARENT_EXTENSIONS = ("arrow.uuid", "arrow.json")

_TEXTS = ("u", "U", "vu")  # the formats of strings


class _Schema(ctypes.Structure):
    """struct ArrowSchema."""

    _fields_ = (
        ("format", c_char_p),
        ("name", c_char_p),
        ("metadata", c_void_p),
        ("flags", c_int64),
        ("n_children", c_int64),
        ("children", c_void_p),
        ("dictionary", c_void_p),
        ("release", PYFUNCTYPE(None, c_void_p)),
        ("private_data", c_void_p),
    )


class _Array(ctypes.Structure):
    """struct ArrowArray."""

    _fields_ = (
        ("length", c_int64),
        ("null_count", c_int64),
        ("offset", c_int64),
        ("n_buffers", c_int64),
        ("n_children", c_int64),
        ("buffers", POINTER(ctypes.c_size_t)),
        ("children", c_void_p),
        ("dictionary", c_void_p),
        ("release", PYFUNCTYPE(None, c_void_p)),
        ("private_data", c_void_p),
    )


class _Stream(ctypes.Structure):
    """struct ArrowArrayStream."""

    _fields_ = (
        ("get_schema", PYFUNCTYPE(c_int, c_void_p, c_void_p)),
        ("get_next", PYFUNCTYPE(c_int, c_void_p, c_void_p)),
        ("get_last_error", PYFUNCTYPE(c_char_p, c_void_p)),
        ("release", c_void_p),
        ("private_data", c_void_p),
    )


class _Owner:
    """Releases an exported struct when it is itself freed.

    Its finalizer is the C function, since Python would swallow a Ctrl-C in one written in Python.
    """

    __slots__ = ("__del__",)

    def __init__(self, exported: _Schema | _Array) -> None:
        self.__del__ = functools.partial(exported.release, ctypes.byref(exported))


_capsule_pointer = PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def describe(column: Any, arrow_format: str | None = None) -> Described:
    """The keys of a column of 64-bit integers, strings, bytes, timestamps, date32 or decimals.

    It must have one chunk, which is not empty. Nulls are read as whatever they hold.
    `arrow_format` says what its integers stand for, if the column itself does not.
    """
    owner, own_format, array = _export(column)
    code, _, details = (arrow_format or own_format).partition(":")
    count, text = array.length, code in _TEXTS

    def first(width: int) -> int:
        return int(array.buffers[1] + width * array.offset)

    match code:
        case "l" | "L":
            return _in_place.integers(owner, first(8), count, unsigned=code == "L")
        case "u" | "z" | "U" | "Z":
            size = 4 if code.islower() else 8
            return _in_place.packed(owner, array.buffers[2], count, first(size), size, text=text)
        case "vu" | "vz":
            return _in_place.views(owner, first(16), count, _buffers_of_views(array), text=text)
        case "w":
            return _in_place.fixed(owner, first(int(details)), count, int(details))
        case "tss" | "tsm" | "tsu" | "tsn":
            return _in_place.instants(owner, first(8), count, TICKS_IN_A_SECOND[code[2]])
        case "tdD":
            return _in_place.dates(owner, first(4), count)
        case "d":
            _, scale, bits, *_ = *map(int, details.split(",")), 128
            return _in_place.decimals(owner, first(bits // 8), count, bits // 8, scale)
    raise not_a_key(f"the Arrow format {own_format!r}")


def describe_indices(column: Any, values: Described) -> Described:
    """The values that a column of 32-bit indices picks. It too must have one chunk."""
    owner, _, array = _export(column)
    return _in_place.indexed(owner, array.buffers[1] + 4 * array.offset, array.length, values)


def describe_views(column: Any, source: Any) -> Described:
    """The keys of a column of 16-byte values, which are views taken from the column `source`."""
    (owner, _, array), (source_owner, code, source_array) = _export(column), _export(source)
    first, buffers = array.buffers[1] + 16 * array.offset, _buffers_of_views(source_array)
    return _in_place.views((owner, source_owner), first, array.length, buffers, text=code in _TEXTS)


def _buffers_of_views(array: _Array) -> list[tuple[int, int]]:
    """The address and size of each data buffer. The sizes are in one more, after those."""
    *buffers, sizes = array.buffers[2 : array.n_buffers]
    return list(zip(buffers, memory_at(sizes, 8 * len(buffers)).cast("q"), strict=True))


def _export(column: Any) -> tuple[object, str, _Array]:
    """The column's format and first array, and the object that keeps its memory alive."""
    capsule = column.__arrow_c_stream__()  # Freeing the capsule releases the stream.
    address = _capsule_pointer(capsule, b"arrow_array_stream")
    stream, schema, array, owners = _Stream.from_address(address), _Schema(), _Array(), []
    for export, struct in (stream.get_schema, schema), (stream.get_next, array):
        if code := export(address, ctypes.byref(struct)):
            raise OSError(code, f"cannot read the column: {stream.get_last_error(address)}")
        owners.append(_Owner(struct))
    return owners, schema.format.decode(), array
