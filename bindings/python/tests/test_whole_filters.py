"""Merging, copying, pickling and closing."""

import copy
import io
import itertools
import operator
import os
import pickle
import sys
import weakref
import zlib

import pytest

from ohbf import OneHashBloomFilter
from ohbf._library import library
from support import make, output_of


class Tagged(OneHashBloomFilter):
    pass


def pickled(f, protocol=None):
    return pickle.loads(pickle.dumps(f, protocol))


def test_union_and_intersection(layout, concurrent):
    a = make(keys=range(100), layout=layout, concurrent=concurrent)
    b = make(keys=range(50, 200), layout=layout)
    union, common = a | b, a & b
    assert (len(a), len(b), len(union), len(common)) == (100, 150, 250, 100)
    assert union == make(keys=range(200), layout=layout) != a
    assert [key for key in range(200) if key in common] == list(range(50, 100))
    assert operator.ior(a, b) is a == union
    assert operator.iand(a, b) is a == b


def test_union_and_intersection_of_any_number_of_filters(layout):
    a, b, c = (make(keys=range(start, start + 100), layout=layout) for start in (0, 30, 60))
    before = a.to_bytes()
    assert a.union(b, c).to_bytes() == (a | b | c).to_bytes()
    assert a.intersection(b, c).to_bytes() == (a & b & c).to_bytes()
    for alone in a.union(), a.intersection():
        assert alone is not a and alone.to_bytes() == before == a.to_bytes()


@pytest.mark.parametrize("compare", [operator.le, operator.lt, operator.ge, operator.gt])
def test_subsets_are_as_for_sets(compare, layout):
    sets = [set(), {1}, {1, 2}, {2, 3}]
    for a, b in itertools.product(sets, sets):
        f, g = make(keys=a, layout=layout), make(keys=[*b, *b], layout=layout, concurrent=True)
        assert compare(f, g) is compare(a, b)
        assert (f.issubset(g), f.issuperset(g)) == (a.issubset(b), a.issuperset(b))
    with pytest.raises(TypeError, match="not supported"):
        compare(make(), set())


@pytest.mark.parametrize("name", ["union", "intersection", "issubset", "issuperset"])
def test_the_named_operations_refuse_what_the_operators_do(name):
    for f, other, error, text in (
        (make(), [make()], TypeError, "expected a filter, not list"),
        (make(), make(seed=1), ValueError, "seed"),
        (make(hash_fn=zlib.crc32), make(hash_fn=zlib.adler32), ValueError, "hash_fn"),
        (make(counting=True), make(counting=True), TypeError, "flatten"),
    ):
        with pytest.raises(error, match=text):
            getattr(f, name)(other)


def test_truth_follows_the_bits_through_merges_and_saves():
    blank = make(keys=["a"]) & make(keys=["b"])
    merged, emptied = make(), make(keys=["a"])
    assert emptied
    merged |= blank
    emptied &= make(keys=["b"])
    for f in blank, merged, emptied, blank.copy(), pickled(blank):
        assert (len(f), bool(f)) == (1, False)
        f.add("c")
        assert f


def test_truth_does_not_scan_a_large_filter(monkeypatch):
    reads, bits = [], OneHashBloomFilter.bits
    monkeypatch.setattr(OneHashBloomFilter, "bits", lambda *a: reads.append(a[1]) or bits(*a))
    f = make(10**6, layout="blocked")
    assert not f
    f.add("a")
    assert f and not reads
    loaded = pickled(f)
    assert loaded and len(reads) > 1  # Its len may have come from an intersection.
    reads.clear()
    assert loaded and len(reads) == 1
    for key in range(100):  # Some of these lie before the place where it now starts to look.
        loaded.clear()
        loaded.add(key)
        assert loaded


def test_merging_with_itself(layout, concurrent):
    a = make(keys=range(100), layout=layout, concurrent=concurrent)
    bits, count = a.bits(), a.approx_count()
    for merge in operator.or_, operator.ior, operator.and_, operator.iand:
        merged = merge(a, a)
        assert (merged.bits(), merged.approx_count()) == (bits, count)


@pytest.mark.parametrize("merge", [operator.or_, operator.ior, operator.and_, operator.iand])
@pytest.mark.parametrize(
    ("options", "text"),
    [
        ({"capacity": 99}, "sizes"),
        ({"layout": "blocked"}, "layout"),
        ({"hash": "xxh3"}, "hash"),
        ({"seed": 1}, "seed"),
        ({"hash_fn": zlib.crc32}, "hash"),
    ],
)
def test_filters_that_differ_do_not_merge(merge, options, text):
    a, b = make(keys=["a"]), make(keys=["b"], **options)
    before = a.to_bytes(), b.to_bytes()
    with pytest.raises(ValueError, match=text):
        merge(a, b)
    with pytest.raises(TypeError):
        merge(a, {"b"})
    assert (a.to_bytes(), b.to_bytes()) == before
    assert make() != make(**options)


