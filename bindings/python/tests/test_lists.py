"""Lists and small arrays, which the extension reads itself, on both sides of each of its limits."""

import itertools
import numbers
import random
import sys
import threading
import time

import numpy as np
import pytest

from ctrl_c import ctrl_c_once
from ohbf import _batch
from support import make, together

COUNTS = [1, 2, 8, 9, 32, 33, 64, 65, 255, 256, _batch.CHUNK_OBJECTS, _batch.CHUNK_OBJECTS + 1]


def random_key(rng):
    n = rng.randrange(3000)
    spellings = f"{n}", f"é{n}", f"鍵{n}", b"%d" % n, bytearray(b"%d" % n), np.str_(n), np.int16(n)
    return rng.choice([*spellings, n, -n, 2**64 - 1 - n, "", "x" * (4090 + n % 10)])


@pytest.mark.parametrize("count", COUNTS)
def test_mixed_keys_act_as_a_loop(count, layout):
    rng = random.Random(count)
    keys = [random_key(rng) for _ in range(count)]
    single, batched = make(layout=layout, hash="xxh3"), make(layout=layout, hash="xxh3")
    assert batched.test_and_add_many(keys) == [single.test_and_add(key) for key in keys]
    assert batched.to_bytes() == single.to_bytes()
    others = tuple(random_key(rng) for _ in range(count))
    assert batched.contains_many(others) == [key in single for key in others]


@pytest.mark.parametrize("count", COUNTS)
@pytest.mark.parametrize("container", [list, lambda keys: np.array(keys, object)])
def test_a_bad_key_leaves_the_answers_before_it(count, container, layout):
    f = make(20_000, keys=[0], layout=layout)
    with pytest.raises(TypeError) as caught:
        f.test_and_add_many(container([*range(count - 1), None]))
    assert caught.value.answers == [key == 0 for key in range(count - 1)]
    assert len(f) == max(1, count - 1)


@pytest.mark.parametrize("count", [1, 32, 33, 64, 65, 300, _batch.CHUNK_OBJECTS + 1])
@pytest.mark.parametrize("dtype", ["i8", "u8", ">i8", "i4", "S8", "U8", "O"])
def test_small_arrays_act_as_lists(count, dtype):
    whole = (np.arange(2 * count) % 50 - 5).astype(dtype)
    for keys in whole[:count], whole[::2]:
        listed, f, updated = (make(layout="blocked") for _ in range(3))
        answers = f.test_and_add_many(keys)
        assert (answers.dtype, answers.tolist()) == (bool, listed.test_and_add_many(keys.tolist()))
        assert updated.update(keys) is None
        assert f == listed == updated
        assert f.contains_many(whole).tolist() == listed.contains_many(whole.tolist())


def test_keys_keep_their_size_and_their_reference_counts(layout):
    f = make(layout=layout)
    keys = [f"{letter}{i}" for letter in "aé鍵" for i in range(200)] + [b"x" * 99, 2**64 - 9]

    def footprint():
        return [(sys.getsizeof(key), sys.getrefcount(key)) for key in keys]

    before = footprint()
    for method in f.update, f.contains_many, f.test_and_add_many:
        for container in list, iter, lambda keys: keys[::100]:
            method(container(keys))
        with pytest.raises(TypeError):
            method([*keys, None])
    for method in f.add, f.__contains__, f.test_and_add:
        list(map(method, keys))
    assert footprint() == before  # A str that had cached its UTF-8 would have grown.


@pytest.mark.parametrize("count", [5, 50, 5000])
def test_a_key_may_empty_the_list_that_it_is_in(count):
    @numbers.Integral.register
    class Emptier:
        def __index__(self):
            keys.clear()
            return 7

    keys = [f"key {i}" for i in range(count)]
    keys.insert(3, Emptier())
    f = make(layout="blocked")
    f.update(keys)
    assert all(f.contains_many(["key 0", "key 1", "key 2", 7]))


def test_a_list_changed_by_another_thread_is_safe():
    def fresh_keys():
        return [f"{i:0100}" for i in range(20_000)]

    f, keys, done = make(20_000), fresh_keys(), threading.Event()
    f.update(keys)
    before = f.bits()

    def change():
        while not done.is_set():
            keys.clear()
            other = [f"{i:x>100}" for i in range(5000)]  # takes over the freed strings' memory
            keys.extend(fresh_keys())
            del other

    def use():
        try:
            while len(f) < 200_000:
                f.update(keys)
        finally:
            done.set()

    together(change, use)
    assert f.bits() == before


def test_single_adds_take_turns_with_a_list(layout):
    keys = list(map(str, range(100_000)))
    f, whole = (make(100_000, 0.01, layout=layout, hash="xxh3") for _ in range(2))
    done = threading.Event()

    def add_singly():
        count = 0
        while not done.is_set():
            for key in keys[:100]:
                f.add(key)
            f.update(keys[:20])
            count += 120
            time.sleep(0)
        return count

    def add_lists():
        try:
            for _ in range(10):
                f.update(keys)
        finally:
            done.set()
        return 10 * len(keys)

    assert sum(together(add_singly, add_singly, add_lists)) == len(f)
    whole.update(keys)
    assert f == whole


@pytest.mark.parametrize(
    "call",
    [
        lambda f, key=bytes(1 << 20): f.add(key),
        lambda f, key="x" * (1 << 20): key in f,
        lambda f, keys=["x"] * 10_000: f.update(keys),
        lambda f, keys=np.arange(10_000): f.contains_many(keys),  # noqa: B008
    ],
)
def test_long_calls_release_the_gil(call):
    f, go, ran = make(), threading.Event(), []
    call(f)
    thread = threading.Thread(target=lambda: (go.wait(), ran.append(True)))
    previous = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # The other thread now runs only if this one gives up the GIL.
    try:
        thread.start()
        go.set()
        for _ in range(2000):
            if not ran:
                call(f)
        assert ran
    finally:
        sys.setswitchinterval(previous)
        thread.join()


@pytest.mark.parametrize("container", [lambda key, count: [key] * count, itertools.repeat])
def test_a_huge_list_answers_ctrl_c(container):
    f, keys = make(), container("x" * 10_000, 10**6)
    with ctrl_c_once(lambda: len(f)):
        f.update(keys)
    assert 0 < len(f) < 10**6
    assert together(lambda: f.test_and_add("a")) == [False]
