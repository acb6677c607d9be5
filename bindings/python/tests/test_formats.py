"""Key formats, windows, overlaps and thresholds."""

import pickle
import random
from datetime import date, datetime
from decimal import Decimal
from uuid import UUID

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import ohbf
from columns import agree
from ohbf import OneHashBloomFilter
from support import KINDS, each_kind, make

FORMATS = ["text", "lower", "hex", "int", "words:3", "dna:31"]
STORY = "one two three four five six seven eight nine ten eleven twelve"
NEAR_COPY = STORY.replace("twelve", "dozen").upper()

TEXT_COLUMNS = {
    "list": list,
    "iterator": iter,
    "numpy-U": np.array,
    "numpy-T": lambda texts: np.array(texts, "T"),
    "numpy-object": lambda texts: np.array(texts, object),
    "arrow": pa.array,
    "arrow-large": lambda texts: pa.array(texts, pa.large_string()),
    "arrow-views": lambda texts: pa.array(texts, pa.string_view()),
    "arrow-dictionary": lambda texts: pa.array(texts).dictionary_encode(),
    "pandas-object": lambda texts: pd.Series(texts, dtype=object),
    "pandas-arrow": lambda texts: pd.Series(texts, dtype="string[pyarrow]"),
    "pandas-category": lambda texts: pd.Series(texts, dtype="category"),
    "polars": pl.Series,
    "polars-category": lambda texts: pl.Series(texts, dtype=pl.Categorical),
}
BINARY_COLUMNS = {
    "list": list,
    "iterator": iter,
    "bytearrays": lambda keys: map(bytearray, keys),
    "numpy-S": np.array,
    "numpy-V": lambda keys: np.array(keys, "V2"),
    "arrow": pa.array,
    "arrow-fixed": lambda keys: pa.array(keys, pa.binary(2)),
    "arrow-views": lambda keys: pa.array(keys, pa.binary_view()),
    "pandas": pd.Series,
    "polars": pl.Series,
}


def listed(column):
    return column.to_pylist() if hasattr(column, "to_pylist") else list(column)


def with_format(name, capacity=10_000, **options):
    return OneHashBloomFilter.from_capacity(capacity, 1e-6, keys=name, **options)


def same_bits(f, keys):
    """Whether the filter has the bits of a filter of plain keys."""
    return f.bits() == make(keys=keys).bits()


@pytest.mark.parametrize("name", FORMATS)
def test_a_filter_keeps_its_format(name, tmp_path):
    f, path = with_format(name), tmp_path / "f"
    f.save(path)
    others = f.copy(), pickle.loads(pickle.dumps(f)), OneHashBloomFilter.load(path, keys=name)
    for each in f, *others, ohbf.inspect(path), OneHashBloomFilter([5, 7], keys=name):
        assert each.keys == name
    assert (f"keys={name}" in repr(f)) == (name != "text")
    with pytest.raises(ValueError, match="words:4"):
        OneHashBloomFilter.load(path, keys="words:4")
    with pytest.raises(ValueError, match="words:4"):
        f | with_format("words:4")


def test_bad_formats_are_refused():
    assert make().keys == "text"
    for name in "", "words", "words:0", "dna:65", "upper", "lower\0", "\ud800":
        with pytest.raises(ValueError, match="key format"):
            with_format(name)
    with pytest.raises(TypeError, match="not be a list; update adds keys"):
        with_format(["a"])
    with pytest.raises(ValueError, match="external"):
        with_format("lower", hash_fn=len)


@pytest.mark.parametrize(
    ("name", "text", "keys"),
    [
        ("lower", " Él@Example.COM\t", ["él@example.com"]),
        ("hex", "0x3132", [b"12"]),
        ("int", "-12345678", [-12345678]),
        ("words:3", "The cat's hat,\n 2", ["the cat s", "cat s hat", "s hat 2"]),
        ("words:3", "Él 東京", ["él 東 京"]),
        ("dna:3", "ACGTT", [6, 6, 1]),
    ],
)
def test_a_text_becomes_its_keys(name, text, keys):
    f = with_format(name)
    assert (text in f, f.overlap(text)) == (False, (0, len(keys)))
    f.add(text)
    assert same_bits(f, keys) and len(f) == len(keys)
    assert (text in f, f.contains(text), f.overlap(text)) == (True, True, (len(keys),) * 2)
    assert ohbf.contains_each([make(), f], text) == [False, True]


