"""One operation on many keys, sent to the library a chunk at a time."""

from __future__ import annotations

import ctypes
import functools

from . import _abi
from ._extension import native
from ._handle import this_thread
from ._keys import key_bytes
from ._library import check, error, library

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from typing import Any

    from ._filter import OneHashBloomFilter
    from ._types import Operation

# Between chunks, Python answers Ctrl-C. A chunk ends at so many bytes, or at so many keys of a
# column, or at so many Python objects.
CHUNK_BYTES = 1 << 22
CHUNK_KEYS = 1 << 17
CHUNK_OBJECTS = 1 << 14
# A dictionary is hashed once for each chunk of its indices, so those chunks are long.
CHUNK_INDICES = 1 << 22

# The library shares out only large batches, so chunks are this much larger with several threads.
_CHUNK_SCALE = 16

_UNANSWERED = b"\xff"
_ROOM = ctypes.c_char * 0  # It passes the address of a bytearray of any length.

# The numbers are those of enum operation in the extension's native.h.
OPERATIONS: dict[Operation, int] = {
    "add_many": 0,
    "contains_many": 1,
    "test_and_add_many": 2,
    "remove_many": 3,
}


@functools.cache
def _connect_extension() -> None:
    """Give the extension the addresses that it calls, from this very copy of the library."""
    assert native is not None
    native.connect(
        lambda name: ctypes.cast(library()[name], ctypes.c_void_p).value, error, key_bytes
    )


def attach_to_extension(f: OneHashBloomFilter) -> bool:
    """Tell the extension where a filter is, and return the filter's `digest_capped`."""
    handle = f._handle
    if native is None or handle.to_hash is not None:
        return handle.traits.digest_capped
    _connect_extension()
    pointer = handle.raw_pointer
    capped: bool = native.attach(
        f, pointer.value, pointer.viewed, CHUNK_OBJECTS, CHUNK_BYTES, _CHUNK_SCALE
    )
    return capped


class Batch:
    """Takes keys in order and, unless it only adds them, appends a byte for each to `answers`. An
    overlap appends a 64-bit count to `answers` and another to `totals`.

    With `to_hash`, the library gets that function's value for each key instead of the key, so
    the keys must come as Python objects. Whoever passes an address keeps its memory alive.

    A filter that cannot grow still takes keys, so that error waits in `growth_error` until the end.
    """

    def __init__(
        self,
        f: OneHashBloomFilter,
        operation: Operation,
        to_hash: Callable[[Any], int] | None,
        threshold: float,
    ) -> None:
        self.to_hash = to_hash
        self.has_format = f._handle.has_format
        self.suits_extension = (
            native is not None
            and operation in OPERATIONS
            and not self.has_format
            and threshold == 1
        )
        self.answers, self.totals = bytearray(), bytearray()
        self.growth_error: Exception | None = None
        self.has_answers = operation != "add_many"
        scale = 1 if f._handle.traits.threads == 1 else _CHUNK_SCALE
        self.chunk_bytes = CHUNK_BYTES * scale
        self.chunk_keys = CHUNK_KEYS * scale
        self.chunk_objects = CHUNK_OBJECTS * scale
        self._filter = f
        self._operation = operation
        self._threshold = threshold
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

    def read_ahead(self, read: Callable[[], None], catch_up: Callable[[], None]) -> None:
        """Run `read`, which takes keys from an iterator and sends them in chunks.

        If the iterator uses the filter, `catch_up` first sends the keys that it has given so far.
        """
        reading, entry = self._filter._handle.reading, (this_thread(), catch_up)
        try:
            reading.append(entry)
            if native is not None and not self.suits_extension:
                native.pause(self._filter, reading)  # It cannot catch up with this batch.
            read()
        finally:
            if entry in reading:
                reading.remove(entry)
            if native is not None and not reading:
                native.pause(self._filter, reading)

    def send_through_extension(self, keys: Iterable[Any]) -> None:
        """Send Python objects, any number of them. The batch must suit the extension."""
        assert native is not None
        feed, f, operation = native.feed, self._filter, OPERATIONS[self._operation]

        def read() -> None:
            self.growth_error = feed(f, operation, keys, self.answers) or self.growth_error

        self.read_ahead(read, functools.partial(native.catch_up, f))

    def send(self, keys: _abi.Keys) -> None:
        check(self._call(keys))

    def try_to_send(self, keys: _abi.Keys) -> bool:
        """Send the keys, or return False if the library refuses one, which leaves all undone."""
        status = self._call(keys)
        return status != _abi.ERR_INVALID_ARGUMENT and check(status) == 0

    def send_separated(self, data: bytes, count: int, reading: int) -> bool:
        """Try to send keys with a NUL between them. The library refuses them if a key has one."""
        return self.try_to_send(_abi.Keys(_abi.KEYS_SEPARATED | reading, 0, count, data, len(data)))

    def send_up_to_bad_key(self, describe: Callable[[Any], _abi.Keys], keys: Sequence[Any]) -> None:
        """Send keys as a loop would, which stops at a text that the key format refuses."""
        if len(keys) == 1:
            self.send(describe(keys))
        elif not self.try_to_send(describe(keys)):
            self.send_up_to_bad_key(describe, keys[: len(keys) // 2])
            self.send_up_to_bad_key(describe, keys[len(keys) // 2 :])

    def check_threshold(self) -> None:
        """Have the library judge the threshold now, since there may be no keys."""
        if self._threshold != 1:
            self.send(_abi.Keys(_abi.KEYS_U64))

    def results(self, convert: Callable[[Any], Any]) -> Any:
        """What the batch's method returns, given how to convert a buffer of bools or of counts."""
        if self._operation == "overlap_many":
            return tuple(
                convert(memoryview(each).cast("q")) for each in (self.answers, self.totals)
            )
        return convert(memoryview(self.answers).cast("?")) if self.has_answers else None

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
        name = f"ohbf_{self._operation}"
        arguments: list[object] = [ctypes.byref(keys)]
        if self._threshold != 1:
            name, arguments = f"{name}_at", [*arguments, self._threshold]
        if self._operation == "overlap_many":
            outs = [bytearray(8 * keys.count), bytearray(8 * keys.count)]
        else:
            outs = [bytearray(_UNANSWERED) * keys.count] if self.has_answers else []
        self._latest = len(self.answers), outs[0] if outs else bytearray()
        rooms = map(_ROOM.from_buffer, outs)
        status: int = getattr(library(), name)(self._filter._handle.raw_pointer, *arguments, *rooms)
        if status == _abi.ERR_CANNOT_GROW:
            self.growth_error, status = error(status), 0
        if status == 0:
            for kept, out in zip((self.answers, self.totals), outs, strict=False):
                kept += out
        return status
