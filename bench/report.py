"""Turns the samples of one or more runs into Markdown tables, the targets last.

usage: report.py RUN...

Each RUN is a folder of samples, which samples.py describes. Within a run, a time is the
median of the samples and a ratio is the median of the samples' ratios. The tables give the
median of those over the runs.
"""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from cases import (
    BATCHES,
    CASES,
    COMMAND,
    COMMAND_KEYS,
    KINDS,
    LARGE,
    PYTHON,
    SINGLE_CALLS,
    SMALL,
    TABLE_ROWS,
    TABLES,
    THREADS,
    Targets,
)
from samples import OURS, PEER, Results
from tables import marked, nanoseconds, size, table


def ratios(results: Results, name: str, keys: int, targets: Targets) -> str:
    """A row's ratios, with those that miss a target in bold."""
    operations = results.operations(name, keys)
    return " / ".join(marked(results.ratio(name, keys, op), targets.get(op)) for op in operations)


def details(results: Results, name: str, keys: int) -> list[str]:
    """Everything that was measured for one case at one size."""

    def times(side: int) -> str:
        operations = results.operations(name, keys)
        return " / ".join(nanoseconds(results.value(name, keys, op, side)) for op in operations)

    def both(metric: str, form: str) -> str:
        sides = (OURS, PEER) if results.has(name, keys, metric) else ()
        return ", ".join(format(results.value(name, keys, metric, side), form) for side in sides)

    labels = (CASES[name].ours, CASES[name].peer) if name in CASES else (name, "")
    timings = ratios(results, name, keys, {}), times(OURS), times(PEER)
    return [*labels, *timings, both("bits", ".2f"), both("rate", ".2%")]


def print_details(results: Results, suffix: str) -> None:
    """Print a table of every row for each size."""
    heads = "ours", "peer", "ratio", "our ns", "peer's ns", "bits a key", "rate"
    for keys in sorted({keys for _, keys in results.rows()}):
        rows = [details(results, name, keys) for name, at in results.rows() if at == keys]
        table(f"{size(keys)} keys{suffix}", heads, rows)


def beside_target(results: Results, name: str, keys: int) -> tuple[str, str]:
    """A row's ratios, and its targets in the same order."""
    targets = CASES[name].targets.get(keys)
    if not targets:
        return "", ""
    timed = results.operations(name, keys)
    limits = [f"{targets[op]:g}" if op in targets else "none" for op in timed or targets]
    target = limits[0] if len(set(limits)) == 1 else " / ".join(limits)
    return ratios(results, name, keys, targets) or "not measured", target


def print_targets(title: str, results: Results, names: Iterable[str], sizes: Sequence[int]) -> None:
    """Print a table of ratios beside their targets, unless none of its rows was measured."""
    names = [name for name in names if any(keys in CASES[name].targets for keys in sizes)]
    if not any(results.operations(name, keys) for name in names for keys in sizes):
        return
    heads, rows = ["ours", "peer"], [[CASES[name].ours, CASES[name].peer] for name in names]
    for keys in sizes:
        heads += f"{size(keys)} keys", "target"
        for name, row in zip(names, rows, strict=True):
            row.extend(beside_target(results, name, keys))
    table(title, heads, rows)


def main() -> None:
    """Print every row, and then the targets."""
    runs = [Path(argument) for argument in sys.argv[1:]]
    best = Results(runs, "best.tsv", "python.tsv", "command.tsv")
    avx2 = Results(runs, "avx2.tsv")
    if not best.rows() and not avx2.rows():
        sys.exit(f"there are no samples in {' '.join(sys.argv[1:]) or 'any run'}: run make bench")
    print("Three figures are add / hit / miss. A ratio is our time over the peer's.")
    print(f"Each figure is the median over these runs: {', '.join(run.name for run in runs)}.")
    print_details(best, "")
    print_details(avx2, ", with `OHBF_KERNEL=avx2`")
    print("\nFrom here on, a ratio in bold misses its target.")
    both_sizes = SMALL, LARGE
    print_targets("Targets", best, [*SINGLE_CALLS, *PYTHON, *THREADS], both_sizes)
    print_targets("Targets for the other kinds and storages", best, KINDS, [SMALL])
    print_targets("Targets for typed keys", best, TABLES, [TABLE_ROWS])
    print_targets("Targets for the command, on URLs", best, COMMAND, [COMMAND_KEYS])
    print_targets("Batch targets", best, BATCHES, both_sizes)
    print_targets("Targets with `OHBF_KERNEL=avx2`", avx2, [*BATCHES, "go-single"], [SMALL])


if __name__ == "__main__":
    main()
