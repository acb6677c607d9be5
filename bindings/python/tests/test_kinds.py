"""Counting, expiring and growing filters, shared files and views."""

import copy
import gc
import mmap
import multiprocessing
import pickle
import zlib
from datetime import datetime, timedelta, timezone

import numpy as np
import pyarrow as pa
import pytest

import ohbf
from ohbf import OneHashBloomFilter
from support import KINDS, each_kind, make, together


@each_kind
def test_copies_pickles_and_files_keep_the_kind(kind, layout, tmp_path):
    f = make(100, keys=["a"], layout=layout, metadata=b"x\0y", **KINDS[kind])
    f.save(tmp_path / "f")
    for g in copy.deepcopy(f), pickle.loads(pickle.dumps(f)), OneHashBloomFilter.view(f.to_bytes()):
        assert (g == f, "a" in g, bool(g)) == (True, True, True)
        assert (g.kind, g.capacity, g.rate, g.metadata) == (kind, 100, 1e-6, b"x\0y")
    info = ohbf.inspect(tmp_path / "f")
    assert (info.kind, info.len, info.ttl, info.metadata) == (kind, 1, f.ttl, b"x\0y")
    assert (kind in repr(f)) == (kind != "plain")


def test_capacity_is_unknown_only_for_a_filter_made_from_sizes():
    f, g = make(100, 0.01, keys=range(1000), grow=False), OneHashBloomFilter((5, 7))
    f = OneHashBloomFilter.from_bytes(f.to_bytes())
    assert (f.overfull, f.capacity, f.rate, f.growth) == (True, 100, 0.01, "fixed")
    assert (g.overfull, g.capacity, g.rate, g.growth) == (None, None, None, "fixed")


@pytest.mark.parametrize("options", [{}, {"layout": "blocked"}, {"hash_fn": zlib.crc32}])
@pytest.mark.parametrize("form", [list, iter, np.array, pa.array])
def test_removes_pair_with_adds(form, options):
    f = make(keys=range(200), counting=True, **options)
    assert (f.remove(0), f.remove(0)) == (True, False)
    assert np.array(f.remove_many(form(range(100)))).tolist() == [False] + [True] * 99
    assert (len(f), f.flatten()) == (100, make(keys=range(100, 200), **options))


def test_hashes_can_be_removed():
    f = make(counting=True, hash="external")
    f.update_hashes([5, 6])
    assert (f.remove_hash(5), f.remove_hashes([5, 6]), bool(f)) == (True, [False, True], False)


def test_a_key_added_and_removed_300_times_loses_no_other(layout):
    f = make(1000, 0.01, keys=range(1000), counting=True, layout=layout)
    f.update(["hot"] * 300)
    assert all(f.remove_many(["hot"] * 300)) and all(f.contains_many(range(1000)))


def test_only_new_keys_make_a_filter_grow(layout):
    f = make(75, 0.01, grow=True, layout=layout)
    bits = f.bit_count
    f.update(["hot"] * 300)
    assert f.bit_count == bits
    f.update(range(20_000))
    assert f.bit_count > bits and len(f.to_bytes()) == f.saved_size()
    assert all(f.contains_many(range(20_000))) and not f.overfull


def test_a_renewed_key_lives_a_whole_ttl_across_a_save(layout):
    f = make(keys=["a", "b"], ttl=timedelta(seconds=80), manual_clock=True, layout=layout)
    f.advance(79.5)
    f = OneHashBloomFilter.from_bytes(f.to_bytes())
    f.add("a")
    f.advance(datetime.fromtimestamp(159, timezone.utc))
    assert f.contains_many(["a", "b"]) == f.flatten().contains_many(["a", "b"]) == [True, False]
    f.advance(170)
    assert "a" not in f and not f


def test_errors_name_the_kind_and_the_way_out():
    for call, error, text in (
        (lambda: make().remove("a"), TypeError, "plain.*counting"),
        (lambda: make(counting=True) | make(), TypeError, "counting.*flatten"),
        (lambda: make(ttl=1).advance(5), TypeError, "expiring.*manual clock"),
        (lambda: make().sync(), TypeError, "not shared"),
        (lambda: make(ttl=1, counting=True), ValueError, "only one"),
        (lambda: make(ttl=0), ValueError, "millisecond"),
        (lambda: make(metadata="text"), TypeError, "bytes"),
    ):
        with pytest.raises(error, match=text):
            call()


