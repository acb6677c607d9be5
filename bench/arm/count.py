"""Counts the instructions of single C calls on arm64, and prints a Markdown table.

usage: count.py PROGRAM

PROGRAM is main.c, built for arm64. qemu runs it an instruction at a time, and logs each one
with its thread and function. A count is the mean over the calls between two marks, of the
calling thread's instructions that lie outside the program's own loop.
"""

import subprocess
import sys
from collections.abc import Iterable, Iterator

QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-d", "exec,nochain"]


def counts(log: Iterable[bytes]) -> Iterator[int]:
    """The instructions between each pair of marks."""
    count, counting, in_mark = 0, False, False
    for line in log:
        if not line.startswith(b"Trace"):
            sys.stderr.buffer.write(line)
        elif line.startswith(b"Trace 0:"):
            was_in_mark, in_mark = in_mark, line.endswith(b" mark\n")
            if in_mark and not was_in_mark:
                if counting:
                    yield count
                count, counting = 0, not counting
            count += not in_mark and not line.endswith(b" measure\n")


def main() -> None:
    """Run the program, and pair its filters' names with the counts."""
    # The option has one name up to qemu 8.0, and another since.
    usage = subprocess.run([QEMU[0], "-h"], capture_output=True, text=True).stdout
    step = "-one-insn-per-tb" if "-one-insn-per-tb" in usage else "-singlestep"
    pipe = subprocess.PIPE
    with subprocess.Popen([*QEMU, step, sys.argv[1]], stdout=pipe, stderr=pipe) as process:
        assert process.stdout and process.stderr
        totals = list(counts(process.stderr))
        filters = [line.decode().split("\t") for line in process.stdout]
    if process.returncode != 0:
        sys.exit(f"{sys.argv[1]} failed with status {process.returncode}")
    print("| filter | instructions an add | instructions a hit |\n|---|---|---|")
    for (name, calls), adds, hits in zip(filters, totals[::2], totals[1::2], strict=True):
        print(f"| {name} | {adds / int(calls):.0f} | {hits / int(calls):.0f} |")


if __name__ == "__main__":
    main()
