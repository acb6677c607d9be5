"""The threads option, which lets one batch use several cores."""

import copy
import io
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from ohbf import OneHashBloomFilter, _batch
from support import make, together

COUNT = 300_000


@pytest.fixture(scope="module")
def urls():
    """A third of them are repeats, so that the order of the test-and-adds matters."""
    return [f"https://example.org/a/page/{i * 7919 % 200_000:060}" for i in range(COUNT)]


def test_every_way_to_make_a_filter_takes_threads(tmp_path):
    path, data = tmp_path / "file", make(threads=5).to_bytes()
    path.write_bytes(data)
    for build in (
        lambda **options: OneHashBloomFilter((5, 7), **options),
        lambda **options: OneHashBloomFilter.from_capacity(10, 0.01, **options),
        lambda **options: OneHashBloomFilter.load(path, **options),
        lambda **options: OneHashBloomFilter.open(path, **options),
        lambda **options: OneHashBloomFilter.from_bytes(data, **options),
        lambda **options: OneHashBloomFilter.read_from(io.BytesIO(data), **options),
        lambda **options: make().copy(**options),
    ):
        assert (build().threads, build(threads=np.int16(256)).threads) == (1, 256)
        for bad, error in (0, ValueError), (257, ValueError), (2.0, TypeError), (True, TypeError):
            with pytest.raises(error, match="threads"):
                build(threads=bad)


def test_copies_and_pickles_keep_threads():
    f = make(threads=3)
    twins = f.copy(), copy.deepcopy(f), f | make(), pickle.loads(pickle.dumps(f))
    assert [twin.threads for twin in twins] == [3] * 4
    assert f.copy(threads=1).threads == 1
    f.close()
    assert f.threads == 3


@pytest.mark.parametrize("form", [list, iter, pa.array, lambda _: np.arange(COUNT) % 200_000])
def test_bits_and_answers_are_those_of_one_thread(form, urls, layout):
    one, several, updated_by_one, updated = (
        make(100_000, 0.1, layout=layout, hash="xxh3", threads=threads) for threads in (1, 3, 1, 3)
    )
    for f in one, several:
        f.update(form(urls[:1000]))
    for method in "contains_many", "test_and_add_many":
        expected = getattr(one, method)(form(urls))
        assert np.array_equal(getattr(several, method)(form(urls)), expected)
    for f in updated_by_one, updated:
        f.update(form(urls))
    assert several.to_bytes() == one.to_bytes()
    assert (updated == updated_by_one, len(updated), updated.stages) == (True, COUNT, 2)


@pytest.mark.parametrize("form", [pa.array, pl.Series, pd.Series, lambda _: np.arange(COUNT)])
def test_a_column_reaches_the_library_in_large_chunks(form, urls, monkeypatch):
    counts, call = [], _batch.Batch._call
    monkeypatch.setattr(
        _batch.Batch, "_call", lambda batch, keys: counts.append(keys.count) or call(batch, keys)
    )
    make(layout="blocked", threads=2).update(form(urls))
    assert counts[0] >= 250_000


def test_an_iterable_reaches_the_library_in_large_chunks(urls):
    def look():
        """On another thread, since on this one it would have the keys so far sent."""
        lens.update(together(f.__len__))

    f, lens = make(layout="blocked", threads=2), set()
    f.update(look() or url if i % 10_000 == 0 else url for i, url in enumerate(urls))
    assert min(lens - {0}) >= 250_000
