"""Count what a cleaning dropped from the corpus, by what was planted in each document."""

import argparse
import gzip
import json
from collections import Counter
from pathlib import Path

KINDS = {
    "edited": "copies with one word in 100 replaced",
    "framed": "copies with a header and a footer",
    "restyled": "copies in capitals, wrapped anew",
    "question": "entries with a test question",
    "": "distinct entries, with nothing planted",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path, help="the folder of gzipped JSON Lines")
    parser.add_argument("kept", type=Path, help="the JSON Lines that were kept")
    args = parser.parse_args()

    total: Counter[str] = Counter()
    for path in args.documents.iterdir():
        with gzip.open(path) as lines:
            total.update(json.loads(line)["planted"] for line in lines)
    with args.kept.open("rb") as kept_lines:
        kept = Counter(json.loads(line)["planted"] for line in kept_lines)
    for kind, name in KINDS.items():
        print(f"dropped {total[kind] - kept[kind]:,} of {total[kind]:,} {name}")


if __name__ == "__main__":
    main()
