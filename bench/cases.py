"""The benchmarks' rows: what each compares, and the ratio that it should keep under."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

SMALL, LARGE = 1_000_000, 100_000_000
OPERATIONS = ("add", "hit", "miss")
# With text keys or a slow side, a shorter slice still lasts for milliseconds.
SHORT_SLICE = 250_000

# The greatest ratio allowed for each operation that has a floor.
Floors = Mapping[str, float]


@dataclass(frozen=True)
class Case:
    """One comparison."""

    program: str  # see programs.py
    contest: str  # the program's name for the comparison
    ours: str
    peer: str
    floors: Floors = field(default_factory=dict)
    keys: int = SMALL
    slice_keys: int = SMALL
    kernel: str = ""  # the value of OHBF_KERNEL
    text: str = ""  # "urls", in place of the program's random keys


def floors(*, add: float | None = None, lookup: float | None = None) -> Floors:
    """Floors for adds, and for hits and misses alike."""
    limits = {"add": add, "hit": lookup, "miss": lookup}
    return {operation: limit for operation, limit in limits.items() if limit is not None}


def large(case: Case, **limits: float) -> Case:
    """The same comparison on a filter that is far larger than the cache."""
    return replace(case, ours=f"{case.ours}, 100M keys", keys=LARGE, floors=floors(**limits))


def held_to(kernel: str, case: Case, **limits: float) -> Case:
    """The same comparison with ohbf held to a weaker kernel, while the peer keeps its best."""
    label = {"avx2": "AVX2", "portable": "portable kernel"}[kernel]
    return replace(case, ours=f"{case.ours}, {label}", kernel=kernel, floors=floors(**limits))


def on_urls(case: Case) -> Case:
    """The same comparison on URLs of 30 to 130 bytes."""
    return replace(case, ours=f"{case.ours}, URLs", floors={}, text="urls", slice_keys=SHORT_SLICE)


def cpp(contest: str, ours: str, peer: str, **limits: float) -> Case:
    return Case("cpp", contest, ours, peer, floors(**limits))


def go(contest: str, ours: str, peer: str, **limits: float) -> Case:
    return Case("go", contest, ours, peer, floors(**limits))


def python(contest: str, ours: str, peer: str = "abloom", **limits: float) -> Case:
    return Case("python", contest, ours, peer, floors(**limits))


def slow(case: Case) -> Case:
    """The same comparison on fewer keys a sample."""
    return replace(case, slice_keys=SHORT_SLICE)


def table_columns(contest: str, ours: str, peer: str) -> Case:
    return Case("tables", contest, ours, peer, keys=3_000_000)


def command(contest: str, ours: str, peer: str, **limits: float) -> Case:
    return Case("command", contest, ours, peer, floors(**limits), keys=10_000_000)


XXH3, GROWN = "partitioned with XXH3", "grown to 7 times its capacity"
CLASSIC, BOOM, AWK = "bits-and-blooms", "BoomFilters", "`awk '!s[$0]++'`"
C_SINGLE = cpp("single", "blocked", "libbloom", lookup=0.6)
GO_SINGLE = go("single", "Go, blocked", "parquet-go", add=1.25, lookup=0.9)
RUST_SINGLE = Case("rust", "single", "Rust, blocked", "fastbloom")
C_BATCH = cpp("batch", "C, blocked", "Boost.Bloom, blocked", add=1.25, lookup=1.0)
GO_BATCH = go("batch", "Go, blocked", "parquet-go, bulk")
GO_DEFAULT_BATCH = slow(go("batch-default", "Go, the default", f"{CLASSIC}, a loop"))

# Each section is a table of the report, and of docs/benchmarks.md.
SECTIONS = {
    "c": {
        "c-default": slow(cpp("single-default", "the default", "libbloom", lookup=6)),
        "c-xxh3": cpp("single-xxh3", XXH3, "libbloom", lookup=1.4),
        "c-blocked": C_SINGLE,
        "c-counting": cpp("single-counting", "counting", "libbloom", lookup=1.8),
        "c-expiring": cpp("single-expiring", "expiring", "libbloom", lookup=2.5),
        "c-grown": cpp("single-grown", GROWN, "libbloom", lookup=2.5),
        "c-blocked-portable": held_to("portable", C_SINGLE, lookup=1.0),
        "c-blocked-urls": on_urls(C_SINGLE),
        "c-blocked-100m": large(C_SINGLE),
    },
    "go-and-rust": {
        "go-default": slow(go("single-default", "Go, the default", CLASSIC)),
        "go-blocked": GO_SINGLE,
        "go-alone": go("single-alone", "Go, blocked, `SingleWriter()`", "parquet-go", add=0.9),
        "go-blocked-100m": large(GO_SINGLE, add=1.1),
        "go-counting": slow(go("single-counting", "Go, counting", f"{BOOM}, counting")),
        "go-grown": slow(go("single-grown", f"Go, {GROWN}", f"{BOOM}, scalable")),
        "rust-blocked": RUST_SINGLE,
        "rust-blocked-urls": on_urls(RUST_SINGLE),
        "rust-blocked-100m": large(RUST_SINGLE),
    },
    "python": {
        "py-default": python("single-default", "the default", lookup=6),
        "py-xxh3": python("single-xxh3", XXH3, lookup=2.5),
        "py-blocked": python("single", "blocked", add=1.0, lookup=1.0),
        "py-counting": python("single-counting", "counting", lookup=2.5),
        "py-expiring": python("single-expiring", "expiring", lookup=3),
        "py-grown": python("single-grown", GROWN),
        "py-shared": python("shared", "blocked, in a shared file", "pybloomfiltermmap3"),
    },
    "batches": {
        "c-batch": C_BATCH,
        "c-batch-avx2": held_to("avx2", C_BATCH, add=1.25, lookup=1.0),
        "c-batch-100m": large(C_BATCH, add=0.7, lookup=0.7),
        "c-batch-100m-avx2": held_to("avx2", large(C_BATCH), add=0.7, lookup=0.7),
        "c-batch-xxh3": cpp("batch-xxh3", f"C, {XXH3}", "Boost.Bloom, classic"),
        "go-batch-default": GO_DEFAULT_BATCH,
        "go-batch": GO_BATCH,
        "go-batch-urls": on_urls(go("batch-loop", "Go, blocked", "parquet-go, a loop")),
        "go-batch-counting": slow(go("batch-counting", "Go, counting", f"{BOOM}, a loop")),
        "go-batch-expiring": slow(go("batch-expiring", "Go, expiring", "our counting batch")),
        "go-batch-grown": slow(go("batch-grown", f"Go, {GROWN}", "our blocked batch")),
        "rust-batch": Case("rust", "batch", "Rust, blocked", "fastbloom"),
        "py-list-default": python("list-default", "Python, the default, a list of words"),
        "py-list": python("list", "Python, blocked, a list of words", add=0.85),
        "py-arrow": python("arrow", "Python, blocked, an Arrow column of URLs", "abloom, a list"),
    },
    "writers": {
        "c-turn": cpp("turn", "one writer's single adds in C", "`OHBF_SINGLE_WRITER`", add=1.3),
        "go-turn": go("turn", "one writer's single adds in Go", "`SingleWriter()`", add=1.3),
        "go-two-writers": slow(go("two-writers", "two goroutines", f"{CLASSIC} with a mutex")),
        "go-concurrent": slow(
            go("concurrent", "two goroutines, `Concurrent()`", f"{CLASSIC} with a mutex")
        ),
        "go-threads-100m": large(go("threads", "a Go batch on two threads", "one thread")),
    },
    "saved": {
        "go-saved": go("saved", "`ContainsSaved` in Go", "Pebble's own filter", lookup=1.5),
        "rust-views": Case(
            "rust", "views", "one key against 1,000 views, in Rust", "fastbloom, hashing once"
        ),
    },
    "command": {
        "command-build": command("build", "`ohbf build`", "DCSO's `bloom create`"),
        "command-check": command("check", "`ohbf check`", "DCSO's `bloom check`"),
        "command-dedup": command("dedup", "`ohbf dedup`", AWK, add=0.1),
        "command-dedup-state": command("dedup-state", "`ohbf dedup --state FILE`", AWK, add=0.15),
    },
    "tables": {
        "table-timestamps": table_columns("timestamps", "Arrow timestamps", "ours, on int64"),
        "table-categories": table_columns(
            "categories", "an Arrow column of 1,000 categories", "ours, on plain strings"
        ),
        "table-join": table_columns("join", "a semi-join on two int64", "Polars' exact one"),
        "table-join-text": table_columns(
            "join-text", "a semi-join on an int64 and a string", "Polars' exact one"
        ),
    },
}

CASES = {name: case for section in SECTIONS.values() for name, case in section.items()}


def matching(pattern: str, cases: Mapping[str, Case] = CASES) -> dict[str, Case]:
    """The cases whose whole names match a regular expression. An empty one matches all."""
    chosen = {name: case for name, case in cases.items() if re.fullmatch(pattern or ".*", name)}
    if not chosen:
        raise SystemExit(f"no row matches {pattern!r}; the rows are {', '.join(cases)}")
    return chosen
