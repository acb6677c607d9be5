"""Compares a column, or a table, with single calls on its elements."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

from support import make


def in_arrow(column):
    dtypes = column.dtypes if isinstance(column, pd.DataFrame) else [column.dtype]
    return any(isinstance(dtype, pd.ArrowDtype) for dtype in dtypes)


def selected(column, mask):
    """Uses the mask as its library's users do, and returns it as a list."""
    if isinstance(column, pa.Array | pa.ChunkedArray | pa.Table | pa.RecordBatch):
        assert isinstance(mask, pa.ChunkedArray) == isinstance(column, pa.ChunkedArray | pa.Table)
        kept = pa.table({"row": np.arange(len(column))}).filter(mask)
        mask = mask.to_pylist()
    elif isinstance(column, pl.Series | pl.DataFrame):
        kept, mask = column.filter(mask), mask.to_list()
    else:
        assert mask.dtype == bool
        if isinstance(column, pd.Series | pd.DataFrame):
            assert mask.index.equals(column.index)
        # pandas cannot select from some Arrow types, though it can hold them.
        rows = np.arange(len(column)) if in_arrow(column) else column
        kept, mask = rows[mask], mask.tolist()
    assert len(kept) == sum(mask)
    return mask


def agree(column, keys, make=make, windows=1, **options):
    present = [key for key in keys if key is not None]
    single, batched, updated = (make(100, **options) for _ in range(3))
    expected = [key is not None and single.test_and_add(key) for key in keys]
    assert selected(column, batched.test_and_add_many(column)) == expected
    updated.update(column)
    assert single == batched == updated
    assert (len(batched), len(updated)) == (len(single), len(present) * windows)

    half = make(100, **options)
    for key in *present[::2], "", 0:  # The last two are what a null could be taken for.
        half.add(key)
    expected = [key is not None and key in half for key in keys]
    assert selected(column, half.contains_many(column)) == expected
