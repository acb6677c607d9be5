"""Reads the samples of one or more runs, and takes their medians.

A run is a folder with up to four files: best.tsv, avx2.tsv, command.tsv and python.tsv. Each line
is a sample of five fields: the case, the number of keys, the metric, our value and the peer's.
programs.py describes the metrics.
"""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median

from cases import OPERATIONS

Pair = tuple[float, float]
OURS, PEER = 0, 1


class Results:
    """The samples in some files of each run. A figure is the median of the runs' medians."""

    def __init__(self, runs: Iterable[Path], *files: str) -> None:
        self._pairs: dict[tuple[str, int, str], dict[Path, list[Pair]]] = {}
        for path in (run / name for run in runs for name in files):
            if not path.exists():
                continue
            with path.open() as file:
                for case, keys, metric, ours, peer in csv.reader(file, delimiter="\t"):
                    by_run = self._pairs.setdefault((case, int(keys), metric), defaultdict(list))
                    by_run[path.parent].append((float(ours), float(peer)))

    def rows(self) -> list[tuple[str, int]]:
        """Every case and size that was measured."""
        return list(dict.fromkeys((case, keys) for case, keys, _ in self._pairs))

    def has(self, case: str, keys: int, metric: str) -> bool:
        """Whether any run measured this."""
        return (case, keys, metric) in self._pairs

    def operations(self, case: str, keys: int) -> list[str]:
        """Those of add, hit and miss that were timed."""
        return [operation for operation in OPERATIONS if self.has(case, keys, operation)]

    def ratio(self, case: str, keys: int, metric: str) -> float:
        """Ours over the peer's, taken sample by sample."""
        return self._median(case, keys, metric, lambda pair: pair[OURS] / pair[PEER])

    def value(self, case: str, keys: int, metric: str, side: int) -> float:
        """The figure for one side, OURS or PEER."""
        return self._median(case, keys, metric, lambda pair: pair[side])

    def _median(self, case: str, keys: int, metric: str, of: Callable[[Pair], float]) -> float:
        return median(median(map(of, run)) for run in self._pairs[case, keys, metric].values())
