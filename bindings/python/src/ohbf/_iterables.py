"""Packs Python objects into batches, with no Python code for each key where that can be."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice
from typing import Any

from . import _abi
from ._batch import Batch, chunk_length
from ._keys import key_bytes, lanes

# Packing passes over a chunk's objects several times, so they should stay in the cache.
_MOST = 4096
_IMMUTABLE = frozenset({str, bytes, int})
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
        _feed_iterator(batch, (batch.to_hash(key) for key in keys))
    elif type(keys) is list or type(keys) is tuple:
        _feed_sequence(batch, keys)
    elif type(keys) in _HASHED_COLLECTIONS:
        _feed_iterator(batch, iter(keys))
    else:  # It may yield one buffer again and again, with other contents.
        _feed_iterator(batch, (k if type(k) in _IMMUTABLE else key_bytes(k) for k in keys))


def _first_length(key: object) -> int:
    size = len(key) if isinstance(key, str | bytes | bytearray) else getattr(key, "nbytes", 8)
    return chunk_length(size, _MOST)


def _feed_sequence(batch: Batch, keys: Sequence[Any]) -> None:
    start, step = 0, _first_length(keys[0]) if keys else 0
    while chunk := keys[start : start + step]:
        start += len(chunk)
        step = chunk_length(_send(batch, chunk) / len(chunk), _MOST)


def _feed_iterator(batch: Batch, keys: Iterator[Any]) -> None:
    step = 0
    while True:
        chunk: list[Any] = []
        try:
            if not step:
                chunk.extend(islice(keys, 1))
                step = _first_length(chunk[0]) if chunk else 1
            chunk.extend(islice(keys, step - len(chunk)))
        finally:  # Keys taken from an iterator that then fails cannot be had again.
            size = _send(batch, chunk) if chunk else 0
        if len(chunk) < step:
            return
        step = chunk_length(size / len(chunk), _MOST)


def _send(batch: Batch, chunk: Sequence[Any]) -> int:
    """Returns about how many bytes the keys have."""
    if batch.to_hash is not None:
        words, width = lanes(chunk)
        batch.rows(_abi.KEYS_HASHES, words, width, len(chunk))
        return len(words)
    try:
        text = "\0".join(chunk).encode()
    except (TypeError, UnicodeEncodeError):
        pass
    else:
        if batch.separated(text, len(chunk)):
            return len(text)
        return _send_packed(batch, list(map(str.encode, chunk)))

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
        encoded.extend(map(key_bytes, chunk))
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
