"""A filter that gets more keys than its capacity keeps its rate, or says that it cannot."""

import copy
import pickle
import shutil

import numpy as np
import pytest

import ohbf
from hashes import signed_hash
from ohbf import OneHashBloomFilter
from support import KINDS, ROOT, each_kind, make, output_of

STRANGERS = np.arange(-50_000, 0)


def measured_rate(f):
    return f.contains_many(STRANGERS).mean()


def test_a_million_keys_in_a_capacity_of_100_000(layout):
    f, keys = make(100_000, 0.01, layout=layout), np.arange(10**6)
    assert f.test_and_add_many(keys).sum() < 15_000
    assert f.contains_many(keys[::7]).all()
    assert (f.kind, f.growth, f.overfull) == ("plain", "default", False)
    assert f.stages > 1 and f"stages={f.stages}" in repr(f)


@pytest.mark.parametrize("options", [{}, {"counting": True}, {"ttl": 3600}])
@pytest.mark.parametrize(
    ("grow", "growth", "limit"), [(None, "default", 0.015), (True, "strict", 0.01)]
)
def test_each_kind_keeps_its_rate(options, grow, growth, limit, layout):
    f, keys = make(2000, 0.01, layout=layout, grow=grow, **options), np.arange(60_000)
    assert (f.growth, f.stages) == (growth, 1)
    sizes, first = f.sizes, f.byte_count
    f.update(keys)
    assert f.contains_many(keys).all() and measured_rate(f) < limit
    assert (f.sizes, f.stages > 4, f.byte_count > 20 * first) == (sizes, True, True)


def test_a_strict_filter_with_a_ttl_forgets(layout):
    f = make(100, 0.01, layout=layout, grow=True, ttl=60, manual_clock=True)
    f.update(range(10_000))
    assert (f.kind, f.growth, all(f.contains_many(range(10_000)))) == ("expiring", "strict", True)
    f.advance(70)
    assert not any(f.contains_many(range(10_000))) and not f


@pytest.mark.parametrize("options", [{}, {"counting": True}, {"ttl": 3600}])
def test_a_fixed_filter_keeps_its_memory_and_says_what_its_rate_has_become(options, layout):
    f = make(1000, 0.01, layout=layout, grow=False, **options)
    size = f.byte_count
    f.update(range(10_000))
    assert (f.growth, f.stages, f.byte_count, f.overfull) == ("fixed", 1, size, True)
    for figure in f.expected_fp_rate(), f.current_fp_rate():
        assert figure == pytest.approx(measured_rate(f), abs=0.03)


def test_the_expected_rate_of_an_expiring_filter_that_has_grown(layout):
    f = make(1000, 0.01, layout=layout, ttl=3600)
    f.update(range(10_000))
    assert f.expected_fp_rate() == pytest.approx(measured_rate(f), rel=0.4)


@each_kind
@pytest.mark.parametrize("way", ["load", "open", "from_bytes", "pickle", "copy", "deepcopy"])
def test_a_duplicate_grows_as_the_original_does(kind, way, tmp_path):
    def duplicate(f):
        f.save(tmp_path / "file")
        return {
            "load": lambda: OneHashBloomFilter.load(tmp_path / "file"),
            "open": lambda: OneHashBloomFilter.open(tmp_path / "file"),
            "from_bytes": lambda: OneHashBloomFilter.from_bytes(f.to_bytes()),
            "pickle": lambda: pickle.loads(pickle.dumps(f)),
            "copy": f.copy,
            "deepcopy": lambda: copy.deepcopy(f),
        }[way]()

    options = KINDS[kind] | {"manual_clock": kind == "expiring"}
    original, twin = (make(1000, 0.01, layout="blocked", **options) for _ in range(2))
    for keys in range(500), range(500, 5000), range(5000, 20_000):
        twin = duplicate(twin)
        for f in original, twin:
            f.update(keys)
    assert (twin.capacity, twin.rate, twin.overfull) == (1000, 0.01, False)
    assert twin.stages > 3 and twin.to_bytes() == original.to_bytes()
    twin.save(tmp_path / "file")
    info = ohbf.inspect(tmp_path / "file")
    assert (info.format, info.stages, info.growth) == (3, twin.stages, twin.growth)


def test_a_closed_filter_remembers_how_large_it_became():
    with make(100, 0.01) as f:
        f.update(range(5000))
        twin = f.copy()
    assert (f.bit_count, f.byte_count) == (twin.bit_count, twin.byte_count)
    assert f.bit_count > make(100, 0.01).bit_count


def test_bits_are_those_of_the_first_stage():
    f = make(100, 0.01)
    size = f.byte_count
    f.update(range(5000))
    assert len(f.bits()) == size < f.byte_count
    with pytest.raises(ValueError, match="offset"):
        f.bits(size + 1)


def test_a_load_or_a_copy_may_fix_a_filter_that_has_not_grown():
    f = make(100, 0.01, keys=["a"])
    for fixed in f.copy(grow=False), OneHashBloomFilter.from_bytes(f.to_bytes(), grow=False):
        fixed.update(range(5000))
        assert (fixed.growth, fixed.stages, "a" in fixed) == ("fixed", 1, True)
    f.update(range(5000))
    with pytest.raises(ValueError, match="stages"):
        f.copy(grow=False)
    # A strict filter reduces a negative hash in its own way, so fixing it would lose keys.
    with pytest.raises(ValueError, match="strict"):
        make(hash_fn=signed_hash, grow=True).copy(grow=False)


