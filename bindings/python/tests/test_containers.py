"""Containers whose elements differ from their buffers, and objects that only look like columns."""

import array
import collections
import ctypes
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from columns import agree
from ohbf import _abi, _batch, _in_place
from support import make


class Doubled(np.ndarray):
    def __getitem__(self, index):
        item = super().__getitem__(index)
        return item if isinstance(item, np.ndarray) else 2 * item


class DoubledByIteration(np.ndarray):
    def __iter__(self):
        return (2 * item for item in np.asarray(self))


class UpperList(list):
    def __iter__(self):
        return map(str.upper, super().__iter__())


class UpperTuple(tuple):
    def __iter__(self):
        return map(str.upper, super().__iter__())


class Shouting(pd.api.extensions.ExtensionArray):
    """Another library's array, which gives NumPy what it stores."""

    dtype = pd.StringDtype("python")

    def __init__(self, words):
        self.words = np.array(words, object)

    def __len__(self):
        return len(self.words)

    def __getitem__(self, index):
        return self.words[index].upper() if np.isscalar(index) else Shouting(self.words[index])

    def __array__(self, dtype=None, copy=None):
        return self.words

    def isna(self):
        return pd.isna(self.words)


class ForeignTable:
    """Like most data frames, it gives its columns' names when iterated."""

    columns = ("a",)

    def __iter__(self):
        return iter(self.columns)

    def __arrow_c_stream__(self, requested_schema=None):
        return pa.table({"a": [1]}).__arrow_c_stream__(requested_schema)


def runs(values, kind=None):
    return pc.run_end_encode(pa.array(values, kind))


def twice(column):
    return pa.table({"a": column, "b": column})


def cases():
    padded = ["ab  ", "a\t\n", " b", "é\xa0", "a\0 ", "ab"]
    stripped = ["ab", "a", " b", "é", "a\0", "ab"]
    yield np.char.array(padded), stripped
    yield np.char.array([b"ab  ", b"  "]), [b"ab", b""]
    yield np.ma.array(np.char.array(padded[:3]), mask=[0, 1, 0]), ["ab", None, " b"]
    yield np.array(padded), padded
    yield np.arange(3).view(Doubled), [0, 2, 4]
    yield np.arange(3).view(DoubledByIteration), [0, 2, 4]
    yield (
        np.ma.array(np.array(["2020", "NaT", "2021"], "M8[D]"), mask=[1, 0, 0]),
        [None, None, date(2021, 1, 1)],
    )
    yield Shouting(["a", None, "b"]), ["A", None, "B"]

    for values in ["a", None, None], ["a", None, "b"], [None, "a", None, "a", "a"]:
        encoded = pa.array(values).dictionary_encode(null_encoding="encode")
        yield encoded, values
        yield pd.Series(pd.arrays.ArrowExtensionArray(encoded)), values
        rows = [value and (value, 1) for value in values]
        yield pd.DataFrame({"key": pd.arrays.ArrowExtensionArray(encoded), "n": 1}), rows
        yield pl.Series(encoded), values
    inner = pa.DictionaryArray.from_arrays([1, None, 0, 2], ["a", "b", None])
    yield pa.DictionaryArray.from_arrays([0, 1, 2, 3, 0], inner), ["b", None, "a", None, "b"]

    for values in [1, 1, 1, None, None, -2, 1, 1], ["a", "a", "", None, "b", "b"], [None, None]:
        yield runs(values), values
        yield (
            pa.chunked_array([runs(values)[:0], runs(values)[2:], runs(values)]),
            values[2:] + values,
        )
        yield twice(runs(values)), [None if v is None else (v, v) for v in values]
    if hasattr(pa, "json_"):
        yield pa.array(["{}", None, "[1]"], pa.json_()), ["{}", None, "[1]"]

    big = 2**53 + 1  # which a float would round
    yield pd.arrays.SparseArray([0, big, 0, -1]), [0, big, 0, -1]
    yield pd.Series(pd.arrays.SparseArray(np.array([0, big, 2**63], np.uint64))), [0, big, 2**63]
    yield pd.arrays.SparseArray(np.array([big, 2, big]), fill_value=big), [big, 2, big]
    yield pd.Series([big, None, 3], dtype=object).astype(pd.SparseDtype(object)), [big, None, 3]
    with_gaps = pd.arrays.SparseArray([big, 0, 3])
    with_gaps._dtype = pd.SparseDtype("int64", np.nan)  # No public way suits every release.
    yield with_gaps, [big, None, 3]
    yield pd.Categorical(["a", "b", "a", "a"], ["b", 1.5, "a"]), ["a", "b", "a", "a"]
    yield pl.Series([2**64 - 1, 1, None], dtype=pl.Int128), [2**64 - 1, 1, None]
    yield pl.Series([2**64 - 2, -1], dtype=pl.Int128), [2**64 - 2, -1]


