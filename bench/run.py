"""Times ohbf beside its Go, C and Rust peers, and writes the samples for report.py."""

import argparse
import time
from pathlib import Path

import programs
from cases import CASES


def main() -> None:
    """Run each row at each size, one process at a time."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the file of samples to write")
    parser.add_argument("--keys", type=int, nargs="+", required=True, help="the sizes")
    parser.add_argument("--kernel", choices=("best", "avx2"), default="best")
    parser.add_argument(
        "--cases",
        nargs="*",
        default=[],
        choices=[name for name, case in CASES.items() if case.program],
        help="run these rows at every size, in place of the usual ones",
    )
    args = parser.parse_args()

    args.output.parent.mkdir(parents=True, exist_ok=True)
    with args.output.open("w") as output:
        for keys in args.keys:
            usual = [
                name
                for name, case in CASES.items()
                if case.program and case.runs_at(keys) and (args.kernel == "best" or case.avx2)
            ]
            for name in args.cases or usual:
                began, command = time.monotonic(), programs.arguments(CASES[name], keys, "both")
                process = programs.start(programs.HERE, command, args.kernel)
                lines = process.communicate()[0].splitlines(keepends=True)
                programs.check(process)
                output.writelines(f"{name}\t{keys}\t{line}" for line in lines)
                print(f"{name}, {keys:,} keys, {args.kernel}: {time.monotonic() - began:.1f} s")


if __name__ == "__main__":
    main()
