"""Asks many filters about one key."""

from __future__ import annotations

import ctypes

from . import _lazy
from ._filter import OneHashBloomFilter
from ._keys import key_bytes
from ._library import check, library

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import _types as t
else:
    t = _lazy.Types()


def contains_each(filters: t.Iterable[OneHashBloomFilter], key: t.Key) -> list[bool]:
    """Return `key in f` for each filter, hashing the key once for all that hash alike."""
    data, listed = key_bytes(key), list(filters)
    for each in listed:
        if not isinstance(each, OneHashBloomFilter):
            raise TypeError(f"expected an iterable of filters, but found {type(each).__name__}")
        if not each._handle.takes_bytes:
            each._handle.current_traits()  # which settles that
    answers = _ask_library([f for f in listed if f._handle.takes_bytes], data)
    if len(answers) == len(listed):
        return answers
    in_order = iter(answers)
    return [next(in_order) if f._handle.takes_bytes else key in f for f in listed]


def _ask_library(filters: list[OneHashBloomFilter], key: bytes) -> list[bool]:
    # These keep any views' memory in place. The property is slow, and seldom has anything to do.
    pointers = [f._handle.pointer if f._handle.reading else f._handle.raw_pointer for f in filters]
    out = (ctypes.c_bool * len(pointers))()
    status = library().ohbf_contains_each(b"".join(pointers), len(pointers), key, len(key), out)
    pointers.clear()  # An exception's traceback would go on holding them.
    check(status)
    return out[:]
