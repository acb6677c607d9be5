import itertools
import math
import os
import re
import sys

import numpy as np
import pytest

import ohbf
from ohbf import OneHashBloomFilter
from support import ROOT, make, output_of, python

HEADER = (ROOT / "include/ohbf.h").read_text(encoding="utf-8")
sizers = pytest.mark.parametrize("size", [OneHashBloomFilter.from_capacity, ohbf.plan])


def test_the_references_api():
    f = OneHashBloomFilter.from_capacity(100_000, 0.01)
    f.add("alice")
    f.add(b"\x00raw")
    assert ("alice" in f, "bob" in f, len(f)) == (True, False, 2)
    assert f.sizes == (136883, 136889, 136897, 136943, 136949, 136951, 136963)
    assert f.bit_count == 958_475
    assert f.expected_fp_rate() == pytest.approx(math.prod(2 / m for m in f.sizes), rel=1e-3, abs=0)
    assert OneHashBloomFilter((5, 7, 11), hash_fn=lambda b: 100).positions("x") == [0, 2, 1]
    with pytest.raises(ValueError, match="not pairwise coprime"):
        OneHashBloomFilter((6, 9, 11))


@sizers
@pytest.mark.parametrize("rate", [0, 1, 2, -1, math.nan, math.inf, 10**400], ids=range(7))
def test_bad_rate(size, rate, layout):
    with pytest.raises(ValueError, match="rate"):
        size(100, rate, layout=layout)


@sizers
@pytest.mark.parametrize("capacity", [0, -1, 2**64, 2**64 + 100, 10**5000], ids=range(5))
def test_bad_capacity(size, capacity):
    with pytest.raises(ValueError, match="capacity"):
        size(capacity, 0.01)


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda: make(100.0), TypeError, "capacity"),
        (lambda: make(True), TypeError, "capacity"),
        (lambda: make(rate="0.01"), TypeError, "rate"),
        (lambda: make(seed=-1), ValueError, "seed"),
        (lambda: make(seed=2**64), ValueError, "seed"),
        (lambda: make(layout="flat"), ValueError, "layout.*'blocked'"),
        (lambda: make(hash="md5"), ValueError, "hash.*'xxh3'"),
        (lambda: make(rate=1e-18, layout="blocked"), ValueError, "(?i)partitioned|blake2b"),
        (lambda: make(5 * 10**8, 1e-12, hash="xxh3"), ValueError, "(?i)blake2b"),
        (lambda: make(hash_fn=5), TypeError, "hash_fn"),
        (lambda: make(hash_fn=len, layout="blocked"), ValueError, "partitioned"),
        (lambda: make(hash_fn=len, hash="xxh3"), ValueError, "not both"),
        (lambda: make(hash_fn=len, seed=1), ValueError, "seed"),
        (lambda: OneHashBloomFilter(1000), TypeError, "from_capacity"),
        (lambda: OneHashBloomFilter(()), ValueError, "k is 0"),
        (lambda: OneHashBloomFilter((1, 7)), ValueError, "size is 1"),
        (lambda: OneHashBloomFilter((2**64 + 5, 7)), ValueError, "size"),
        (lambda: OneHashBloomFilter((2**44 + 1,)), ValueError, "44"),
        (lambda: OneHashBloomFilter((5.0, 7)), TypeError, "size"),
        (lambda: OneHashBloomFilter(itertools.count(2)), ValueError, "64"),
        (lambda: OneHashBloomFilter((5, 7), layout="blocked"), ValueError, "(?i)blocks"),
        (lambda: OneHashBloomFilter((5, 7), blocks=0), ValueError, "blocks"),
        (lambda: OneHashBloomFilter((5, 7), blocks=2**64 + 1), ValueError, "blocks"),
        (lambda: OneHashBloomFilter((511, 2), blocks=1), ValueError, "512"),
        (lambda: OneHashBloomFilter((5, 7), len, blocks=1), ValueError, "partitioned"),
        (lambda: ohbf.choose_partitions(-1, 3), ValueError, "m is -1"),
        (lambda: ohbf.choose_partitions(2**44 + 1, 3), ValueError, "44"),
        (lambda: ohbf.choose_partitions(100, 2**64 + 3), ValueError, "k is"),
        (lambda: ohbf.choose_partitions(100, 0), ValueError, "k is 0"),
        (lambda: make().bits(-1), ValueError, "offset"),
        (lambda: make().bits(0, 2**60), ValueError, "size"),
    ],
)
def test_bad_arguments(call, error, text):
    with pytest.raises(error, match=text):
        call()


