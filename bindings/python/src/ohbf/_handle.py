"""Owns one of the library's filters, and makes the calls on it."""

import ctypes
import functools
import math
import threading
from collections.abc import Callable
from types import MethodType
from typing import Any, ClassVar, SupportsIndex

from . import _abi
from ._keys import HASH_LIMIT, HashFn, given_hash, hash_of_key, lanes
from ._library import bare_library, check, error, library
from ._sizing import Sizing, new_info, sizing_of
from ._traits import Traits, new_details, traits_of

_CLOSED = ctypes.c_void_p()
_LARGE_PRIME = 2**127 - 1


@functools.cache
def _pointer_class() -> Any:
    """The class of a pointer that frees its filter when it is itself freed.

    Its finalizer is the library's function, bound by C code alone, because Python would swallow a
    Ctrl-C that came while any Python code ran there.

    A view's pointer also holds the viewed memory. ctypes holds its arguments until a call returns,
    so that memory outlasts a call that races a close.
    """
    finalizer = property(functools.partial(MethodType, library().ohbf_free))
    return type("Pointer", (ctypes.c_void_p,), {"__del__": finalizer})


class Handle:
    """All of a filter's state.

    It is made empty, and the library then fills in its pointer, so that an interrupt cannot leak a
    filter. After that, `prepare` sets the other attributes.

    Nothing here takes a lock: the library makes writers take turns, and any call may race the free.
    """

    __slots__ = (
        "hash_fn",
        "path",
        "raw_pointer",
        "reading",
        "search_start",
        "seed",
        "sizing",
        "takes_bytes",
        "to_hash",
        "traits",
    )

    bare_library: ClassVar[ctypes.PyDLL]  # The shortest calls find it quickest here.

    def __init__(self, viewed: memoryview | None = None) -> None:
        self.raw_pointer = _pointer_class()()
        if viewed is not None:
            self.raw_pointer.viewed = viewed
        self.path: str | bytes | None = None  # the absolute path of a shared filter's file
        # For each batch that is reading an iterator: its thread, and how to send what it has read.
        self.reading: list[tuple[threading.Thread, Callable[[], None]]] = []
        # The byte at which bool() starts to look for a set bit. It is None if there is no need to
        # look, because the filter was made empty here and has not been merged: then len tells.
        self.search_start: int | None = 0

    def prepare(self, hash_fn: HashFn | None) -> None:
        """Read the new filter's parameters, which stay available after it is closed."""
        if not hasattr(Handle, "bare_library"):
            Handle.bare_library = bare_library()
        info, details = self.info(), self.details()
        threads = self.get(ctypes.c_uint64, "ohbf_threads")
        self.seed: int = info.seed
        # Filters of one shape differ in these.
        info.seed = info.rate = details.len = details.clock_ns = details.metadata_len = 0
        self.sizing, self.traits = _shared_parameters(bytes(info), bytes(details), threads)
        self.takes_bytes = hash_fn is None and not self.has_format  # A key's bytes say it all.
        self.hash_fn = hash_fn
        self.to_hash: Callable[[Any], int] | None = None
        if hash_fn is not None:
            # Stored filters rely on this. Any multiple of the sizes keeps a value's positions, and
            # a large one keeps its entropy for later stages. Strict filters wrap instead.
            is_strict = self.traits.growth == "strict"
            modulus = HASH_LIMIT if is_strict else math.prod(self.sizing.sizes) * _LARGE_PRIME
            self.to_hash = functools.partial(hash_of_key, hash_fn, modulus)

    @property
    def pointer(self) -> Any:
        """The pointer for a call.

        A generator may use the filter that it is feeding. So first, any keys that this thread has
        taken from one, and not yet sent, go to the library.
        """
        if self.reading:
            for thread, catch_up in self.reading[:]:
                if thread is threading.current_thread():
                    catch_up()
        return self.raw_pointer

    @property
    def has_format(self) -> bool:
        return self.traits.keys != "text"

    @property
    def viewed(self) -> memoryview | None:
        return getattr(self.raw_pointer, "viewed", None)

    @property
    def closed(self) -> bool:
        return self.raw_pointer is _CLOSED

    def require_open(self) -> None:
        if self.pointer is _CLOSED:
            raise error(_abi.ERR_BAD_HANDLE)

    def close(self) -> None:
        pointer, self.raw_pointer = self.pointer, _CLOSED
        library().ohbf_free(pointer)
        pointer.value = None

    def call(self, function: str, *arguments: object, path: str | bytes | None = None) -> int:
        """Call one of the library's functions on the filter. `path` is for the error message."""
        return check(getattr(library(), function)(self.pointer, *arguments), path)

    def get(self, c_type: Any, function: str, *arguments: object) -> Any:
        """Call a function that gives one value, through its last argument."""
        out = c_type()
        check(getattr(library(), function)(self.pointer, *arguments, ctypes.byref(out)))
        return out.value

    def info(self) -> _abi.Info:
        info = new_info()
        self.call("ohbf_describe", ctypes.byref(info))
        return info

    def current_sizing(self) -> Sizing:
        """`sizing`, with the bits of the stages that there are now."""
        if not self.closed and (info := self.info()).bit_count != self.sizing.bit_count:
            self.sizing = sizing_of(info, self.sizing.rate)
        return self.sizing

    def details(self) -> _abi.Details:
        details = new_details()
        self.call("ohbf_get_details", ctypes.byref(details))
        return details

    def for_key(self, function: str, key: bytes) -> tuple[str, bytes, int]:
        """The function that takes this key, and the two arguments that describe the key."""
        if self.to_hash is None:
            return function, key, len(key)
        return for_hash(function, self.to_hash(key))

    def was_present(self, function: str, data: bytes, size: int) -> bool:
        """Call a test-and-add or a remove."""
        present = ctypes.c_bool()
        status = getattr(library(), function)(self.pointer, data, size, ctypes.byref(present))
        return answer_of(status, present)

    def locate(self, function: str, data: bytes, size: int) -> tuple[list[int], int]:
        """Return a key's positions and its block."""
        positions = (ctypes.c_uint64 * self.sizing.k)()
        block = self.get(ctypes.c_uint64, function, data, size, positions, len(positions))
        return list(positions), block


def for_hash(function: str, value: SupportsIndex) -> tuple[str, bytes, int]:
    """The function that takes an external hash, and the two arguments that describe the hash."""
    return f"{function}_hash", *lanes([given_hash(value)])


def answer_of(status: int, present: ctypes.c_bool) -> bool:
    """The result of a test-and-add or a remove, which a CannotGrowError carries too."""
    if status:
        failure = error(status)
        if status == _abi.ERR_CANNOT_GROW:
            vars(failure)["answers"] = [present.value]
        raise failure
    return present.value


@functools.lru_cache(maxsize=256)
def _shared_parameters(info: bytes, details: bytes, threads: int) -> tuple[Sizing, Traits]:
    """Filters of one shape share these, which are slow to build and bigger than a handle."""
    described = _abi.Info.from_buffer_copy(info)
    traits = traits_of(described, _abi.Details.from_buffer_copy(details), threads)
    return sizing_of(described, traits.rate or 0), traits


def new_handle(function: str, *arguments: object, path: str | bytes | None = None) -> Handle:
    """Call one of the library's functions that make a filter. `path` is for the error message."""
    handle = Handle()
    check(getattr(library(), function)(*arguments, ctypes.byref(handle.pointer)), path)
    return handle
