"""What a key is, and what an external hash is, for single calls and batches alike."""

from __future__ import annotations

import functools
import numbers
import operator
import sys
from array import array
from itertools import accumulate

from . import _abi, _encodings, _lazy
from ._arguments import brief, unsigned

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from ._types import HashFn

HASH_LIMIT = 2 ** (64 * _abi.MAX_LANES)
_MAX_HASH = HASH_LIMIT - 1

_WHAT_A_KEY_IS = "a key must be a str, bytes, int, UUID, datetime, date, Decimal or tuple"

# What to say about a type that is refused, by how its name begins in any of the libraries.
_ADVICE = {
    ("float", "double", "halffloat"): (
        "pandas turns a column of integers into floats when it has a missing value, and "
        "floats lose digits above 2**53: read such a column with dtype='Int64'"
    ),
    ("nonetype", "nat"): "Nulls are skipped in a column, but not in a list or an array of objects",
    ("dict",): "For a row, pass tuple(row.values())",
    ("list", "row"): "A key of several members is a tuple, or a struct in a column",
    ("series", "dataframe", "table", "recordbatch", "chunkedarray", "expr"): (
        "update, contains_many and test_and_add_many take columns and tables"
    ),
    ("extension",): "If the values that it stores are the keys, pass its storage",
}


class Text(bytes):
    """The UTF-8 of a text from a column, which a key format treats as it does a str."""


class Instant(bytes):
    """The key of an instant, which a key format leaves as it is."""


def key_bytes(key: Any) -> bytes:
    """The key as bytes: a copy if it is mutable, so no other thread can resize it in a call."""
    if type(key) is bytes:
        return key
    if type(key) is int and -(2**63) <= key < 2**64:
        return key.to_bytes(8, "little", signed=key < 0)
    if isinstance(key, str):
        return str.encode(key)
    kind: type = type(key)
    return _encoder(kind)(key)


@functools.lru_cache(maxsize=256)
def _encoder(kind: type) -> Callable[[Any], bytes]:
    """The function that turns keys of this class into bytes."""
    if (unwrap := _unwrapper(kind)) is not None:
        return lambda key: key_bytes(unwrap(key))
    if kind is not bool and issubclass(kind, numbers.Integral):
        return _integer_key
    if kind is Text or kind is Instant:
        return bytes
    if issubclass(kind, tuple):
        return lambda row: _encodings.row_key(map(key_bytes, row))
    if is_from(kind, "datetime", "date"):
        return _function(
            "_times", "datetime_key" if is_from(kind, "datetime", "datetime") else "date_key"
        )
    if is_from(kind, "uuid", "UUID"):
        return operator.attrgetter("bytes")
    if is_from(kind, "decimal", "Decimal"):
        return _encodings.decimal_key
    return _buffer_or_integer_key


def unwrapped(key: Any) -> Any:
    """The key as one of Python's own types, or an Instant, if it is another library's scalar."""
    kind: type = type(key)
    unwrap = _unwrapper(kind)
    return key if unwrap is None else unwrapped(unwrap(key))


@functools.lru_cache(maxsize=256)
def _unwrapper(kind: type) -> Callable[[Any], Any] | None:
    if is_from(kind, "pandas", "Timestamp") or is_from(kind, "pandas.api.typing", "NaTType"):
        return operator.methodcaller("to_datetime64")  # A datetime has no nanoseconds.
    if is_from(kind, "numpy", "datetime64", "void") or is_from(kind, "numpy.ma", "MaskedArray"):
        return _function("_numpy", "scalar_value")
    return _function("_pyarrow", "scalar_value") if is_from(kind, "pyarrow", "Scalar") else None


def is_from(kind: type, module: str, *names: str) -> bool:
    """Whether `kind` derives from one of a module's classes. This does not import the module."""
    return any(issubclass(kind, getattr(sys.modules.get(module), name, ())) for name in names)


def _function(module: str, name: str) -> Callable[[Any], Any]:
    function: Callable[[Any], Any] = getattr(_lazy.module(module), name)
    return function


def _buffer_or_integer_key(key: Any) -> bytes:
    if isinstance(key, bytes) or getattr(key, "ndim", 1) == 1:  # NumPy's scalars are buffers too
        try:
            view = memoryview(key)
        except (TypeError, ValueError):
            pass
        else:
            if view.ndim == 1 and view.format.lstrip("@=<>") in ("B", "c"):
                return view.tobytes()
    if type(key).__name__ == "bool":  # Python's and NumPy's would both pass for an integer.
        raise not_a_key("bool")
    return _integer_key(key)


def _integer_key(key: Any) -> bytes:
    try:
        number = operator.index(key)
    except TypeError:
        raise not_a_key(type(key).__name__) from None
    if not -(2**63) <= number < 2**64:
        raise OverflowError(f"an int key must be in [-2**63, 2**64), not {brief(number)}")
    return key_bytes(number)


def not_a_key(type_name: object) -> TypeError:
    name = str(type_name)
    advice = [text for starts, text in _ADVICE.items() if name.lower().startswith(starts)]
    return TypeError(". ".join([f"{_WHAT_A_KEY_IS}, not {name}", *advice]))


def name_column(failure: TypeError, name: object) -> None:
    """Put a column's name, if it has one, into the error for a type that is not a key."""
    if name is not None and name != "" and _WHAT_A_KEY_IS in str(failure):
        failure.args = (f"column {name!r}: {failure}",)


def joined(keys: Sequence[bytes], reading: int = 0) -> _abi.Keys:
    """A batch that holds a copy of the keys, end to end."""
    data = b"".join(keys)
    offsets = array("Q", list(accumulate(map(len, keys), initial=0))).tobytes()
    return _abi.Keys(_abi.KEYS_PACKED64 | reading, 0, len(keys), data, len(data), 0, offsets)


def given_hash(value: Any) -> int:
    return unsigned(value, "an external hash", 0, _MAX_HASH)


def hash_of_key(hash_fn: HashFn, modulus: int, key: Any) -> int:
    """hash_fn's value. One that the library does not take is reduced by the modulus."""
    value = hash_fn(key_bytes(key))
    if not hasattr(value, "__index__"):
        raise TypeError(f"hash_fn must return an int, not {type(value).__name__}")
    number = operator.index(value)
    return number if 0 <= number < HASH_LIMIT else number % modulus


def lanes(hashes: Sequence[int]) -> tuple[bytes, int]:
    """The hashes as 64-bit words (lanes), least significant first, and how many each one has."""
    width = max(1, (max(hashes).bit_length() + 63) // 64)
    words = array("Q", b"".join([value.to_bytes(8 * width, "little") for value in hashes]))
    if sys.byteorder == "big":
        words.byteswap()
    return words.tobytes(), width
