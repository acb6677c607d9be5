"""What a key is, and what an external hash is, for single calls and batches alike."""

import numbers
import operator
import sys
from array import array
from collections.abc import Callable, Sequence
from typing import Any, SupportsIndex, TypeAlias

from . import _abi
from ._arguments import brief, unsigned

Key: TypeAlias = str | bytes | bytearray | memoryview | SupportsIndex
HashFn: TypeAlias = Callable[[bytes], int]

HASH_LIMIT = 2 ** (64 * _abi.MAX_LANES)
_MAX_HASH = HASH_LIMIT - 1


def key_bytes(key: Any) -> bytes:
    """The key as bytes: a copy if it is mutable, so no other thread can resize it in a call."""
    if type(key) is bytes:
        return key
    if type(key) is int and -(2**63) <= key < 2**64:
        return key.to_bytes(8, "little", signed=key < 0)
    if isinstance(key, str):
        return str.encode(key)
    if type(key) is int:
        raise OverflowError(f"an int key must be in [-2**63, 2**64), not {brief(key)}")
    if isinstance(key, numbers.Integral) and not isinstance(key, bool):
        return key_bytes(operator.index(key))
    if isinstance(key, bytes) or getattr(key, "ndim", 1) == 1:  # NumPy's scalars are buffers too
        try:
            view = memoryview(key)
        except (TypeError, ValueError):
            pass
        else:
            if view.ndim == 1 and view.format.lstrip("@=<>") in ("B", "c"):
                return view.tobytes()
    raise not_a_key(type(key).__name__)


def not_a_key(type_name: object) -> TypeError:
    message = f"a key must be str, bytes or int, not {type_name}"
    if any(word in str(type_name).lower() for word in ("float", "double")):
        message += (
            ". pandas turns a column of integers into floats when it has a missing value, and "
            "floats lose digits above 2**53: read such a column with dtype='Int64'"
        )
    return TypeError(message)


def given_hash(value: Any) -> int:
    return unsigned(value, "an external hash", 0, _MAX_HASH)


def hash_of_key(hash_fn: HashFn, modulus: int, key: Any) -> int:
    """hash_fn's value, reduced to one that the library takes."""
    value = hash_fn(key_bytes(key))
    if not hasattr(value, "__index__"):
        raise TypeError(f"hash_fn must return an int, not {type(value).__name__}")
    return operator.index(value) % modulus


def lanes(hashes: Sequence[int]) -> tuple[bytes, int]:
    """The hashes as 64-bit words (lanes), least significant first, and how many each one has."""
    width = max(1, (max(hashes).bit_length() + 63) // 64)
    words = array("Q", b"".join([value.to_bytes(8 * width, "little") for value in hashes]))
    if sys.byteorder == "big":
        words.byteswap()
    return words.tobytes(), width