def test_numpy_numbers_are_arguments():
    assert make(np.int32(100), np.float32(0.25), seed=np.uint64(7)) == make(100, 0.25, seed=7)
    assert OneHashBloomFilter(np.array([5, 7])).sizes == (5, 7)


def test_too_large_a_filter_is_a_memory_error():
    # The limit makes the refusal certain, whatever the system's overcommit policy.
    program = """
        import resource, ohbf
        resource.setrlimit(resource.RLIMIT_AS, (2**37, 2**37))
        try:
            ohbf.OneHashBloomFilter.from_capacity(10**12, 0.01)
        except MemoryError:
            print(ohbf.OneHashBloomFilter.from_capacity(10, 0.01).test_and_add("alive"))
    """
    assert output_of(program) == "False"


def test_a_capped_digest_warns_at_the_callers_line():
    for build in (
        lambda: OneHashBloomFilter(ohbf.choose_partitions(10**6, 32)),
        lambda: OneHashBloomFilter.from_capacity(100_000, 1e-12),
    ):
        with pytest.warns(UserWarning, match="64-byte") as caught:
            f = build()
        assert [warning.filename for warning in caught] == [__file__]
        assert "pass hash='xxh3'" in str(caught[0].message)
        f.add("key")
        assert ("key" in f, f.digest_size, f.digest_capped) == (True, 64, True)


def measured_rate(capacity, rate, layout, sets, probes):
    hits = 0
    for seed in range(1, sets + 1):
        f = make(capacity, rate, layout=layout, hash="xxh3", seed=1000 * capacity + seed)
        f.update(np.arange(capacity))
        assert f.contains_many(np.arange(capacity)).all()
        hits += f.contains_many(np.arange(capacity, capacity + probes)).sum()
    return hits / (sets * probes)


def test_small_filters_hold_their_rate(layout):
    capacities = range(1, 501)
    assert all(ohbf.plan(n, 0.01, layout=layout).expected_fp_rate <= 0.0105 for n in capacities)
    assert np.mean([measured_rate(n, 0.01, layout, 1, 4000) for n in capacities]) <= 0.011
    assert measured_rate(11, 0.01, layout, 200, 4000) <= 0.011
    assert measured_rate(3, 0.99, layout, 200, 100) <= 0.99


def test_one_key_at_a_tiny_rate():
    assert measured_rate(1, 1e-7, "partitioned", 10, 10_000) == 0


@pytest.mark.parametrize("hash", ["blake2b", "xxh3"])
@pytest.mark.parametrize(
    "keys_of",
    [
        lambda i: i,
        lambda i: i.byteswap(),
        lambda i: [f"https://example.org/a/long/common/prefix/{n}" for n in i.tolist()],
    ],
    ids=["sequential", "byte-swapped", "urls"],
)
def test_regular_keys_get_the_rate_of_random_ones(layout, hash, keys_of):
    f = make(50_000, 0.02, layout=layout, hash=hash)
    f.update(keys_of(np.arange(50_000)))
    found = f.contains_many(keys_of(np.arange(50_000, 150_000)))
    assert np.mean(found) == pytest.approx(0.02, rel=0.1)


def test_overfilling_a_fixed_filter_shows(layout):
    f = make(1000, 0.01, layout=layout, grow=False)
    f.update(list(range(1000)) * 2)
    assert f.approx_count() == pytest.approx(1000, rel=0.05)
    assert f.current_fp_rate() < 0.02 < f.expected_fp_rate()
    f.update(range(20_000))
    assert min(f.fill_ratio(), f.current_fp_rate()) > 0.99
    assert f.approx_count() > 5000


def test_the_version_is_the_headers():
    assert f'OHBF_VERSION "{ohbf.version()}"' in HEADER


def test_a_missing_library_explains_itself_at_first_use(tmp_path):
    done = python(
        "import ohbf; print('imported'); ohbf.kernel()",
        env=os.environ | {"OHBF_LIBRARY": str(tmp_path / "absent.so")},
    )
    assert done.stdout == "imported\n"
    assert re.search(r"OSError: .*absent\.so.*make lib.*OHBF_LIBRARY", done.stderr)


def test_only_the_standard_library_is_imported():
    program = """
        import sys
        before = set(sys.modules)
        import ohbf
        ohbf.OneHashBloomFilter((5, 7)).contains_many(["a", 1])
        print(*set(sys.modules) - before)
    """
    imported = {name.partition(".")[0] for name in output_of(program).split()}
    assert imported - sys.stdlib_module_names == {"ohbf"}
