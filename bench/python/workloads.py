"""The keys that the Python benchmark uses. Each function returns added keys and absent ones."""

import sys
from pathlib import Path

import numpy as np

COUNT = 1_000_000


def words(path: Path) -> tuple[list[str], list[str]]:
    """The distinct lines of a file, and as many that it lacks."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        sys.exit(f"cannot read the words: {error}\nSet WORDS to a file with one key a line.")
    known = dict.fromkeys(filter(None, lines)) or sys.exit(f"{path} has no words")
    absent = [other for word in known if (other := word + "#") not in known]
    return list(known), absent + absent[: len(known) - len(absent)]


def integers() -> tuple[list[int], list[int]]:
    """Random integers below 2**63."""
    added, absent = np.random.default_rng(1).integers(2**63, size=(2, COUNT)).tolist()
    return added, absent


def uuids() -> tuple[list[str], list[str]]:
    """Random text in the form of a UUID: 36 bytes."""
    digits = np.random.default_rng(2).bytes(2 * COUNT * 18).hex().encode()
    rows = np.frombuffer(digits, np.uint8).reshape(-1, 36).copy()
    rows[:, [8, 13, 18, 23]] = ord("-")
    text = rows.tobytes().decode()
    keys = [text[start : start + 36] for start in range(0, len(text), 36)]
    return keys[:COUNT], keys[COUNT:]


def urls() -> tuple[list[str], list[str]]:
    """Distinct URLs, whose lengths are uniform from 30 to 130 bytes and in random order."""
    lengths = np.random.default_rng(3).integers(30, 131, size=2 * COUNT).tolist()
    path = "/articles/science/2024/how-filters-work" * 3
    keys = [f"https://example.org/{i:07}{path[: length - 27]}" for i, length in enumerate(lengths)]
    return keys[:COUNT], keys[COUNT:]
