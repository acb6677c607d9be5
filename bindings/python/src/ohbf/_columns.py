"""Sends each kind of collection to its reader, and gives the answers back in kind."""

from collections.abc import Callable
from typing import Any

from . import _iterables
from ._batch import Batch


def run(batch: Batch, keys: Any) -> Callable[[], Any]:
    _iterables.feed(batch, keys)
    return lambda: memoryview(batch.answers).cast("?").tolist()