def test_two_full_filters_do_not_merge_into_a_bad_one(layout):
    a, b = (make(100_000, 0.01, layout=layout, hash="xxh3") for _ in range(2))
    a.update(np.arange(100_000))
    b.update(np.arange(100_000, 200_000))
    before = a.to_bytes()
    for merge in a.__or__, a.__ior__, a.union:
        with pytest.raises(ValueError, match=r"capacity\D*(19|2\d)\d,?\d\d\d\b"):
            merge(b)
    assert a.to_bytes() == before
    assert (a | a).overfull is False
    assert (a.copy(grow=False) | b).overfull is True


def test_filters_that_have_grown_unite_but_do_not_intersect(layout):
    grown, small = make(100, 0.01, layout=layout), make(100, 0.01, keys=[0, 1], layout=layout)
    grown.update(range(5000))
    assert all((small | grown).contains_many(range(5000)))
    for call in lambda: grown & small, lambda: small <= grown:
        with pytest.raises(TypeError, match="stages"):
            call()


def test_a_live_file_of_the_last_release_says_that_it_cannot_grow(tmp_path):
    shutil.copyfile(ROOT / "ohbf/testdata/live/plain-blocked.ohbf", tmp_path / "live")
    f = OneHashBloomFilter.open(tmp_path / "live", shared=True)
    with pytest.raises(ohbf.CannotGrowError, match="share"):
        f.update(range(20 * f.capacity))
    assert all(f.contains_many(range(20 * f.capacity)))


def test_a_low_rate_takes_several_blocks_a_key():
    f = make(10_000, 1e-9, layout="blocked")
    f.update(np.arange(10_000))
    assert f.blocks_per_key == ohbf.plan(10_000, 1e-9, layout="blocked").blocks_per_key > 1
    assert (f.layout, measured_rate(f)) == ("blocked", 0) and all(f.contains_many(range(10_000)))
    assert (make(layout="blocked").blocks_per_key, make().blocks_per_key) == (1, 0)


@pytest.mark.parametrize("grow", [None, True])
@pytest.mark.parametrize("hash_fn", [signed_hash, lambda key: signed_hash(key) ** 101])
def test_later_stages_get_all_of_a_hash_fns_value(hash_fn, grow):
    f = make(1, 0.1, hash_fn=hash_fn, grow=grow)  # Its first stage tells few hashes apart.
    f.update(range(4000))
    assert all(f.contains_many(range(4000)))
    assert f.contains_many(STRANGERS[:2000]).mean() < 0.3


def test_every_path_finishes_and_then_reports_that_the_filter_cannot_grow(tmp_path):
    program = """
        import os, resource, zlib, numpy, ohbf, pyarrow, pytest

        def failure(call, *arguments):
            with pytest.raises(ohbf.CannotGrowError) as caught:
                call(*arguments)
            return getattr(caught.value, "answers", None)

        shapes = {"layout": "blocked"}, {"grow": True}, {"ttl": 3600}, {"counting": True}
        for number, options in enumerate([*shapes, {"hash_fn": zlib.crc32}]):
            resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))
            f = ohbf.OneHashBloomFilter.from_capacity(10, 0.01, **options).share(str(number))
            resource.setrlimit(resource.RLIMIT_FSIZE, (os.path.getsize(str(number)), -1))
            answers = failure(f.test_and_add_many, range(40_000))
            assert (len(answers), answers[0]) == (40_000, False)
            for form in list, iter, numpy.array, pyarrow.array:
                for count in 1, 5, 50, 20_000:
                    assert failure(f.test_and_add_many, form(range(count))) == [True] * count
                    failure(f.update, form(range(count)))
                    if f.kind == "counting":
                        assert failure(f.remove_many, form(range(count))) == [True] * count
            for key in 0, "é", "x" * 5000:
                failure(f.add, key)
                assert failure(f.test_and_add, key) == [True]
                assert f.kind != "counting" or failure(f.remove, key) == [True]
            assert all(f.contains_many(range(40_000)))
        print(number)
    """
    assert output_of(program, cwd=tmp_path) == "4"


def test_every_lookup_reports_a_stage_that_it_cannot_reach(tmp_path):
    program = """
        import os, numpy, ohbf, pyarrow, pytest
        f = ohbf.OneHashBloomFilter.from_capacity(10, 1e-6, layout="blocked").share("file")
        grown, has_grown = os.pipe()
        if (child := os.fork()) == 0:
            os.read(grown, 1)
            os.closerange(3, 1024)  # Without its descriptor it can map no new stage.
            for look_up in (
                lambda: 4999 in f,
                lambda: "x" * 5000 in f,
                lambda: ohbf.contains_each([f], 4999),
                *(
                    lambda form=form, count=count: f.contains_many(form(range(-count, 0)))
                    for form in (list, iter, numpy.array, pyarrow.array)
                    for count in (1, 5, 500)
                ),
            ):
                with pytest.raises(ohbf.CannotGrowError):
                    look_up()
            os._exit(0)
        f.update(range(5000))
        os.write(has_grown, b".")
        print(os.waitpid(child, 0)[1])
    """
    assert output_of(program, cwd=tmp_path) == "0"
