"""Runs the page's commands on a part of the corpus, beside Python's sets."""

import gzip
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from dask.distributed import Client

import check_on_dask
from ohbf import OneHashBloomFilter

HERE = Path(__file__).resolve().parent


def python(script, *args):
    return subprocess.check_output([sys.executable, HERE / script, *args], text=True)


def lines_of(folder):
    files = sorted(folder.iterdir())
    return [line for path in files for line in gzip.decompress(path.read_bytes()).splitlines()]


def windows(text, n):
    words = re.findall(r"[^\W_]+", text.lower())
    return [" ".join(words[i : i + n]) for i in range(max(len(words) - n, 0) + 1)]


def without_questions(corpus, lines):
    test_set = (corpus / "questions.jsonl").read_text().splitlines()
    asked = {window for line in test_set for window in windows(json.loads(line)["question"], 8)}
    return [line for line in lines if asked.isdisjoint(windows(json.loads(line)["text"], 8))]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    python("prepare.py", HERE.parents[1] / "build/debian", folder, "--small")
    page = (HERE / "README.md").read_text(encoding="utf-8")
    (commands,) = re.findall(r"```sh\n(ohbf .*?)```", page, re.S)
    subprocess.run(["sh", "-ec", commands], cwd=folder, check=True)
    return folder


def test_the_commands_keep_what_exact_sets_keep(corpus):
    seen, unique = set(), []
    for line in lines_of(corpus / "documents"):
        own = windows(json.loads(line)["text"], 13)
        if sum(window in seen for window in own) / len(own) < 0.8:
            seen.update(own)
            unique.append(line)
    assert (corpus / "unique.jsonl").read_bytes().splitlines() == unique
    assert (corpus / "clean.jsonl").read_bytes().splitlines() == without_questions(corpus, unique)


def test_all_that_was_planted_is_found(corpus):
    report = python("score.py", corpus / "documents", corpus / "clean.jsonl")
    counts = re.findall(r"dropped (\d+) of (\d+)", report.replace(",", ""))
    *planted, (lost, distinct) = [(int(dropped), int(total)) for dropped, total in counts]
    assert len(planted) == 4 and all(dropped == total > 20 for dropped, total in planted)
    assert lost < distinct / 1000


def test_dask_keeps_what_exact_sets_keep(corpus, tmp_path):
    documents = corpus / "documents"
    report = python("check_on_dask.py", corpus / "questions.ohbf", documents, tmp_path / "kept")
    lines = lines_of(documents)
    kept = without_questions(corpus, lines)
    assert lines_of(tmp_path / "kept") == kept
    assert report == f"dropped {len(lines) - len(kept)} texts from 16 files\n"


def arrive(f, log):
    with log.open("a") as file:
        print(os.getpid(), file=file)
    return f


class Tracked:
    """Unpickles as the filter, and notes the process in which it did."""

    def __init__(self, f, log):
        self.args = f, log

    def __reduce__(self):
        return arrive, self.args


def test_the_filter_goes_to_each_worker_once(corpus, tmp_path):
    f = Tracked(OneHashBloomFilter.load(corpus / "questions.ohbf"), tmp_path / "arrivals")
    with check_on_dask.local_cluster() as cluster, Client(cluster) as client:
        assert check_on_dask.check(client, f, list(corpus.glob("documents/*")), tmp_path) > 0
        workers = list(client.run(os.getpid).values())
    arrivals = [int(pid) for pid in (tmp_path / "arrivals").read_text().split()]
    assert [arrivals.count(pid) for pid in workers] == [1, 1]
