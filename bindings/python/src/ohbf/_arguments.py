"""Checks arguments before ctypes, which would wrap or truncate them in silence."""

from __future__ import annotations

import ctypes
import numbers
import operator
import os
from collections.abc import Iterable
from itertools import islice

from . import _abi, _lazy
from ._library import check, library

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from datetime import timedelta
    from typing import Any, SupportsIndex

    from typing_extensions import Buffer, Unpack

    from ._types import Hash, Layout, Loading, Path

_MAX_THREADS = 256
_OPTIONS_SIZE = ctypes.sizeof(_abi.Options)
_LOADING = {"hash", "concurrent", "threads", "grow", "keys", "verify"}  # as in Loading


def unsigned(value: SupportsIndex, name: str, least: int = 0, most: int = 2**64 - 1) -> int:
    if type(value) is int and least <= value <= most:
        return value
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an int, not {type(value).__name__}")
    number = operator.index(value)
    if not least <= number <= most:
        shown = "out of range" if name == "seed" else brief(number)  # A seed may be a secret.
        raise ValueError(f"{name} is {shown}; it must be from {least} to {brief(most)}")
    return number


def brief(number: int) -> str:
    """An int as text for a message, shortened if it is huge."""
    bits = number.bit_length()
    return str(number) if bits <= 128 else f"about {'-' * (number < 0)}2**{bits}"


def real(value: float, name: str) -> float:
    """A rate or a threshold, whose range the library checks."""
    if type(value) is float:
        return value
    if not isinstance(value, (float, numbers.Number)) or isinstance(value, complex):
        raise TypeError(f"{name} must be a real number, not {type(value).__name__}")
    try:
        return float(value)
    except OverflowError:
        raise ValueError(f"{name} is out of range; it must be between 0 and 1") from None


def capacity_and_rate(capacity: SupportsIndex, rate: float) -> tuple[int, float]:
    return unsigned(capacity, "capacity", 1), real(rate, "rate")


def partition_sizes(sizes: Iterable[SupportsIndex]) -> ctypes.Array[ctypes.c_uint64]:
    if not isinstance(sizes, Iterable):
        raise TypeError(
            f"sizes must be an iterable of ints, not {type(sizes).__name__}; "
            "from_capacity takes a capacity and a rate"
        )
    given = [unsigned(size, "a partition's size", 2) for size in islice(sizes, _abi.MAX_K + 1)]
    if len(given) > _abi.MAX_K:
        raise ValueError(f"there are more than {_abi.MAX_K} sizes, which is the limit on k")
    return (ctypes.c_uint64 * len(given))(*given)


def _code(codes: Mapping[str, int], choice: str, name: str) -> int:
    if not isinstance(choice, str) or choice not in codes:
        raise ValueError(f"{name} is {choice!r}; it must be one of {', '.join(map(repr, codes))}")
    return codes[choice]


def _key_format(name: str) -> tuple[int, int]:
    if not isinstance(name, str):
        raise TypeError(
            f"keys must name a key format, such as 'lower' or 'words:13', not be a "
            f"{type(name).__name__}; update adds keys"
        )
    form, window = ctypes.c_uint32(), ctypes.c_uint32()
    text = name.encode(errors="backslashreplace").replace(b"\0", b"\\0")
    check(library().ohbf_parse_key_format(text, ctypes.byref(form), ctypes.byref(window)))
    return form.value, window.value


def metadata_bytes(metadata: Buffer) -> bytes:
    try:
        view = memoryview(metadata)
    except TypeError:
        raise TypeError(f"metadata must be bytes, not {type(metadata).__name__}") from None
    if view.nbytes > _abi.MAX_METADATA:
        raise ValueError(f"metadata has {view.nbytes} bytes; the limit is {_abi.MAX_METADATA}")
    return view.tobytes()


def options(
    *,
    hash_fn: object = None,
    layout: Layout | None = None,
    hash: Hash | None = None,
    seed: SupportsIndex = 0,
    blocks: SupportsIndex | None = None,
    concurrent: bool = False,
    threads: SupportsIndex | None = None,
    verify: bool = True,
    shared: bool = False,
    counting: bool = False,
    ttl: float | timedelta | None = None,
    manual_clock: bool = False,
    grow: bool | None = None,
    metadata: Buffer | None = None,
    keys: str | None = None,
) -> Any:
    """A pointer to an ohbf_options, in which a field that is left at 0 is the library's default."""
    if hash_fn is not None:
        if not callable(hash_fn):
            raise TypeError(f"hash_fn must be callable, not {type(hash_fn).__name__}")
        if hash not in (None, "external"):
            raise ValueError(f"give hash_fn or hash={hash!r}, not both")
        if layout == "blocked" or blocks is not None:
            raise ValueError(
                "hash_fn is for the partitioned layout only; the blocked layout takes uniform "
                "64-bit hashes through hash='external' and add_hash"
            )
        layout, hash = layout or "partitioned", "external"
    if counting and ttl is not None:
        raise ValueError("a filter is of one kind: give only one of counting and ttl")
    if manual_clock and ttl is None:
        raise ValueError("manual_clock is for an expiring filter: give ttl too")
    made = _abi.Options(_OPTIONS_SIZE)
    if concurrent or not verify or manual_clock or shared or grow is not None:
        made.flags = (
            (_abi.CONCURRENT if concurrent else 0)
            | (0 if verify else _abi.SKIP_CHECKSUM)
            | (_abi.MANUAL_CLOCK if manual_clock else 0)
            | (_abi.SHARED if shared else 0)
            | (0 if grow is None else _abi.STRICT if grow else _abi.FIXED)
        )
    if layout is not None:
        made.layout = _code(_abi.LAYOUTS, layout, "layout")
    if hash is not None:
        made.hash = _code(_abi.HASHES, hash, "hash")
    made.seed = unsigned(seed, "seed")
    if blocks is not None:
        made.blocks = unsigned(blocks, "blocks", 1, 2**32)
    if threads is not None:
        made.threads = unsigned(threads, "threads", 1, _MAX_THREADS)
    if counting:
        made.kind = _abi.KIND_COUNTING
    if ttl is not None:
        made.ttl_ns = _lazy.module("_times").ttl_nanoseconds(ttl)
    if metadata is not None and (data := metadata_bytes(metadata)):
        made.metadata, made.metadata_len = data, len(data)
    if keys is not None:
        made.key_format, made.window = _key_format(keys)
    return ctypes.byref(made)


def loading(hash_fn: object, shared: bool = False, /, **given: Unpack[Loading]) -> Any:
    """The options for loading or copying a filter."""
    if unknown := given.keys() - _LOADING:
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    return options(hash_fn=hash_fn, shared=shared, **given)


def require_lasting(hash_fn: object) -> None:
    """Refuse to store a filter whose keys no other process would find."""
    if hash_fn is hash and not os.environ.get("PYTHONHASHSEED", "").isdigit():
        raise ValueError(
            "hash_fn is the built-in hash, which differs in each process, so a stored filter "
            "would lose its keys; leave hash_fn out, or pass hash='xxh3'"
        )


def c_path(path: Path) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError(f"embedded null byte in the path {path!r}")
    return encoded