def test_hash_fns_must_agree_to_merge():
    a = make(keys=["a"], hash_fn=zlib.crc32)
    assert (a | make(keys=["b"], hash_fn=zlib.crc32)).contains_many(["a", "b"]) == [True, True]
    with pytest.raises(ValueError, match="hash_fn"):
        a |= make(hash_fn=zlib.adler32)


def test_equality_ignores_len_and_forbids_hashing():
    assert make(keys=["a"]) == make(keys=["a", "a"], concurrent=True)
    assert make() != set()
    with pytest.raises(TypeError, match="unhashable"):
        hash(make())


def test_clear():
    f = make(keys=["a"])
    f.clear()
    assert (f, len(f), f.fill_ratio()) == (make(), 0, 0)


@pytest.mark.parametrize("duplicate", [OneHashBloomFilter.copy, copy.copy, copy.deepcopy, pickled])
@pytest.mark.parametrize("options", [{"layout": "blocked", "seed": 7}, {"hash_fn": zlib.crc32}])
def test_duplicates_are_whole_and_independent(duplicate, options, concurrent):
    f = Tagged.from_capacity(100, 1e-6, concurrent=concurrent, **options)
    f.tags = ["tag"]
    f.add("a")
    twin = duplicate(f)
    assert (type(twin), twin.tags, twin.concurrent) == (Tagged, ["tag"], concurrent)
    assert (twin.tags is f.tags) == (duplicate in (OneHashBloomFilter.copy, copy.copy))
    assert twin.to_bytes() == f.to_bytes()
    twin.add("b")
    assert "b" not in f
    f.close()
    assert twin.contains_many(["a", "b", "c"]) == [True, True, False]


def test_a_copy_may_become_concurrent():
    assert make().copy(concurrent=True).concurrent


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_every_pickle_protocol(protocol):
    f = make(hash="external", layout="blocked")
    f.add_hash(2**63)
    assert pickled(f, protocol).contains_hash(2**63)
    assert b"_filter" not in pickle.dumps(make(1), protocol)


def test_another_hash_seed_loses_no_key(tmp_path):
    f = make(keys=map(str, range(1000)))
    f.save(tmp_path / "file")
    (tmp_path / "pickle").write_bytes(pickle.dumps(f))
    program = """
        import ohbf, pickle
        for f in ohbf.OneHashBloomFilter.load("file"), pickle.load(open("pickle", "rb")):
            print(sum(str(i) in f for i in range(1000)))
    """
    for seed in "1", "2":
        env = os.environ | {"PYTHONHASHSEED": seed}
        assert output_of(program, cwd=tmp_path, env=env).split() == ["1000", "1000"]


def test_every_use_after_close_is_a_value_error(tmp_path):
    with make() as f:
        assert not f.closed
    f.close()
    successor = make()  # may take the freed slot
    for use in (
        lambda: f.add("a"),
        lambda: "a" in f,
        lambda: "a" * 1000 in f,
        lambda: f.test_and_add("a"),
        lambda: f.update([]),
        lambda: f.contains_many(["a"]),
        lambda: f.positions("a"),
        lambda: len(f),
        lambda: successor | f,
        lambda: f == successor,
        lambda: f.save(tmp_path / "file"),
        lambda: f.write_to(io.BytesIO()),
        *(f.bits, f.clear, f.copy, f.fill_ratio, f.to_bytes, f.__enter__),
    ):
        with pytest.raises(ValueError, match="closed"):
            use()
    assert (f.closed, len(successor)) == (True, 0)


@pytest.mark.parametrize("options", [{}, {"hash_fn": len}])
def test_the_last_reference_frees_the_filter(options):
    f = make(**options)
    f.update(["a"])
    reference, handle = weakref.ref(f), f._handle.pointer.value
    del f
    assert reference() is None
    assert library().ohbf_clear(handle) == -9  # OHBF_ERR_BAD_HANDLE


def test_getsizeof_counts_the_bits():
    f = make(10**6)
    assert f.byte_count < sys.getsizeof(f) < f.byte_count + 1000


def test_repr_says_what_matters_and_keeps_the_seed_secret():
    f = make(100_000, 0.01, layout="blocked", seed=123456789)
    f.update(range(100_000))
    shape = "<OneHashBloomFilter blocked xxh3 seeded k=6 bits=996864"
    assert repr(f) == f"{shape} len=100000 expected_fp_rate=0.00998>"
    f.close()
    assert repr(f) == f"{shape} closed>"
