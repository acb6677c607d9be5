"""Python objects as keys, singly and in iterables."""

import array
import collections
import enum
import pickle
import tracemalloc
import zlib

import numpy as np
import pytest

import ohbf
from ohbf._extension import native
from support import make


class Colour(str, enum.Enum):
    RED = "red"


class Number(enum.IntEnum):
    FIVE = 5


@pytest.mark.parametrize(
    "spellings",
    [
        [5, np.int8(5), np.uint8(5), np.uint64(5), Number.FIVE, b"\5\0\0\0\0\0\0\0"],
        [-1, np.int8(-1), 2**64 - 1, np.uint64(2**64 - 1), b"\xff" * 8],
        [-(2**63), 2**63],
        ["red", b"red", Colour.RED, np.str_("red"), np.bytes_(b"red"), bytearray(b"red")],
        [b"red", memoryview(b"r-e-d")[::2], array.array("B", b"red"), np.uint8([114, 101, 100])],
        ["naïve 鍵", "naïve 鍵".encode()],
        ["x" * 100_000, b"x" * 100_000],
    ],
)
def test_spellings_of_one_key(spellings, layout):
    first = make(keys=spellings[:1], layout=layout)
    for key in spellings:
        batched = make(layout=layout)
        batched.update([key, key])
        assert make(keys=[key], layout=layout) == batched == first
        assert key in first
    assert make(layout=layout).test_and_add_many(spellings).count(False) == 1


@pytest.mark.parametrize("convert", [str, str.encode])
def test_keys_that_look_alike_are_distinct(convert, layout):
    texts = ["", "\0", "\0\0", "a", "a\0b", "a\0c", "b", "a\nb", "a\r\nb", "\n", "é", "e\u0301"]
    keys = list(map(convert, texts))
    single, batched = make(layout=layout), make(layout=layout)
    assert [single.test_and_add(key) for key in keys] == [False] * len(keys)
    assert batched.test_and_add_many(keys) == [False] * len(keys)
    assert single == batched
    assert make(keys=[5], layout=layout).contains_many([5, "5"]) == [True, False]


@pytest.mark.parametrize("good", ["a", b"a", 1])
@pytest.mark.parametrize(
    ("bad", "error", "text"),
    [
        ("\ud835", UnicodeEncodeError, "position 0: surrogates"),
        (1.0, TypeError, "not float"),
        (True, TypeError, "not bool"),
        (None, TypeError, "not NoneType"),
        ((1, None), TypeError, "not NoneType"),
        (np.float64(1), TypeError, "not float64"),
        (np.True_, TypeError, "not bool"),
        (np.datetime64("NaT", "s"), TypeError, "not NaT"),
        (np.arange(3), TypeError, "not ndarray"),
        (2**64, OverflowError, str(2**64)),
        (-(2**63) - 1, OverflowError, str(-(2**63) - 1)),
    ],
)
def test_a_bad_key_fails_alike_everywhere(good, bad, error, text):
    f = make()
    for single in f.add, f.__contains__, f.test_and_add, f.positions, f.block:
        with pytest.raises(error, match=text):
            single(bad)
    assert len(f) == 0
    for method in "update", "contains_many", "test_and_add_many":
        for container in list, iter:
            f = make()
            with pytest.raises(error, match=text):
                getattr(f, method)(container([good, bad, good]))
            assert f == make(keys=[] if method == "contains_many" else [good])


@pytest.mark.parametrize("one", ["abc", b"abc", bytearray(b"abc"), memoryview(b"abc"), 5, None])
def test_one_key_is_not_a_batch(one):
    for f in make(), make(hash_fn=len):
        for method in f.update, f.contains_many, f.test_and_add_many:
            with pytest.raises(TypeError, match="iterable"):
                method(one)
        assert len(f) == 0


@pytest.mark.parametrize("container", [list, tuple, iter, collections.deque, dict.fromkeys, set])
@pytest.mark.parametrize("count", [0, 1, 2, 512, 513, 16385])
def test_every_iterable_acts_as_a_loop(container, count):
    for key_of in str, lambda i: b"%d" % i, lambda i: i - 9, lambda i: (i, f"{i}\0", b"x")[i % 3]:
        keys = [key_of(i % 5000) for i in range(count)]
        single, batched, updated = (make(layout="blocked") for _ in range(3))
        expected = [single.test_and_add(key) for key in container(keys)]
        assert batched.test_and_add_many(container(keys)) == expected
        updated.update(container(keys))
        assert single == batched == updated
        assert (len(batched), len(updated)) == (len(single), len(expected))
        assert batched.contains_many(container(keys)) == [True] * len(expected)


def test_integers_from_both_ends_of_the_range():
    keys = [-(2**63), 2**64 - 2, 0, -1]
    f = make()
    f.update(keys)
    assert f == make(keys=keys)


