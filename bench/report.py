"""Prints each measured row's ratios beside their floors.

usage: report.py RUN...

Each RUN is a file of samples, which samples.py describes.
"""

import sys
from pathlib import Path

from cases import CASES
from samples import OURS, PEER, Results
from tables import marked, nanoseconds, table

HEADS = "row", "peer", "timed", "ratio", "floor", "least", "our ns", "peer's ns", "bits", "rate"


def cells(results: Results, name: str) -> list[str]:
    """Everything that was measured for one row."""
    floors, timed = CASES[name].floors, results.operations(name)

    def both(metric: str, form: str) -> str:
        sides = (OURS, PEER) if results.has(name, metric) else ()
        return ", ".join(format(results.value(name, metric, side), form) for side in sides)

    figures = (
        timed,
        [marked(results.ratio(name, op), floors.get(op)) for op in timed],
        [f"{floors[op]:g}" if op in floors else "-" for op in timed if floors],
        [marked(results.ratio_of_least(name, op), floors.get(op)) for op in timed],
        [nanoseconds(results.value(name, op, OURS)) for op in timed],
        [nanoseconds(results.value(name, op, PEER)) for op in timed],
    )
    sizes = both("bits", ".1f"), both("rate", ".2%")
    return [name, CASES[name].peer, *map(" / ".join, figures), *sizes]


def main() -> None:
    """Print the table, and then name the rows that miss a floor."""
    results = Results(map(Path, sys.argv[1:]))
    names = [name for name in CASES if results.operations(name)]
    print(table(HEADS, (cells(results, name) for name in names)))
    print("A ratio is the median of our time over the peer's, and is in bold above its floor.")
    print(
        "Least is our least time over the peer's. Bits a key and rates are ours, then the peer's."
    )
    missed = [
        f"{name} {operation}"
        for name in names
        for operation, floor in CASES[name].floors.items()
        if results.ratio(name, operation) > floor
    ]
    print(f"Floors missed: {', '.join(missed) or 'none'}.")


if __name__ == "__main__":
    main()
