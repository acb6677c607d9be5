"""Times the ohbf command beside DCSO's bloom and awk, and writes the samples for report.py.

Each program reads the same file of distinct URLs from the page cache, and its output goes to
/dev/null. A sample is the wall time of our whole process and then of the peer's. All filters
are for a rate of 1%. Only bloom is told the number of keys: ohbf counts them, or grows.
"""

import argparse
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

RATE = 0.01


@dataclass(frozen=True)
class Contest:
    """One row of cases.py. Both programs get the URLs as standard input."""

    case: str
    operation: str
    samples: int
    ours: list[str]
    peer: list[str]


def contests(ohbf: str, bloom: str, keys: int, folder: Path) -> list[Contest]:
    """The rows, in an order that builds the filters before they are checked."""
    ours, peers = str(folder / "urls.ohbf"), str(folder / "urls.bloom")
    create = [bloom, "create", "-p", str(RATE), "-n", str(keys), peers]
    dedup = [ohbf, "dedup", "--rate", str(RATE)]
    return [
        Contest("command-build", "add", 3, [ohbf, "build", "--rate", str(RATE), ours], create),
        Contest("command-check", "hit", 3, [ohbf, "check", ours], [bloom, "check", peers]),
        Contest("command-dedup", "add", 2, dedup, ["awk", "!seen[$0]++"]),
    ]


def seconds(command: list[str], urls: Path) -> float:
    """The time that a command takes."""
    with urls.open("rb") as stdin:
        began = time.perf_counter()
        subprocess.run(
            command, stdin=stdin, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True
        )
        return time.perf_counter() - began


def lines_printed(command: list[str], urls: Path) -> int:
    """The number of lines in a command's output."""
    with urls.open("rb") as stdin:
        return subprocess.run(command, stdin=stdin, capture_output=True, check=True).stdout.count(
            b"\n"
        )


def main() -> None:
    """Run each contest, and stop if ohbf did less than the whole job."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the file of samples to write")
    parser.add_argument("--urls", type=Path, required=True, help="a file from urls.py")
    parser.add_argument("--ohbf", required=True, help="our program")
    parser.add_argument("--bloom", required=True, help="DCSO's program")
    args = parser.parse_args()

    keys = lines_printed(["cat"], args.urls)  # which also fills the page cache
    fewest_lines = {"command-check": keys, "command-dedup": keys * (1 - 1.5 * RATE)}
    args.output.parent.mkdir(parents=True, exist_ok=True)
    with (
        args.output.open("w") as output,
        tempfile.TemporaryDirectory(dir=args.urls.parent) as folder,
    ):
        for row in contests(args.ohbf, args.bloom, keys, Path(folder)):
            if lines_printed(row.ours, args.urls) < fewest_lines.get(row.case, 0):
                raise SystemExit(f"{row.ours} lost lines")
            for _ in range(row.samples):
                ours, peer = seconds(row.ours, args.urls), seconds(row.peer, args.urls)
                print(f"{row.case}, {keys:,} keys: {ours:.2f} s beside {peer:.2f} s")
                nanoseconds = ours / keys * 1e9, peer / keys * 1e9
                print(row.case, keys, row.operation, *nanoseconds, sep="\t", file=output)


if __name__ == "__main__":
    main()
