"""Runs the page's commands, beside a Python set of k-mers."""

import gzip
import re
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
COMPLEMENT = str.maketrans("ACGT", "TGCA")


def kmers(sequence):
    runs = re.findall("[ACGT]+", sequence)
    return [run[i : i + 31] for run in runs for i in range(len(run) - 30)]


def lines_of(path):
    return gzip.decompress(path.read_bytes()).decode().splitlines(keepends=True)


def test_the_commands_split_the_pairs_as_an_exact_set_does(tmp_path):
    for source in (HERE.parents[1] / "build/reads").glob("*.gz"):
        shutil.copy(source, tmp_path)
    page = (HERE / "README.md").read_text(encoding="utf-8")
    commands = "".join(re.findall(r"```sh\n(ohbf .*?)```", page, re.S))
    printed = subprocess.check_output(["sh", "-ec", commands], cwd=tmp_path, text=True)
    assert printed == "".join(re.findall(r"```text\n(.*?)```", page, re.S))

    known = set()
    for path in tmp_path.glob("*.fasta.gz"):
        genome = "".join(line.strip() for line in lines_of(path)[1:])
        known.update(kmers(genome), kmers(genome.translate(COMPLEMENT)[::-1]))
    lines = lines_of(tmp_path / "reads.fq.gz")
    viral, other = [], []
    for i in range(0, len(lines), 8):
        own = kmers(lines[i + 1]) + kmers(lines[i + 5])
        share = sum(kmer in known for kmer in own) / max(len(own), 1)
        (viral if share >= 0.2 else other).extend(lines[i : i + 8])
    for name, exact in ("viral.fq", viral), ("other.fq", other):
        assert (tmp_path / name).read_text().splitlines(keepends=True) == exact
        assert f"{len(exact) // 8:,} pairs" in page
