"""Counts the instructions of single C calls on arm64, and prints a Markdown table.

usage: count.py PROGRAM

PROGRAM is main.c, built for arm64. qemu logs the instructions of each block that it translates,
and then each run of a block, with its thread and function. A count is the mean over the calls
between two marks, of the calling thread's instructions outside the program's own loop.
"""

import subprocess
import sys
from collections.abc import Iterable, Iterator

QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-d", "in_asm,exec,nochain"]


def blocks_run(log: Iterable[bytes]) -> Iterator[tuple[bytes, int]]:
    """The function and the length of each block that the first thread runs."""
    lengths: dict[int, int] = {}
    start = None
    for line in log:
        if line.startswith(b"Trace 0:"):  # Trace 0: HOST [BASE/ADDRESS/FLAGS/FLAGS] FUNCTION
            yield line.rpartition(b"]")[2].strip(), lengths[int(line.split(b"/")[1], 16)]
        elif line.startswith(b"IN:"):
            start = None
        elif line.startswith(b"0x"):  # ADDRESS: INSTRUCTION
            address = int(line.partition(b":")[0], 16)
            start = start or address
            lengths[start] = (address - start) // 4 + 1


def counts(log: Iterable[bytes]) -> Iterator[int]:
    """The instructions between each pair of marks."""
    count, counting = 0, False
    for function, length in blocks_run(log):
        if function == b"mark":
            if counting:
                yield count
            count, counting = 0, not counting
        elif function != b"measure":
            count += length


def main() -> None:
    """Run the program, and pair its filters' names with the counts."""
    pipe = subprocess.PIPE
    with subprocess.Popen([*QEMU, sys.argv[1]], stdout=pipe, stderr=pipe) as process:
        assert process.stdout and process.stderr
        totals = list(counts(process.stderr))
        output = process.stdout.read().decode()
    if process.returncode != 0:
        sys.exit(f"{sys.argv[1]} failed with status {process.returncode}:\n{output}")
    filters = [line.split("\t") for line in output.splitlines()]
    print("| filter | instructions an add | instructions a hit |\n|---|---|---|")
    for (name, calls), adds, hits in zip(filters, totals[::2], totals[1::2], strict=True):
        print(f"| {name} | {adds / int(calls):.0f} | {hits / int(calls):.0f} |")


if __name__ == "__main__":
    main()
