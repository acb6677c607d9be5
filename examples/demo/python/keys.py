"""Python's row of the demo's table. See ../README.md for what it prints."""

import sys
import time
from pathlib import Path

import ohbf


def main(source: str, target: str) -> None:
    keys = Path(source).read_bytes().split(b"\n")
    half = (len(keys) + 1) // 2
    first = keys[:half]
    f = ohbf.OneHashBloomFilter.from_capacity(half, 0.01)

    start = time.perf_counter()
    f.update(first)
    added = time.perf_counter()
    present = f.contains_many(keys)
    queried = time.perf_counter()

    lost, wrong = present[:half].count(False), present[half:].count(True)
    f.save(target)
    print(ohbf.kernel(), lost, wrong, f.expected_fp_rate(), added - start, queried - added)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: keys.py KEYS FILTER")
    main(*sys.argv[1:])
