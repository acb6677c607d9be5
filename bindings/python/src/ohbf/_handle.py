"""Owns one of the library's filters, and lets its writers in one at a time."""

import ctypes
import functools
import math
import os
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, ClassVar

from . import _abi, _batch
from ._extension import native
from ._keys import HASH_LIMIT, HashFn, hash_of_key, key_bytes
from ._library import bare_library, check, error, library, native_functions
from ._sizing import Sizing, new_info, sizing_of
from ._traits import Traits, new_details, traits_of

# A single call to a plain blocked XXH3 filter stays out of the Go runtime, which a batch has to
# enter. So the extension sends such a filter up to this many keys singly.
_FEW_KEYS = 32


class _ViewPointer(ctypes.c_void_p):
    """A view's pointer, which keeps the viewed memory in place.

    ctypes holds its arguments until a call returns. So a close that races a call can let go of
    this pointer, and the memory is released when the last call has ended.
    """

    viewed: memoryview


class _PythonBase:
    """Where there is no extension, this stands in for its HandleBase, and supplies the lock.

    The locks are made on first use and kept in one table, so that a forked child, in which their
    holders do not exist, can disown them all at once.
    """

    __slots__ = ("closed", "concurrent", "viewed")

    closed: bool
    concurrent: bool
    viewed: (
        memoryview | None
    )  # The extension holds this during its calls, as ctypes does `pointer`.
    _locks: ClassVar[dict[int, AbstractContextManager[Any]]] = {}
    _parents_locks: ClassVar[list[object]] = []

    @property
    def lock(self) -> AbstractContextManager[Any] | None:
        """The writers' lock, or None for a concurrent filter, which needs none."""
        if self.concurrent:
            return None
        return self._locks.get(id(self)) or self._locks.setdefault(id(self), threading.RLock())

    def discard_lock(self) -> None:
        self._locks.pop(id(self), None)

    @classmethod
    def disown_locks(cls) -> None:
        cls._parents_locks.append(cls._locks)  # Freeing them would make the child copy their pages.
        cls._locks = {}


if TYPE_CHECKING or native is None:
    _Base = _PythonBase
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_PythonBase.disown_locks)
else:
    _Base = native.HandleBase


class Handle(_Base):
    """All of a filter's state.

    It is made empty, and the library then fills in `pointer`, so that an interrupt cannot leak a
    filter. After that, `prepare` sets the other attributes.

    The library lets readers run beside one writer, and lets any call race the free, so only
    writers take the lock. They hold it for one C call, which never calls back. A signal handler or
    finalizer that finds its own thread holding the lock therefore runs before or after that call,
    and may safely write too. That is why the lock is reentrant.
    """

    __slots__ = (
        "bare_library",
        "hash_fn",
        "path",
        "pointer",
        "search_start",
        "seed",
        "sizing",
        "threads",
        "to_hash",
        "traits",
    )

    _free: ClassVar[Any]  # A finalizer at exit cannot count on module globals.

    # The extension calls these two.
    error = staticmethod(error)
    key_bytes = staticmethod(key_bytes)

    def __init__(self, viewed: memoryview | None = None) -> None:
        self.closed = True  # in case loading the library fails
        self.path: str | bytes | None = None  # the absolute path of a shared filter's file
        # The byte at which bool() starts to look for a set bit. It is None if there is no need to
        # look, because the filter was made empty here and has not been merged: then len tells.
        self.search_start: int | None = 0
        self.viewed = viewed
        if viewed is None:
            self.pointer = ctypes.c_void_p()
        else:
            self.pointer = _ViewPointer()
            self.pointer.viewed = viewed
        if not hasattr(Handle, "_free"):
            Handle._free = library().ohbf_free
        self.closed = False

    def prepare(self, hash_fn: HashFn | None) -> None:
        """Read the new filter's parameters, which stay available after it is closed."""
        self.bare_library = bare = bare_library()
        info = new_info()
        check(bare.ohbf_describe(self.pointer, ctypes.byref(info)))
        self.threads = self.read_integer(bare.ohbf_threads)
        self.concurrent = bool(info.flags & _abi.CONCURRENT)
        self.seed: int = info.seed
        info.seed = info.rate = 0  # These vary between filters of one shape.
        self.sizing = sizing = _shared_sizing(bytes(info))
        details = new_details()
        check(bare.ohbf_get_details(self.pointer, ctypes.byref(details)))
        details.len = details.clock_ns = details.metadata_len = 0  # These vary too.
        self.traits = traits = _shared_traits(bytes(details))
        self.hash_fn = hash_fn
        self.to_hash: Callable[[Any], int] | None = None
        if hash_fn is not None:
            # Reducing by the product of the sizes keeps every position, unless more sizes come.
            modulus = HASH_LIMIT if traits.kind == "growing" else math.prod(sizing.sizes)
            self.to_hash = functools.partial(hash_of_key, hash_fn, modulus)
        elif native is not None:
            scale = _batch.chunk_scale(self.threads)
            native.HandleBase.attach(
                self,
                native_functions(),
                self.pointer.value,
                _few_keys(sizing, traits),
                _batch.CHUNK_OBJECTS * scale,
                _batch.CHUNK_BYTES * scale,
            )

    def write(self, function: Callable[..., int], *arguments: Any) -> int:
        """Call a function that changes the filter, in turn with other writers if it needs that."""
        if (lock := self.lock) is None:
            return function(self.pointer, *arguments)
        with lock:
            return function(self.pointer, *arguments)

    def read(self, function: Callable[..., int], *arguments: Any) -> int:
        """Call a function that does not change the filter."""
        return function(self.pointer, *arguments)

    def read_integer(self, function: Callable[..., int]) -> int:
        """Call a function that gives one integer."""
        out = ctypes.c_uint64()
        check(function(self.pointer, ctypes.byref(out)))
        return out.value

    def read_float(self, function: Callable[..., int]) -> float:
        """Call a function that gives one float."""
        out = ctypes.c_double()
        check(function(self.pointer, ctypes.byref(out)))
        return out.value

    def close(self) -> None:
        if not self.closed:
            self._free(self.pointer)
            self.closed = True
            if self.viewed is not None:
                self.pointer, self.viewed = ctypes.c_void_p(self.pointer.value), None

    if native is None:

        def __del__(self) -> None:
            self.close()
            self.discard_lock()

    else:
        __del__ = close


@functools.lru_cache(maxsize=256)
def _shared_sizing(info: bytes) -> Sizing:
    """Filters of one shape share a Sizing, which is slow to build and bigger than a handle."""
    return sizing_of(_abi.Info.from_buffer_copy(info))


@functools.lru_cache(maxsize=256)
def _shared_traits(details: bytes) -> Traits:
    return traits_of(_abi.Details.from_buffer_copy(details))


def _few_keys(sizing: Sizing, traits: Traits) -> int:
    """The longest batch that the extension sends as single calls."""
    if traits.kind == "growing":
        return 0  # A batch must go on after a CannotGrowError, and single calls would stop.
    is_direct = traits.kind == "plain" and sizing.layout == "blocked" and sizing.hash == "xxh3"
    return _FEW_KEYS if is_direct else 1


def new_handle(
    function: Callable[..., int], *arguments: object, path: str | bytes | None = None
) -> Handle:
    """Call one of the library's functions that make a filter. `path` is for the error message."""
    handle = Handle()
    check(function(*arguments, ctypes.byref(handle.pointer)), path)
    return handle