@pytest.mark.parametrize(("size", "count"), [(8, 200_000), (1 << 20, 100)])
def test_a_generator_takes_constant_memory(size, count):
    f = make(layout="blocked")
    tracemalloc.start()
    try:
        f.update(b"x" * size * (i > 0) + b"%d" % i for i in range(count))  # the first is short
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(f) == count
    assert peak < (5 << 20) + 16 * size


def test_a_generator_may_reuse_its_buffer():
    def records():
        yield "first"
        buffer = bytearray(1)
        for buffer[0] in range(100):
            yield buffer

    f = make()
    f.update(records())
    assert f == make(keys=["first", *(bytes([i]) for i in range(100))])


USES = {
    "in": lambda f, key: key in f,
    "a list": lambda f, key: f.contains_many([key])[0],
    "an array": lambda f, key: f.contains_many(np.array([key]))[0],
    "an iterator": lambda f, key: f.contains_many(iter([key]))[0],
    "contains_each": lambda f, key: ohbf.contains_each([f], key)[0],
    "len": lambda f, key: len(f) > key,
    "a copy": lambda f, key: key in f.copy(),
    "a pickle": lambda f, key: key in pickle.loads(pickle.dumps(f)),
}


@pytest.mark.parametrize("options", [{}, {"layout": "blocked"}, {"hash_fn": zlib.crc32}])
@pytest.mark.parametrize("use", USES)
def test_a_generator_sees_the_keys_that_it_has_given(use, options):
    keys = [0, 1, 0, 2, 2, 1, 3]
    f, g = make(100, **options), make(100, **options)
    f.update(key for key in keys if not USES[use](f, key))
    assert g.test_and_add_many(key for key in keys if not USES[use](g, key)) == [False] * 4
    assert (len(f), len(g)) == (4, 4) and f == g == make(100, keys=keys, **options)


def test_a_generators_own_writes_come_in_their_turn():
    def keys():
        yield "cleared"
        f.clear()
        yield "removed"
        assert f.remove("removed")
        yield "found"
        assert f.test_and_add("found")
        yield "kept"

    f = make(counting=True)
    assert f.test_and_add_many(keys()) == [False] * 4
    assert f.contains_many(["cleared", "removed", "found", "kept"]) == [False, False, True, True]


def test_a_generator_that_advances_the_clock_gives_each_key_its_own_time():
    def events():
        for hour in range(5):
            f.advance(3600 * hour)
            yield hour

    f = make(ttl=5400, manual_clock=True)
    f.update(events())
    assert f.contains_many(range(5)) == [False, False, False, True, True]


def test_keys_from_a_generator_that_fails_are_not_lost():
    def failing():
        yield from range(20_000)
        raise ConnectionError

    f = make()
    with pytest.raises(ConnectionError):
        f.update(failing())
    assert (f, len(f)) == (make(keys=range(20_000)), 20_000)


@pytest.mark.parametrize("container", [list, iter])
def test_answers_before_a_bad_key_are_not_lost(container):
    f = make(keys=["old"])
    with pytest.raises(TypeError) as caught:
        f.test_and_add_many(container(["new", "old", None, "later"]))
    assert (caught.value.answers, "later" in f) == ([False, True], False)


def test_hash_fn_gets_bytes_and_its_failures_pass_through():
    seen = []
    f = make(hash_fn=lambda key: seen.append(key) or len(seen))
    f.update(["é", 1, bytearray(b"x")])
    assert seen == [b"\xc3\xa9", b"\1\0\0\0\0\0\0\0", b"x"]
    assert set(map(type, seen)) == {bytes}
    with pytest.raises(TypeError, match="hash_fn must return an int, not bytes"):
        make(hash_fn=bytes).add("a")
    with pytest.raises(KeyError):
        make(hash_fn={}.__getitem__).update(["a"])
    with pytest.raises(RuntimeError, match="StopIteration"):
        make(hash_fn=lambda _: next(iter(()))).update(["a"])


def test_keys_and_hashes_do_not_mix():
    external, hashing = make(hash="external"), make()
    for call in lambda: external.add("a"), lambda: "a" in external, lambda: external.update(["a"]):
        with pytest.raises(ValueError, match="external hash"):
            call()
    for call in lambda: hashing.add_hash(1), lambda: hashing.update_hashes([1]):
        with pytest.raises(ValueError, match="takes no hashes"):
            call()
    for value, error in (-1, ValueError), (2**4096, ValueError), ("a", TypeError):
        with pytest.raises(error, match="external hash"):
            external.add_hash(value)
        with pytest.raises(error, match="external hash"):
            external.update_hashes([value])
    assert len(external) == len(hashing) == 0


def test_only_ctypes_copies_an_ascii_str():
    f, key = make(), "a" * 10**6
    tracemalloc.start()
    try:
        f.add(key)
        f.update([key, key])
        assert (tracemalloc.get_traced_memory()[1] > len(key)) == (native is None)
    finally:
        tracemalloc.stop()
    assert key.encode() in f
