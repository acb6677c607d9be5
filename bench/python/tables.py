"""Times lookups of the columns that tables have, and prints a Markdown table.

The two sides of a row take turns. A time is the median of the rounds, and a ratio is the median of
the rounds' ratios. Each filter is blocked, made for a 1% rate, and uses one core. Polars may use
every core. Like Polars' semi-join, the filter's side starts from the two tables and ends with the
rows that are kept, so its time includes making and filling the filter, and applying the mask.
"""

import argparse
import gc
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from timing import header, nanoseconds, row, verdict

import ohbf

ROWS = 3_000_000
KEPT = ROWS // 10  # the rows of the smaller table, all of which the larger one has


@dataclass(frozen=True)
class Case:
    title: str
    name: str | None  # in the file of samples
    ours: Callable[[], object]
    other: Callable[[], object]
    target: float | None


def filled(keys: Any) -> ohbf.OneHashBloomFilter:
    f = ohbf.OneHashBloomFilter.from_capacity(len(keys), 0.01, layout="blocked")
    f.update(keys)
    return f


def lookup(column: Any) -> Callable[[], object]:
    f = filled(column[:KEPT])
    return lambda: f.contains_many(column)


def timestamp_cases() -> Iterator[Case]:
    ticks = np.random.default_rng(4).integers(10**18, 2 * 10**18, ROWS)
    for library, name, column_of in (
        ("NumPy", None, np.asarray),
        ("Arrow", "py-timestamps", pa.array),
        ("pandas", None, pd.Series),
        ("Polars", None, pl.Series),
    ):
        times, integers = column_of(ticks.view("M8[ns]")), column_of(ticks)
        yield Case(f"{library} timestamps, beside int64", name, lookup(times), lookup(integers), 5)


def semi_join(title: str, name: str, large: pl.DataFrame) -> Case:
    small = large.sample(KEPT, seed=5)

    def ours() -> pl.DataFrame:
        return large.filter(filled(small).contains_many(large))

    def exact() -> pl.DataFrame:
        return large.join(small, on=large.columns, how="semi")

    if len(exact().join(ours(), on=large.columns, how="anti")):
        raise SystemExit(f"{title}: the filter lost a row")
    return Case(f"{title}, beside Polars' semi-join", name, ours, exact, 0.5)


def two_column_cases() -> Iterator[Case]:
    first, second = np.random.default_rng(6).integers(10**9, size=(2, ROWS))
    table = pl.DataFrame({"first": first, "second": second})
    yield semi_join("int64 and int64", "py-rows", table)
    text = table.with_columns(second="customer-" + pl.col("second").cast(pl.String))
    yield semi_join("int64 and string", "py-rows-text", text)


def category_cases() -> Iterator[Case]:
    values = pa.array([f"category-{i}" for i in range(1000)])
    text = values.take(np.random.default_rng(7).integers(len(values), size=ROWS))
    for library, plain, coded in (
        ("Arrow", text, text.dictionary_encode()),
        ("pandas", text.to_pandas(), text.to_pandas().astype("category")),
        ("Polars", pl.Series(text), pl.Series(text).cast(pl.Categorical)),
    ):
        title = f"{library}, 1,000 categories, beside plain strings"
        yield Case(title, None, lookup(coded), lookup(plain), None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=argparse.FileType("a"), help="the file to append to")
    parser.add_argument("--rounds", type=int, default=9)
    args = parser.parse_args()
    gc.disable()

    print(f"\n{ROWS:,} rows. Polars {pl.__version__} on {pl.thread_pool_size()} threads.")
    header("ns a row", "ohbf", "the other", "ratio", "target")
    for cases in timestamp_cases, two_column_cases, category_cases:
        for case in cases():
            times = [
                (nanoseconds(case.ours) / ROWS, nanoseconds(case.other) / ROWS)
                for _ in range(args.rounds)
            ]
            cells = (f"{median(column):.1f}" for column in zip(*times, strict=True))
            row(case.title, *cells, *verdict(median(a / b for a, b in times), case.target))
            for ours, other in times if case.name and args.samples else ():
                print(f"{case.name}\t{ROWS}\tmiss\t{ours:.3f}\t{other:.3f}", file=args.samples)


if __name__ == "__main__":
    main()
