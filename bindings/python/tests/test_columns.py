"""NumPy, Arrow, pandas and Polars, against single calls on their elements."""

import tracemalloc
import zlib

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.dtypes import StringDType

from columns import agree, selected
from ohbf import _batch
from support import make, output_of

INTS = [3, 1, 4, 1, 5, 9, 2, 6, 5, 0, 127]
SIGNED = [*INTS, -1, -128]
ASCII = ["a", "", "bb", "a\0b", "a\0c", "a", "two\nlines", "longer than twelve bytes"]
TEXT = [*ASCII, "é", "鍵🙂"]
BYTES = [*map(str.encode, TEXT), b"\xff"]
PAIRS = [b"ab", b"a\0", b"\0\0", b"ab", b"zz"]
ROWS = np.frombuffer(b"".join(PAIRS), np.uint8).reshape(-1, 2)
WIDTHS = (8, 16, 32, 64)


def gaps(keys):
    return [None, *keys[:2], None, None, *keys[2:], None]


def unaligned(values):
    return np.frombuffer(b"\0" + values.tobytes(), values.dtype, offset=1)


def numpy_cases():
    for bits in WIDTHS:
        for order in "<>":
            yield np.array(SIGNED, f"{order}i{bits // 8}"), SIGNED
            yield np.array(INTS, f"{order}u{bits // 8}"), INTS
    yield np.array([2**64 - 1, 2**63], np.uint64), [-1, -(2**63)]
    yield np.array(SIGNED)[::-2], SIGNED[::-2]
    yield unaligned(np.array(SIGNED)), SIGNED
    yield np.broadcast_to(7, 5), [7] * 5
    for keys in ASCII, TEXT:
        for dtype in "<U30", ">U30", object, StringDType():
            yield np.array(keys, dtype), keys
        yield np.array(keys)[::2], keys[::2]
    yield np.array(BYTES), BYTES
    yield np.array(BYTES)[::3], BYTES[::3]
    yield np.array(PAIRS), [b"ab", b"a", b"", b"ab", b"zz"]
    yield np.array([1, "a", b"b", np.int8(-1)], object), [1, "a", b"b", -1]
    yield np.array(gaps(TEXT), StringDType(na_object=None)), gaps(TEXT)
    yield np.array(["a", np.nan, "b"], StringDType(na_object=np.nan)), ["a", None, "b"]
    yield ROWS, PAIRS
    yield np.asfortranarray(ROWS), PAIRS
    yield ROWS[:, ::-1], [pair[::-1] for pair in PAIRS]
    yield ROWS[:, :0], [b""] * 5
    yield np.ma.masked_equal(INTS, 1), [None if i == 1 else i for i in INTS]
    yield np.ma.array(TEXT), TEXT
    yield np.ma.array(["a", "b"], mask=[True, False]), [None, "b"]
    yield np.ma.masked_equal(ROWS, 0), [b"ab", None, None, b"ab", b"zz"]
    yield np.array([]), []


def arrow_cases():
    types = [(getattr(pa, f"int{bits}")(), SIGNED) for bits in WIDTHS]
    types += [(getattr(pa, f"uint{bits}")(), INTS) for bits in WIDTHS]
    types += [(kind, TEXT) for kind in (pa.string(), pa.large_string(), pa.string_view())]
    types += [(kind, BYTES) for kind in (pa.binary(), pa.large_binary(), pa.binary_view())]
    types += [(pa.binary(2), PAIRS), (pa.binary(0), [b""] * 3), (pa.string(), [""] * 3)]
    for kind, whole in types:
        for keys in whole, gaps(whole):
            array = pa.array(keys, kind)
            yield array, keys
            yield pa.chunked_array([array[:1], array[:0], array[1:]]), keys
            indices = [None, *reversed(range(len(keys)))]
            yield pa.DictionaryArray.from_arrays(indices, array), [None, *reversed(keys)]
    yield pa.array(gaps(TEXT)).dictionary_encode(), gaps(TEXT)
    yield pa.nulls(3), [None] * 3
    yield pa.chunked_array([], pa.string()), []
    odd = pa.py_buffer(unaligned(np.array([0, 1, 3], np.int64)))
    yield pa.Array.from_buffers(pa.int64(), 3, [None, odd]), [0, 1, 3]
    yield (
        pa.Array.from_buffers(pa.large_string(), 2, [None, odd, pa.py_buffer(b"abc")]),
        ["a", "bc"],
    )


def pandas_cases():
    yield pd.Series(SIGNED, index=range(100, 113)), SIGNED
    yield pd.Series(INTS, dtype="uint8"), INTS
    yield pd.RangeIndex(5), list(range(5))
    yield pd.Index(gaps(TEXT)), gaps(TEXT)
    yield pd.array(gaps([2**53 + 1, *SIGNED]), "Int64"), gaps([2**53 + 1, *SIGNED])
    for dtype in "Int8", "Int64", "int64[pyarrow]", "category", object:
        for keys in SIGNED, gaps(SIGNED):
            yield pd.Series(keys, dtype=dtype), keys
    for dtype in None, "string[python]", "string[pyarrow]", "category", object:
        for keys in TEXT[:3] + TEXT[5:], gaps(TEXT[5:]):
            yield pd.Series(keys, dtype=dtype), keys
    yield pd.Series(["a", np.nan, pd.NA, b"b", 1]), ["a", None, None, b"b", 1]
    yield pd.Series([None, None]), [None, None]
    yield pd.Series([]), []


