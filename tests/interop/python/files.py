"""Python's side of ../run.sh, which gives the commands."""

import sys

from ohbf import OneHashBloomFilter

KEYS: list[int | str] = [*range(1000), *(f"clé-{i}" for i in range(1000))]


def main(command: str, path: str, *rest: str) -> None:
    if command == "write":
        layout, hash_name, seed = rest
        f = OneHashBloomFilter.from_capacity(
            len(KEYS), 0.01, layout=layout, hash=hash_name, seed=int(seed)
        )
        f.update(KEYS)
        f.save(path)
    else:
        f = OneHashBloomFilter.open(path) if command == "open" else OneHashBloomFilter.load(path)
        if lost := [key for key in KEYS if key not in f]:
            sys.exit(f"lost key {lost[0]!r}")
        f.save(rest[0])


if __name__ == "__main__":
    main(*sys.argv[1:])
