"""Turns the benchmark programs' samples into Markdown tables.

usage: report.py SAMPLES.tsv

A sample is a line of five fields: case, keys, metric, ours, the peer's. The metrics
add, hit and miss are nanoseconds a key; rate and bits describe the filled filters.

Each program takes a sample by timing us and then the peer on the same slice of up to
4M keys. It fills both filters, from empty, until it has at least 11 samples of add,
and then takes 11 each of hit and miss. Times here are medians, and a ratio is the
median of the samples' ratios.
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import NamedTuple

OPERATIONS = ("add", "hit", "miss")
SMALL, LARGE = 1_000_000, 100_000_000
MAX_CALL_COST = 25

Samples = dict[tuple[str, int, str], list[tuple[float, float]]]


class Case(NamedTuple):
    """A comparison, with its targets by number of keys: (add, lookup)."""

    ours: str
    peer: str
    targets: dict[int, tuple[float, float]]


BOOST = "Boost `fast_multiblock32<8>`, bulk"
GO_SINGLE, GO_BATCH = "blocked, single Go calls", "blocked, Go batch"
C_SINGLE, C_BATCH = "blocked, single C calls", "blocked, uint64 batch, C ABI"
GO_BATCH_TARGETS = {SMALL: (0.5, 0.5), LARGE: (0.2, 0.2)}
CASES = {
    "c-blocked": Case(C_BATCH, BOOST, {SMALL: (1.25, 1.0), LARGE: (0.7, 0.7)}),
    "go-single": Case(GO_SINGLE, "parquet-go", {SMALL: (1.0, 0.9), LARGE: (1.0, 0.9)}),
    "go-batch": Case(GO_BATCH, "parquet-go loop", GO_BATCH_TARGETS),
    "go-batch-slices": Case(GO_BATCH + " of `[][]byte`", "parquet-go loop", GO_BATCH_TARGETS),
    "go-default": Case(
        "default, Go batch", "bits-and-blooms loop", {SMALL: (0.9, 0.9), LARGE: (0.5, 0.5)}
    ),
    "c-partitioned": Case(
        "partitioned XXH3, uint64 batch, C ABI",
        "Boost classic, bulk",
        {SMALL: (1.0, 1.0), LARGE: (0.8, 0.8)},
    ),
    "go-concurrent": Case(
        "concurrent blocked, 2 goroutines",
        "bits-and-blooms with a mutex",
        {SMALL: (0.33, 0.33), LARGE: (0.25, 0.25)},
    ),
    "go-writers": Case("2 concurrent batch writers", "1 writer", {LARGE: (0.667, 0.667)}),
    "go-single-uuid": Case(GO_SINGLE, "parquet-go, its 16-byte hash", {}),
    "go-batch-bulk": Case(GO_BATCH, "parquet-go, bulk", {}),
    "go-default-single": Case("default, single Go calls", "bits-and-blooms", {}),
    "c-batch-libbloom": Case(C_BATCH, "libbloom", {}),
    "c-single-libbloom": Case(C_SINGLE, "libbloom", {}),
    "rust-batch": Case("blocked, uint64 batch, Rust", "fastbloom", {}),
    "rust-single": Case("blocked, single Rust calls", "fastbloom", {}),
}


def read(path: Path) -> Samples:
    """Group a file's samples by case, keys and metric."""
    samples: Samples = defaultdict(list)
    with path.open() as file:
        for case, keys, metric, ours, peer in csv.reader(file, delimiter="\t"):
            samples[case, int(keys), metric].append((float(ours), float(peer)))
    return dict(samples)


def ratio(pairs: list[tuple[float, float]]) -> float:
    """Our time over the peer's."""
    return median(ours / peer for ours, peer in pairs)


def row(samples: Samples, name: str, keys: int) -> list[str]:
    """One case at one size."""
    case = CASES[name]
    timed = [samples[name, keys, op] for op in OPERATIONS if (name, keys, op) in samples]
    add, lookup = case.targets.get(keys, (0.0, 0.0))
    targets = [add, lookup, lookup][: len(timed)]
    ratios = [
        f"**{ratio(pairs):.2f}**" if 0 < target < ratio(pairs) else f"{ratio(pairs):.2f}"
        for pairs, target in zip(timed, targets, strict=True)
    ]

    def both(metric: str, form: str) -> str:
        sides = zip(*samples.get((name, keys, metric), []), strict=True)
        return ", ".join(format(median(side), form) for side in sides)

    def times(side: int) -> str:
        return " / ".join(f"{median(pair[side] for pair in pairs):.3g}" for pairs in timed)

    target = "" if not add else f"{add:g}" if add == lookup else f"{lookup:g} (add {add:g})"
    rates = both("rate", ".2%")
    return [
        case.ours,
        case.peer,
        " / ".join(ratios),
        target,
        *map(times, (0, 1)),
        both("bits", ".2f"),
        rates,
    ]


def main() -> None:
    """Print a table for each size."""
    samples = read(Path(sys.argv[1]))
    print("Add / hit / miss. A ratio is our time over the peer's; bold misses its target.")
    for keys in sorted({keys for _, keys, _ in samples}):
        print(f"\n### {keys / 1e6:g}M keys\n")
        print("| ours | peer | ratio | target | our ns | peer's ns | bits a key | rate |")
        print("|---|---|---|---|---|---|---|---|")
        for name in CASES:
            if (name, keys, "add") in samples:
                print("|", " | ".join(row(samples, name, keys)), "|")
        if ("c-call", keys, "add") in samples:
            calls = [samples["c-call", keys, op] for op in OPERATIONS]
            extra = " / ".join(f"{median(a - b for a, b in pairs):.1f}" for pairs in calls)
            print(
                f"\nA single blocked call from C takes {extra} ns more than an empty Go export "
                f"({median(b for _, b in calls[0]):.1f} ns). The target is {MAX_CALL_COST}."
            )


if __name__ == "__main__":
    main()
