"""Sends each kind of collection to its reader, and returns the answers in a matching form.

The reader for a library's columns is a module with two functions: `feed` sends the keys, skipping
nulls, and `mask` returns the answers, with False for each null. A reader is imported only once its
library has made some keys, so none of those libraries is a dependency.
"""

import functools
import importlib
import sys
from types import ModuleType
from typing import Any

from . import _iterables
from ._batch import Batch

# The reader, the module that has the classes, and the classes.
_COLUMNS = (
    ("._numpy", "numpy", ("ndarray",)),
    ("._pyarrow", "pyarrow", ("Array", "ChunkedArray", "Table", "RecordBatch")),
    ("._pandas", "pandas", ("Series", "Index", "DataFrame")),
    ("._pandas", "pandas.api.extensions", ("ExtensionArray",)),
    ("._polars", "polars", ("Series", "DataFrame")),
)


def run(batch: Batch, keys: Any) -> Any:
    """Feed the keys to the batch, and return its answers, or None if it has none."""
    kind: type = type(keys)
    if (reader := _reader(kind)) is None:
        _iterables.feed(batch, keys)
        return memoryview(batch.answers).cast("?").tolist() if batch.has_answers else None
    reader.feed(batch, keys)
    return reader.mask(batch, keys) if batch.has_answers else None


@functools.lru_cache(maxsize=64)
def _reader(kind: type) -> ModuleType | None:
    """The module that reads this class of column, or None if it is not a column."""
    for reader, module, names in _COLUMNS:
        if any(issubclass(kind, getattr(sys.modules.get(module), name, ())) for name in names):
            if hasattr(kind, "columns"):
                raise TypeError(f"expected one column of keys, not a whole {kind.__name__}")
            return importlib.import_module(reader, __package__)
    return None
