"""Draws the docs' charts.

usage: charts.py RESULTS IMAGES

RESULTS is the folder that holds the runs of `make bench`, and sweep.csv from `make sweep`.
A chart whose results are not there is left as it is.
"""

import csv
import sys
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import matplotlib.pyplot as plt
from cases import LARGE, SMALL
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from samples import OURS, PEER, Results
from tables import size

COLOURS = {OURS: "#1f6fb2", PEER: "#a9a9a9"}


class Bars(NamedTuple):
    """A pair of bars: ours and the peer's in one case."""

    label: str
    case: str
    peer: str


GROUPS = {
    "One key at a time": [
        Bars("C", "c-single", "libbloom"),
        Bars("Rust", "rust-single", "fastbloom"),
        Bars("Go", "go-single", "parquet-go"),
        Bars("Python", "py-single", "abloom"),
    ],
    "Batches": [
        Bars("C", "c-blocked", "Boost.Bloom, bulk"),
        Bars("Rust", "rust-batch", "fastbloom"),
        Bars("Go", "go-batch-bulk", "parquet-go, bulk"),
        Bars("Python", "py-arrow-urls", "abloom"),
    ],
}


def draw_bars(panel: Axes, results: Results, group: list[Bars], keys: int) -> None:
    """Draw each case's mean time over the operations that it measures."""
    longest = 0.0
    for row, bars in enumerate(group):
        operations = results.operations(bars.case, keys)
        if not operations:
            panel.annotate("not measured", (0, row), (3, -3), textcoords="offset points", c="grey")
            continue
        for side, name, shift in (OURS, "ohbf", -0.2), (PEER, bars.peer, 0.2):
            time = mean(results.value(bars.case, keys, op, side) for op in operations)
            bar = panel.barh(row + shift, time, height=0.38, color=COLOURS[side])
            panel.bar_label(bar, [f"{time:.{1 if time < 100 else 0}f}  {name}"], padding=3)
            longest = max(longest, time)
    panel.set_yticks(range(len(group)), [bars.label for bars in group])
    panel.set(xticks=[], xlim=(0, 1.5 * longest or 1), ylim=(len(group) - 0.5, -0.5))
    panel.spines[["top", "right", "bottom"]].set_visible(False)


def speed(results: Results) -> Figure:
    """Single calls above batches, beside each language's peer, with a column for each size."""
    figure, rows = plt.subplots(len(GROUPS), 2, figsize=(10, 5.4), layout="constrained")
    for panels, (title, group) in zip(rows, GROUPS.items(), strict=True):
        for panel, keys in zip(panels, (SMALL, LARGE), strict=True):
            draw_bars(panel, results, group, keys)
            panel.set_title(f"{title}, {size(keys)} keys", loc="left", fontweight="bold")
    figure.supxlabel(
        "Nanoseconds a key for the blocked layout at a 1% rate: the mean of add, hit and miss. "
        "Each panel has its own scale.\n"
        "Keys are uint64 in C and Rust, and 16 bytes in Go.\n"
        "Python's single keys are words. Its batch is URLs: Arrow for ohbf, a list for abloom.",
        fontsize=9,
    )
    return figure


def rates(rows: list[dict[str, str]]) -> Figure:
    """Each cell of the sweep, with two standard errors either side."""
    filters = list(dict.fromkeys(row["filter"] for row in rows))
    asked = list(dict.fromkeys(row["rate"] for row in rows))
    figure, panels = plt.subplots(
        len(filters), 1, figsize=(10, 7), sharex=True, sharey=True, layout="constrained"
    )
    for panel, name in zip(panels, filters, strict=True):
        for shift, rate in enumerate(asked):
            cells = [row for row in rows if (row["filter"], row["rate"]) == (name, rate)]
            panel.errorbar(
                [float(row["capacity"]) * 1.25 ** (shift - 2.5) for row in cells],
                [float(row["ratio"]) for row in cells],
                [2 * float(row["error"]) for row in cells],
                fmt=".",
                elinewidth=0.6,
                label=f"{float(rate):g}",
            )
        panel.axhline(1.1, color="black", linestyle="--", linewidth=0.8)
        panel.set(title=name, xscale="log", ylabel="measured / asked", ylim=(-0.05, 1.5))
    panels[-1].set_xlabel("capacity")
    panels[0].legend(title="rate asked for", ncols=len(asked), loc="lower right")
    return figure


def main() -> None:
    """Write speed.svg and rates.svg."""
    results, images = map(Path, sys.argv[1:])
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "ohbf"})
    figures = {}
    if runs := list(results.glob("run-*")):
        figures["speed"] = speed(Results(runs, "best.tsv", "python.tsv"))
    if (results / "sweep.csv").exists():
        with (results / "sweep.csv").open() as file:
            figures["rates"] = rates(list(csv.DictReader(file)))
    if not figures:
        sys.exit(f"there are no results in {results}: run make bench or make sweep")
    for name, figure in figures.items():
        figure.savefig(images / f"{name}.svg", metadata={"Date": None, "Creator": None})
        print(f"drew {images / name}.svg")


if __name__ == "__main__":
    main()
