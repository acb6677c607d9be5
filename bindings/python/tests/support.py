import json
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ohbf import OneHashBloomFilter

ROOT = Path(__file__).resolve().parents[3]
VECTORS = json.loads((ROOT / "ohbf/testdata/vectors.json").read_text(encoding="utf-8"))

KINDS = {
    "plain": {},
    "counting": {"counting": True},
    "expiring": {"ttl": 3600},
    "growing": {"grow": True},
}
each_kind = pytest.mark.parametrize("kind", KINDS)


def make(capacity=10_000, rate=1e-6, keys=(), **options):
    """A filter with the keys added singly. At this rate the tests meet no false positive."""
    f = OneHashBloomFilter.from_capacity(capacity, rate, **options)
    for key in keys:
        f.add(key)
    return f


def set_bits(f):
    whole = int.from_bytes(f.bits(), "little")
    return {i for i, digit in enumerate(reversed(bin(whole))) if digit == "1"}


def python(program, *arguments, **options):
    """Runs a program in a new interpreter. A hang fails by the timeout."""
    command = [sys.executable, "-c", textwrap.dedent(program), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def output_of(program, *arguments, **options):
    done = python(program, *arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def together(*jobs):
    start = threading.Barrier(len(jobs))
    with ThreadPoolExecutor(len(jobs)) as pool:
        futures = [pool.submit(lambda job=job: (start.wait(), job())[1]) for job in jobs]
        return [future.result(timeout=120) for future in futures]
