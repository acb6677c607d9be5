import contextlib
import re
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import thin_join
from ohbf import OneHashBloomFilter


def write(folder, name, keys, partitions):
    table = pa.table({"key": keys, name: range(len(keys))})
    (folder / name).mkdir()
    step = -(-len(table) // partitions)
    for i in range(partitions):
        pq.write_table(table[i * step : (i + 1) * step], folder / name / f"{i}.parquet")
    return table


def rows(table):
    return sorted(zip(*table.select(["key", "small", "large"]).to_pydict().values(), strict=True))


def test_a_cluster_of_processes_agrees_with_one_process(tmp_path):
    base = 2**60  # a float would lose these keys' last digits
    small = write(tmp_path, "small", [None, base, *range(base, base + 50_000, 10)], 9)
    large = write(tmp_path, "large", [None, *range(base, base + 100_000)], 3)
    options = ["--on", "key", "--workers", "2", "--output", "joined", "--save-filter", "keys.ohbf"]
    command = [sys.executable, Path(thin_join.__file__), "small", "large", *options]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr

    alone = OneHashBloomFilter.from_capacity(len(small), 0.01, layout="blocked")
    alone.update(small["key"])
    assert (tmp_path / "keys.ohbf").read_bytes() == alone.to_bytes()
    assert rows(pq.read_table(tmp_path / "joined")) == rows(large.join(small, "key", None, "inner"))
    assert 5000 <= int(re.search(r"thinned: (\d+) of 100001", done.stdout)[1]) < 6200


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the program on Dask's threads, which start faster than a cluster."""

    def run(small, large, *options):
        write(tmp_path, "small", small, 2)
        write(tmp_path, "large", large, 2)
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(thin_join, "cluster", lambda *_: contextlib.nullcontext())
        monkeypatch.setattr(sys, "argv", ["thin_join.py", "small", "large", "--on=key", *options])
        thin_join.main()

    return run


@pytest.mark.parametrize(
    ("small", "large", "joined"),
    [
        (["", "é", None], ["é", None, "", "x", "é"], 3),
        (pa.array(["a", "b"]).dictionary_encode(), ["b", "c"], 1),
        (pa.array([-1, 2], pa.int8()), [-1, 255], 1),
        (pa.array([], pa.int64()), [1, 2], 0),
        *(
            (pa.array([1, None, 2], kind), pa.array([2, 3, None], kind), 1)
            for kind in (pa.date32(), pa.timestamp("ns", "UTC"), pa.decimal128(9, 2))
        ),
    ],
)
def test_kinds_of_key(run, small, large, joined, capsys):
    run(small, large)
    assert f"joined: {joined} rows" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("small", "options", "text"),
    [
        ([1], ["--on=id"], "no column 'id'"),
        (["1"], [], "string.* in small, and int64.* in large"),
        ([1], ["--rate=2"], "rate is 2"),
        ([1], ["--output=large"], "not empty"),
    ],
)
def test_bad_input_names_its_cause(run, small, options, text):
    with pytest.raises(SystemExit, match=text):
        run(small, [1], *options)


def test_float_keys_are_refused(run):
    with pytest.raises(SystemExit, match="not double"):
        run([1.5], [1.5])
