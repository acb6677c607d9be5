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
from pathlib import Path
from statistics import median

import programs
from cases import CASES, OPERATIONS, Case, held_to, matching
from samples import Pair
from tables import marked, nanoseconds, table

# A checkout that is timed beside itself differs by a few percent.
NOISE = 1.05
SMALL_FILTER_TIMES = "make", "load-bytes", "load-path"
HEADS = "new over old", "least", "new ns", "old ns"
CORES = os.sched_getaffinity(0)
TWO_THREADS = "concurrent", "threads"
# The old side cannot run these contests, or would only repeat another.
NOT_COMPARED = "grown", "saved", "two-writers", "turn", "alone"

ROWS = {
    **{
        name: case
        for name, case in CASES.items()
        if not case.contest.endswith(NOT_COMPARED) and case.program not in ("command", "tables")
    },
    **{
        f"{name}-avx2": held_to("avx2", CASES[name])
        for name in ("c-blocked", "go-blocked", "c-batch-xxh3", "go-batch-default", "go-batch-urls")
    },
}


def alternate(old: Path, command: list[str], kernel: str = "") -> dict[str, list[Pair]]:
    """Run a command in both checkouts by turns; return each metric's samples, new and old."""
    print(*command, kernel, file=sys.stderr)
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


def cells(timed: list[list[Pair]]) -> list[str]:
    """The figures that HEADS names, for several operations."""
    sides = [list(zip(*pairs, strict=True)) for pairs in timed]
    figures = (
        [marked(median(new / old for new, old in pairs), NOISE) for pairs in timed],
        [marked(min(new) / min(old), NOISE) for new, old in sides],
        [nanoseconds(median(new)) for new, _ in sides],
        [nanoseconds(median(old)) for _, old in sides],
    )
    return list(map(" / ".join, figures))


def compare(old: Path, case: Case) -> list[str]:
    """The figures for one of `make bench`'s rows."""
    # Two cores of a shared machine can differ in speed, so a row that needs one gets the same.
    os.sched_setaffinity(0, CORES if case.contest in TWO_THREADS else {max(CORES)})
    samples = alternate(old, programs.arguments(case, "ours"), case.kernel)
    return cells([samples[operation] for operation in OPERATIONS if operation in samples])


def small_filters(old: Path) -> str:
    """Compare the time and the memory that filters of 1,000 keys cost."""
    rows = []
    for language, layout, mode in itertools.product(
        ("Go", "C"), ("blocked", "partitioned"), ("plain", "concurrent")
    ):
        with tempfile.TemporaryDirectory() as folder:
            command = [f"small-{language.lower()}", layout, mode, f"{folder}/filter"]
            samples = alternate(old, command)
        times = cells([samples[metric] for metric in SMALL_FILTER_TIMES])
        memory = (f"{size:.0f}" for size in samples["overhead"][0])
        rows.append([f"{language}, {layout}, {mode}", *times, *memory])
    return table(("1,000 keys", *HEADS, "new bytes", "old bytes"), rows)


def main() -> None:
    """Print a table of the rows, and one of the small filters."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path, help="the older checkout, with its programs built")
    parser.add_argument("--rows", default="", help="a regular expression for names, or `small`")
    args = parser.parse_args()
    old = args.old.resolve()

    if args.rows != "small":
        rows = [[name, *compare(old, case)] for name, case in matching(args.rows, ROWS).items()]
        print(table(("row", *HEADS), rows))
        print(f"Three figures are add / hit / miss. A ratio in bold is over {NOISE}.\n")
    if args.rows in ("", "small"):
        os.sched_setaffinity(0, CORES)
        print(small_filters(old))
        print("Three figures are make / load from bytes / load from a path, each with its free.")
        print("The bytes are what each of 30,000 filters keeps resident beyond its bits.")


if __name__ == "__main__":
    main()