def test_bool_and_repr_go_by_the_bits():
    assert not make(keys=["a"]) & make(keys=["b"])
    f = make(1000, 1e-4, grow=False)
    f.test_and_add_many(range(10_000))
    assert f"current_fp_rate={f.current_fp_rate():.3g}" in repr(f)


def test_four_processes_see_each_key_as_new_once_at_most(tmp_path):
    with multiprocessing.get_context("spawn").Pool(4) as pool:
        for kind, options in KINDS.items():
            f = make(20_000, **options).share(tmp_path / kind)
            answers = pool.map(f.test_and_add_many, [range(20_000)] * 4, chunksize=1)
            new = (~np.array(answers)).sum(axis=0)
            assert new.max() == 1 and new.sum() > 19_990 and all(f.contains_many(range(20_000)))


@each_kind
def test_a_shared_filter_pickles_as_its_file_and_copies_as_a_snapshot(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    f = make(**KINDS[kind]).share("f")
    monkeypatch.chdir("/")
    attached, snapshot = pickle.loads(pickle.dumps(f)), f.copy()
    OneHashBloomFilter.open(tmp_path / "f", shared=True).add("a")
    f.sync()
    assert ohbf.contains_each([f, attached, snapshot], "a") == [True, True, False]
    assert (attached.shared, snapshot.shared) == (True, False)


def test_opening_a_live_file_needs_shared_or_load(tmp_path):
    make(keys=["a"]).share(tmp_path / "live")
    with pytest.raises(ValueError, match=r"shared=True") as caught:
        OneHashBloomFilter.open(tmp_path / "live")
    assert "load" in str(caught.value)
    assert "a" in OneHashBloomFilter.load(tmp_path / "live")


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ({"capacity": 2000}, r"capacity.*(1000.*2000|2000.*1000)"),
        ({"rate": 0.02}, r"rate.*(0\.01.*0\.02|0\.02.*0\.01)"),
        ({"layout": "blocked", "hash": "blake2b"}, r"layout(?=.*blocked)(?=.*partitioned)"),
        ({"counting": True}, r"kind(?=.*counting)(?=.*plain)"),
        ({"grow": False}, r"growth(?=.*fixed)(?=.*default)"),
    ],
)
def test_attaching_with_other_parameters_names_the_parameter_and_both_values(
    options, text, tmp_path
):
    make(1000, 0.01).share(tmp_path / "live")
    with pytest.raises(ValueError, match=text):
        make(**{"capacity": 1000, "rate": 0.01} | options).share(tmp_path / "live")


def test_clear_resets_a_manual_clock():
    f = make(ttl=60, manual_clock=True)
    f.advance(365 * 86400)
    f.clear()
    f.add("a")
    f.advance(120)
    assert "a" not in f


def test_a_view_holds_its_buffer_until_it_is_closed():
    data = bytearray(b"odd" + make(keys=["a"]).to_bytes())
    view = OneHashBloomFilter.view(memoryview(data)[3:])
    gc.collect()
    with pytest.raises(BufferError):
        data.clear()
    with pytest.raises(TypeError, match="read-only"):
        view.add("b")
    assert ohbf.contains_each([make(hash_fn=zlib.crc32), view], "a") == [False, True]
    view.close()
    data.clear()


def test_closing_a_view_beside_a_call_does_not_unmap_its_memory():
    data, keys = make(10**5, keys=[0]).to_bytes(), np.arange(16_000)
    for _ in range(20):
        memory = mmap.mmap(-1, len(data))
        memory[:] = data
        view = OneHashBloomFilter.view(memory)
        del memory

        def ask(view=view):
            with pytest.raises(ValueError, match="closed"):
                while True:
                    assert view.contains_many(keys)[0]

        together(ask, view.close)
