"""Checks arguments before ctypes, which would wrap or truncate them in silence."""

from __future__ import annotations

import ctypes
import numbers
import operator
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, TypeAlias

from . import _abi, _times

if TYPE_CHECKING:
    from datetime import timedelta

    from typing_extensions import Buffer

Layout: TypeAlias = Literal["partitioned", "blocked"]
Hash: TypeAlias = Literal["blake2b", "xxh3", "external"]
Kind: TypeAlias = Literal["plain", "counting", "expiring", "growing"]
Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]

_MAX_THREADS = 256


def unsigned(value: SupportsIndex, name: str, least: int = 0, most: int = 2**64 - 1) -> int:
    if type(value) is int and least <= value <= most:
        return value
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an int, not {type(value).__name__}")
    number = operator.index(value)
    if not least <= number <= most:
        raise ValueError(f"{name} is {brief(number)}; it must be from {least} to {brief(most)}")
    return number


def brief(number: int) -> str:
    """An int as text for a message, shortened if it is huge."""
    bits = number.bit_length()
    return str(number) if bits <= 128 else f"about {'-' * (number < 0)}2**{bits}"


def capacity_and_rate(capacity: SupportsIndex, rate: float) -> tuple[int, float]:
    if not isinstance(rate, (float, numbers.Number)) or isinstance(rate, complex):
        raise TypeError(f"rate must be a real number, not {type(rate).__name__}")
    try:
        return unsigned(capacity, "capacity", 1), float(rate)
    except OverflowError:
        raise ValueError("rate is out of range; it must be between 0 and 1") from None


def _code(codes: Mapping[str, int], choice: str | None, name: str) -> int:
    if choice is None:
        return 0
    if not isinstance(choice, str) or choice not in codes:
        raise ValueError(f"{name} is {choice!r}; it must be one of {', '.join(map(repr, codes))}")
    return codes[choice]


def metadata_bytes(metadata: Buffer) -> bytes:
    try:
        view = memoryview(metadata)
    except TypeError:
        raise TypeError(f"metadata must be bytes, not {type(metadata).__name__}") from None
    if view.nbytes > _abi.MAX_METADATA:
        raise ValueError(f"metadata has {view.nbytes} bytes; the limit is {_abi.MAX_METADATA}")
    return view.tobytes()


def _kind_code(counting: bool, expiring: bool, grow: bool) -> int:
    if bool(counting) + expiring + bool(grow) > 1:
        raise ValueError("a filter is of one kind: give only one of counting, ttl and grow")
    if expiring:
        return _abi.KIND_EXPIRING
    return _abi.KIND_COUNTING if counting else _abi.KIND_GROWING if grow else 0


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
    grow: bool = False,
    metadata: Buffer | None = None,
) -> Any:
    """A pointer to an ohbf_options, in which None becomes 0: the library's default."""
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
    if manual_clock and ttl is None:
        raise ValueError("manual_clock is for an expiring filter: give ttl too")
    data = None if metadata is None else metadata_bytes(metadata)
    return ctypes.byref(
        _abi.Options(
            ctypes.sizeof(_abi.Options),
            (_abi.CONCURRENT if concurrent else 0)
            | (0 if verify else _abi.SKIP_CHECKSUM)
            | (_abi.MANUAL_CLOCK if manual_clock else 0)
            | (_abi.SHARED if shared else 0),
            _code(_abi.LAYOUTS, layout, "layout"),
            _code(_abi.HASHES, hash, "hash"),
            unsigned(seed, "seed"),
            0 if blocks is None else unsigned(blocks, "blocks", 1, 2**32),
            0 if threads is None else unsigned(threads, "threads", 1, _MAX_THREADS),
            _kind_code(counting, ttl is not None, grow),
            len(data) if data else 0,
            0 if ttl is None else _times.ttl_nanoseconds(ttl),
            data,
        )
    )


def c_path(path: Path) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError(f"embedded null byte in the path {path!r}")
    return encoded
