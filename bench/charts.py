"""Draws the docs' charts.

usage: charts.py RESULTS IMAGES

RESULTS is the folder that holds best.tsv, from `make bench-peers`, and sweep.csv, from
`make sweep`.
"""

import csv
import sys
from pathlib import Path
from statistics import median

import matplotlib.pyplot as plt
from matplotlib.figure import Figure
from report import LARGE, OPERATIONS, SMALL, Samples, read

OURS, PEER = "#1f6fb2", "#a9a9a9"

# A label, a case, and which of its two sides.
BARS = [
    ("ohbf blocked, batch", "c-blocked", 0),
    ("ohbf partitioned XXH3, batch", "c-partitioned", 0),
    ("ohbf blocked, single Go calls*", "go-single", 0),
    ("ohbf default (BLAKE2b), batch*", "go-default", 0),
    ("Boost fast_multiblock32, bulk", "c-blocked", 1),
    ("Boost classic, bulk", "c-partitioned", 1),
    ("parquet-go, bulk*", "go-batch-bulk", 1),
    ("parquet-go, single calls*", "go-single", 1),
    ("fastbloom", "rust-batch", 1),
    ("libbloom", "c-batch-libbloom", 1),
    ("bits-and-blooms*", "go-default", 1),
]


def speed(samples: Samples) -> Figure:
    """Bars of the mean of add, hit and miss."""
    figure, panels = plt.subplots(1, 2, figsize=(10, 3.7), layout="constrained")
    for panel, keys in zip(panels, (SMALL, LARGE), strict=True):
        bars = []
        for label, case, side in BARS:
            times = [median(pair[side] for pair in samples[case, keys, op]) for op in OPERATIONS]
            bars.append((sum(times) / len(times), label, (OURS, PEER)[side]))
        times, labels, colours = zip(*sorted(bars, reverse=True), strict=True)
        panel.bar_label(panel.barh(labels, times, color=colours), fmt="%.1f", padding=3)
        panel.set(title=f"{keys // 10**6}M keys", xticks=[], xlim=(0, 1.2 * max(times)))
        panel.spines[["top", "right", "bottom"]].set_visible(False)
    figure.supxlabel(
        "Nanoseconds a key at a 1% rate: the mean of add, hit and miss. "
        "Keys are uint64, or 16 bytes (*).",
        fontsize=10,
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
    with (results / "sweep.csv").open() as file:
        sweep = list(csv.DictReader(file))
    for name, figure in ("speed", speed(read(results / "best.tsv"))), ("rates", rates(sweep)):
        figure.savefig(images / f"{name}.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
