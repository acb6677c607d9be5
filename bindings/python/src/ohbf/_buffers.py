"""Goes between bytes-like objects and addresses, which ctypes does only for writable objects."""

from __future__ import annotations

import ctypes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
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


_PyBUF_READ = 0x100
_view_of_memory = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.c_ssize_t, ctypes.c_int
)(("PyMemoryView_FromMemory", ctypes.pythonapi))


def memory_at(address: int, size: int) -> memoryview:
    """A view of bytes that the caller keeps alive."""
    view: memoryview = _view_of_memory(address, size, _PyBUF_READ) if size else memoryview(b"")
    return view


def with_address(data: Any, use: Callable[[int | None, int], Any]) -> Any:
    """Call `use` with an address and a length, while no thread can resize or close the object."""
    with memoryview(data) as view:
        source = ctypes.py_object(view if view.c_contiguous else view.tobytes())
        buffer = _PyBuffer()
        try:
            ctypes.pythonapi["PyObject_GetBuffer"](source, ctypes.byref(buffer), 0)
            return use(buffer.buf, buffer.len)
        finally:
            ctypes.pythonapi["PyBuffer_Release"](ctypes.byref(buffer))
