"""Times the ohbf command beside DCSO's bloom and awk. ../programs.py describes the arguments.

Each program reads the same file of distinct URLs from the page cache, and its output goes to
/dev/null. A time is that of the whole process. The peers are so slow that each runs only once,
beside three runs of ours. Only bloom is told the number of keys: ohbf counts them, or grows.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

SAMPLES = 3
AWK = ["awk", "!s[$0]++"]


def run(command: list[str], urls: Path, output: int) -> bytes:
    with urls.open("rb") as stdin:
        return subprocess.run(command, stdin=stdin, stdout=output, check=True).stdout


def nanoseconds(command: list[str], urls: Path) -> int:
    began = time.perf_counter_ns()
    run(command, urls, subprocess.DEVNULL)
    return time.perf_counter_ns() - began


def main() -> None:
    """Run one contest, and stop if ohbf did less than the whole job."""
    contest, keys = sys.argv[1], int(sys.argv[2])
    urls = Path(f"command/urls-{keys}.txt")
    with tempfile.TemporaryDirectory(dir=urls.parent) as folder:
        state = Path(folder, "state.ohbf")
        build = ["ohbf", "build", "--rate", "0.01", f"{folder}/urls.ohbf"]
        create = ["bloom", "create", "-p", "0.01", "-n", str(keys), f"{folder}/urls.bloom"]
        metric, ours, peer, fewest_lines = {
            "build": ("add", build, create, 0),
            "check": ("hit", ["ohbf", "check", build[-1]], ["bloom", "check", create[-1]], keys),
            # At its default rate, dedup should drop hardly a line.
            "dedup": ("add", ["ohbf", "dedup"], AWK, keys - 10),
            "dedup-state": ("add", ["ohbf", "dedup", "--state", str(state)], AWK, keys - 10),
        }[contest]
        for command in (build, create) if contest == "check" else ():
            run(command, urls, subprocess.DEVNULL)
        # This run also fills the page cache.
        if run(ours, urls, subprocess.PIPE).count(b"\n") < fewest_lines:
            sys.exit(f"{ours} lost lines")
        peers_time = nanoseconds(peer, urls)
        for _ in range(SAMPLES):
            state.unlink(missing_ok=True)
            print(metric, nanoseconds(ours, urls) / keys, peers_time / keys, sep="\t")


if __name__ == "__main__":
    main()
