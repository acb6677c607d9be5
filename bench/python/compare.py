"""Times ohbf's blocked layout beside other Python filters, and prints Markdown tables.

In each round the contenders take turns on the same keys. A time is the median of the rounds, and
a ratio is the median of the rounds' ratios. Every filter is made for a 1% rate, outside the
timing, and each contender gets its fastest way to do the job.

The rounds of the named cases also go to a file of samples, in the form that ../report.py reads.
"""

import argparse
import gc
import importlib.metadata
import importlib.util
import platform
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from types import ModuleType
from typing import Any, TextIO

import abloom
import numpy as np
import pyarrow as pa
import pybloomfilter
import rbloom
import workloads
from timing import header, nanoseconds, row, verdict

import ohbf

RATE = 0.01
OPERATIONS = ("add", "hit", "miss")


@dataclass(frozen=True)
class Library:
    name: str
    make: Callable[[int], Any]
    bits: Callable[[Any], int]
    look_up: Callable[[Any, Any], Any]


def one_by_one(f: Any, keys: Sequence[Any]) -> list[bool]:
    return [key in f for key in keys]


def ohbf_library(name: str, package: ModuleType) -> Library:
    return Library(
        name,
        lambda n: package.OneHashBloomFilter.from_capacity(n, RATE, layout="blocked"),
        lambda f: f.bit_count,
        package.OneHashBloomFilter.contains_many,
    )


def import_without_extension() -> ModuleType:
    """A second copy of the package, from the checkout, where ctypes does everything."""
    path = Path(__file__).resolve().parents[2] / "bindings/python/src/ohbf/__init__.py"
    spec = importlib.util.spec_from_file_location("ohbf_ctypes", path)
    assert spec is not None and spec.loader is not None
    package = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
    return package


OURS = ohbf_library("ohbf", ohbf)
# Release 0.1.0 had only this path, so it stands for that release without needing its history.
OURS_IN_CTYPES = ohbf_library("ohbf through ctypes", import_without_extension())
# Neither peer has a batch lookup. rbloom's default hash is Python's own, which a str caches
# and which differs between processes, so unlike the other two its filter cannot be saved.
PEERS = (
    Library(
        "abloom",
        lambda n: abloom.BloomFilter(n, RATE, serializable=True),
        lambda f: f.bit_count,
        one_by_one,
    ),
    Library("rbloom", lambda n: rbloom.Bloom(n, RATE), lambda f: f.size_in_bits, one_by_one),
)


@dataclass(frozen=True)
class Method:
    """A way to add keys to a filter and to look them up. Each takes the filter and the keys."""

    add: Callable[[Any, Any], object]
    look_up: Callable[[Any, Any], object]


def add_singly(f: Any, keys: Sequence[Any]) -> None:
    for key in keys:
        f.add(key)


def ask_singly(f: Any, keys: Sequence[Any]) -> None:
    for key in keys:
        key in f  # noqa: B015


def add_groups(f: Any, groups: Sequence[Any]) -> None:
    for group in groups:
        f.update(group)


def ask_groups(f: Any, groups: Sequence[Any]) -> None:
    for group in groups:
        f.contains_many(group)


def add_groups_singly(f: Any, groups: Sequence[Any]) -> None:
    for group in groups:
        for key in group:
            f.add(key)


def ask_groups_singly(f: Any, groups: Sequence[Any]) -> None:
    for group in groups:
        [key in f for key in group]


SINGLY = Method(add_singly, ask_singly)
IN_GROUPS = Method(add_groups, ask_groups)
IN_GROUPS_SINGLY = Method(add_groups_singly, ask_groups_singly)


def at_once(library: Library) -> Method:
    return Method(lambda f, keys: f.update(keys), library.look_up)


def as_a_list(library: Library) -> Method:
    """For a peer that must first turn an array into a list."""
    return Method(
        lambda f, array: f.update(array.tolist()),
        lambda f, array: library.look_up(f, array.tolist()),
    )


@dataclass(frozen=True)
class Contender:
    library: Library
    method: Method
    form: Callable[[list[Any]], Any] = lambda keys: keys  # turns a list into what the method takes


@dataclass(frozen=True)
class Case:
    """The ratio is the first contender's time over the second's."""

    title: str
    name: str | None  # in the file of samples
    keys: tuple[list[Any], list[Any]]  # added, absent
    contenders: Sequence[Contender]
    add_target: float | None
    lookup_target: float | None


def filled(library: Library, keys: list[Any]) -> Any:
    f = library.make(len(keys))
    f.update(keys)
    if not all(library.look_up(f, keys)):
        sys.exit(f"{library.name} lost a key")
    return f


def race(case: Case, rounds: int) -> dict[str, list[list[float]]]:
    """For each operation and round, each contender's nanoseconds a key."""
    added, absent = case.keys
    entries = [
        (c, filled(c.library, added), c.form(added), c.form(absent)) for c in case.contenders
    ]

    def run(operation: str, contender: Contender, full: Any, hits: Any, misses: Any) -> int:
        if operation == "add":
            return nanoseconds(contender.method.add, contender.library.make(len(added)), hits)
        return nanoseconds(contender.method.look_up, full, hits if operation == "hit" else misses)

    return {
        operation: [
            [run(operation, *entry) / len(added) for entry in entries] for _ in range(rounds)
        ]
        for operation in OPERATIONS
    }


