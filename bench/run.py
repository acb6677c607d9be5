"""Times ohbf beside its peers, and writes the samples of one run for report.py."""

import argparse
import sys
import time
from dataclasses import replace
from pathlib import Path

import programs
from cases import CASES, matching


def main() -> None:
    """Run each row, one process at a time."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the file of samples to write")
    parser.add_argument("--rows", default="", help="a regular expression for the rows' names")
    parser.add_argument("--floors", action="store_true", help="only the rows that have floors")
    parser.add_argument("--slice", type=int, help="keys a sample; a busy machine spares short ones")
    args = parser.parse_args()

    offered = {name: case for name, case in CASES.items() if case.floors or not args.floors}
    chosen = matching(args.rows, offered)
    with args.output.open("w") as output:
        for name, case in chosen.items():
            began = time.monotonic()
            command = programs.arguments(
                replace(case, slice_keys=args.slice or case.slice_keys), "both"
            )
            process = programs.start(programs.HERE, command, case.kernel)
            lines = process.communicate()[0].splitlines(keepends=True)
            programs.check(process)
            output.writelines(f"{name}\t{line}" for line in lines)
            output.flush()
            print(f"{name}: {time.monotonic() - began:.1f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
