"""Reads NumPy arrays. Masked elements and StringDType's missing value are nulls."""

from typing import Any

import numpy as np

from . import _abi, _iterables
from ._batch import Batch
from ._extension import native
from ._keys import not_a_key

if native is not None:
    native.use_numpy(np)  # From now on the extension takes small arrays itself.


def feed(batch: Batch, array: Any) -> None:
    rows = array.ndim == 2 and array.dtype == np.uint8
    if array.ndim != 1 and not rows:
        raise TypeError(
            "an array of keys must be 1-D, or 2-D uint8 with a key in each row; "
            f"this is {array.ndim}-D {array.dtype}"
        )
    for chunk in batch.chunks(array, array.shape[1] if rows else array.itemsize):
        valid = _valid(chunk)
        plain = np.asarray(chunk)
        if len(plain := plain if valid is None or valid.all() else plain[valid]):
            (_feed_rows if rows else _feed_elements)(batch, plain)


def mask(batch: Batch, array: Any) -> Any:
    answers = batch.answers
    return spread(answers, None if len(answers) == len(array) else _valid(array))


def spread(answers: bytearray, valid: Any) -> Any:
    """A mask with the answers where `valid` is true, or everywhere if it is None."""
    found = np.frombuffer(answers, bool)
    if valid is None:
        return found
    result = np.zeros(len(valid), bool)
    result[valid] = found
    return result


def _valid(array: Any) -> Any:
    """Which keys are not null, or None if the array cannot have nulls."""
    valid = None
    if type(array) is not np.ndarray and np.ma.is_masked(array):
        valid = ~array.mask if array.ndim == 1 else ~array.mask.any(axis=1)
    if hasattr(array.dtype, "na_object"):
        text = np.fromiter((isinstance(key, str) for key in np.asarray(array)), bool, len(array))
        valid = text if valid is None else valid & text
    return valid


def _feed_rows(batch: Batch, rows: Any) -> None:
    if batch.reads_memory() and rows.shape[1]:
        rows = np.ascontiguousarray(rows)
        batch.send_rows(_abi.KEYS_FIXED, rows.ctypes.data, rows.shape[1], len(rows))
    else:
        _iterables.feed(batch, [row.tobytes() for row in rows])


def _feed_elements(batch: Batch, keys: Any) -> None:
    kind = keys.dtype.kind
    if kind not in "iuSUTO":
        raise not_a_key(keys.dtype)
    if kind in "iu" and batch.reads_memory(unsigned_integers=kind == "u"):
        keys = np.ascontiguousarray(keys, f"={kind}8")
        batch.send_integers(keys.ctypes.data, len(keys))
    elif kind in "SU" and batch.reads_memory() and (padded := _padded(keys)) is not None:
        batch.send_rows(_abi.KEYS_PADDED, padded.ctypes.data, padded.nbytes // len(keys), len(keys))
    else:
        _iterables.feed(batch, keys.tolist())


def _padded(keys: Any) -> Any:
    """The keys as rows of bytes that end in NULs, or None if they need encoding."""
    if keys.itemsize == 0:
        return None
    keys = np.ascontiguousarray(keys, keys.dtype.newbyteorder("="))
    if keys.dtype.kind == "S":
        return keys
    code_points = keys.view(np.uint32)
    return code_points.astype(np.uint8) if code_points.max() < 0x80 else None