@pytest.mark.parametrize("count", [1, 300])
@pytest.mark.parametrize("form", TEXT_COLUMNS)
def test_a_str_is_text_in_every_container(form, count):
    for name, good, key, bad in (
        ("hex", "3132", b"12", "sixteen letters!"),
        ("int", "12345678", 12345678, "1234567x"),
    ):
        f = with_format(name)
        with pytest.raises(ValueError, match=bad) as caught:
            f.test_and_add_many(TEXT_COLUMNS[form]([good] * count + [bad, "10"]))
        assert caught.value.answers == [False] + [True] * (count - 1)
        assert same_bits(f, [key])
        for call in f.add, f.__contains__, f.test_and_add, f.overlap:
            with pytest.raises(ValueError, match=bad):
                call(bad)


@pytest.mark.parametrize("form", BINARY_COLUMNS)
def test_bytes_are_binary_in_every_container(form):
    f = with_format("hex", counting=True)
    f.update(BINARY_COLUMNS[form]([b"12", b"\0z"]))
    assert f.contains_many(["3132", "007a", "12"]) == [True, True, False]
    assert b"12" in f and f.test_and_add(b"12") and f.remove(b"\0z") and "007a" not in f


# The bytes of most of these have capitals, digits or spaces, which a format would change in a text.
LOOKS_LIKE_TEXT = int.from_bytes(b"AB CD EF", "little")
TYPED = [
    [LOOKS_LIKE_TEXT, int.from_bytes(b"12345678", "little"), -1, 32],
    [datetime.fromisoformat("2004-09-22T06:34:41.000065"), datetime(1970, 1, 1, 0, 1, 5)],
    [date(1970, 1, 2), date(2005, 1, 1), date(1, 1, 1)],
    [Decimal("1.50"), Decimal("-0.25"), Decimal("12345.67"), Decimal("65.00")],
]


@pytest.mark.parametrize("keys", TYPED)
@pytest.mark.parametrize("name", FORMATS)
def test_numbers_and_times_are_keys_already(name, keys):
    column = pa.array(keys)
    for form in keys, iter(keys), column, list(column), pd.Series(keys), list(pd.Series(keys)):
        f = with_format(name)
        f.update(form)
        assert same_bits(f, keys)
        assert all(key in f for key in keys)


def test_a_list_may_mix_types():
    uuid = UUID(int=0x3132 << 64)
    f = with_format("hex")
    keys = ["3132", b"34", LOOKS_LIKE_TEXT, str(uuid), uuid, np.str_("3334"), np.int8(1), ()]
    assert f.test_and_add_many(keys) == [False] * 4 + [True, True, False, False]
    assert same_bits(f, [b"12", b"34", LOOKS_LIKE_TEXT, uuid, 1, b""])
    with pytest.raises(TypeError, match="float") as caught:
        f.test_and_add_many([2, "3132", 1.5, 3])
    assert caught.value.answers == [False, True]
    with pytest.raises(OverflowError, match="76 digits"):
        f.add(Decimal("1e80"))


@pytest.mark.parametrize("name", ["lower", "hex", "int", "words:2"])
def test_a_row_is_the_same_as_a_tuple_and_in_a_table(name):
    options = {"make": lambda _: with_format(name), "windows": 3 if name == "words:2" else 1}
    rows = [("12", LOOKS_LIKE_TEXT, date(2005, 1, 1)), ("34", 5, date(2005, 1, 2))]
    columns = dict(zip("abc", map(list, zip(*rows, strict=True)), strict=True))
    for table in pa.table(columns), pd.DataFrame(columns), pl.DataFrame(columns):
        agree(table, rows, **options)
    mixed = pd.DataFrame(
        {"a": ["12", LOOKS_LIKE_TEXT], "b": pd.array(["34", "56"], "string[pyarrow]")}
    )
    mixed["c"] = pd.to_datetime(["2005-01-01", "2005-01-02"])
    agree(mixed, list(mixed.itertuples(index=False)), **options)


def test_overlaps_of_other_keys_than_a_str():
    f = with_format("words:2")
    f.update([("a b", "c d e"), 5])
    keys = ["", b"A b c", 5, ("c d", "x y")]
    assert list(map(f.overlap, keys)) == [(0, 0), (1, 2), (1, 1), (1, 2)]
    assert [f.contains(key, threshold=0.5) for key in keys] == [False, True, True, True]


def test_no_window_spans_two_members_of_a_row():
    f = with_format("words:2")
    f.add(("A b", "c D"))
    assert same_bits(f, ["a b", "c d"])


