"""Prints the URLs that the Go, C and Rust benchmarks share, one a line.

The keys are the same on every run, and no two are equal. The first million are added, and
the second million stand for absent keys.
"""

import random
import sys

COUNT = 2_000_000
SHORTEST_URL, LONGEST_URL = 30, 130


def url(generator: random.Random, number: int) -> str:
    """A URL whose length is drawn evenly from the whole range."""
    length = generator.randint(SHORTEST_URL, LONGEST_URL)
    path = generator.randbytes(LONGEST_URL // 2).hex("/", 6)
    return f"https://s{generator.randrange(1000)}.example/{number:x}/{path}"[:length]


def main() -> None:
    """Print the keys."""
    generator = random.Random(1)
    sys.stdout.writelines(url(generator, number) + "\n" for number in range(COUNT))


if __name__ == "__main__":
    main()
