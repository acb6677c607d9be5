"""Starts the benchmark programs of a checkout that `make bench-programs` has built.

Each program takes CONTEST KEYS SLICE both|ours [TEXT], and makes filters for KEYS keys at a
rate of 1%. The keys are the program's own, or the lines of the file TEXT. Each line of output
is a sample: a metric, our value and the peer's. The metrics add, hit and miss are nanoseconds
a key; rate and bits describe the filled filters.

The programs python, tables and command time all of their keys in each sample. The programs
go, cpp and rust keep another schedule.

A sample times us and then the peer on the same SLICE keys. The
filters are cleared, which touches their pages, and filled to capacity. If that takes more
than 11 slices, then 11 that are spread evenly over the fill are timed, and the rest go in by
the quickest means that sets the same bits. If it takes fewer, the fill is repeated. Then
come 11 samples each of hits and misses on the full filters; a lost key stops the program.

With "ours" there is no peer, and the program waits for a byte of input before it starts
and after each line that it prints, so that two of them can take turns. Its single C and Go adds
then promise a single writer, as every add had to in 0.1.

The programs small-go and small-c take blocked|partitioned plain|concurrent FILE, and always
take turns in that way. They measure filters of 1,000 keys, saving one to FILE. The metric
overhead is the resident bytes beyond its bits that each of 30,000 filled filters costs; make,
load-bytes and load-path are the nanoseconds to get a filter of a known shape and free it.
"""

import os
import subprocess
import sys
from pathlib import Path

from cases import Case

HERE = Path(__file__).resolve().parent.parent
INPUTS = HERE / "build/bench"  # the peers' libraries and the text keys, for every checkout
BENCH_PYTHON = INPUTS / "venv-python/bin/python"
SCRIPTS = {
    "python": [BENCH_PYTHON, "-B", HERE / "bench/python/compare.py"],
    "tables": [BENCH_PYTHON, "-B", HERE / "bench/python/tables.py"],
    "command": [Path(sys.executable), "-B", HERE / "bench/command/compare.py"],
}


def arguments(case: Case, sides: str) -> list[str]:
    """The command line for one row."""
    text = [str(INPUTS / f"{case.text}.txt")] if case.text else []
    return [case.program, case.contest, str(case.keys), str(case.slice_keys), sides, *text]


def start(checkout: Path, command: list[str], kernel: str = "") -> subprocess.Popen[str]:
    """Start a program on its own checkout's build, with pipes for input and output."""
    build = checkout / "build"
    environment = os.environ | {
        "LD_LIBRARY_PATH": f"{build}:{INPUTS / 'peers'}",
        "PATH": f"{build}:{INPUTS / 'dcso/usr/bin'}:{os.environ['PATH']}",
        "PYTHONPATH": str(build / "python/extension"),
        "OHBF_LIBRARY": str(build / "libohbf.so"),
        "OHBF_KERNEL": kernel,
    }
    return subprocess.Popen(
        [*SCRIPTS.get(command[0], [build / "bench" / command[0]]), *command[1:]],
        cwd=INPUTS,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def check(process: subprocess.Popen[str]) -> None:
    """Wait for a program, and stop if it failed."""
    if process.wait() != 0:
        raise SystemExit(f"{process.args!r} failed with status {process.returncode}")