@each_kind
def test_thresholds(kind, layout):
    f = with_format("words:3", layout=layout, **KINDS[kind])
    texts = [STORY, NEAR_COPY, "-- * --", "quite another text"]
    assert f.test_and_add_many(texts, threshold=0.8) == [False, True, False, False]
    assert f.overlap_many(texts) == ([10, 9, 0, 1], [10, 10, 0, 1])
    assert f.contains_many(texts) == [True, False, False, True]
    assert f.contains_many(texts, threshold=0.9) == [True, True, False, True]
    assert f.contains(NEAR_COPY, threshold=0.9) and not f.contains(NEAR_COPY, threshold=0.91)
    assert f.test_and_add(NEAR_COPY, threshold=0.9) and NEAR_COPY not in f
    assert not f.test_and_add(NEAR_COPY) and NEAR_COPY in f


@pytest.mark.parametrize("options", [{"keys": "words:3"}, {}, {"hash_fn": len}])
def test_bad_thresholds_are_refused_even_without_keys(options):
    f = OneHashBloomFilter.from_capacity(100, 0.01, **options)
    calls = (
        (f.contains, "a"),
        (f.test_and_add, "a"),
        (f.contains_many, []),
        (f.test_and_add_many, ["a"]),
    )
    for call, argument in calls:
        for threshold in 0, 0.04, 80, float("nan"), 10**400:
            with pytest.raises(ValueError, match="threshold"):
                call(argument, threshold=threshold)
        with pytest.raises(TypeError, match="threshold must be a real number"):
            call(argument, threshold="0.5")
    assert len(f) == 0
    assert f.test_and_add_many(["a", "a"], threshold=0.5) == [False, True]
    assert f.overlap_many(["a", "bc"]) == ([1, 0], [1, 1])


@pytest.mark.parametrize("form", TEXT_COLUMNS)
def test_overlaps_come_in_the_form_of_a_mask(form):
    f, column = with_format("words:3"), TEXT_COLUMNS[form]
    f.add(STORY)
    texts, expected = [NEAR_COPY, "", STORY, "x"], [[9, 0, 10, 0], [10, 0, 10, 1]]
    if form.startswith(("arrow", "pandas", "polars")):
        texts[1] = None
    mask = f.contains_many(column(texts), threshold=0.9)
    assert listed(mask) == [True, False, True, False]
    overlaps = f.overlap_many(column(texts))
    assert list(map(listed, overlaps)) == expected
    assert {type(each) for each in overlaps} == {
        pa.Int64Array if isinstance(mask, pa.Array) else type(mask)
    }
    assert list(map(len, f.overlap_many(column(texts[:2])[:0] if form != "iterator" else []))) == [
        0,
        0,
    ]


def test_overlaps_of_columns_are_signed_and_keep_an_index():
    f = with_format("dna:3")
    present, total = f.overlap_many(pd.Series(["ACGTT", None], index=[7, 3], name="read"))
    assert (present - total).to_dict() == {7: -3, 3: 0} and total.name == "read"
    assert f.overlap_many(pl.Series([None], dtype=pl.String))[1].to_list() == [0]
    assert f.overlap_many(pa.chunked_array([["ACG"], [None]]))[1] == pa.chunked_array([[1, 0]])


def test_several_threads_give_the_same_results():
    generator = random.Random(1)
    reads = ["".join(generator.choices("ACGT", k=150)) for _ in range(2000)]
    one, several = (with_format("dna:31", 200_000, layout="blocked", threads=n) for n in (1, 4))
    for f in one, several:
        f.update(reads[::2])
    present, total = several.overlap_many(reads)
    assert one == several and one.overlap_many(reads) == (present, total)
    assert present[::2] == [120] * 1000 and max(present[1::2]) <= 1 and set(total) == {120}


@pytest.mark.parametrize(("name", "threshold"), [("lower", 1), ("text", 0.5)])
def test_a_generator_sees_the_keys_that_it_has_given(name, threshold):
    f = with_format(name)
    new = (key for key in ["a", "b", "a"] if key not in f)
    assert f.test_and_add_many(new, threshold=threshold) == [False, False]


def test_a_generator_may_reuse_a_buffer():
    def keys(buffer):
        for byte in b"AB":
            buffer[0] = byte
            yield from (buffer, (buffer, 1))

    f = with_format("lower")
    f.update(keys(bytearray(1)))
    assert same_bits(f, ["a", ("a", 1), "b", ("b", 1)])
