"""Join two Parquet data sets on Dask, first dropping the rows that cannot match.

Each partition of SMALL becomes a filter, the filters are merged in a tree, and the result
thins LARGE before the join shuffles it. As in SQL, a null key matches nothing.
"""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dask
import dask.dataframe as dd
import pandas as pd
import pyarrow as pa
from dask.delayed import Delayed
from dask.distributed import Client, LocalCluster

import ohbf
from ohbf import OneHashBloomFilter

FAN_IN = 4


def filter_of(keys: pd.Series, capacity: int, rate: float) -> OneHashBloomFilter:
    """A union is as large as each of its parts, so each is sized for all the keys."""
    f = OneHashBloomFilter.from_capacity(capacity, rate, layout="blocked")
    f.update(keys)
    return f


def build_filter(keys: dd.Series, capacity: int, rate: float) -> Delayed:
    level = [dask.delayed(filter_of)(part, capacity, rate) for part in keys.to_delayed()]
    # Unlike |=, union leaves its inputs as they are, so Dask may run a task again.
    union = dask.delayed(OneHashBloomFilter.union)
    while len(level) > 1:
        level = [union(*level[i : i + FAN_IN]) for i in range(0, len(level), FAN_IN)]
    return level[0]


def thin(rows: pd.DataFrame, column: str, f: OneHashBloomFilter) -> pd.DataFrame:
    return rows[f.contains_many(rows[column])]


def read(path: str, column: str) -> dd.DataFrame:
    # Arrow types keep an integer column with nulls from turning into floats.
    table = dd.read_parquet(path, dtype_backend="pyarrow")
    if table.index.name == column:
        table = table.reset_index()
    if column not in table.columns:
        raise ValueError(f"{path} has no column {column!r}; it has {list(table.columns)}")
    return table.astype({column: pd.ArrowDtype(widest(table[column].dtype))})


def widest(dtype: object) -> pa.DataType:
    """Dask's shuffle needs one type on both sides, however each was stored."""
    kind = pa.array(pd.array([], dtype)).type
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    if pa.types.is_integer(kind) and kind.bit_width < 64:
        return pa.int64()
    return {pa.string(): pa.large_string(), pa.binary(): pa.large_binary()}.get(kind, kind)


def run(args: argparse.Namespace) -> None:
    small, large = read(args.small, args.on), read(args.large, args.on)
    if (ours := small[args.on].dtype) != (theirs := large[args.on].dtype):
        raise TypeError(f"{args.on!r} is {ours} in {args.small}, and {theirs} in {args.large}")
    keys = len(small)
    sizing = ohbf.plan(max(1, keys), args.rate, layout="blocked")
    print(f"filter: {keys} rows in {small.npartitions} partitions, {sizing.byte_count} bytes")

    merged = build_filter(small[args.on], max(1, keys), args.rate).persist()
    if args.save_filter:
        merged.compute().save(args.save_filter)
    parts = [dask.delayed(thin)(part, args.on, merged) for part in large.to_delayed()]
    thinned = dd.from_delayed(parts, meta=large).persist()
    print(f"thinned: {len(thinned)} of {len(large)} rows remain")

    joined = thinned.merge(small, on=args.on).persist()
    print(f"joined: {len(joined)} rows")
    if args.output:
        joined.to_parquet(args.output, write_index=False)


@contextmanager
def cluster(scheduler: str | None, workers: int | None) -> Iterator[None]:
    if scheduler:
        with Client(scheduler):
            yield
        return
    loopback = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=workers, host="127.0.0.1", **loopback) as local, Client(local):
        yield


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("small", metavar="SMALL", help="Parquet file or folder with fewer keys")
    parser.add_argument("large", metavar="LARGE", help="Parquet file or folder to thin")
    parser.add_argument("--on", required=True, help="the name of the key column")
    parser.add_argument("--rate", type=float, default=0.01, help="false-positive rate (0.01)")
    parser.add_argument("--output", help="a new folder for the join, as Parquet")
    parser.add_argument("--save-filter", metavar="FILE", help="save the merged filter")
    parser.add_argument("--scheduler", help="a running cluster, instead of local processes")
    parser.add_argument("--workers", type=int, help="how many local processes")
    args = parser.parse_args()
    try:
        if args.output and any(Path(args.output).glob("*")):
            raise FileExistsError(f"{args.output} is not empty")
        with cluster(args.scheduler, args.workers):
            run(args)
    except (OSError, TypeError, ValueError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
