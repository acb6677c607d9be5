"""One operation on many keys, sent to the library a chunk at a time."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Literal

from . import _abi
from ._extension import native
from ._library import CannotGrowError, check, error, library

if TYPE_CHECKING:
    from ._handle import Handle

# Between chunks, Python answers Ctrl-C and other writers get the lock. A chunk ends at so many
# bytes, or at so many keys of a column, or at so many Python objects.
CHUNK_BYTES = 1 << 22
CHUNK_KEYS = 1 << 17
CHUNK_OBJECTS = 1 << 14
# A dictionary is hashed once for each chunk of its indices, so those chunks are long.
CHUNK_INDICES = 1 << 22

_UNANSWERED = b"\xff"

Operation = Literal["add_many", "contains_many", "test_and_add_many", "remove_many"]

# The numbers are those of enum operation in the extension's native.h.
OPERATIONS: dict[Operation, int] = {
    "add_many": 0,
    "contains_many": 1,
    "test_and_add_many": 2,
    "remove_many": 3,
}


def chunk_scale(threads: int) -> int:
    """How many times larger a filter's chunks are. The library shares out only large batches."""
    return 1 if threads == 1 else 16


class Batch:
    """Takes keys in order and, unless it only adds them, appends a byte for each to `answers`.

    With `to_hash`, the library gets that function's value for each key instead of the key, so
    the keys must come as Python objects. Whoever passes an address keeps its memory alive.

    A filter that cannot grow still takes keys, so that error waits in `growth_error` until the end.
    """

    def __init__(
        self, handle: Handle, operation: Operation, to_hash: Callable[[Any], int] | None
    ) -> None:
        self.to_hash = to_hash
        self.answers = bytearray()
        self.growth_error: Exception | None = None
        self.has_answers = operation != "add_many"
        scale = chunk_scale(handle.threads)
        self.chunk_bytes = CHUNK_BYTES * scale
        self.chunk_keys = CHUNK_KEYS * scale
        self.chunk_objects = CHUNK_OBJECTS * scale
        self._handle = handle
        self._operation = operation
        self._latest = 0, bytearray()  # where the latest call's answers belong, and those answers

    def chunk_length(self, key_size: float, limit: int) -> int:
        """How many keys of this size make a chunk, up to a limit."""
        return max(1, min(limit, int(self.chunk_bytes // max(1, key_size))))

    def chunks(self, column: Any, key_size: float) -> Iterator[Any]:
        """Slices of a column whose keys have about this size."""
        step = self.chunk_length(key_size, self.chunk_keys)
        return (column[start : start + step] for start in range(0, len(column), step))

    def chunks_of_indices(self, column: Any) -> Iterator[Any]:
        """Slices of a column whose keys are in a dictionary."""
        step = CHUNK_INDICES
        return (column[start : start + step] for start in range(0, len(column), step))

    def send_through_extension(self, keys: Iterable[Any]) -> None:
        """Send Python objects, any number of them. This needs the extension, and no `to_hash`."""
        assert native is not None
        try:
            native.HandleBase.feed(self._handle, OPERATIONS[self._operation], keys, self.answers)
        except CannotGrowError as failure:
            self.growth_error = failure

    def send_separated(self, data: bytes, count: int) -> bool:
        """Send keys with a NUL between them. If a key holds a NUL, do nothing and return False."""
        status = self._call(_abi.Keys(_abi.KEYS_SEPARATED, 0, count, data, len(data)))
        if status == _abi.ERR_INVALID_ARGUMENT:
            return False
        check(status)
        return True

    def send(self, keys: _abi.Keys) -> None:
        check(self._call(keys))

    def answers_so_far(self) -> list[bool]:
        """The answers after a failure, even one that came between a call's return and its next
        line, as Ctrl-C during the call does.
        """
        start, out = self._latest
        if len(self.answers) == start and _UNANSWERED not in out:
            self.answers += out
        return list(map(bool, self.answers))

    def _call(self, keys: _abi.Keys) -> int:
        """Call the library, keep the answers if it succeeds, and return its status."""
        function = getattr(library(), f"ohbf_{self._operation}")
        call = self._handle.read if self._operation == "contains_many" else self._handle.write
        out = bytearray(_UNANSWERED) * (keys.count if self.has_answers else 0)
        self._latest = len(self.answers), out
        room = [ctypes.byref(ctypes.c_char.from_buffer(out))] if self.has_answers else []
        status = call(function, ctypes.byref(keys), *room)
        if status == _abi.ERR_CANNOT_GROW:
            self.growth_error, status = error(status), 0
        if status == 0:
            self.answers += out
        return status
