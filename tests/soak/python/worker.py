"""Python's worker for the soak. ../driver/worker.go says what a worker does."""

import os
import sys

from ohbf import OneHashBloomFilter

HALF = 256


def main(path: str) -> None:
    for order in sys.stdin:
        common, own = map(int, order.split())
        if common == 0:
            f = OneHashBloomFilter.open(path, shared=True)
        own_keys = range(own, own + HALF)
        f.update(own_keys)
        if f.kind == "counting":
            f.update(own_keys)
            f.remove_many(own_keys)
        present = list(f.test_and_add_many(list(range(common, common + HALF))))
        present += map(f.test_and_add, range(common + HALF, common + 2 * HALF))
        os.write(sys.stdout.fileno(), bytes(map(bool, present)))


if __name__ == "__main__":
    main(sys.argv[1])
