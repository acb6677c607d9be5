"""Times lookups of the columns that tables have. ../programs.py describes the arguments.

Each filter is blocked, made for a 1% rate, and uses one core. Polars may use every core. Like
Polars' semi-join, the filter's side starts from the two tables and ends with the rows that are
kept, so its time includes making and filling the filter, and applying the mask.
"""

import gc
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
from timing import nanoseconds

import ohbf

ROUNDS = 9
# The larger table has this many rows for each that the filter or the smaller table holds.
THINNING = 10

Job = Callable[[], object]


def filled(keys: Any) -> ohbf.OneHashBloomFilter:
    f = ohbf.OneHashBloomFilter.from_capacity(len(keys), 0.01, layout="blocked")
    f.update(keys)
    return f


def lookup(column: Any) -> Job:
    f = filled(column[: len(column) // THINNING])
    return lambda: f.contains_many(column)


def timestamps(rows: int) -> tuple[Job, Job]:
    ticks = np.random.default_rng(4).integers(10**18, 2 * 10**18, rows)
    return lookup(pa.array(ticks.view("M8[ns]"))), lookup(pa.array(ticks))


def categories(rows: int) -> tuple[Job, Job]:
    values = pa.array([f"category-{i}" for i in range(1000)])
    text = values.take(np.random.default_rng(7).integers(len(values), size=rows))
    return lookup(text.dictionary_encode()), lookup(text)


def two_integers(rows: int) -> pl.DataFrame:
    first, second = np.random.default_rng(6).integers(10**9, size=(2, rows))
    return pl.DataFrame({"first": first, "second": second})


def integer_and_text(rows: int) -> pl.DataFrame:
    return two_integers(rows).with_columns(second="customer-" + pl.col("second").cast(pl.String))


def semi_join(large: pl.DataFrame) -> tuple[Job, Job]:
    small = large.sample(len(large) // THINNING, seed=5)

    def ours() -> pl.DataFrame:
        return large.filter(filled(small).contains_many(large))

    def exact() -> pl.DataFrame:
        return large.join(small, on=large.columns, how="semi")

    if len(exact().join(ours(), on=large.columns, how="anti")):
        sys.exit("the filter lost a row")
    return ours, exact


CONTESTS: dict[str, Callable[[int], tuple[Job, Job]]] = {
    "timestamps": timestamps,
    "categories": categories,
    "join": lambda rows: semi_join(two_integers(rows)),
    "join-text": lambda rows: semi_join(integer_and_text(rows)),
}


def main() -> None:
    rows = int(sys.argv[2])
    jobs = CONTESTS[sys.argv[1]](rows)
    gc.disable()
    for _ in range(ROUNDS):
        print("miss", *(nanoseconds(job) / rows for job in jobs), sep="\t")


if __name__ == "__main__":
    main()
