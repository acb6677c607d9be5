"""Reads NumPy's arrays and scalars. Masked elements, NaT and StringDType's NA are nulls."""

import functools
import operator
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any

import numpy as np

from . import _encodings, _in_place, _objects
from ._batch import Batch
from ._extension import native
from ._in_place import Described
from ._keys import Instant, not_a_key

if native is not None:
    native.use_numpy(np)  # From now on the extension takes small arrays itself.

_INT64 = np.dtype(np.int64)
_NAT = -(2**63)
_SECOND = 10**18  # Units are measured in attoseconds, the smallest that NumPy has.
_UNITS = {
    "W": 7 * _encodings.DAY * _SECOND,
    "D": _encodings.DAY * _SECOND,
    "h": 3600 * _SECOND,
    "m": 60 * _SECOND,
    **{
        unit: _SECOND // 1000**i for i, unit in enumerate(["s", "ms", "us", "ns", "ps", "fs", "as"])
    },
}
_MAX_YEARS = 2**63 // (366 * _encodings.DAY)


def names(column: Any) -> list[object]:
    return list(column.dtype.names or ())


def chunks(batch: Batch, array: Any) -> Iterator[Any]:
    if array.ndim != 1 and not _has_a_key_in_each_row(array):
        raise TypeError(
            "an array of keys must be 1-D, or 2-D uint8 with a key in each row; "
            f"this is {array.ndim}-D {array.dtype}"
        )
    return batch.chunks(array, array.shape[1] if array.ndim == 2 else array.itemsize)


def describe(array: Any) -> Described:
    keep = valid(array)
    if keep is not None and not keep.all():
        array = array[keep]
    return describe_all(array) if len(array) else []


def aligned(answers: memoryview, array: Any) -> Any:
    return spread(answers, None if len(answers) == len(array) else valid(array))


def spread(answers: memoryview, where: Any) -> Any:
    """An array with the answers where `where` is true, or everywhere if it is None."""
    found = np.frombuffer(answers.obj, bool if answers.format == "?" else np.int64)
    if where is None:
        return found
    result = np.zeros(len(where), found.dtype)
    result[where] = found
    return result


def valid(array: Any) -> Any:
    """Which keys are not null, or None if the array cannot have nulls."""
    if array.dtype.names:
        return in_all(valid(array[name]) for name in array.dtype.names)
    masks = []
    if type(array) is not np.ndarray and np.ma.is_masked(array):
        masks.append(~array.mask.reshape(len(array), -1).any(axis=1))
    if array.dtype.kind == "M" and array.ndim == 1:
        masks.append(_ticks(np.asarray(array)) != _NAT)
    if hasattr(array.dtype, "na_object"):
        masks.append(np.fromiter(map(isinstance, np.asarray(array), repeat(str)), bool))
    return in_all(masks)


def in_all(masks: Iterable[Any]) -> Any:
    """Where all the masks are true. None stands for a mask that is true everywhere."""
    given = [each for each in masks if each is not None]
    return functools.reduce(operator.and_, given) if given else None


def describe_all(array: Any) -> Described:
    """The keys of an array that is not empty and has no nulls."""
    if type(array) is not np.ndarray:
        if array.ndim == 1 and _makes_its_own_elements(array):
            return list(array)
        array = np.asarray(array)
    kind = array.dtype.kind
    if _has_a_key_in_each_row(array) or (array.ndim == 1 and _is_raw_bytes(array.dtype)):
        array = np.ascontiguousarray(array)
        return _in_place.fixed(array, array.ctypes.data, len(array), array.nbytes // len(array))
    if array.ndim != 1:
        raise not_a_key(f"an array of {array.dtype}")
    if array.dtype.names is not None:
        return _in_place.rows(((name, array[name]) for name in array.dtype.names), describe_all)
    if kind in "iu":
        array = np.ascontiguousarray(array, f"={kind}8")
        return _in_place.integers(array, array.ctypes.data, len(array), unsigned=kind == "u")
    if kind == "M":
        return _describe_instants(array)
    if kind in "SU" and (text := _padded(array)) is not None:
        width = text.nbytes // len(array)
        return _in_place.padded(text, text.ctypes.data, len(array), width, text=kind == "U")
    if kind == "O":
        return _objects.describe(array.tolist())
    if kind in "SUT":
        keys: list[Any] = array.tolist()
        return keys
    raise not_a_key(array.dtype)


def scalar_value(key: Any) -> object:
    """A plainer form of a datetime64, a record, raw bytes, or a masked array that is one key."""
    if isinstance(key, np.datetime64):
        if int(_ticks(key)) == _NAT:
            raise not_a_key("NaT")
        ticks, unit = _ticks_and_unit(key)
        return Instant(_encodings.instant_key(int(ticks) * unit, _SECOND))
    if isinstance(key, np.void):
        fields = key.dtype.names
        return bytes(key.tobytes()) if fields is None else tuple(key[name] for name in fields)
    if any(np.ma.getmaskarray(key).tobytes()):
        raise not_a_key("a masked value")
    return np.asarray(key)[()]


def _has_a_key_in_each_row(array: Any) -> bool:
    return bool(array.ndim == 2 and array.dtype == np.uint8)


def _is_raw_bytes(dtype: Any) -> bool:
    return dtype.type is np.void and dtype.names is None


def _makes_its_own_elements(array: Any) -> bool:
    """Whether a subclass's elements may differ from its buffer, as np.char.array's do."""
    faithful = [
        each.__getitem__ for each in (np.ndarray, np.recarray, np.memmap, np.ma.MaskedArray)
    ]
    return any(
        each.__getitem__ not in faithful or each.__iter__ is not np.ndarray.__iter__
        for each in (type(array), type(np.ma.getdata(array)))
    )


def _padded(keys: Any) -> Any:
    """The keys as rows of bytes that end in NULs, or None if they need encoding."""
    if keys.itemsize == 0:
        return None
    keys = np.ascontiguousarray(keys, keys.dtype.newbyteorder("="))
    if keys.dtype.kind == "S":
        return keys
    code_points = keys.view(np.uint32)
    return code_points.astype(np.uint8) if code_points.max() < 0x80 else None


def _describe_instants(times: Any) -> Described:
    """The library takes four units. Other ticks are converted, since NumPy's casts can wrap."""
    ticks, unit = _ticks_and_unit(times)
    target = next((_UNITS[u] for u in ("s", "ms", "us") if unit % _UNITS[u] == 0), _UNITS["ns"])
    if unit < target and target % unit == 0:
        ticks = ticks // (target // unit)
    elif unit != target:
        if unit % target or max(1, _largest(ticks)) * (unit // target) >= 2**63:
            return list(times)
        ticks = ticks * (unit // target)
    ticks = np.ascontiguousarray(ticks, np.int64)
    return _in_place.instants(ticks, ticks.ctypes.data, len(ticks), _SECOND // target)


def _ticks_and_unit(times: Any) -> tuple[Any, int]:
    """The times as counts of a unit, and the unit's length."""
    name, multiple = np.datetime_data(times.dtype)
    if name in _UNITS:
        return _ticks(times), _UNITS[name] * multiple
    if _largest(_ticks(times)) * multiple > _MAX_YEARS * (12 if name == "M" else 1):
        raise OverflowError(f"a date in years or months must be within {_MAX_YEARS} years of 1970")
    return _ticks(times.astype("M8[D]")), _UNITS["D"]


def _ticks(times: Any) -> Any:
    return times.view(_INT64 if times.dtype.isnative else _INT64.newbyteorder())


def _largest(ticks: Any) -> int:
    return max(int(ticks.max()), -int(ticks.min()))
