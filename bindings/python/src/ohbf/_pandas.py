"""Reads pandas' series, indexes and extension arrays, as the NumPy or Arrow data they hold."""

from typing import Any

import numpy as np
import pandas as pd

from . import _numpy
from ._batch import Batch


def feed(batch: Batch, column: Any) -> None:
    array = getattr(column, "array", column)
    if isinstance(array, pd.arrays.ArrowExtensionArray):
        from . import _pyarrow

        _pyarrow.feed(batch, array.__arrow_array__())
    elif isinstance(column.dtype, np.dtype) and column.dtype.kind in "iu":
        _numpy.feed(batch, np.asarray(array))
    else:
        for chunk in batch.chunks(array, 8):
            null = np.asarray(chunk.isna())
            _numpy.feed(batch, np.asarray(chunk[~null] if null.any() else chunk))


def mask(batch: Batch, column: Any) -> Any:
    answers = batch.answers
    found = _numpy.spread(answers, None if len(answers) == len(column) else _valid(column))
    if isinstance(column, pd.Series):
        return pd.Series(found, index=column.index, name=column.name, copy=False)
    return found


def _valid(column: Any) -> Any:
    return ~np.asarray(column.isna())
