"""Forks workers, and they fork again, while other threads are busy in the library."""

import gc
import multiprocessing
import os
import sys
import threading

from ohbf import OneHashBloomFilter

KEYS = [f"key-{i}" for i in range(2000)]


def make(**options):
    f = OneHashBloomFilter.from_capacity(10_000, 1e-6, **options)
    f.update(KEYS)
    return f


def work(name, generations):
    for f in held, busy, concurrent, make():
        assert all(f.contains_many(KEYS))
        assert not f.test_and_add(name)
        assert name in f
    doomed.clear()  # frees an inherited filter
    for _ in range(100):  # leaves enough garbage for Go to collect
        OneHashBloomFilter.from_bytes(held.to_bytes())
        for key in KEYS[:5]:
            held.positions(key)
    gc.collect()
    if generations:
        if (child := os.fork()) == 0:
            try:
                work(f"{name}'s child", generations - 1)
                os._exit(0)
            finally:
                os._exit(1)
        assert os.waitpid(child, 0)[1] == 0
        assert f"{name}'s child" not in held
    return held.copy()


def hold_the_turn():
    """A long batch of repeats keeps the turn nearly all the time, and changes no bit."""
    repeats = KEYS * 8
    while not finished.is_set():
        held.update(repeats)
        holding.set()


def keep_busy():
    while not finished.is_set():
        busy.update(KEYS)
        concurrent.test_and_add_many(KEYS)
        make().close()


if __name__ == "__main__":
    held, busy, concurrent = make(), make(layout="blocked"), make(concurrent=True)
    doomed = [make()]
    holding, finished = threading.Event(), threading.Event()
    for job in hold_the_turn, keep_busy:
        threading.Thread(target=job, daemon=True).start()
    holding.wait()

    names = [f"worker {i}" for i in range(int(sys.argv[1]))]
    with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
        results = pool.starmap_async(work, [(name, 2) for name in names], 1).get(240)
    finished.set()
    for name, result in zip(names, results, strict=True):
        assert name in result
        assert name not in held
    assert all(doomed[0].contains_many(KEYS))
    print(len(results))
