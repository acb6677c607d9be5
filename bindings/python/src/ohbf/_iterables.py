"""Reads any iterable of Python objects."""

from collections.abc import Iterable
from typing import Any

from . import _joining
from ._batch import Batch
from ._extension import native


def feed(batch: Batch, keys: Iterable[Any]) -> None:
    """Like a loop of single calls, this stops at a bad key with the earlier ones done."""
    if isinstance(keys, str | bytes | bytearray) or (
        isinstance(keys, memoryview) and keys.itemsize == 1
    ):
        raise TypeError(
            f"expected an iterable of keys, not one {type(keys).__name__} key; put it in a list"
        )
    if native is not None and batch.to_hash is None:
        batch.send_through_extension(keys)
    else:
        _joining.feed(batch, keys)
