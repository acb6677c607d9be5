"""Starts the benchmark programs of a checkout that `make bench-programs` has built.

The programs go, cpp and rust take CONTEST KEYS SLICE both|ours [TEXT], and make filters for
KEYS keys at a rate of 1%. The keys are random, or the lines of the file TEXT. Each line of
output is a sample: a metric, our value and the peer's. The metrics add, hit and miss are
nanoseconds a key; rate and bits describe the filled filters.

All three keep one schedule. A sample times us and then the peer on the same SLICE keys. The
filters are cleared, which touches their pages, and filled to capacity. If that takes more
than 11 slices, then 11 that are spread evenly over the fill are timed, and the rest go in by
the quickest means that sets the same bits. If it takes fewer, the fill is repeated. Then
come 11 samples each of hits and misses on the full filters; a lost key stops the program.

With "ours" there is no peer, and the program waits for a byte of input before it starts
and after each line that it prints, so that two of them can take turns.

The programs small-go and small-c take blocked|partitioned plain|concurrent FILE, and always
take turns in that way. They measure filters of 1,000 keys, saving one to FILE. The metric
overhead is the resident bytes beyond its bits that each of 30,000 filled filters costs; make,
load-bytes and load-path are the nanoseconds to get a filter of a known shape and free it.
"""

import os
import subprocess
from pathlib import Path

from cases import Case

HERE = Path(__file__).resolve().parent.parent
INPUTS = HERE / "build/bench"  # the peers' libraries and the text keys, for every checkout


def arguments(case: Case, keys: int, sides: str) -> list[str]:
    """The command line for one row at one size."""
    text = [str(INPUTS / f"{case.text}.txt")] if case.text else []
    return [case.program, case.contest, str(keys), str(min(case.slice_keys, keys)), sides, *text]


def start(checkout: Path, command: list[str], kernel: str = "best") -> subprocess.Popen[str]:
    """Start a program on its own checkout's library, with pipes for input and output."""
    environment = os.environ | {"LD_LIBRARY_PATH": f"{checkout / 'build'}:{INPUTS / 'peers'}"}
    environment.pop("OHBF_KERNEL", None)
    if kernel != "best":
        environment["OHBF_KERNEL"] = kernel
    return subprocess.Popen(
        [checkout / "build/bench" / command[0], *command[1:]],
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def check(process: subprocess.Popen[str]) -> None:
    """Wait for a program, and stop if it failed."""
    if process.wait() != 0:
        raise SystemExit(f"{process.args!r} failed with status {process.returncode}")
