"""The recipe for k-mers, against a Python set."""

import random

from page import recipe

from ohbf import OneHashBloomFilter

K = 31
PAIRS = dict(zip("ACGT", "TGCA", strict=True))


def other_strand(sequence):
    return "".join(PAIRS.get(base, base) for base in reversed(sequence.upper()))


def kmers(sequence):
    windows = (sequence[i : i + K].upper() for i in range(len(sequence) - K + 1))
    return [window for window in windows if set(window) <= set(PAIRS)]


def test_kmers():
    code, draw = recipe("k-mers through NumPy's sliding windows"), random.Random(1)
    genome, stranger = ("".join(draw.choices("ACGTacgtN", [25] * 8 + [1], k=9000)) for _ in "ab")
    f = OneHashBloomFilter.from_capacity(len(genome), 1e-9)
    code.add_sequence(f, genome.encode())
    known = set(kmers(genome))
    assert len(f) == len(kmers(genome)) and all(f.contains_many(known))

    one = min(known)
    mixed = genome[:2000] + stranger[:500] + other_strand(genome[5000:6000])
    for read in genome, other_strand(genome), stranger, mixed, one, one[1:], "N" * 50, "":
        exact = sum(kmer in known or other_strand(kmer) in known for kmer in kmers(read))
        assert code.count_known(f, read.encode()) == exact
