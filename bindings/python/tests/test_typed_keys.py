"""UUIDs, instants, dates, decimals and rows: one value is one key, whatever holds it."""

import collections
import contextlib
import decimal
import random
import sqlite3
import struct
import sys
import time as clock
import zlib
from datetime import datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import ohbf
from columns import agree
from ohbf import _batch
from support import VECTORS, make

TYPED = VECTORS["typed_keys"]
TICKS = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
EPOCH = datetime(1970, 1, 1)
KOLKATA = timezone(timedelta(hours=5, minutes=30))
# Older releases of PyArrow have only the last two.
DECIMAL_TYPES = {
    digits: getattr(pa, f"decimal{bits}")
    for digits, bits in [(9, 32), (18, 64), (38, 128), (76, 256)]
    if hasattr(pa, f"decimal{bits}")
}


def instant(seconds, nanoseconds=0):
    return struct.pack("<qq", seconds, nanoseconds)


def row(*members):
    if None in members:
        return None
    return b"".join(struct.pack("<I", len(member)) + member for member in members)


def integer(number):
    return None if number is None else (number % 2**64).to_bytes(8, "little")


def assert_scalars_are(scalars, keys):
    """Singly, in a list, and as a hash_fn sees them."""
    pairs = [(s, key) for s, key in zip(scalars, keys, strict=True) if key is not None]
    scalars, keys = [s for s, _ in pairs], [key for _, key in pairs]
    seen, listed = [], make(100)
    make(100, keys=scalars, hash_fn=lambda key: seen.append(key) or 0)
    assert seen == keys
    listed.update(scalars)
    assert listed == make(100, keys=scalars) == make(100, keys=keys)


def assert_column_is(column, keys):
    agree(column, keys, layout="blocked")
    agree(column[1:], keys[1:], hash_fn=zlib.crc32)


def assert_arrow_is(array, keys):
    """In each container that can hold an Arrow array, and as its scalars."""
    assert_scalars_are(array, keys)
    chunked = pa.chunked_array([array[:1], array[:0], array[1:]])
    for column in array, chunked, pd.Series(pd.arrays.ArrowExtensionArray(chunked)):
        assert_column_is(column, keys)
    backwards = pa.DictionaryArray.from_arrays([*reversed(range(len(keys)))] * 2, array)
    assert_column_is(backwards, keys[::-1] * 2)
    assert_column_is(pa.table({"a": chunked, "b": chunked}), [row(key, key) for key in keys])


def assert_polars_is(series, keys):
    assert_column_is(pl.concat([series[:2], series[2:]], rechunk=False), keys)
    assert_column_is(pl.DataFrame({"a": series, "b": series}), [row(key, key) for key in keys])


def assert_pandas_is(series, keys):
    assert_scalars_are(series, keys)
    for column in series, pd.Index(series), series.array, series.astype("category"):
        assert_column_is(column, keys)
    for table in pd.DataFrame({"a": series, "b": series}), pd.MultiIndex.from_arrays([series] * 2):
        assert_column_is(table, [row(key, key) for key in keys])


def assert_numpy_is(array, keys):
    assert_scalars_are(array, keys)
    assert_column_is(array, keys)
    assert_column_is(array.astype(array.dtype.newbyteorder())[::-1], keys[::-1])
    assert_column_is(np.rec.fromarrays([array] * 2), [row(key, key) for key in keys])


def test_uuids():
    values = [UUID(each["text"]) for each in TYPED["uuids"]]
    keys = [bytes.fromhex(each["key_hex"]) for each in TYPED["uuids"]]
    assert any(key.endswith(b"\0") for key in keys)
    assert_column_is(np.array(values), keys)
    assert_numpy_is(np.frombuffer(b"".join(keys), "V16"), keys)
    values, keys = [*values, None], [*keys, None]
    assert_pandas_is(pd.Series(values), keys)
    assert_polars_is(pl.Series(values, dtype=pl.Object), keys)
    assert_polars_is(pl.Series(keys), keys)
    for kind in pa.uuid(), pa.binary(16):
        assert_arrow_is(pa.array(keys, kind), keys)
    assert str(values[1]) not in make(keys=values[:-1])


