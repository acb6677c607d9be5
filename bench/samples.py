"""Reads the samples of one or more runs, and takes their medians.

A run is a file. Each line is a sample of four fields: the case, the metric, our value and the
peer's. programs.py describes the metrics.
"""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path
from statistics import median

from cases import OPERATIONS

Pair = tuple[float, float]
OURS, PEER = 0, 1


class Results:
    """The samples of some runs. A figure is the median of the runs' medians."""

    def __init__(self, runs: Iterable[Path]) -> None:
        self._pairs: dict[tuple[str, str], dict[Path, list[Pair]]] = {}
        for run in runs:
            with run.open() as file:
                for case, metric, ours, peer in csv.reader(file, delimiter="\t"):
                    by_run = self._pairs.setdefault((case, metric), defaultdict(list))
                    by_run[run].append((float(ours), float(peer)))

    def has(self, case: str, metric: str) -> bool:
        """Whether any run measured this."""
        return (case, metric) in self._pairs

    def operations(self, case: str) -> list[str]:
        """Those of add, hit and miss that were timed."""
        return [operation for operation in OPERATIONS if self.has(case, operation)]

    def ratio(self, case: str, metric: str) -> float:
        """Ours over the peer's, taken sample by sample."""
        return self._median(case, metric, lambda pair: pair[OURS] / pair[PEER])

    def ratio_of_least(self, case: str, metric: str) -> float:
        """Our least time over the peer's, which other work on the machine disturbs less."""
        ours, peers = zip(*chain(*self._pairs[case, metric].values()), strict=True)
        return float(min(ours) / min(peers))

    def value(self, case: str, metric: str, side: int) -> float:
        """The figure for one side, OURS or PEER."""
        return self._median(case, metric, lambda pair: pair[side])

    def _median(self, case: str, metric: str, of: Callable[[Pair], float]) -> float:
        return median(median(map(of, run)) for run in self._pairs[case, metric].values())
