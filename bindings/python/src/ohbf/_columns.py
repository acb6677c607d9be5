"""Sends each kind of collection to its reader, and returns the answers in a matching form.

The reader for a library's columns and tables is a module with four functions. `names` lists a
table's columns, `chunks` cuts a column into slices, `describe` says where a slice's keys lie, less
its nulls, and `aligned` makes a column of the answers, with False or 0 for each null. A reader is
imported only once its library has made some keys, so none of those libraries is a dependency.
"""

from __future__ import annotations

import functools
from ctypes import byref, c_uint64

from . import _abi, _iterables, _lazy
from ._arguments import real
from ._batch import Batch
from ._keys import given_hash, is_from, key_bytes, name_column

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

    from ._filter import OneHashBloomFilter
    from ._in_place import InPlace
    from ._types import Operation

# The reader, the module that has the classes, and the classes.
_COLUMNS = (
    ("_numpy", "numpy", ("ndarray",)),
    ("_pyarrow", "pyarrow", ("Array", "ChunkedArray", "Table", "RecordBatch")),
    ("_pandas", "pandas", ("Series", "Index", "DataFrame")),
    ("_pandas", "pandas.api.extensions", ("ExtensionArray",)),
    ("_polars", "polars", ("Series", "DataFrame")),
)

# Classes that look like columns, but that give no keys, or their columns' names, when iterated.
_LOOKALIKES = (
    ("polars", "Expr", "use expr.map_batches(f.contains_many, return_dtype=pl.Boolean)"),
    ("polars", "LazyFrame", "collect() it, or filter it by an expression's map_batches"),
    ("dask.dataframe", "DataFrame", "compute() it, or use its map_partitions"),
    ("pyarrow", "StructScalar", "it is one key, so put it in a list"),
)
# Another library's table, such as DuckDB's or Modin's, has `columns` and one of these.
_TABLE_PROTOCOLS = ("__arrow_c_stream__", "__dataframe__")

_READINGS: dict[type, int] = {str: _abi.KEYS_AS_TEXT, bytes: _abi.KEYS_AS_BINARY}


def run(
    f: OneHashBloomFilter,
    operation: Operation,
    keys: object,
    to_hash: Callable[[Any], int] | None,
    threshold: float = 1.0,
) -> Any:
    """Apply the operation to the keys, and return its answers, or None if it has none."""
    batch = Batch(f, operation, to_hash, real(threshold, "threshold"))
    try:
        f._handle.require_open()
        batch.check_threshold()
        result = _answers(batch, keys)
        if batch.growth_error is not None:
            raise batch.growth_error
        return result
    except BaseException as failure:
        if operation in ("test_and_add_many", "remove_many"):
            vars(failure)["answers"] = batch.answers_so_far()
        raise


def run_one(
    f: OneHashBloomFilter, operation: Operation, key: object, threshold: float = 1.0
) -> Any:
    """Apply the operation to a batch of one key, since only a batch tells text from binary data.

    A str or a bytes skips `run`, which would take several times as long as the library does.
    """
    handle, reading = f._handle, _READINGS.get(type(key))
    if reading is None or not key or handle.to_hash is not None:
        results = run(f, operation, [key], handle.to_hash, threshold)
        return (
            (results[0][0], results[1][0])
            if operation == "overlap_many"
            else results and results[0]
        )
    data, name = key_bytes(key), f"ohbf_{operation}"
    keys = byref(_abi.Keys(_abi.KEYS_FIXED | reading, 0, 1, data, 0, len(data)))
    if operation == "add_many":
        return handle.call(name, keys)
    if operation == "overlap_many":
        present = c_uint64()
        total = handle.get(c_uint64, name, keys, byref(present))
        return present.value, total
    if (share := real(threshold, "threshold")) != 1:
        return handle.was_present(f"{name}_at", keys, share)
    return handle.was_present(name, keys)


def _answers(batch: Batch, keys: Any) -> Any:
    kind: type = type(keys)
    if (reader := _reader(kind)) is None:
        if hasattr(kind, "fetchone") and len(getattr(keys, "description", None) or ()) == 1:
            raise _one_column("(row[0] for row in cursor)", "(row for row in cursor)")
        _iterables.feed(batch, keys)
        return batch.results(memoryview.tolist)
    if len(names := reader.names(keys)) == 1:
        raise _one_column(f"table[{names[0]!r}]", f"a struct column, or zip(table[{names[0]!r}])")
    try:
        for chunk in reader.chunks(batch, keys):
            _feed(batch, reader, chunk)
    except TypeError as failure:
        name_column(failure, keys.name if hasattr(kind, "name") else None)
        raise
    return batch.results(lambda answers: reader.aligned(answers, keys))


def _one_column(values: str, rows: str) -> TypeError:
    return TypeError(
        "a table of one column is ambiguous, because a value and a row of that one value are "
        f"different keys. For the values, pass {values}; for the rows, {rows}"
    )


@functools.lru_cache(maxsize=64)
def _reader(kind: type) -> ModuleType | None:
    """The module that reads this class of column, or None if it is not a column."""
    for reader, module, names in _COLUMNS:
        if is_from(kind, module, *names):
            return _lazy.module(reader)
    for module, name, advice in _LOOKALIKES:
        if is_from(kind, module, name):
            raise TypeError(f"expected an iterable or a column, not a {module} {name}: {advice}")
    if hasattr(kind, "columns") and any(hasattr(kind, name) for name in _TABLE_PROTOCOLS):
        raise TypeError(
            f"cannot read a {kind.__name__}: convert it to a PyArrow, pandas or Polars table"
        )
    return None


def _feed(batch: Batch, reader: ModuleType, chunk: Any) -> None:
    """Sends a chunk, or else each half of it: when it has far too many bytes, and when it has a bad
    key, so that the keys before that one are done.
    """
    try:
        described = reader.describe(chunk)
    except (TypeError, ValueError, OverflowError):
        if len(chunk) == 1:
            raise
    else:
        if isinstance(described, list):
            return _iterables.feed(batch, described) if described else None
        if len(chunk) == 1:
            return _send(batch, described)
        if described.size <= 4 * batch.chunk_bytes:
            if not (batch.has_format and described.typed and batch.to_hash is None):
                return _send(batch, described)
            if batch.try_to_send(described.keys):
                return None
    _feed(batch, reader, chunk[: len(chunk) // 2])
    _feed(batch, reader, chunk[len(chunk) // 2 :])


def _send(batch: Batch, described: InPlace) -> None:
    keys, dictionary, to_hash = described.keys, described.dictionary, batch.to_hash
    if to_hash is None and (described.typed or not batch.has_format):
        batch.send(keys)
    elif to_hash is given_hash and described.unsigned:
        keys.kind, keys.width = _abi.KEYS_HASHES, 1
        batch.send(keys)
    elif to_hash is not None and dictionary is not None:
        hash_at = functools.cache(lambda index: to_hash(dictionary.key(index)))
        _iterables.feed_hashes(batch, (hash_at(index) for index in described.indices))
    else:
        _iterables.feed(batch, map(described.key, range(keys.count)))
