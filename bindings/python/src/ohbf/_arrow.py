"""Reads Arrow's memory in place: from addresses, or through the C stream interface."""

import bisect
import ctypes
from collections.abc import Iterator
from ctypes import POINTER, PYFUNCTYPE, c_char_p, c_int, c_int64, c_void_p
from typing import Any

from ._batch import Batch


def feed_binary(batch: Batch, data: int, offsets: int, offset_size: int, count: int) -> None:
    """Send the keys between count + 1 offsets, in chunks, so that long ones do not delay Ctrl-C."""
    ends: Any = ((ctypes.c_int32 if offset_size == 4 else c_int64) * (count + 1)).from_address(
        offsets
    )
    start = 0
    while start < count:
        stop = bisect.bisect_left(ends, ends[start] + batch.chunk_bytes, start + 1, count)
        batch.send_packed(
            data, ends[count], offsets + start * offset_size, offset_size, stop - start
        )
        start = stop


class Array(ctypes.Structure):
    """struct ArrowArray."""


Array._fields_ = (
    ("length", c_int64),
    ("null_count", c_int64),
    ("offset", c_int64),
    ("n_buffers", c_int64),
    ("n_children", c_int64),
    ("buffers", POINTER(ctypes.c_size_t)),
    ("children", POINTER(POINTER(Array))),
    ("dictionary", c_void_p),
    ("release", PYFUNCTYPE(None, c_void_p)),
    ("private_data", c_void_p),
)


class _Stream(ctypes.Structure):
    """struct ArrowArrayStream."""

    _fields_ = (
        ("get_schema", c_void_p),
        ("get_next", PYFUNCTYPE(c_int, c_void_p, c_void_p)),
        ("get_last_error", PYFUNCTYPE(c_char_p, c_void_p)),
        ("release", c_void_p),
        ("private_data", c_void_p),
    )


_capsule_pointer = PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def arrays(column: Any) -> Iterator[Array]:
    """The arrays of a column whose type the caller knows. Each is released at the next step."""
    capsule = column.__arrow_c_stream__()  # Freeing the capsule releases the stream.
    address = _capsule_pointer(capsule, b"arrow_array_stream")
    stream = _Stream.from_address(address)
    while True:
        array = Array()
        try:
            if code := stream.get_next(address, ctypes.byref(array)):
                raise OSError(code, f"cannot read the column: {stream.get_last_error(address)}")
            if not array.release:
                return
            if array.length:
                yield array
        finally:
            if array.release:
                array.release(ctypes.byref(array))
