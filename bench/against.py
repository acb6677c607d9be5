"""Times this checkout beside an older one, and prints new over old for each row.

The same program, built against each, runs in two processes that take turns, a sample at a
time. No peer takes part.
"""

import argparse
import itertools
import os
import sys
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import median

import programs
from cases import CASES, KINDS, OPERATIONS, OTHER_PEERS, SHORT_SLICE, SMALL, THREADS
from samples import Pair
from tables import marked, nanoseconds, size, table

# A checkout that is timed beside itself differs by a few percent.
NOISE = 1.05
SMALL_FILTER_TIMES = "make", "load-bytes", "load-path"
# The targets for small filters: a share of the time at 7a8f709, and bytes beyond the bits.
MAX_SMALL_RATIO, MAX_OVERHEAD = 0.25, 1024
# The rows that also run with OHBF_KERNEL=avx2; between them they reach the vector kernels.
AVX2_ROWS = "go-single", "c-blocked", "go-batch", "go-batch-urls", "go-default", "c-partitioned"
TWO_THREAD_ROWS = "go-concurrent", "go-writers"
CORES = os.sched_getaffinity(0)


def alternate(old: Path, command: list[str], kernel: str = "best") -> dict[str, list[Pair]]:
    """Run a command in both checkouts by turns; return each metric's samples, new and old."""
    print(*command, f"({kernel})", file=sys.stderr)
    samples: dict[str, list[Pair]] = defaultdict(list)
    with (
        programs.start(programs.HERE, command, kernel) as new_process,
        programs.start(old, command, kernel) as old_process,
    ):
        while True:
            lines = []
            for process in new_process, old_process:
                assert process.stdin and process.stdout
                print(file=process.stdin, flush=True)
                lines.append(process.stdout.readline().split())
                if not lines[-1]:
                    programs.check(process)
            if not all(lines):
                return samples
            (metric, new_value), (_, old_value) = lines
            samples[metric].append((float(new_value), float(old_value)))


def cells(timed: list[list[Pair]], limit: float) -> list[str]:
    """New over old, the new times and the old times, for several operations."""
    ratios = [marked(median(new / old for new, old in pairs), limit) for pairs in timed]
    times = [[nanoseconds(median(p[side] for p in pairs)) for pairs in timed] for side in (0, 1)]
    return [" / ".join(figures) for figures in (ratios, *times)]


def print_rows(old: Path, keys: int, kernel: str, names: list[str]) -> None:
    """Compare some of `make bench`'s rows at one size."""
    rows = []
    for name in names:
        case = CASES[name]
        if case.contest in ("single", "wrapper"):  # an old single call may be slow
            case = replace(case, slice_keys=SHORT_SLICE)
        # Two cores of a shared machine can differ in speed, so a row that needs one gets the same.
        os.sched_setaffinity(0, CORES if name in TWO_THREAD_ROWS else {max(CORES)})
        samples = alternate(old, programs.arguments(case, keys, "ours"), kernel)
        timed = [samples[operation] for operation in OPERATIONS if operation in samples]
        rows.append([case.ours, *cells(timed, NOISE)])
    title = f"{size(keys)} keys, {kernel} kernel: add / hit / miss; bold is over {NOISE}"
    table(title, ("row", "new over old", "new ns", "old ns"), rows)


def print_small_filters(old: Path) -> None:
    """Compare the time and the memory that filters of 1,000 keys cost."""
    rows = []
    for language, layout, mode in itertools.product(
        ("Go", "C"), ("blocked", "partitioned"), ("plain", "concurrent")
    ):
        with tempfile.TemporaryDirectory() as folder:
            command = [f"small-{language.lower()}", layout, mode, f"{folder}/filter"]
            samples = alternate(old, command)
        [(new_bytes, old_bytes)] = samples["overhead"]
        times = cells([samples[metric] for metric in SMALL_FILTER_TIMES], MAX_SMALL_RATIO)
        memory = marked(new_bytes, MAX_OVERHEAD, ".0f"), f"{old_bytes:.0f}"
        rows.append([f"{language}, {layout}, {mode}", *times, *memory])
    table(
        "Filters of 1,000 keys: make / load from bytes / load from a path, each with its free",
        ("filter", "new over old", "new ns", "old ns", "new bytes", "old bytes"),
        rows,
    )
    print(
        "\nThe bytes are the resident memory beyond its bits that each of 30,000 filters costs. "
        f"Bold misses a target: {MAX_SMALL_RATIO} of the time at 7a8f709, or {MAX_OVERHEAD} bytes."
    )


def main() -> None:
    """Print the small filters' table, and one for each size."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path, help="the older checkout, with its programs built")
    parser.add_argument("--keys", type=int, nargs="*", required=True, help="the sizes")
    parser.add_argument("--cases", nargs="*", default=[], choices=CASES, help="only these rows")
    args = parser.parse_args()
    old = args.old.resolve()

    if not args.cases:
        print_small_filters(old)
    for keys in args.keys:
        names = args.cases or [
            name
            for name, case in CASES.items()
            if case.program and case.runs_at(keys) and name not in OTHER_PEERS | THREADS | KINDS
        ]
        print_rows(old, keys, "best", names)
        if keys <= SMALL:
            print_rows(old, keys, "avx2", [name for name in names if name in AVX2_ROWS])


if __name__ == "__main__":
    main()
