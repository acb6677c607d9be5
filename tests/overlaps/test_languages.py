"""A filter that the command built gives the same overlaps in the command and every language."""

import random
import re
import subprocess
from pathlib import Path

import pytest

from ohbf import OneHashBloomFilter

BUILD = Path(__file__).resolve().parents[2] / "build"

SENTENCES = "The cat's hat, 2 hats!\nÉl 東京 ΟΔΟΣ\nHi.\n".encode()
WORD_OVERLAPS = {
    "the CAT s hat 2 hats": (4, 4),
    "A cat's hat; 2 hats and more": (3, 6),
    "él東京, οδοσ x": (2, 3),
    "HI": (1, 1),
    "the cat": (0, 1),
    "hats él 東": (0, 1),
    "-- * --": (0, 0),
    b"the\xffcat\xc3s": (1, 1),
    "the cat s " * 5000: (5000, 14_998),
}

GENOME = "".join(random.Random(1).choices("ACGT", k=20_000))
OTHER_STRAND = GENOME.translate(str.maketrans("ACGT", "TGCA"))[::-1]


def base_overlaps(k):
    return {
        GENOME: (20_001 - k, 20_001 - k),
        OTHER_STRAND[:150].lower().replace("t", "u"): (151 - k, 151 - k),
        GENOME[:100] + "N" + GENOME[101:201]: (2 * (101 - k), 2 * (101 - k)),
        GENOME[:80] + "\n" + GENOME[80:100]: (101 - k, 101 - k),
        GENOME[:100] + "N" + "A" * 100: (101 - k, 2 * (101 - k)),
        GENOME[: k - 1]: (0, 0),
    }


def pairs(command, given=b""):
    output = subprocess.check_output(command, input=given)
    return [(int(a), int(b)) for a, b in re.findall(rb"^(\d+)\s(\d+)", output, re.M)]


@pytest.mark.parametrize("options", [[], ["--layout=partitioned", "--hash=blake2b", "--seed=7"]])
@pytest.mark.parametrize(
    ("keys", "source", "record", "overlaps"),
    [
        ("words:3", SENTENCES, b"%s\n", WORD_OVERLAPS),
        ("dna:31", b">genome\n" + GENOME.encode(), b">read\n%s\n", base_overlaps(31)),
        ("dna:41", b">genome\n" + GENOME.encode(), b">read\n%s\n", base_overlaps(41)),
    ],
    ids=["words", "dna", "long dna"],
)
def test_overlaps_agree(tmp_path, keys, source, record, overlaps, options):
    path = tmp_path / "filter.ohbf"
    build = [BUILD / "ohbf", "build", "--keys", keys, "--rate=1e-9", "--capacity=5000", *options]
    subprocess.run([*build, path], input=source, check=True)

    texts = [text.encode() if isinstance(text, str) else text for text in overlaps]
    records = b"".join(record % text for text in texts)
    f = OneHashBloomFilter.load(path)
    found = {
        "command": pairs([BUILD / "ohbf", "check", "--scores", path], records),
        "python": [f.overlap(text) for text in overlaps],
        "python's batch": list(zip(*f.overlap_many(list(overlaps)), strict=True)),
    }
    for language in "go", "c", "cpp", "rust":
        found[language] = pairs([BUILD / "overlaps" / language, path, *texts])
    assert found == {name: list(overlaps.values()) for name in found}
