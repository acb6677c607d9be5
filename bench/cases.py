"""The benchmarks' rows: what each compares, at which sizes, and to what target."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

SMALL, LARGE = 1_000_000, 100_000_000
COMMAND_KEYS = 10_000_000
TABLE_ROWS = 3_000_000
OPERATIONS = ("add", "hit", "miss")
SLICE = 1_000_000
# With text keys or a slow peer, a shorter slice still lasts for milliseconds.
SHORT_SLICE = 250_000

# The greatest ratio allowed for each operation that has a target.
Targets = Mapping[str, float]


def every(limit: float, *, add: float | None = None) -> Targets:
    """One target for all three operations, unless add has its own."""
    return {"add": add or limit, "hit": limit, "miss": limit}


@dataclass(frozen=True)
class Case:
    """One comparison."""

    program: str  # see programs.py; empty for the rows of bench-python and bench-command
    contest: str  # the program's name for the comparison
    ours: str
    peer: str
    targets: Mapping[int, Targets] = field(default_factory=dict)  # by number of keys
    large: bool = False  # whether it runs above 1M keys even without a target there
    avx2: bool = False  # whether it runs with OHBF_KERNEL=avx2 too
    text: str = ""  # "uuids" or "urls", in place of the program's random keys
    slice_keys: int = SLICE

    def runs_at(self, keys: int) -> bool:
        """Whether `make bench` includes this row at a size."""
        small = keys <= SMALL and (SMALL in self.targets or LARGE not in self.targets)
        return small or (keys > SMALL and (self.large or LARGE in self.targets))


BOOST = "Boost `fast_multiblock32<8>`, bulk"
ABLOOM = "abloom, serializable"
GO_SINGLE, GO_BATCH = "blocked, single Go calls", "blocked, Go batch"
C_BATCH, RUST_SINGLE = "blocked, uint64 batch, C ABI", "blocked, single Rust calls"
GO_BATCH_TARGETS = {SMALL: every(0.5), LARGE: every(0.2)}

SINGLE_CALLS = {
    "c-single": Case(
        "cpp",
        "single",
        "blocked, single C calls",
        "libbloom",
        {SMALL: every(0.7), LARGE: {"add": 0.5, "hit": 0.5}},
    ),
    "rust-single": Case(
        "rust", "single", RUST_SINGLE, "fastbloom", {SMALL: every(1.25), LARGE: every(0.9)}
    ),
    "go-single": Case(
        "go", "single", GO_SINGLE, "parquet-go", {SMALL: every(0.85), LARGE: every(0.9)}, avx2=True
    ),
    "go-default-single": Case(
        "go",
        "default-single",
        "default, single Go calls",
        "bits-and-blooms",
        {SMALL: every(2.2)},
        slice_keys=SHORT_SLICE,
    ),
}

PYTHON = {
    name: Case("", "", f"Python, {ours}", peer, {SMALL: targets})
    for name, ours, peer, targets in [
        ("py-single", "`add` and `in`", ABLOOM, every(1.0)),
        ("py-words", "a list of words", ABLOOM, {"add": 0.85}),
        ("py-urls", "a list of URLs", ABLOOM, {"add": 0.85}),
        ("py-arrow-urls", "an Arrow column of URLs", ABLOOM, {"add": 0.3}),
        ("py-list-8", "a list of 8 keys", "our own loop", every(1.0)),
        ("py-numpy-8", "a NumPy array of 8", "our ctypes path", every(0.3)),
        ("py-shared", "`add` to a shared file", "pybloomfiltermmap3", {"add": 0.5}),
    ]
}

TABLES = {
    name: Case("", "", f"Python, {ours}", peer, {TABLE_ROWS: {"miss": target}})
    for name, ours, peer, target in [
        ("py-timestamps", "an Arrow column of timestamps", "ours, on int64", 5),
        ("py-rows", "rows of two int64", "Polars' semi-join", 0.5),
        ("py-rows-text", "rows of an int64 and a string", "Polars' semi-join", 0.5),
    ]
}

COMMAND = {
    name: Case("", "", ours, peer, {COMMAND_KEYS: targets})
    for name, ours, peer, targets in [
        ("command-build", "`ohbf build`", "DCSO's `bloom create`", {"add": 0.15}),
        ("command-check", "`ohbf check`", "DCSO's `bloom check`", {"hit": 0.1}),
        ("command-dedup", "`ohbf dedup --rate 0.01`", "`awk '!seen[$0]++'`", {"add": 0.05}),
    ]
}

THREADS = {
    "go-threads": Case(
        "go", "threads", "blocked, Go batch, 2 threads", "1 thread", {LARGE: every(0.6, add=0.75)}
    ),
    "go-default-threads": Case(
        "go", "default-threads", "default, Go batch, 2 threads", "1 thread", {LARGE: {"add": 0.6}}
    ),
}

BATCHES = {
    "c-blocked": Case(
        "cpp",
        "blocked",
        C_BATCH,
        BOOST,
        {SMALL: every(1.0, add=1.25), LARGE: every(0.7)},
        avx2=True,
    ),
    "go-batch": Case("go", "batch", GO_BATCH, "parquet-go loop", GO_BATCH_TARGETS, avx2=True),
    "go-batch-slices": Case(
        "go",
        "batch-slices",
        GO_BATCH + " of `[][]byte`",
        "parquet-go loop",
        GO_BATCH_TARGETS,
        avx2=True,
    ),
    "go-default": Case(
        "go",
        "default",
        "default, Go batch",
        "bits-and-blooms loop",
        {SMALL: every(0.9), LARGE: every(0.5)},
        avx2=True,
        slice_keys=SHORT_SLICE,
    ),
    "c-partitioned": Case(
        "cpp",
        "partitioned",
        "partitioned XXH3, uint64 batch, C ABI",
        "Boost classic, bulk",
        {SMALL: every(1.0), LARGE: every(0.8)},
        avx2=True,
    ),
    "go-concurrent": Case(
        "go",
        "concurrent",
        "concurrent blocked, 2 goroutines",
        "bits-and-blooms with a mutex",
        {SMALL: {"add": 0.33}, LARGE: {"add": 0.25}},
        avx2=True,
        slice_keys=SHORT_SLICE,
    ),
    "go-writers": Case(
        "go", "writers", "2 concurrent batch writers", "1 writer", {LARGE: {"add": 0.667}}
    ),
}

BOOM_COUNTING = "BoomFilters, counting"
GROWN = "growing from 10,000"
# 1M keys fill seven stages, and the target is 1.25 for each.
SEVEN_STAGES = 7 * 1.25

KINDS = {
    "go-counting-single": Case(
        "go",
        "counting-single",
        "counting, single Go calls",
        BOOM_COUNTING,
        {SMALL: every(0.4)},
        slice_keys=SHORT_SLICE,
    ),
    "go-counting-batch": Case(
        "go",
        "counting-batch",
        "counting, Go batch",
        BOOM_COUNTING,
        {SMALL: every(0.25)},
        slice_keys=SHORT_SLICE,
    ),
    "go-expiring-batch": Case(
        "go",
        "expiring-batch",
        "expiring, Go batch",
        "our counting batch",
        {SMALL: every(1.5)},
        slice_keys=SHORT_SLICE,
    ),
    "go-growing-single": Case(
        "go",
        "growing-single",
        f"{GROWN}, single Go test-and-adds",
        "BoomFilters, scalable",
        {SMALL: {"add": 0.1}},
        slice_keys=SMALL // 11 + 1,  # the samples then cover one whole fill
    ),
    "go-growing-batch": Case(
        "go",
        "growing-batch",
        f"{GROWN} to 7 stages, Go batch",
        "our plain batch",
        {SMALL: {"hit": SEVEN_STAGES, "miss": SEVEN_STAGES}},
        slice_keys=SHORT_SLICE,
    ),
    "rust-views": Case(
        "rust",
        "views",
        "one key against 1,000 views, Rust",
        "fastbloom, hashing once",
        {SMALL: {"hit": 1.0, "miss": 1.0}},
    ),
    "rust-view-making": Case(
        "rust",
        "view-making",
        "an unverified view made, asked once and dropped, Rust",
        "an allowance of 2 µs",
        {SMALL: {"hit": 1.0}},
    ),
}


def on_text(case: Case, text: str) -> Case:
    """The same comparison on UUIDs or URLs, which has no targets."""
    label = {"uuids": "UUID text", "urls": "URLs"}[text]
    ours = f"{case.ours}, {label}"
    return replace(case, ours=ours, targets={}, avx2=True, text=text, slice_keys=SHORT_SLICE)


TEXT = {
    f"{name}-{text}": on_text((SINGLE_CALLS | BATCHES)[name], text)
    for text in ("uuids", "urls")
    for name in (*SINGLE_CALLS, "go-batch", "go-default")
}

# Rows that set another peer beside something of ours that a row above already times.
OTHER_PEERS = {
    "go-single-hash16": Case("go", "single-hash16", GO_SINGLE, "parquet-go, its 16-byte hash"),
    "go-batch-bulk": Case("go", "batch-bulk", GO_BATCH, "parquet-go, bulk", large=True),
    "c-batch-libbloom": Case("cpp", "batch-libbloom", C_BATCH, "libbloom"),
    "rust-wrapper": Case("rust", "wrapper", RUST_SINGLE, "the bare C call"),
}

CASES = {
    **SINGLE_CALLS,
    **PYTHON,
    **TABLES,
    **COMMAND,
    **THREADS,
    **BATCHES,
    **KINDS,
    **TEXT,
    **OTHER_PEERS,
    "cpp-wrapper": Case("cpp", "wrapper", "blocked, single C++ calls", "the bare C call"),
    "rust-batch": Case("rust", "batch", "blocked, uint64 batch, Rust", "fastbloom"),
    "py-uuids": Case("", "", "Python, a list of UUID text", ABLOOM),
}
