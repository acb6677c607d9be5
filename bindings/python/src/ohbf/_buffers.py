"""The address of a bytes-like object, which ctypes gives only for writable ones."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class _PyBuffer(ctypes.Structure):
    _fields_ = (
        ("buf", ctypes.c_void_p),
        ("obj", ctypes.c_void_p),
        ("len", ctypes.c_ssize_t),
        ("itemsize", ctypes.c_ssize_t),
        ("readonly_and_ndim", ctypes.c_int * 2),
        ("format_to_internal", ctypes.c_void_p * 5),
    )


def address_of(view: memoryview) -> int | None:
    """The address of a contiguous view's bytes, which stay in place while the view exists."""
    with pinned(view) as (address, _):
        return address


@contextmanager
def pinned(data: Any) -> Iterator[tuple[int | None, int]]:
    """Yields an address and a length. Meanwhile no thread can resize or close the object."""
    with memoryview(data) as view:
        source = ctypes.py_object(view if view.c_contiguous else view.tobytes())
        buffer = _PyBuffer()
        try:
            ctypes.pythonapi["PyObject_GetBuffer"](source, ctypes.byref(buffer), 0)
            yield buffer.buf, buffer.len
        finally:
            ctypes.pythonapi["PyBuffer_Release"](ctypes.byref(buffer))
