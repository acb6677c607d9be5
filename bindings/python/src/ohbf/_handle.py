"""Owns one of the library's filters, and lets its writers in one at a time."""

import ctypes
import os
import threading
import weakref
from collections.abc import Callable
from typing import Any

from ._library import library


class Handle:
    """Made empty and filled through `out`, so that an interrupt cannot leak a filter.

    The library lets readers run beside one writer, and any call race the free, so only
    writers lock. They hold the lock for one C call, which never calls back. A signal handler
    or finalizer that finds its own thread holding it therefore runs before or after that
    call, and may write too: hence an RLock.
    """

    __slots__ = ("__weakref__", "_free", "closed", "lock", "out", "pointer")

    def __init__(self) -> None:
        self.closed = True
        self.lock: threading.RLock | None = None
        self.pointer = ctypes.c_void_p()
        self.out = ctypes.byref(self.pointer)
        self._free = library().ohbf_free
        self.closed = False

    def serialize_writers(self) -> None:
        self.lock = threading.RLock()
        _locked.add(self)

    def write(self, function: Callable[..., int], *arguments: Any) -> int:
        if self.lock is None:
            return function(self.pointer, *arguments)
        with self.lock:
            return function(self.pointer, *arguments)

    def read(self, function: Callable[..., int], *arguments: Any) -> int:
        return function(self.pointer, *arguments)

    def close(self) -> None:
        if not self.closed:
            self._free(self.pointer)
            self.closed = True

    __del__ = close


_locked: weakref.WeakSet[Handle] = weakref.WeakSet()


def _replace_locks() -> None:
    """A lock's holder does not exist in a forked child."""
    for handle in _locked:
        handle.lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_replace_locks)