@pytest.mark.parametrize("unit", TICKS)
def test_instants(unit):
    rng, tick = random.Random(unit), 10**9 // TICKS[unit]
    known = {
        (each["seconds"] * 10**9 + each["nanoseconds"]) // tick: bytes.fromhex(each["key_hex"])
        for each in TYPED["instants"]
        if each["nanoseconds"] % tick == 0
    }
    for count in (rng.randrange(-(2**62), 2**62) // tick for _ in range(20)):
        known[count] = instant(*divmod(count * tick, 10**9))
    ticks, keys = [*known, None], [*known.values(), None]

    array = np.array(ticks, f"M8[{unit}]")
    assert_numpy_is(array, keys)
    assert_pandas_is(pd.Series(array), keys)
    assert_pandas_is(pd.Series(array).dt.tz_localize("UTC").dt.tz_convert(KOLKATA), keys)
    for zone in None, "America/New_York":
        assert_arrow_is(pa.array(ticks, pa.timestamp(unit, zone)), keys)
        if unit != "s":
            assert_polars_is(pl.Series(ticks).cast(pl.Datetime(unit, zone)), keys)
    if unit != "ns":
        naive = [EPOCH + timedelta(microseconds=count * tick // 1000) for count in known]
        assert_scalars_are(naive, keys[:-1])
        aware = [each.replace(tzinfo=timezone.utc).astimezone(KOLKATA) for each in naive]
        assert_column_is(pd.Series([*aware, pd.NaT], dtype=object), keys)


def test_a_datetime_without_a_zone_is_utc_whatever_the_local_zone(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EST5")
        clock.tzset()
        f = make(keys=[EPOCH])
        clocks = [make(keys=["a"], ttl=3600, manual_clock=True) for _ in range(3)]
        times = EPOCH + timedelta(seconds=90), pd.Timestamp(90, unit="s"), 90
        for each, moment in zip(clocks, times, strict=True):
            each.advance(moment)
    clock.tzset()
    assert instant(0) in f
    assert clocks[0].to_bytes() == clocks[1].to_bytes() == clocks[2].to_bytes()


def test_instants_at_the_ends_of_their_types():
    first = datetime.min.replace(tzinfo=KOLKATA)  # which is before the year 1 in UTC
    keys = [instant(-62135596800 - 19800), instant(253402300799, 999_999_000)]
    assert_scalars_are([first, datetime.max], keys)
    for unit, in_a_second in TICKS.items():
        ticks = [2**63 - 1, -(2**63) + 1]
        keys = [instant(t // in_a_second, t % in_a_second * (10**9 // in_a_second)) for t in ticks]
        assert_numpy_is(np.array(ticks, f"M8[{unit}]"), keys)
        assert_arrow_is(pa.array(ticks, pa.timestamp(unit)), keys)


@pytest.mark.parametrize(
    ("unit", "picoseconds"),
    [
        *[("W", 604800e12), ("D", 86400e12), ("h", 3600e12), ("m", 60e12), ("15m", 900e12)],
        *[("10s", 10e12), ("25ms", 25e9), ("7ns", 7000), ("ps", 1), ("7ps", 7), ("1000fs", 1)],
        ("1000000as", 1),
    ],
)
def test_numpys_other_units(unit, picoseconds):
    ticks = [0, 1, -1, 1001, -123_456_789_012]
    if unit == "7ns":
        ticks.append(2**62)  # Its nanoseconds do not fit in 64 bits.
    keys = [instant(*divmod(count * int(picoseconds) // 1000, 10**9)) for count in ticks]
    assert_numpy_is(np.array([*ticks, None], f"M8[{unit}]"), [*keys, None])


@pytest.mark.parametrize("unit", ["Y", "M", "3M"])
def test_numpys_years_and_months(unit):
    years = [1, 1969, 1970, 2024, 9999]
    keys = [instant((datetime(year, 1, 1) - EPOCH) // timedelta(seconds=1)) for year in years]
    assert_numpy_is(
        np.array([f"{year:04}" for year in years] + ["NaT"], f"M8[{unit}]"), [*keys, None]
    )


@pytest.mark.parametrize("unit", ["Y", "M", "W", "D", "h", "m", "10s"])
def test_an_instant_too_far_away_does_not_wrap(unit):
    times, f = np.array([0, 2**62], f"M8[{unit}]"), make()
    for call in lambda: f.add(times[1]), lambda: f.update(times):
        with pytest.raises(OverflowError, match="of 1970"):
            call()
    assert f == make(keys=[EPOCH])


def test_dates():
    known = {each["days"]: bytes.fromhex(each["key_hex"]) for each in TYPED["dates"]}
    known |= {
        days: instant(days * 86400) for days in random.Random(1).sample(range(-9999, 9999), 9)
    }
    dates = [EPOCH.date() + timedelta(days) for days in known]
    assert_scalars_are([datetime.combine(each, time()) for each in dates], [*known.values()])
    dates, keys = [*dates, None], [*known.values(), None]
    assert_numpy_is(np.array(dates, "M8[D]"), keys)
    assert_pandas_is(pd.Series(dates), keys)
    assert_polars_is(pl.Series(dates), keys)
    for kind in pa.date32(), pa.date64():
        assert_arrow_is(pa.array(dates, kind), keys)
    with_hours = pa.array([1, -1]).view(pa.date64())
    assert_arrow_is(with_hours, [instant(0), instant(-86400)])


def arrow_decimals(unscaled, scale, digits):
    kind = DECIMAL_TYPES[digits](digits, scale)
    data = b"".join(n.to_bytes(kind.byte_width, "little", signed=True) for n in unscaled)
    return pa.Array.from_buffers(kind, len(unscaled), [None, pa.py_buffer(data)])


def test_the_vectors_decimals():
    for each in TYPED["decimals"]:
        key, unscaled = bytes.fromhex(each["key_hex"]), int(each["unscaled"])
        assert_scalars_are(
            [Decimal(each["text"]), Decimal(f"{unscaled}e{-each['scale']}")], [key] * 2
        )
        for digits in DECIMAL_TYPES:
            if abs(unscaled) < 10**digits:
                agree(arrow_decimals([unscaled], each["scale"], digits), [key])


@pytest.mark.parametrize("digits", DECIMAL_TYPES)
@pytest.mark.parametrize("scale", [-3, 0, 2, 9])
def test_decimals(digits, scale):
    rng = random.Random(digits + scale)
    unscaled = [0, 10**digits - 1, 1 - 10**digits]
    for length in (rng.randrange(1, digits) for _ in range(20)):
        unscaled.append(
            rng.randrange(-(10**length), 10**length) * 10 ** rng.randrange(digits - length)
        )
    values = [Decimal(f"{n}e{-scale}") for n in unscaled]
    with decimal.localcontext(decimal.Context(prec=100)):
        keys = [
            integer(int(v))
            if v % 1 == 0 and -(2**63) <= v < 2**64
            else f"{v.normalize():f}".encode()
            for v in values
        ]
    array = arrow_decimals(unscaled, scale, digits)
    assert_arrow_is(pa.concat_arrays([array, pa.nulls(1, array.type)]), [*keys, None])
    assert_column_is(pd.Series([*values, Decimal("NaN")]), [*keys, None])
    if digits == 38 and scale >= 0:
        assert_polars_is(pl.Series(array), keys)


def test_a_decimal_does_not_depend_on_the_context():
    with decimal.localcontext(decimal.Context(prec=2, traps=[decimal.Inexact, decimal.Rounded])):
        values = map(Decimal, ["123.4560", "-0", "0e999999999", "12345e2", "1e5000", "-1e-7"])
        keys = [b"123.456", bytes(8), bytes(8), integer(1234500), b"1" + b"0" * 5000, b"-0.0000001"]
        assert_scalars_are(values, keys)


def test_the_vectors_rows():
    for each in TYPED["rows"]:
        members, key = [*map(bytes.fromhex, each["members_hex"])], bytes.fromhex(each["key_hex"])
        assert_scalars_are([tuple(members)], [key])
        if members:
            agree(pa.array([{str(i): member for i, member in enumerate(members)}]), [key])


def test_rows_are_told_apart_by_where_their_members_end():
    f = make(keys=[("ab", "c")])
    others = [("a", "bc"), ("c", "ab"), ("ab", "c", ""), (("ab", "c"),), "abc"]
    assert f.contains_many(others) == [False] * len(others)
    assert collections.namedtuple("Pair", "a b")("ab", b"c") in f
    assert ohbf.contains_each([f, make()], ("ab", "c")) == [True, False]


def test_a_tuple_given_as_a_batch_is_still_many_keys():
    f = make()
    f.update(("a", "b"))
    assert f == make(keys=["a", "b"])
    assert f.contains_many((("a", "b"), "a")) == [False, True]


def random_table(seed, count=40):
    """An Arrow table in which each column has some nulls, and its rows' keys."""
    rng = random.Random(seed)

    def some(value):
        return [None if rng.random() < 0.08 else value() for _ in range(count)]

    numbers, days = some(lambda: rng.randrange(-3, 3)), some(lambda: rng.randrange(-2, 2))
    words = some(lambda: rng.choice(["", "a", "é\0", "longer than twelve bytes"]))
    colours = some(lambda: rng.choice(["red", "green"]))
    table = pa.table(
        {
            "number": pa.array(numbers, pa.int16()),
            "word": words,
            "time": pa.array([day and day * 86400_000 for day in days], pa.timestamp("ms", "UTC")),
            "colour": pa.array(colours).dictionary_encode(),
        }
    )
    members = zip(
        map(integer, numbers),
        (None if word is None else word.encode() for word in words),
        (None if day is None else instant(day * 86400) for day in days),
        (colour and colour.encode() for colour in colours),
        strict=True,
    )
    return table, [row(*each) for each in members]


def test_tables(monkeypatch):
    table, keys = random_table(1)
    assert_arrow_is(table.to_struct_array().chunk(0), keys)
    ragged = pa.table(
        {
            name: pa.chunked_array([*table[name][: 3 + i].chunks, *table[name][3 + i :].chunks])
            for i, name in enumerate(table.column_names)
        }
    )
    frame = table.to_pandas(types_mapper={pa.int16(): pd.Int16Dtype()}.get).set_axis(
        range(40, 0, -1)
    )
    polars = pl.from_arrow(table)
    tuples = list(frame.itertuples(index=False))
    assert_scalars_are(tuples, keys)
    assert_scalars_are(polars.rows(), keys)
    tables = [table, table.to_batches()[0], ragged, ragged.to_pandas(types_mapper=pd.ArrowDtype)]
    tables += [table.set_column(1, "word", table["word"].cast(pa.string_view()))]
    tables += [frame, frame.astype(object), frame.set_axis(["same"] * 4, axis=1)]
    tables += [pd.MultiIndex.from_frame(frame), pd.Series(tuples)]
    tables += [polars, polars.to_struct(), polars.cast({"colour": pl.Enum(["red", "green"])})]
    for chunk_bytes in _batch.CHUNK_BYTES, 200:
        monkeypatch.setattr(_batch, "CHUNK_BYTES", chunk_bytes)
        for each in tables:
            assert_column_is(each, keys)
            agree(each[:0], [])


@pytest.mark.parametrize(
    "table_of",
    [
        pd.DataFrame,
        pl.DataFrame,
        pa.table,
        pa.record_batch,
        lambda columns: pd.DataFrame(columns)[:0],
        lambda columns: pd.DataFrame(columns).to_records(index=False),
        lambda columns: pd.MultiIndex.from_frame(pd.DataFrame(columns)),
    ],
)
@pytest.mark.parametrize("method", ["update", "contains_many", "test_and_add_many", "remove_many"])
def test_a_table_of_one_column_is_ambiguous(table_of, method):
    f = make(counting=True)
    with pytest.raises(TypeError, match=r"one column.*table\['id'\];.*zip\(table\['id'\]\)"):
        getattr(f, method)(table_of({"id": [1, 2]}))
    assert len(f) == 0


@pytest.mark.parametrize("table_of", [pd.DataFrame, pl.DataFrame, pa.table])
def test_both_spellings_for_a_table_of_one_column_work(table_of):
    table, values, rows = table_of({"id": [1, 2]}), make(), make()
    values.update(table["id"])
    rows.update(zip(table["id"]))
    assert (values, rows) == (make(keys=[1, 2]), make(keys=[(1,), (2,)]))
    assert rows.contains_many(pa.array([{"id": 1}, {"id": 3}])).to_pylist() == [True, False]


def test_a_cursor_of_one_column_is_ambiguous():
    f = make()
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        with pytest.raises(TypeError, match=r"one column.*row\[0\] for row in cursor"):
            f.update(database.execute("SELECT 1"))
        f.update(database.execute("SELECT 1, 'a'"))
    assert f == make(keys=[(1, "a")])


def test_rows_within_rows():
    values = [{"a": 1, "b": {"c": "x"}}, {"a": 2, "b": None}, {"a": 3, "b": {"c": None}}, None]
    values.append({"a": 4, "b": {"c": ""}})
    keys = [row(integer(1), row(b"x")), None, None, None, row(integer(4), row(b""))]
    assert_arrow_is(pa.array(values), keys)
    assert_polars_is(pl.Series(values), keys)
    assert_scalars_are([(1, ("x",))], keys[:1])


@pytest.mark.parametrize("aligned", [False, True])
def test_structured_arrays(aligned):
    fields = [("n", "i1"), ("name", "U3"), ("day", ">M8[D]"), ("digest", "u1", 2)]
    dtype = np.dtype([*fields, ("inner", [("tag", "S2"), ("any", "O")])], align=aligned)
    values = [(-1, "é", 1, [7, 0], (b"a", 5)), (2, "ab", "NaT", [0, 0], (b"", 5))]
    array = np.array([*values, (3, "ab", 0, [0, 1], (b"bc", "x"))], dtype)
    keys = [
        row(integer(-1), "é".encode(), instant(86400), b"\7\0", row(b"a", integer(5))),
        None,
        row(integer(3), b"ab", instant(0), b"\0\1", row(b"bc", b"x")),
    ]
    for column in array, array.view(np.recarray):
        assert_scalars_are(column, keys)
        assert_column_is(column, keys)
    masked = np.ma.array([(1, 2), (3, 4)], "i4,i4", mask=[(False, True), (False, False)])
    assert_column_is(masked, [None, row(integer(3), integer(4))])
    assert_scalars_are(masked, [None, row(integer(3), integer(4))])


def test_a_null_among_a_multiindexs_levels():
    frame = pd.DataFrame({"a": ["x", None], "b": [1, 2]})
    assert_column_is(frame.groupby(["a", "b"], dropna=False).size().index, [("x", 1), None])


@pytest.mark.parametrize("table_of", [pa.table, pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("value", [1.5, True, time(12), timedelta(1), [1]])
def test_a_refusal_names_the_column(table_of, value):
    table, f = table_of({"id": [1, 2], "odd": [value, value]}), make()
    for column in [table] if table_of is pa.table else [table, table["odd"]]:
        with pytest.raises(TypeError, match="column 'odd': a key must be"):
            f.update(column)
    assert len(f) == 0


def test_a_table_stops_at_its_bad_row():
    table, f = pd.DataFrame({"id": range(100), "name": ["a"] * 70 + [1.5] * 30}), make()
    with pytest.raises(TypeError, match=r"column 'name'.*not float") as caught:
        f.test_and_add_many(table)
    assert caught.value.answers == [False] * 70
    assert f == make(keys=[(i, "a") for i in range(70)])


@pytest.mark.parametrize(
    ("bad", "error", "text"),
    [
        (time(12), TypeError, "not time"),
        (timedelta(1), TypeError, "not timedelta"),
        (np.timedelta64(1, "s"), TypeError, "not timedelta64"),
        (pd.Timedelta(1), TypeError, "not Timedelta"),
        (pd.NaT, TypeError, "not NaT"),
        (pd.NA, TypeError, "not NAType"),
        (pd.Period("2020"), TypeError, "not Period"),
        (np.ma.masked, TypeError, "not a masked value"),
        (pa.scalar(None, pa.int8()), TypeError, "not a null"),
        (pa.scalar(True), TypeError, "not bool"),
        (pa.scalar(1.0), TypeError, "not double"),
        (pa.scalar(1, pa.duration("s")), TypeError, "not duration"),
        (("a", (1.0,)), TypeError, "not float"),
        ({"a": 1}, TypeError, r"tuple\(row.values\(\)\)"),
        (Decimal("NaN"), ValueError, "finite"),
        (Decimal("-Infinity"), ValueError, "finite"),
        (Decimal("1e999999999999"), OverflowError, "exponent"),
        (Decimal("1e-999999999999"), OverflowError, "exponent"),
    ],
)
def test_values_that_are_not_keys(bad, error, text):
    f = make()
    for call in lambda: f.add(bad), lambda: f.update([bad]), lambda: f.update(iter([bad])):
        with pytest.raises(error, match=text):
            call()
    assert len(f) == 0


def python_calls_in(call):
    calls = []
    sys.setprofile(lambda *_: calls.append(None))
    try:
        call()
    finally:
        sys.setprofile(None)
    return len(calls)


def test_no_python_runs_for_each_row():
    table = pa.concat_tables([random_table(2)[0]] * 1000).combine_chunks()
    table = table.append_column("price", table["number"].cast(pa.decimal128(20, 2)))
    frame = table.drop_columns("price").to_pandas(types_mapper={pa.int16(): pd.Int16Dtype()}.get)
    frame = frame.astype({"word": "string[pyarrow]"})
    records = np.zeros(len(table), "i4,M8[D],S3,V16")
    f = make(layout="blocked")
    for each in table, pl.from_arrow(table), frame, pd.MultiIndex.from_frame(frame), records:
        f.contains_many(each)  # imports its reader
        assert python_calls_in(lambda each=each: f.contains_many(each)) < len(table) / 5


OBJECTS = {
    "text": lambda n: f"é{n}",
    "bytes": lambda n: b"\0%d" % n,
    "signed": lambda n: n - 50,
    "unsigned": lambda n: 2**63 + n,
    "UUID": lambda n: UUID(int=n << 100),
    "date": lambda n: EPOCH.date() + timedelta(n - 50),
    "datetime": lambda n: EPOCH + timedelta(microseconds=123_457 * (n - 50)),
    "zoned": lambda n: datetime(n % 9999 + 1, 1, 1, tzinfo=KOLKATA if n % 2 else timezone.utc),
    "Decimal": lambda n: Decimal(n - 50) / 8,
}


def columns_of_objects(values):
    """Each with the keys that it has."""
    series = pd.Series([*values, None], dtype=object)
    yield np.array(values, object), values
    yield series, [*values, None]
    yield series.to_frame().assign(n=1), [*((value, 1) for value in values), None]
    yield pl.Series(values, dtype=pl.Object), values


@pytest.mark.parametrize("kind", OBJECTS)
def test_no_python_runs_for_each_object_of_one_class(kind):
    for column, keys in columns_of_objects([*map(OBJECTS[kind], range(100))]):
        assert_column_is(column, keys)
    f = make(layout="blocked")
    for column, keys in columns_of_objects([*map(OBJECTS[kind], range(20_000))]):
        assert python_calls_in(lambda column=column: f.update(column)) < len(keys) / 5


@pytest.mark.parametrize(
    "values",
    [
        [-1, 2**64 - 2],
        [EPOCH, datetime(2000, 1, 1, tzinfo=KOLKATA)],
        [datetime(2000, 1, 1, tzinfo=KOLKATA), EPOCH],
        [EPOCH.date(), datetime(2000, 1, 1, 12)],
        [datetime.min, datetime.max],
        *(
            [*map(Decimal, texts.split())]
            for texts in [
                "1e3 5e18 1e19 1e20 -0",
                "1e30 -1e30 1e-30",
                "1e5000 -1e5000",
                "1e-38 0e99999",
                "1e-39 2e-39",
                "0e-99999 0",
                f"-{'9' * 38} {'9' * 38}0 1",
            ]
        ),
    ],
)
def test_objects_that_are_hard_to_convert_together(values):
    for column, keys in columns_of_objects(values):
        assert_column_is(column, keys)


@pytest.mark.parametrize(
    ("good", "bad", "error"),
    [
        (1, 2**64, OverflowError),
        (1, True, TypeError),
        *((Decimal(1), Decimal(text), ValueError) for text in ["Infinity", "NaN", "sNaN"]),
        (Decimal(1), Decimal("1e-999999999"), OverflowError),
    ],
)
def test_a_column_of_objects_stops_at_its_bad_key(good, bad, error):
    f = make()
    with pytest.raises(error):
        f.update(np.array([good] * 1000 + [bad, good], object))
    assert len(f) == 1000
