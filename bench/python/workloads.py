"""The keys that the Python benchmark uses. Each function returns added keys and absent ones."""

from pathlib import Path

import numpy as np

COUNT = 1_000_000
# Debian's wamerican-insane, from the folder in which the benchmarks run.
WORDS = Path("words/usr/share/dict/american-english-insane")

Keys = tuple[list[str], list[str]]


def words() -> Keys:
    """Distinct English words, and as many keys that are not words."""
    known = list(dict.fromkeys(WORDS.read_text(encoding="utf-8").split()))
    return known, [word + "#" for word in known]


def urls() -> Keys:
    """Distinct URLs, whose lengths are uniform from 30 to 130 bytes and in random order."""
    lengths = np.random.default_rng(3).integers(30, 131, size=2 * COUNT).tolist()
    path = "/articles/science/2024/how-filters-work" * 3
    keys = [f"https://example.org/{i:07}{path[: length - 27]}" for i, length in enumerate(lengths)]
    return keys[:COUNT], keys[COUNT:]
