"""Joins Python objects into buffers that ctypes can pass, running no Python code for each key
where that can be avoided. The extension, where there is one, leaves only hashes to this module.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import Any

from . import _abi, _in_place
from ._batch import Batch
from ._keys import key_bytes, lanes

# Text is joined this many keys at a time, for two reasons. Slicing and joining pass over the
# objects four times, so they should stay in the nearest cache. And one non-ASCII key slows the
# encoding of all the keys that it is joined to.
_PIECE = 512
# Iterating over these makes no large key that was not in memory already.
_COLLECTIONS: tuple[type, ...] = (set, frozenset, dict, range)


def feed(batch: Batch, keys: Iterable[Any]) -> None:
    if batch.to_hash is not None:
        # Not map, which would take a StopIteration from hash_fn for the end of the keys.
        feed_hashes(batch, (batch.to_hash(key) for key in keys))
    elif type(keys) is list or type(keys) is tuple:
        _feed_sequence(batch, keys)
    elif type(keys) in _COLLECTIONS:
        _feed_unmeasured(batch, iter(keys))
    else:
        _feed_measured(batch, iter(keys))


def feed_hashes(batch: Batch, hashes: Iterator[int]) -> None:
    """For the values that the batch's `to_hash` has given."""
    _feed_unmeasured(batch, hashes)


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


def _feed_unmeasured(batch: Batch, keys: Iterator[Any]) -> None:
    """For keys that are small or already in memory, so that a whole chunk is safe to take."""
    while True:
        chunk: list[Any] = []
        try:
            chunk.extend(islice(keys, batch.chunk_objects))
        finally:  # Keys taken from an iterator that then fails cannot be had again.
            _feed_sequence(batch, chunk)
        if len(chunk) < batch.chunk_objects:
            return


def _feed_measured(batch: Batch, keys: Iterator[Any]) -> None:
    """For keys that may be large, and that a generator makes as they are taken."""
    while True:
        chunk: list[Any] = []
        size = 0
        try:
            for key in islice(keys, batch.chunk_objects):
                if type(key) is int:
                    chunk.append(key)
                    continue
                # A buffer is copied, since it may come again with other contents.
                data = key if type(key) is str or type(key) is bytes else key_bytes(key)
                chunk.append(data)
                if (size := size + len(data)) >= batch.chunk_bytes:
                    break
        finally:
            if chunk:
                _send(batch, chunk, 0, len(chunk))
        if len(chunk) < batch.chunk_objects and size < batch.chunk_bytes:
            return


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
        if batch.send_separated(text, stop - start):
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
        return len(data) if batch.send_separated(data, len(chunk)) else _send_packed(batch, chunk)
    encoded: list[bytes] = []
    try:
        encoded.extend(map(str.encode if types == {str} else key_bytes, chunk))
    finally:
        size = _send_packed(batch, encoded) if encoded else 0
    return size


def _integers(chunk: Sequence[int]) -> bytes | None:
    """The ints as 64-bit words, or None unless they all fit unsigned or all fit signed."""
    for code in "Qq":
        try:
            return array(code, chunk).tobytes()
        except OverflowError:
            continue
    return None


def _send_packed(batch: Batch, chunk: Sequence[bytes]) -> int:
    keys = _in_place.joined(chunk)
    batch.send(keys)
    return int(keys.data_len)
