"""Sends each kind of collection to its reader, and gives the answers back in kind.

A library's reader has `feed`, which skips nulls, and `mask`, which puts them back as False.
It is imported only for keys that its library made, so none is a dependency.
"""

import functools
import importlib
import sys
from collections.abc import Callable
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


def run(batch: Batch, keys: Any) -> Callable[[], Any]:
    """Feeds the batch. The function returned makes the result, for callers that want one."""
    kind: type = type(keys)
    if (reader := _reader(kind)) is None:
        _iterables.feed(batch, keys)
        return lambda: memoryview(batch.answers).cast("?").tolist()
    reader.feed(batch, keys)
    return lambda: reader.mask(batch.answers, keys)


@functools.lru_cache(maxsize=64)
def _reader(kind: type) -> ModuleType | None:
    for reader, module, names in _COLUMNS:
        if any(issubclass(kind, getattr(sys.modules.get(module), name, ())) for name in names):
            if hasattr(kind, "columns"):
                raise TypeError(f"expected one column of keys, not a whole {kind.__name__}")
            return importlib.import_module(reader, __package__)
    return None