def report(case: Case, rounds: int, samples: TextIO) -> None:
    for operation, times in race(case, rounds).items():
        ratio = median(ours / peer for ours, peer, *_ in times)
        target = case.add_target if operation == "add" else case.lookup_target
        cells = (f"{median(column):.1f}" for column in zip(*times, strict=True))
        row(case.title, operation, *cells, *verdict(ratio, target))
        if case.name is not None:
            for ours, peer, *_ in times:
                fields = case.name, workloads.COUNT, operation, f"{ours:.3f}", f"{peer:.3f}"
                print(*fields, sep="\t", file=samples, flush=True)


def cases_beside_peers(words: Any, integers: Any) -> list[Case]:
    urls, uuids = workloads.urls(), workloads.uuids()
    singly = [Contender(library, SINGLY) for library in (OURS, *PEERS)]
    lists = [Contender(library, at_once(library)) for library in (OURS, *PEERS)]
    arrow = [Contender(OURS, at_once(OURS), pa.array), *lists[1:]]
    arrays = [Contender(OURS, at_once(OURS), np.array)]
    arrays += [Contender(peer, as_a_list(peer), np.array) for peer in PEERS]
    return [
        Case("single calls, words", "py-single", words, singly, 1.0, 1.0),
        Case("list of words", "py-words", words, lists, 0.85, 1.0),
        Case("list of URLs", "py-urls", urls, lists, 0.85, None),
        Case("list of UUIDs", "py-uuids", uuids, lists, None, None),
        Case("Arrow words (peers: the list)", None, words, arrow, 0.5, 0.5),
        Case("Arrow URLs (peers: the list)", "py-arrow-urls", urls, arrow, 0.3, None),
        Case("int64 array", None, integers, arrays, 0.1, 0.1),
    ]


def cases_of_eight_keys(words: Any, integers: Any) -> list[Case]:
    def lists(keys: list[Any]) -> list[Any]:
        return [keys[start : start + 8] for start in range(0, len(keys), 8)]

    def arrays(keys: list[Any]) -> list[Any]:
        return list(map(np.array, lists(keys)))

    some = integers[0][:40_000], integers[1][:40_000]  # The ctypes path is slow.
    loop = [Contender(OURS, method, lists) for method in (IN_GROUPS, IN_GROUPS_SINGLY)]
    paths = [Contender(library, IN_GROUPS, arrays) for library in (OURS, OURS_IN_CTYPES)]
    return [
        Case(
            "list of 8 words, beside our loop of single calls", "py-list-8", words, loop, 1.0, 1.0
        ),
        Case("int64 array of 8, beside our ctypes path", "py-numpy-8", some, paths, 0.3, 0.3),
    ]


def compare_shared_adds(keys: list[str], rounds: int, samples: TextIO) -> None:
    """Single adds to a new file, which each library maps shared."""

    def ours(path: str) -> Any:
        return OURS.make(len(keys)).share(path)

    def peer(path: str) -> Any:
        return pybloomfilter.BloomFilter(len(keys), RATE, path)

    def run(make: Callable[[str], Any]) -> float:
        with tempfile.TemporaryDirectory(dir=Path(samples.name).parent) as folder:
            f = make(f"{folder}/filter")
            took = nanoseconds(add_singly, f, keys)
            f.close()
        return took / len(keys)

    times = [(run(ours), run(peer)) for _ in range(rounds)]
    header("ns a key", "", "ohbf", "pybloomfiltermmap3", "ratio", "target")
    cells = (f"{median(column):.1f}" for column in zip(*times, strict=True))
    row("shared file, UUIDs", "add", *cells, *verdict(median(a / b for a, b in times), 0.5))
    for pair in times:
        print("py-shared", len(keys), "add", *(f"{ns:.3f}" for ns in pair), sep="\t", file=samples)


def accuracy(**key_sets: tuple[list[Any], list[Any]]) -> None:
    header("filter", "keys", "bits a key", "measured rate")
    for title, (added, absent) in key_sets.items():
        for library in OURS, *PEERS:
            f = filled(library, added)
            rate = sum(library.look_up(f, absent)) / len(absent)
            row(library.name, title, f"{library.bits(f) / len(added):.2f}", f"{rate:.3%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=Path, required=True, help="a UTF-8 file, one key a line")
    parser.add_argument("--samples", type=Path, required=True, help="the file to overwrite")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    if "ohbf._native" not in sys.modules or "ohbf_ctypes._native" in sys.modules:
        sys.exit("ohbf needs its extension, and the checkout none: use `make bench-python`")
    gc.disable()

    with args.samples.open("w") as samples:
        words, integers = workloads.words(args.words), workloads.integers()
        versions = ", ".join(f"{p.name} {importlib.metadata.version(p.name)}" for p in PEERS)
        print(f"Python {platform.python_version()}, ohbf on {ohbf.kernel()}, {versions}.")
        print(f"{len(words[0]):,} words, or {workloads.COUNT:,} other keys; {args.rounds} rounds.")

        header("ns a key", "", "ohbf", *(peer.name for peer in PEERS), "ohbf / abloom", "target")
        for case in cases_beside_peers(words, integers):
            report(case, args.rounds, samples)
        header("ns a key", "", "ohbf", "the other", "ratio", "target")
        for case in cases_of_eight_keys(words, integers):
            report(case, args.rounds, samples)
        compare_shared_adds(workloads.uuids()[0], args.rounds, samples)
    accuracy(integers=integers, words=words)


if __name__ == "__main__":
    main()
