"""Prints distinct URLs of about 43 bytes, one a line, the same on every run.

usage: urls.py COUNT
"""

import random
import sys


def main() -> None:
    """Print as many as the argument says."""
    generator = random.Random(1)
    for number in range(int(sys.argv[1])):
        site, page = generator.randrange(1000), generator.randbytes(generator.randint(1, 6)).hex()
        sys.stdout.write(f"https://www.s{site}.example/{page}/{number:x}.htm\n")


if __name__ == "__main__":
    main()
