import _thread
import contextlib
import signal
import threading

import numpy as np
import pytest

from ohbf import OneHashBloomFilter
from support import KINDS, each_kind, make, together


def test_writers_lose_no_bit_and_no_count(layout, concurrent):
    keys = np.arange(300_000)
    whole = make(300_000, 0.05, layout=layout, hash="xxh3")
    empty, part = whole.copy(), whole.copy()
    whole.update(keys)
    part.update(keys[290_000:])
    for _ in range(5):
        f = empty.copy(concurrent=concurrent)
        together(
            lambda f=f: f.update(keys[:140_000]),
            lambda f=f: f.update(keys[140_000:280_000]),
            lambda f=f: [f.add(key) for key in range(280_000, 290_000)],
            lambda f=f: [f.__ior__(other) for other in [part] + [empty] * 100],
        )
        assert (f == whole, len(f)) == (True, len(keys))


def test_racing_test_and_adds_report_a_key_new_once(layout, concurrent):
    keys = np.arange(100_000)
    f = make(10**6, layout=layout, hash="xxh3", concurrent=concurrent)
    answers = together(
        lambda: f.test_and_add_many(keys),
        lambda: f.test_and_add_many(keys[::-1])[::-1],
        lambda: f.test_and_add_many(range(100_000)),
        lambda: [f.test_and_add(key) for key in range(10_000)] + [True] * 90_000,
    )
    assert ((~np.array(answers)).sum(axis=0) == 1).all()
    assert len(f) == len(keys)


def test_readers_and_saves_beside_a_writer_see_earlier_keys(layout, concurrent):
    early = np.arange(10_000)
    f = make(10**6, 0.01, layout=layout, hash="xxh3", concurrent=concurrent)
    f.update(early)
    views = (lambda: f, f.copy, lambda: OneHashBloomFilter.from_bytes(f.to_bytes()))
    _, seen = together(
        lambda: f.update(np.arange(10_000, 2_000_000)),
        lambda: [view().contains_many(early).all() for view in views * 10],
    )
    assert all(seen)


@each_kind
def test_writers_and_readers_of_a_filter_that_grows_meanwhile(kind, layout, concurrent):
    count = 40_000
    keys, early = np.arange(count), np.arange(-100, 0)
    f = make(100, 1e-4, layout=layout, hash="xxh3", concurrent=concurrent, **KINDS[kind])
    f.update(early)
    writers = (
        lambda: f.test_and_add_many(keys),
        lambda: np.concatenate([f.test_and_add_many(part) for part in np.split(keys, 100)]),
        lambda: f.test_and_add_many(keys[::-1].tolist())[::-1],
        lambda: f.test_and_add_many(range(count)),
        lambda: [f.test_and_add(key) for key in range(count // 4)] + [True] * (3 * count // 4),
    )
    readers = (
        lambda: all(f.contains_many(np.tile(early, 10)).all() for _ in range(200)),
        lambda: all(key in f for key in early.tolist() * 50),
        lambda: all(f.copy().contains_many(early).all() for _ in range(20)),
    )
    results = together(*writers, *readers)
    times_new = (~np.array(results[: len(writers)])).sum(axis=0)
    assert all(results[len(writers) :])
    assert times_new.max() == 1 and times_new.sum() > count - 30
    assert f.stages > 4 and f.contains_many(keys).all()


def test_opposite_merges_do_not_deadlock():
    a, b = make(keys=["a"]), make(keys=["b"])
    together(*(lambda x=x, y=y: [x.__ior__(y) for _ in range(200)] for x, y in [(a, b), (b, a)]))
    assert a == b == make(keys=["a", "b"])


def test_close_may_race_any_call(concurrent):
    keys = np.arange(50_000)
    for _ in range(10):
        f, used = make(10**6, layout="blocked", concurrent=concurrent), threading.Semaphore(0)

        def use(call, used=used):
            with pytest.raises(ValueError, match="closed"):
                while True:
                    call()
                    used.release()

        together(
            lambda f=f: use(lambda: f.update(keys)),
            lambda f=f: use(lambda: f.contains_many(keys)),
            lambda f=f: use(f.to_bytes),
            lambda f=f, used=used: ([used.acquire() for _ in range(6)], f.close()),
        )


def test_a_buffer_resized_by_another_thread_is_safe():
    f, data, done = make(layout="blocked"), make(10**5).to_bytes(), threading.Event()
    buffer = bytearray(data)

    def resize():
        while not done.wait(0.0001):
            with contextlib.suppress(BufferError):
                buffer.clear()
                buffer.extend(data)

    def use():
        try:
            for _ in range(100):
                f.add(buffer)
                f.update([buffer])
                with contextlib.suppress(ValueError):
                    OneHashBloomFilter.from_bytes(buffer)
        finally:
            done.set()

    together(resize, use)
    assert len(f) == 200
    assert f | make(keys=[data, b""], layout="blocked") == make(keys=[data, b""], layout="blocked")


def test_generators_and_hash_fns_may_use_the_filter_from_any_thread():
    def hash_fn(key):
        if key == b"outer":
            together(lambda: f.add("inner"))
        return int.from_bytes(key, "big")

    def keys():
        together(lambda: f.update(["from a generator"]))
        yield "outer"

    f = make(hash_fn=hash_fn)
    f.update(keys())
    f.add("outer")
    assert f.contains_many(["inner", "from a generator", "absent"]) == [True, True, False]


def test_a_signal_handler_may_write_in_the_middle_of_a_batch():
    def keys():
        yield "before"
        signal.raise_signal(signal.SIGUSR1)
        yield "after"

    f = make()
    previous = signal.signal(signal.SIGUSR1, lambda *_: (f.add("a"), f.update(["b"])))
    try:
        f.update(keys())
    finally:
        signal.signal(signal.SIGUSR1, previous)
    assert f == make(keys=["a", "b", "before", "after"])


def test_threads_may_each_feed_a_generator_that_uses_the_filter():
    def feed(start):
        def keys():
            for key in range(start, start + 2000):
                yield key
                assert key in f

        f.update(keys())

    f = make(layout="blocked")
    together(*(lambda start=start: feed(start) for start in range(0, 8000, 2000)))
    assert (f, len(f)) == (make(keys=range(8000), layout="blocked"), 8000)


def test_a_long_batch_answers_ctrl_c_and_gives_up_its_turn():
    f, keys = make(), np.zeros(2**28, np.int64)  # never written, so it takes no memory

    def interrupt():
        while not len(f):
            pass
        _thread.interrupt_main()

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Thread(target=interrupt, daemon=True).start()
            f.update(keys)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert 0 < len(f) < len(keys)
    assert together(lambda: f.test_and_add(0)) == [True]
