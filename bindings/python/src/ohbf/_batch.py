"""One operation on many keys, sent to the library a chunk at a time."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any, Literal

from . import _abi
from ._handle import Handle
from ._keys import given_hash
from ._library import check, error, library

# Python answers Ctrl-C, and other writers get the lock, between chunks.
CHUNK_KEYS = 1 << 17
CHUNK_BYTES = 1 << 22

Operation = Literal["add_many", "contains_many", "test_and_add_many"]


class Batch:
    """Takes keys in order, and collects a byte for each in `answers`.

    With `to_hash`, the library takes that function's values in place of the keys, so they
    must come as Python objects. Whoever passes an address keeps its memory alive.
    """

    def __init__(
        self, handle: Handle, operation: Operation, to_hash: Callable[[Any], int] | None
    ) -> None:
        if handle.closed:
            raise error(_abi.ERR_BAD_HANDLE)
        self.to_hash = to_hash
        self.answers = bytearray()
        self._function = getattr(library(), f"ohbf_{operation}")
        self._call = handle.read if operation == "contains_many" else handle.write
        self._answering = operation != "add_many"

    def reads_memory(self, *, unsigned_integers: bool = False) -> bool:
        """Whether an array can go to the library as it is."""
        return self.to_hash is None or (unsigned_integers and self.to_hash is given_hash)

    def _try(self, keys: _abi.Keys) -> int:
        if not self._answering:
            return self._call(self._function, ctypes.byref(keys))
        out = bytearray(keys.count)
        first = ctypes.byref(ctypes.c_char.from_buffer(out))
        status = self._call(self._function, ctypes.byref(keys), first)
        if status == 0:
            self.answers += out
        return status

    def separated(self, data: bytes, count: int) -> bool:
        """Keys with a NUL between them. If one holds a NUL, this does nothing and says False."""
        status = self._try(_abi.Keys(_abi.KEYS_SEPARATED, 0, count, data, len(data)))
        if status == _abi.ERR_INVALID_ARGUMENT:
            return False
        check(status)
        return True

    def rows(self, kind: int, data: int | bytes, width: int, count: int) -> None:
        check(self._try(_abi.Keys(kind, 0, count, data, 0, width)))

    def integers(self, data: int | bytes, count: int) -> None:
        kind = _abi.KEYS_U64 if self.to_hash is None else _abi.KEYS_HASHES
        self.rows(kind, _aligned(data, 8, count), 1, count)

    def packed(
        self, data: int | bytes, data_len: int, offsets: int | bytes, offset_size: int, count: int
    ) -> None:
        kind = _abi.KEYS_PACKED32 if offset_size == 4 else _abi.KEYS_PACKED64
        offsets = _aligned(offsets, offset_size, count + 1)
        check(self._try(_abi.Keys(kind, 0, count, data, data_len, 0, offsets)))


def _aligned(data: int | bytes, size: int, count: int) -> int | bytes:
    return ctypes.string_at(data, size * count) if isinstance(data, int) and data % size else data


def chunk_length(key_size: float, most: int = CHUNK_KEYS) -> int:
    """How many keys of this size make a chunk."""
    return max(1, min(most, int(CHUNK_BYTES // max(1, key_size))))


def chunks(column: Any, key_size: float) -> Iterator[Any]:
    step = chunk_length(key_size)
    return (column[start : start + step] for start in range(0, len(column), step))
