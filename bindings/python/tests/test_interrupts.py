"""Whatever stops a test-and-add or a remove, the exception has an answer for each key done."""

import contextlib
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from ctrl_c import ctrl_c_once
from ohbf import _batch
from support import make

FORMS = {
    "list": lambda keys: keys.tolist(),
    "iterator": lambda keys: iter(keys.tolist()),
    "array": np.asarray,
    "arrow": pa.array,
    "frame": lambda keys: pd.DataFrame({"a": keys, "b": 0}),
    "polars": pl.Series,
}
each_method = pytest.mark.parametrize("method", ["test_and_add_many", "remove_many"])


def filter_for(method, keys):
    """A counting filter, on which each key that the method does changes len by one."""
    f = make(100_000, counting=True)
    if method == "remove_many":
        f.update(keys)
    return f


@each_method
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("count", [50, 10_000])
def test_ctrl_c_during_the_last_call_to_the_library(method, form, count):
    numbers = np.arange(count)
    # A small array reaches the extension's own reader, so its keys are long enough to take time.
    if count == 50:
        numbers = np.array([f"{i:0100000}" for i in numbers], object)
    f, keys = filter_for(method, FORMS[form](numbers)), FORMS[form](numbers)
    before = len(f)
    with ctrl_c_once(lambda: len(f) != before, interval=0.0002) as caught:
        getattr(f, method)(keys)
    assert caught.value.answers == [method == "remove_many"] * abs(len(f) - before)


@contextlib.contextmanager
def interrupt_at_line(count):
    """Raises KeyboardInterrupt before the package's line that runs after so many others."""

    def trace(frame, event, _):
        nonlocal count
        if frame.f_globals["__name__"] not in ("ohbf._batch", "ohbf._columns", "ohbf._iterables"):
            return None
        if event == "line" and (count := count - 1) == 0:
            raise KeyboardInterrupt
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(previous)


@pytest.mark.parametrize("form", ["iterator", "arrow"])
def test_ctrl_c_at_any_line(form, monkeypatch):
    monkeypatch.setattr(_batch, "CHUNK_KEYS", 2)
    monkeypatch.setattr(_batch, "CHUNK_OBJECTS", 2)
    answered = set()
    for line in range(1, 1000):
        f = make(10, counting=True)
        try:
            with interrupt_at_line(line):
                f.test_and_add_many(FORMS[form](np.array([1, 1, 2, 1, 3])))
            break
        except KeyboardInterrupt as interrupt:
            answers = getattr(interrupt, "answers", [])  # It has none if it came before the start.
        assert answers == [False, True, False, True, False][: len(f)]
        answered.add(len(answers))
    assert {0, 5} <= answered


@each_method
@pytest.mark.parametrize("failure", [SystemExit, KeyboardInterrupt, MemoryError, KeyError])
@pytest.mark.parametrize("options", [{}, {"hash_fn": len}])
def test_any_exception_from_a_generator(method, failure, options):
    def keys():
        yield from ("a", "bb")
        raise failure

    with pytest.raises(failure) as caught:
        getattr(make(keys=["a"], counting=True, **options), method)(keys())
    assert caught.value.answers == [True, False]


@each_method
def test_a_batch_that_never_starts_has_no_answers(method):
    f = make(counting=True)
    for keys, error in (5, TypeError), (np.zeros((1, 1)), TypeError), ([], ValueError):
        if error is ValueError:
            f.close()
        with pytest.raises(error) as caught:
            getattr(f, method)(keys)
        assert caught.value.answers == []
