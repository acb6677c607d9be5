"""Every row of the vectors. `make test-python` runs this under each kernel."""

import hashlib
import os
import re

import pytest

import ohbf
from model import Model
from ohbf import OneHashBloomFilter
from support import VECTORS, set_bits

KEYS = [bytes.fromhex(text) for text in VECTORS["keys_hex"]]

pytestmark = pytest.mark.filterwarnings("ignore:.*64-byte digest")


def filter_of(row):
    return OneHashBloomFilter(
        row["sizes"], hash=row["hash"], seed=row.get("seed", 0), blocks=row["blocks"] or None
    )


def test_the_kernel_asked_for_runs():
    asked = os.environ.get("OHBF_KERNEL")
    assert ohbf.kernel() in ([asked] if asked else ["portable", "avx2", "avx512"])


@pytest.mark.parametrize("row", VECTORS["partitions"])
def test_table_ii(row):
    sizes = ohbf.choose_partitions(row["target"], row["k"])
    assert sizes == row["sizes"]
    assert OneHashBloomFilter(sizes).bit_count == row["total"]


@pytest.mark.parametrize("row", VECTORS["from_capacity"])
def test_partitioned_sizing(row):
    sizing = ohbf.plan(row["capacity"], row["rate"])
    assert sizing.sizes == tuple(row["sizes"])
    assert (sizing.k, sizing.bit_count) == (len(row["sizes"]), sum(row["sizes"]))
    assert sizing.byte_count == (sizing.bit_count + 7) // 8
    assert sizing.digest_size == row["digest_bytes"]
    assert sizing.rate == row["rate"]
    assert sizing.expected_fp_rate == pytest.approx(row["eq6"], rel=1e-9, abs=0)


@pytest.mark.parametrize("row", [r for r in VECTORS["from_capacity"] if r["capacity"] <= 10**6])
def test_from_capacity(row):
    f = OneHashBloomFilter.from_capacity(row["capacity"], row["rate"])
    f.update(range(row["capacity"]))
    assert (f.sizes, f.digest_size) == (tuple(row["sizes"]), row["digest_bytes"])
    assert f.expected_fp_rate() == pytest.approx(row["eq6"], rel=1e-9, abs=0)


@pytest.mark.parametrize("row", VECTORS["from_capacity_blocked"])
def test_blocked_sizing(row):
    sizing = ohbf.plan(row["capacity"], row["rate"], layout="blocked")
    f = OneHashBloomFilter.from_capacity(row["capacity"], row["rate"], layout="blocked")
    f.update(range(row["capacity"]))
    for shape in sizing, f:
        assert (shape.block_count, list(shape.sizes)) == (row["blocks"], row["sizes"])
        assert (shape.bit_count, shape.hash) == (512 * row["blocks"], "xxh3")
    for rate in sizing.expected_fp_rate, f.expected_fp_rate():
        assert rate == pytest.approx(row["predicted"], rel=1e-9, abs=0)


def test_block_sizes():
    chosen = {ohbf.plan(10**6, 0.8**i, layout="blocked").sizes for i in range(1, 62)}
    assert set(map(len, chosen)) >= set(range(1, 12))
    assert chosen <= set(map(tuple, VECTORS["block_sizes"]))


@pytest.mark.parametrize("sizes", VECTORS["block_sizes"])
def test_each_set_of_block_sizes_sets_the_models_bits(sizes):
    f, model = OneHashBloomFilter(sizes, blocks=50), Model(sizes, "xxh3", blocks=50)
    f.update(range(200))
    assert set_bits(f) == {bit for key in range(200) for bit in model.bits_of(key)}


def test_hand_example():
    row = VECTORS["hand_example"]
    f = OneHashBloomFilter(row["sizes"], hash_fn=lambda key: row["hashes"][key.decode()])
    assert row["false_positive"] not in f
    for key in row["added"]:
        f.add(key)
    assert {key: f.positions(key) for key in row["hashes"]} == row["positions"]
    assert row["false_positive"] in f


@pytest.mark.parametrize("row", VECTORS["keys"])
def test_keys(row):
    model = Model(row["sizes"], row["hash"], row["seed"], row["blocks"])
    with filter_of(row) as single, filter_of(row) as batched:
        batched.update(KEYS)
        for key, bits in zip(KEYS, row["bits"], strict=True):
            single.add(key)
            assert model.bits_of(key) == bits
            assert (single.block(key), single.positions(key)) == model.locate(key)
            for f in single, batched:
                assert all(f.bits(bit // 8, 1)[0] >> bit % 8 & 1 for bit in bits)


@pytest.mark.parametrize("row", VECTORS["filled"])
def test_filled(row):
    added = [f"key-{i}" for i in range(row["added"])]
    probes = [f"other-{i}" for i in range(row["probes"])]
    single, batched = filter_of(row), filter_of(row)
    batched.update(added)
    for key in added:
        single.add(key)
    for f in single, batched:
        assert hashlib.sha256(f.bits()).hexdigest() == row["bits_sha256"]
    assert all(batched.contains_many(added))
    assert sum(batched.contains_many(probes)) == row["false_positives"]
    assert sum(key in single for key in probes) == row["false_positives"]


@pytest.mark.parametrize("row", VECTORS["key_formats"])
def test_key_formats(row):
    data = bytes.fromhex(row["text_hex"])
    text = data.decode() if data.decode(errors="ignore").encode() == data else data
    plain = OneHashBloomFilter.from_capacity(1000, 1e-6)
    single, batched = (
        OneHashBloomFilter.from_capacity(1000, 1e-6, keys=row["format"]) for _ in range(2)
    )
    if row["keys_hex"] is None:
        for call in lambda: single.add(text), lambda: batched.update([text]):
            with pytest.raises(ValueError, match=re.escape(text)):
                call()
        return
    plain.update(map(bytes.fromhex, row["keys_hex"]))
    single.add(text)
    batched.update([text])
    assert single.bits() == batched.bits() == plain.bits()
    assert single.overlap(text) == (len(plain), len(plain))


@pytest.mark.parametrize("row", VECTORS["several_blocks"])
def test_several_blocks(row):
    for key, bits in zip(KEYS, row["bits"], strict=False):
        f = OneHashBloomFilter.from_capacity(
            row["capacity"], row["rate"], layout="blocked", hash=row["hash"]
        )
        f.add(key)
        assert (f.block_count, f.blocks_per_key) == (row["blocks"], row["blocks_per_key"])
        assert set_bits(f) == set(bits)


@pytest.mark.parametrize("row", VECTORS["grown"])
def test_grown(row):
    options = {"layout": row["layout"], "hash": row["hash"], "grow": row["strict"] or None}
    f = OneHashBloomFilter.from_capacity(row["capacity"], row["rate"], **options)
    f.update([f"key-{i}" for i in range(row["added"])])
    assert (f.stages, list(f.sizes)) == (len(row["stages"]), row["stages"][0]["sizes"])
    assert sum(f"other-{i}" in f for i in range(row["probes"])) == row["false_positives"]