@pytest.mark.parametrize(("column", "keys"), list(cases()))
def test_a_column_acts_as_its_elements(column, keys):
    agree(column, keys, layout="blocked")
    agree(column[1:], keys[1:], hash_fn=lambda key: int.from_bytes(key + b".", "little"))


def test_a_char_arrays_own_element_is_present():
    words, f = np.char.array(["ab  "]), make()
    f.update(words)
    assert words[0] in f


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_a_matrix_of_bytes_has_a_key_in_each_row():
    f = make()
    f.update(np.matrix([[1, 2], [3, 4]], np.uint8))
    assert f == make(keys=[b"\1\2", b"\3\4"])


@pytest.mark.parametrize(
    "container",
    [
        UpperList(["a", "b"]),
        UpperTuple(["a", "b"]),
        collections.UserList([1, "a"]),
        *(array.array(code, [1, 127]) for code in "bBhHiIqQ"),
        *(memoryview(array.array(code, [1, -2, 3]))[::2] for code in "hiq"),
        (ctypes.c_int16.__ctype_be__ * 2)(1, -2),
        pa.scalar([1, 2]),
    ],
)
def test_an_iterable_acts_as_a_loop_whatever_its_buffer_holds(container):
    f = make()
    f.update(container)
    assert f == make(keys=container)


def test_a_subclass_of_str_bytes_or_int_is_its_value():
    class Text(str):
        def encode(self, *_):
            return b"other"

        def __str__(self):
            return "other"

    class Data(bytes):
        def __bytes__(self):
            return b"other"

    class Number(int):
        def to_bytes(self, *_, **__):
            return b"other"

    for key, plain in (Text("é"), "é"), (Data(b"a"), b"a"), (Number(5), 5):
        for container in list, iter, lambda keys: pd.Series(keys, dtype=object):
            f = make(keys=[key])
            f.update(container([key, key]))
            assert f == make(keys=[plain])


def test_an_object_with_an_index_is_that_integer():
    class Five:
        def __index__(self):
            return 5

    for five in Five(), np.array(5), np.ma.array(5), pa.scalar(5, pa.uint8()):
        f = make(keys=[five])
        f.update([five, five])
        assert f == make(keys=[5])


@pytest.mark.parametrize(
    "key",
    [
        array.array("b", [1]),
        memoryview(array.array("i", [1])),
        memoryview(bytes(4)).cast("B", [2, 2]),
        np.array(True),
        np.ma.array([1, 2], np.uint8, mask=[0, 1]),
        np.ma.array(5, mask=True),
        pl.col("a"),
    ],
)
def test_a_buffer_that_is_not_plain_bytes_is_not_a_key(key):
    with pytest.raises(TypeError, match="a key must be"):
        make().add(key)


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        (pl.col("a"), "map_batches"),
        (pl.LazyFrame({"a": [1]}), "collect"),
        (pa.scalar({"a": 1}), "put it in a list"),
        (ForeignTable(), "ForeignTable: convert it"),
        ([pa.record_batch({"a": [1]})], "take columns and tables"),
        ([[1, "a"]], "not list. .* is a tuple"),
        (np.array(["a", None]), "not NoneType. Nulls are skipped in a column"),
        ([pd.NA], "not NAType. Nulls are skipped in a column"),
        (pa.array([1], pa.int8()).view(pa.bool8()), "bool8.*storage"),
        (pa.array(pd.period_range("2020", periods=1)), "pandas.period"),
        (pd.period_range("2020", periods=1), "not Period"),
        (pd.interval_range(0, 2), "not Interval"),
        (pd.array([True]), "not bool"),
        (pd.arrays.SparseArray([1.0]), "not float"),
        (pd.DataFrame(index=[1]), "no columns"),
        (pa.array([{}]), "no columns"),
        (pa.table({"a": [1]}).select([]), "no columns"),
        (np.zeros(1, "i4,f4"), "column 'f1'.*not float32"),
        (np.zeros(1, "m8[s]"), "not timedelta64"),
    ],
)
def test_what_is_not_a_column_of_keys_gets_an_error_that_says_why(keys, text):
    f = make()
    with pytest.raises(TypeError, match=text):
        f.contains_many(keys)


