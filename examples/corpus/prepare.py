"""Make a corpus of a dictionary's entries, and plant near copies and test questions in it."""

import argparse
import gzip
import json
import random
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

DICTIONARY = "dict-gcide/usr/share/dictd/gcide.dict.dz"
RIDDLES = "fortunes-min/usr/share/games/fortunes/riddles"
FILES = 16
WORD = re.compile(r"[A-Za-z]+")


def entries(debian: Path) -> list[str]:
    """An entry starts after a blank line, with a headword and its syllables in backslashes."""
    text = gzip.decompress((debian / DICTIONARY).read_bytes()).decode("latin-1")
    return re.split(r"\n\n(?=\S[^\n]*\\)", text)[1:]


def questions(debian: Path) -> list[str]:
    """The riddles that have at least 8 words."""
    found = re.findall(r"^Q:(.*?)^(?:A:|%)", (debian / RIDDLES).read_text(), re.M | re.S)
    return [" ".join(text.split()) for text in found if len(WORD.findall(text)) >= 8]


def near_copies(text: str, draw: random.Random) -> dict[str, str]:
    words = text.split(" ")
    places = [i for i, word in enumerate(words) if WORD.fullmatch(word)]
    for place in draw.sample(places, min(len(places), len(text.split()) // 100)):
        words[place] = "sic"
    return {
        "edited": " ".join(words),
        "framed": f"Word of the day\n\n{text}\n\nShare this page with a friend.",
        "restyled": textwrap.fill(" ".join(text.upper().split()), 50, break_long_words=False),
    }


def documents(texts: list[str], asked: list[str]) -> Iterator[dict[str, str]]:
    """Each document says what was planted in it. A copy comes somewhere after its original."""
    draw = random.Random(1)
    placed = [(float(i), "", text) for i, text in enumerate(texts)]
    long = [i for i, text in enumerate(texts) if len(text.split()) >= 100]
    draw.shuffle(long)
    for question in asked:
        i = long.pop()
        placed[i] = (i, "question", f"{texts[i]}\n\n{question}")
    for i in long[: len(long) // 4]:
        kind, copy = draw.choice(list(near_copies(texts[i], draw).items()))
        placed.append((draw.uniform(i + 0.5, len(texts)), kind, copy))
    for number, (_, planted, text) in enumerate(sorted(placed)):
        yield {"id": str(number), "planted": planted, "text": text}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("debian", type=Path, help="the folder of unpacked packages")
    parser.add_argument("output", type=Path, help="a folder for the corpus")
    parser.add_argument("--small", action="store_true", help="use only the first 10,000 entries")
    args = parser.parse_args()

    asked, texts = questions(args.debian), entries(args.debian)
    lines = [
        json.dumps(d) + "\n" for d in documents(texts[: 10_000 if args.small else None], asked)
    ]
    (args.output / "documents").mkdir(parents=True)
    for i in range(FILES):
        part = "".join(lines[i * len(lines) // FILES : (i + 1) * len(lines) // FILES])
        (args.output / f"documents/{i:02}.jsonl.gz").write_bytes(gzip.compress(part.encode(), 6))
    test_set = "".join(json.dumps({"question": text}) + "\n" for text in asked)
    (args.output / "questions.jsonl").write_text(test_set)


if __name__ == "__main__":
    main()