def polars_cases():
    types = [(getattr(pl, f"Int{bits}"), SIGNED) for bits in (*WIDTHS, 128)]
    types += [(getattr(pl, f"UInt{bits}"), INTS) for bits in WIDTHS]
    types += [(kind, TEXT) for kind in (pl.String, pl.Categorical, pl.Enum(sorted(set(TEXT))))]
    types += [(pl.Binary, BYTES), (pl.String, [""] * 3), (pl.UInt64, [2**64 - 1, 2**63, 1])]
    for kind, whole in types:
        for keys in whole, gaps(whole):
            series = pl.Series("key", keys, kind)
            yield series, keys
            yield pl.concat([series[:2], series[2:]], rechunk=False), keys
    yield pl.Series([None, None]), [None, None]
    yield pl.Series([], dtype=pl.String), []


@pytest.mark.parametrize(
    ("column", "keys"), [*numpy_cases(), *arrow_cases(), *pandas_cases(), *polars_cases()]
)
def test_a_column_acts_as_its_elements(column, keys, monkeypatch):
    agree(column, keys, layout="blocked")
    agree(column[1:], keys[1:])
    agree(column, keys, hash_fn=lambda key: zlib.crc32(key + b"."))
    monkeypatch.setattr(_batch, "CHUNK_BYTES", 20)
    agree(column, keys, layout="blocked")


libraries = pytest.mark.parametrize("column_of", [np.array, pa.array, pd.Series, pl.Series])


@libraries
def test_columns_longer_than_a_chunk(column_of):
    count = 2 * _batch.CHUNK_KEYS + 1
    for keys in list(range(count)), [f"{i:040}" for i in range(count)]:
        listed, f = (make(count, 0.01, layout="blocked") for _ in range(2))
        listed.update(keys[::2])
        f.update(column_of(keys[::2]))
        column = column_of(keys)
        assert f == listed
        assert selected(column, f.contains_many(column)) == listed.contains_many(keys)


@libraries
def test_columns_of_hashes(column_of, layout):
    values = np.random.default_rng(1).integers(2**64, size=50, dtype=np.uint64)
    listed, f = (make(hash="external", layout=layout) for _ in range(2))
    listed.update_hashes(values[:25].tolist())
    f.update_hashes(column_of(values[:25]))
    assert f == listed
    column = column_of(values)
    assert selected(column, f.contains_hashes(column)) == [True] * 25 + [False] * 25
    with pytest.raises(ValueError, match="external hash is -1"):
        f.update_hashes(column_of([-1]))


@libraries
@pytest.mark.parametrize(("values", "text"), [([1.0], "pandas.*Int64"), ([True], "(?i)not bool")])
def test_columns_of_other_types_are_refused(column_of, values, text):
    with pytest.raises(TypeError, match=text):
        make().update(column_of(values))


@pytest.mark.parametrize(
    ("keys", "error", "text"),
    [
        (pd.Series([1, None, 3]), TypeError, "integers into floats.*missing value"),
        (pa.array([[1]]), TypeError, "list"),
        (pl.Series([2**64], dtype=pl.Int128), OverflowError, "int key"),
        (np.array([None], object), TypeError, "NoneType"),
        (np.array(["\ud835"]), UnicodeEncodeError, "surrogates"),
        (np.zeros((2, 2), np.int64), TypeError, "2-D int64"),
        (np.array(5), TypeError, "0-D"),
    ],
)
def test_bad_columns(keys, error, text):
    f = make()
    with pytest.raises(error, match=text):
        f.update(keys)
    assert len(f) == 0


def test_contiguous_columns_are_not_copied():
    integers = np.arange(200_000)
    strings = pa.array(integers).cast(pa.string())
    columns = [integers, integers.view(np.uint8).reshape(-1, 8), integers.astype("S8"), strings]
    columns += [
        pa.array(integers),
        pd.Series(integers),
        pd.Series(strings, dtype="string[pyarrow]"),
    ]
    f, pool = make(layout="blocked"), pa.default_memory_pool()
    for column in columns:
        f.update(column[:1])  # imports its reader
    pa.set_memory_pool(counted := pa.proxy_memory_pool(pool))
    tracemalloc.start()
    try:
        for column in columns:
            f.update(column)
        assert tracemalloc.get_traced_memory()[1] + counted.max_memory() < 100_000
    finally:
        tracemalloc.stop()
        pa.set_memory_pool(pool)


def test_polars_needs_neither_numpy_nor_pyarrow():
    program = """
        import sys
        sys.modules["numpy"] = sys.modules["pyarrow"] = None
        import ohbf, polars as pl
        f = ohbf.OneHashBloomFilter.from_capacity(100, 1e-6)
        f.update(pl.Series([1]))
        f.update(pl.Series(["a"]))
        print(*f.contains_many(pl.Series([1, None, 2])), *f.contains_many(pl.Series(["b", "a"])))
    """
    assert output_of(program) == "True False False False True"
