"""Times ohbf beside other Python filters. ../programs.py describes the arguments and the output.

In each round the sides take turns on the same keys. Filters are made outside the timing, and
each side gets its fastest way to do the job.
"""

import gc
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import abloom
import pyarrow as pa
import pybloomfilter
import workloads
from timing import nanoseconds

import ohbf

RATE = 0.01
ROUNDS = 7


def add_singly(f: Any, keys: Sequence[str]) -> None:
    for key in keys:
        f.add(key)


def ask_singly(f: Any, keys: Sequence[str]) -> None:
    for key in keys:
        key in f  # noqa: B015


def update(f: Any, keys: Any) -> None:
    f.update(keys)


@dataclass(frozen=True)
class Side:
    """A filter and a way of calling it."""

    make: Callable[[int], Any]  # takes the number of keys
    add: Callable[[Any, Any], object] = add_singly
    look_up: Callable[[Any, Any], object] = ask_singly
    form: Callable[[list[str]], Any] = lambda keys: keys  # what add and look_up take


def ours(overload: int = 1, **options: Any) -> Callable[[int], Any]:
    return lambda n: ohbf.OneHashBloomFilter.from_capacity(n // overload, RATE, **options)


def in_a_file(make: Callable[[int, str], Any]) -> Callable[[int], Any]:
    """The file stays mapped after its folder has gone."""

    def made(n: int) -> Any:
        with tempfile.TemporaryDirectory(dir=".") as folder:
            return make(n, f"{folder}/filter")

    return made


def in_batches(make: Callable[[int], Any], form: Callable[[list[str]], Any] = list) -> Side:
    return Side(make, update, ohbf.OneHashBloomFilter.contains_many, form)


BLOCKED = ours(layout="blocked")
# In its other mode abloom uses Python's own hash, which differs between processes.
ABLOOM = Side(lambda n: abloom.BloomFilter(n, RATE, serializable=True))
# It has no batch lookup.
ABLOOM_LISTS = Side(ABLOOM.make, update, lambda f, keys: [key in f for key in keys])

CONTESTS = {
    "single": (Side(BLOCKED), ABLOOM),
    "single-default": (Side(ours()), ABLOOM),
    "single-xxh3": (Side(ours(hash="xxh3")), ABLOOM),
    "single-counting": (Side(ours(layout="blocked", counting=True)), ABLOOM),
    "single-expiring": (Side(ours(layout="blocked", ttl=3600)), ABLOOM),
    "single-grown": (Side(ours(overload=7, layout="blocked")), ABLOOM),
    "shared": (
        Side(in_a_file(lambda n, path: BLOCKED(n).share(path))),
        Side(in_a_file(lambda n, path: pybloomfilter.BloomFilter(n, RATE, path))),
    ),
    "list": (in_batches(BLOCKED), ABLOOM_LISTS),
    "list-default": (in_batches(ours()), ABLOOM_LISTS),
    "arrow": (in_batches(BLOCKED, pa.array), ABLOOM_LISTS),
}


def main() -> None:
    contest, _, _, who = sys.argv[1:]
    if "ohbf._native" not in sys.modules:
        sys.exit("ohbf needs its extension: use `make bench`")
    sides = CONTESTS[contest][: 2 if who == "both" else 1]
    added, absent = workloads.urls() if contest == "arrow" else workloads.words()
    hits, misses = ([side.form(keys) for side in sides] for keys in (added, absent))
    gc.disable()

    def await_turn() -> None:
        if len(sides) == 1:
            sys.stdin.readline()

    def sample(metric: str, calls: list[Any], filters: list[Any], keys: list[Any]) -> None:
        times = [nanoseconds(*job) / len(added) for job in zip(calls, filters, keys, strict=True)]
        print(metric, *times, sep="\t", flush=True)
        await_turn()

    await_turn()
    for _ in range(ROUNDS):
        filters = [side.make(len(added)) for side in sides]
        sample("add", [side.add for side in sides], filters, hits)
        sample("hit", [side.look_up for side in sides], filters, hits)
        sample("miss", [side.look_up for side in sides], filters, misses)
    if not all(key in f for f in filters for key in added):
        sys.exit("a key was lost")


if __name__ == "__main__":
    main()