def test_the_advice_for_polars_expressions_works():
    f = make(keys=[(1, "a")])
    found = pl.struct("n", "word").map_batches(f.contains_many, return_dtype=pl.Boolean)
    frame = pl.LazyFrame({"n": [1, 1, None], "word": ["a", "b", "a"]})
    assert frame.filter(found).collect().rows() == [(1, "a")]


WORDS = [f"a word that is too long for a view: {i}" for i in range(10)]


def dictionary_columns(count):
    codes = np.arange(count) % len(WORDS)
    values = pa.array(WORDS, pa.string_view())
    parts = [pa.DictionaryArray.from_arrays(part, values) for part in np.array_split(codes, 100)]
    yield pa.chunked_array(parts)
    yield pd.Series(pd.arrays.ArrowExtensionArray(pa.chunked_array(parts)))
    yield pd.Series(pd.Categorical.from_codes(codes, WORDS))
    for kind in pl.Categorical, pl.Enum(WORDS):
        yield pl.Series(WORDS, dtype=kind).gather(codes)


@pytest.mark.parametrize("column", list(dictionary_columns(_batch.CHUNK_KEYS + 1)))
def test_a_dictionary_is_hashed_once(column, monkeypatch):
    hashed, sent = [], []
    f = make(hash_fn=lambda key: hashed.append(key.decode()) or len(key))
    f.update(column)
    assert (hashed, len(f)) == (WORDS, len(column))

    send = _batch.Batch.send
    monkeypatch.setattr(
        _batch.Batch, "send", lambda b, keys: sent.append(keys.kind) or send(b, keys)
    )
    f = make()
    f.update(column)
    assert (sent, f, len(f)) == ([_abi.KEYS_INDEXED], make(keys=WORDS), len(column))


@pytest.mark.parametrize("kind", [pa.string(), pa.string_view()])
def test_a_chunk_reads_only_its_own_part_of_a_larger_dictionary(kind, monkeypatch):
    values = pa.array([None, *WORDS], kind)
    parts = [pa.DictionaryArray.from_arrays(part, values) for part in ([1, 0, 3], [None, 10])]
    monkeypatch.setattr(_in_place, "indexed", None)  # The library would check the whole dictionary.
    keys = [WORDS[0], None, WORDS[2], None, WORDS[9]]
    agree(twice(pa.chunked_array(parts)), [key and (key, key) for key in keys])


def test_a_long_column_of_views():
    keys = [None, *WORDS, "short"] * 30
    agree(pa.array(keys, pa.string_view()), keys)
    agree(twice(pa.array(keys, pa.string_view())), [key and (key, key) for key in keys])


def test_dictionaries_that_only_look_alike_are_kept_apart(monkeypatch):
    monkeypatch.setattr(_batch, "CHUNK_INDICES", 3)
    values, indices = pa.array(["a", "b", "c"]), pa.array([0, 1, None, 0], pa.int8())
    parts = [
        pa.DictionaryArray.from_arrays(indices, v) for v in (values[:2], values[1:], values[1:])
    ]
    agree(pa.chunked_array(parts), ["a", "b", None, "a", *["b", "c", None, "b"] * 2])
