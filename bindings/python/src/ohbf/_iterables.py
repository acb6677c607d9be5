"""Reads any iterable of Python objects.

The extension, where there is one, takes most. This module joins the others into buffers
that ctypes can pass, running no Python code for each key where that can be avoided.
"""

from __future__ import annotations

import functools
from array import array
from itertools import islice, pairwise

from . import _abi, _lazy
from ._keys import joined, key_bytes, lanes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from typing import Any

    from ._batch import Batch

# Text is joined this many keys at a time, for two reasons. Slicing and joining pass over the
# objects four times, so they should stay in the nearest cache. And one non-ASCII key slows the
# encoding of all the keys that it is joined to.
_PIECE = 512
# Iterating over these makes no large key that was not in memory already.
_COLLECTIONS: tuple[type, ...] = (set, frozenset, dict, range)


def feed(batch: Batch, keys: Iterable[Any]) -> None:
    """Like a loop of single calls, this stops at a bad key with the earlier ones done."""
    if isinstance(keys, str | bytes | bytearray) or (
        isinstance(keys, memoryview) and keys.itemsize == 1
    ):
        raise TypeError(
            f"expected an iterable of keys, not one {type(keys).__name__} key; put it in a list"
        )
    if batch.to_hash is not None:
        # Not map, which would take a StopIteration from hash_fn for the end of the keys.
        feed_hashes(batch, (batch.to_hash(key) for key in keys))
    elif batch.suits_extension:
        batch.send_through_extension(keys)
    elif type(keys) is list or type(keys) is tuple:
        _feed_sequence(batch, keys)
    else:
        _feed_iterator(batch, iter(keys), _take if type(keys) in _COLLECTIONS else _take_measured)


def feed_hashes(batch: Batch, hashes: Iterator[int]) -> None:
    """For the values that the batch's `to_hash` has given."""
    _feed_iterator(batch, hashes, _take)


def _rough_size(key: object) -> int:
    return len(key) if isinstance(key, str | bytes | bytearray) else getattr(key, "nbytes", 8)


def _feed_sequence(batch: Batch, keys: Sequence[Any]) -> None:
    """Each chunk's length is chosen from the mean size of the keys in the one before."""
    start = 0
    key_size: float = _rough_size(keys[0]) if keys else 0
    while start < (length := len(keys)):
        stop = min(start + batch.chunk_length(key_size, batch.chunk_objects), length)
        key_size = _send(batch, keys, start, stop) / (stop - start)
        start = stop


def _feed_iterator(
    batch: Batch, keys: Iterator[Any], take: Callable[[Batch, Iterator[Any], list[Any]], bool]
) -> None:
    """`take` appends a chunk's worth of keys to a list, and says whether more may follow."""
    unsent: list[Any] = []

    def catch_up() -> None:
        chunk, unsent[:] = unsent[:], ()
        _feed_sequence(batch, chunk)

    def read() -> None:
        more = True
        while more:
            try:
                more = take(batch, keys, unsent)
            finally:  # Keys taken from an iterator that then fails cannot be had again.
                catch_up()

    batch.read_ahead(read, catch_up)


def _take(batch: Batch, keys: Iterator[Any], unsent: list[Any]) -> bool:
    """For keys that are small or already in memory, so that a whole chunk is safe to take."""
    for first in keys:  # The list's length would not tell, since catching up may empty it.
        unsent.append(first)
        unsent.extend(islice(keys, batch.chunk_objects - 1))
        return True
    return False


def _take_measured(batch: Batch, keys: Iterator[Any], unsent: list[Any]) -> bool:
    """For keys that may be large, and that a generator makes as they are taken."""
    size = 0
    for key in keys:
        if type(key) is not int:
            # A buffer is copied, since it may come again with other contents.
            data = key if type(key) is str or type(key) is bytes else key_bytes(key)
            size += len(data)
            key = (
                _lazy.module("_formats").lasting(key)
                if batch.has_format and data is not key
                else data
            )
        unsent.append(key)
        if size >= batch.chunk_bytes or len(unsent) == batch.chunk_objects:
            return True
    return False


def _send(batch: Batch, keys: Sequence[Any], start: int, stop: int) -> int:
    """Sends keys[start:stop], and returns about how many bytes they have."""
    if batch.to_hash is not None:
        words, width = lanes(keys[start:stop])
        batch.send(_abi.Keys(_abi.KEYS_HASHES, 0, stop - start, words, 0, width))
        return len(words)
    ends = pairwise([*range(start, stop, _PIECE), stop])
    try:
        text = b"\0".join(["\0".join(keys[i:j]).encode() for i, j in ends])
    except (TypeError, UnicodeEncodeError):
        pass
    else:
        if batch.send_separated(text, stop - start, _abi.KEYS_AS_TEXT):
            return len(text)
    return _send_objects(batch, keys[start:stop])


def _send_objects(batch: Batch, chunk: Sequence[Any]) -> int:
    # bytes.join and array would take a NumPy float and a bool, so look at the types first.
    types = set(map(type, chunk))
    if types == {int} and (integers := _integers(chunk)):
        batch.send(_abi.Keys(_abi.KEYS_U64, 0, len(chunk), integers))
        return len(integers)
    if types == {bytes}:
        data = b"\0".join(chunk)
        if batch.send_separated(data, len(chunk), _abi.KEYS_AS_BINARY):
            return len(data)
        return _send_packed(batch, chunk, _abi.KEYS_AS_BINARY)
    if batch.has_format and types != {str}:
        return int(_lazy.module("_formats").send(batch, chunk))
    encoded: list[bytes] = []
    try:
        encoded.extend(map(str.encode if types == {str} else key_bytes, chunk))
    finally:
        size = _send_packed(batch, encoded, _abi.KEYS_AS_TEXT) if encoded else 0
    return size


def _integers(chunk: Sequence[int]) -> bytes | None:
    """The ints as 64-bit words, or None unless they all fit unsigned or all fit signed."""
    for code in "Qq":
        try:
            return array(code, chunk).tobytes()
        except OverflowError:
            continue
    return None


def _send_packed(batch: Batch, chunk: Sequence[bytes], reading: int) -> int:
    batch.send_up_to_bad_key(functools.partial(joined, reading=reading), chunk)
    return sum(map(len, chunk))
