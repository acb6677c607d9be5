"""Times ohbf's blocked layout beside abloom and rbloom, and prints Markdown tables.

The contenders take turns on the same keys, and each one's best round counts. Every filter is
made for a 1% rate, outside the timing. Each contender gets its fastest way to do the job.
"""

import argparse
import ctypes
import gc
import importlib.metadata
import platform
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import abloom
import numpy as np
import pyarrow as pa
import rbloom

import ohbf

RATE = 0.01
INTEGERS = 1_000_000

# Does its set-up, and returns the call to time.
Contender = Callable[[], Callable[[], object]]


@dataclass(frozen=True)
class Library:
    name: str
    make: Callable[[int], Any]
    bits: Callable[[Any], int]
    look_up: Callable[[Any, Any], Any]


def one_by_one(f: Any, keys: Sequence[Any]) -> list[bool]:
    return [key in f for key in keys]


OURS = Library(
    "ohbf",
    lambda n: ohbf.OneHashBloomFilter.from_capacity(n, RATE, layout="blocked"),
    lambda f: f.bit_count,
    ohbf.OneHashBloomFilter.contains_many,
)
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


def race(contenders: Sequence[Contender], keys: int, rounds: int) -> list[float]:
    """Each contender's best time, in nanoseconds a key."""
    best = [float("inf")] * len(contenders)
    for _ in range(rounds):
        for i, prepare in enumerate(contenders):
            call = prepare()
            start = time.perf_counter_ns()
            result = call()
            best[i] = min(best[i], (time.perf_counter_ns() - start) / keys)
            del result
    return best


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def verdict(ratio: float, target: float | None) -> tuple[str, str]:
    if target is None:
        return f"{ratio:.2f}", "none"
    return f"{ratio:.2f}", f"{target} ({'met' if ratio <= target else 'MISSED'})"


def filled(library: Library, keys: list[Any]) -> Any:
    f = library.make(len(keys))
    f.update(keys)
    if not all(library.look_up(f, keys)):
        sys.exit(f"{library.name} lost a key")
    return f


@dataclass(frozen=True)
class Case:
    name: str
    added: list[Any]
    absent: list[Any]
    form: Callable[[list[Any]], Any]  # what the program holds its keys in
    converts: bool  # whether the peers pay to make a list of that, or are handed the list
    add_target: float
    lookup_target: float

    def contender(self, library: Library, operation: str) -> Contender:
        keys = self.absent if operation == "miss" else self.added
        held = self.form(keys) if library is OURS or self.converts else keys
        given = held.tolist if self.converts and library is not OURS else lambda: held
        if operation == "add":
            return lambda: partial(lambda f: f.update(given()), library.make(len(keys)))
        f = filled(library, self.added)
        return lambda: lambda: library.look_up(f, given())


def batches(cases: Sequence[Case], rounds: int) -> None:
    header("ns a key", "", "ohbf", *(peer.name for peer in PEERS), "ohbf / abloom", "target")
    for case in cases:
        for operation in "add", "hit", "miss":
            contenders = [case.contender(library, operation) for library in (OURS, *PEERS)]
            times = race(contenders, len(case.added), rounds)
            target = case.add_target if operation == "add" else case.lookup_target
            cells = (f"{t:.1f}" for t in times)
            row(case.name, operation, *cells, *verdict(times[0] / times[1], target))


def singles(words: list[str], empty_library: Path, rounds: int) -> None:
    words = words[:: max(1, len(words) // 200_000)]
    encoded = [word.encode() for word in words]
    empty = ctypes.CDLL(str(empty_library.resolve())).empty
    empty.argtypes = (ctypes.c_void_p, ctypes.c_char_p, ctypes.c_size_t)

    def call_empty() -> None:
        for key in encoded:
            empty(1 << 40, key, len(key))

    def ask(f: Any, keys: Sequence[Any]) -> None:
        for key in keys:
            key in f  # noqa: B015

    ours = filled(OURS, words)
    calls = {
        "ctypes call of an empty Go export": (call_empty, None),
        "ohbf, `str in f`": (partial(ask, ours, words), 2.5),
        "ohbf, `bytes in f`": (partial(ask, ours, encoded), 2.5),
    }
    for peer in PEERS:
        calls[f"{peer.name}, `str in f`"] = (partial(ask, filled(peer, words), words), None)
    times = race([lambda call=call: call for call, _ in calls.values()], len(words), rounds)
    header("single calls", "ns", "over the empty call", "target")
    for (name, (_, target)), took in zip(calls.items(), times, strict=True):
        row(name, f"{took:.0f}", *verdict(took / times[0], target))


def accuracy(cases: Sequence[Case]) -> None:
    header("filter", "keys", "bits a key", "measured rate")
    for case in cases:
        for library in OURS, *PEERS:
            f = filled(library, case.added)
            rate = sum(library.look_up(f, case.absent)) / len(case.absent)
            row(library.name, case.name, f"{library.bits(f) / len(case.added):.2f}", f"{rate:.3%}")


def read_words(path: Path) -> list[str]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        sys.exit(f"cannot read the words: {error}\nInstall wamerican-insane, or set WORDS=file.")
    return list(dict.fromkeys(filter(None, lines))) or sys.exit(f"{path} has no words")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--empty", type=Path, required=True, help="the library with `empty`")
    parser.add_argument("--words", type=Path, required=True, help="a UTF-8 file, one key a line")
    parser.add_argument("--rounds", type=int, default=9)
    args = parser.parse_args()
    gc.disable()

    words = read_words(args.words)
    known = set(words)
    others = [other for word in words if (other := word + "#") not in known]
    others += others[: len(words) - len(others)]
    added, absent = np.random.default_rng(1).integers(2**63, size=(2, INTEGERS)).tolist()
    integers = Case("int64 array", added, absent, np.array, True, 0.1, 0.1)
    column = Case("Arrow strings (peers: the list)", words, others, pa.array, False, 0.5, 0.5)
    listed = Case("list of words", words, others, list, False, 1.25, 1.0)

    versions = ", ".join(f"{p.name} {importlib.metadata.version(p.name)}" for p in PEERS)
    print(f"Python {platform.python_version()}, ohbf on {ohbf.kernel()}, {versions}.")
    print(f"{INTEGERS:,} integers and {len(words):,} words; the best of {args.rounds} rounds.")
    batches([integers, column, listed], args.rounds)
    singles(words, args.empty, args.rounds)
    accuracy([integers, listed])


if __name__ == "__main__":
    main()
