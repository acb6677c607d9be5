"""The command's overlaps of real reads, beside the exact counts of Jellyfish.

examples/reads/README.md credits the data.
"""

import gzip
import re
import subprocess
from itertools import islice
from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "build/reads"
READS = 20_000


def run(*command):
    return subprocess.check_output([str(word) for word in command], text=True)


def unzipped(name):
    return gzip.decompress((DATA / name).read_bytes()).decode()


def exact_overlaps(reference, reads, k):
    """Jellyfish prints a count for each k-mer in order, and does not say where a read ends."""
    table = reference.with_suffix(".jf")
    run("jellyfish", "count", "--canonical", "-m", k, "-s", "1M", "-o", table, reference)
    counts = iter(run("jellyfish", "query", "-s", reads, table).split()[1::2])
    overlaps = []
    for read in reads.read_text().splitlines()[1::4]:
        total = sum(max(len(bases) - k + 1, 0) for bases in re.findall("[ACGT]+", read))
        own = list(islice(counts, total))
        overlaps.append((len(own) - own.count("0"), len(own)))
    assert next(counts, None) is None
    return overlaps


def overlaps(reference, reads, k, rate):
    path = reference.with_suffix(".ohbf")
    run("ohbf", "build", "--keys", f"dna:{k}", "--rate", rate, path, reference)
    lines = run("ohbf", "check", "--scores", path, reads).splitlines()[::4]
    return [tuple(map(int, line.split("\t")[:2])) for line in lines]


@pytest.mark.parametrize(("source", "k"), [("genome", 21), ("genome", 31), ("reads", 47)])
def test_overlaps_are_exact_but_for_the_rate(tmp_path, source, k):
    lines = unzipped("reads.fq.gz").splitlines(keepends=True)
    reference, reads = tmp_path / "reference", tmp_path / "reads.fq"
    reads.write_text("".join(lines[: 4 * READS]))
    later_reads = "".join(lines[-4 * READS :])
    reference.write_text(unzipped("dwv.fasta.gz") if source == "genome" else later_reads)

    exact = exact_overlaps(reference, reads, k)
    hits, windows = map(sum, zip(*exact, strict=True))
    assert len(exact) == READS and 0.1 < hits / windows < 0.9
    assert overlaps(reference, reads, k, 1e-9) == exact

    loose = list(zip(overlaps(reference, reads, k, 0.01), exact, strict=True))
    assert all(ours[0] >= true[0] and ours[1] == true[1] for ours, true in loose)
    false_positives = sum(ours[0] - true[0] for ours, true in loose)
    assert 0 < false_positives < 0.015 * (windows - hits)
