"""Python's side of ../run.sh, which gives the commands."""

import sys

from ohbf import OneHashBloomFilter

KEYS: list[int | str] = [*range(1000), *(f"clé-{i}" for i in range(1000))]


def main(command: str, path: str, *rest: str) -> None:
    if command == "write":
        layout, hash_name, seed, kind = rest
        f = OneHashBloomFilter.from_capacity(
            1000 if kind == "growing" else len(KEYS),
            0.01,
            layout=layout,
            hash=hash_name,
            seed=int(seed),
            counting=kind == "counting",
            ttl=3600 if kind == "expiring" else None,
            manual_clock=kind == "expiring",
            grow=kind == "growing",
        )
        if kind == "expiring":
            f.advance(1_700_000_000)
        if kind == "counting":
            f.add("gone")
            f.remove("gone")
        f.update(KEYS)
        f.save(path)
    else:
        f = OneHashBloomFilter.open(path) if command == "open" else OneHashBloomFilter.load(path)
        if lost := [key for key in KEYS if key not in f]:
            sys.exit(f"lost key {lost[0]!r}")
        f.save(rest[0])


if __name__ == "__main__":
    main(*sys.argv[1:])
