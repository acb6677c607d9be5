"""Packs Python objects into batches, with no Python code for each key where that can be."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice, pairwise
from typing import Any

from . import _abi
from ._batch import CHUNK_BYTES, Batch, chunk_length
from ._keys import key_bytes, lanes

_MOST = 16384
# Text is joined in pieces: slicing and joining pass over the objects four times, so they
# should stay in the nearest cache, and one non-ASCII key slows the encoding of all its piece.
_PIECE = 512
_HASHED_COLLECTIONS: tuple[type, ...] = (set, frozenset, dict, range)


def feed(batch: Batch, keys: Iterable[Any]) -> None:
    """As a loop of single calls does, this stops at a bad key with the earlier ones done."""
    if isinstance(keys, str | bytes | bytearray) or (
        isinstance(keys, memoryview) and keys.itemsize == 1
    ):
        raise TypeError(
            f"expected an iterable of keys, not one {type(keys).__name__} key; put it in a list"
        )
    if batch.to_hash is not None:
        # Not map, which would take a StopIteration from hash_fn for the end of the keys.
        _feed_held(batch, (batch.to_hash(key) for key in keys))
    elif type(keys) is list or type(keys) is tuple:
        _feed_sequence(batch, keys)
    elif type(keys) in _HASHED_COLLECTIONS:
        _feed_held(batch, iter(keys))
    else:
        _feed_generated(batch, iter(keys))


def _first_length(key: object) -> int:
    size = len(key) if isinstance(key, str | bytes | bytearray) else getattr(key, "nbytes", 8)
    return chunk_length(size, _MOST)


def _feed_sequence(batch: Batch, keys: Sequence[Any]) -> None:
    start, step = 0, _first_length(keys[0]) if keys else 0
    while (stop := min(start + step, len(keys))) > start:
        step = chunk_length(_send(batch, keys, start, stop) / (stop - start), _MOST)
        start = stop


def _feed_held(batch: Batch, keys: Iterator[Any]) -> None:
    """For keys that are small or already in memory, so that any number may be taken."""
    while True:
        chunk: list[Any] = []
        try:
            chunk.extend(islice(keys, _MOST))
        finally:  # Keys taken from an iterator that then fails cannot be had again.
            _feed_sequence(batch, chunk)
        if len(chunk) < _MOST:
            return


def _feed_generated(batch: Batch, keys: Iterator[Any]) -> None:
    """Measures each key as it comes, since one says nothing of the size of the next."""
    while True:
        chunk: list[Any] = []
        size = 0
        try:
            for key in islice(keys, _MOST):
                if type(key) is int:
                    chunk.append(key)
                    continue
                # One buffer may come again and again, with other contents.
                data = key if type(key) is str or type(key) is bytes else key_bytes(key)
                chunk.append(data)
                if (size := size + len(data)) >= CHUNK_BYTES:
                    break
        finally:
            if chunk:
                _send(batch, chunk, 0, len(chunk))
        if len(chunk) < _MOST and size < CHUNK_BYTES:
            return


def _send(batch: Batch, keys: Sequence[Any], start: int, stop: int) -> int:
    """Sends keys[start:stop], and returns about how many bytes they have."""
    if batch.to_hash is not None:
        words, width = lanes(keys[start:stop])
        batch.rows(_abi.KEYS_HASHES, words, width, stop - start)
        return len(words)
    ends = pairwise([*range(start, stop, _PIECE), stop])
    try:
        text = b"\0".join(["\0".join(keys[i:j]).encode() for i, j in ends])
    except (TypeError, UnicodeEncodeError):
        pass
    else:
        if batch.separated(text, stop - start):
            return len(text)
    return _send_objects(batch, keys[start:stop])


def _send_objects(batch: Batch, chunk: Sequence[Any]) -> int:
    # bytes.join and array would take a NumPy float and a bool, so look at the types first.
    types = set(map(type, chunk))
    if types == {int} and (integers := _integers(chunk)):
        batch.integers(integers, len(chunk))
        return len(integers)
    if types == {bytes}:
        data = b"\0".join(chunk)
        return len(data) if batch.separated(data, len(chunk)) else _send_packed(batch, chunk)
    encoded: list[bytes] = []
    try:
        encoded.extend(map(str.encode if types == {str} else key_bytes, chunk))
    finally:
        size = _send_packed(batch, encoded) if encoded else 0
    return size


def _integers(chunk: Sequence[int]) -> bytes | None:
    for code in "Qq":
        try:
            return array(code, chunk).tobytes()
        except OverflowError:
            continue
    return None


def _send_packed(batch: Batch, chunk: Sequence[bytes]) -> int:
    data = b"".join(chunk)
    offsets = array("Q", list(accumulate(map(len, chunk), initial=0)))
    batch.packed(data, len(data), offsets.tobytes(), offsets.itemsize, len(chunk))
    return len(data)
