"""A filter's parameters, without the filter."""

from __future__ import annotations

import ctypes
from dataclasses import dataclass
from datetime import timedelta
from typing import SupportsIndex, cast

from . import _abi, _arguments
from ._arguments import Hash, Layout
from ._library import check, library

_LAYOUTS = {code: cast(Layout, name) for name, code in _abi.LAYOUTS.items()}
_HASHES = {code: cast(Hash, name) for name, code in _abi.HASHES.items()}


@dataclass(frozen=True, kw_only=True)
class Sizing:
    """What `plan` returns. The fields mean what the filter's properties do."""

    layout: Layout
    hash: Hash
    k: int
    sizes: tuple[int, ...]
    block_count: int
    blocks_per_key: int
    bit_count: int
    byte_count: int
    rate: float
    """The false-positive rate that was asked for."""
    expected_fp_rate: float
    """The predicted false-positive rate at capacity."""
    digest_size: int
    digest_capped: bool


def new_info() -> _abi.Info:
    return _abi.Info(ctypes.sizeof(_abi.Info))


def sizing_of(info: _abi.Info, rate: float) -> Sizing:
    return Sizing(
        layout=_LAYOUTS[info.layout],
        hash=_HASHES[info.hash],
        k=info.k,
        sizes=tuple(info.sizes[: info.k]),
        block_count=info.blocks,
        blocks_per_key=info.blocks_per_key,
        bit_count=info.bit_count,
        byte_count=info.byte_count,
        rate=rate,
        expected_fp_rate=info.rate,
        digest_size=info.digest_size,
        digest_capped=bool(info.digest_capped),
    )


def plan(
    capacity: SupportsIndex,
    rate: float,
    *,
    layout: Layout | None = None,
    hash: Hash | None = None,
    counting: bool = False,
    ttl: float | timedelta | None = None,
    grow: bool | None = None,
) -> Sizing:
    """Describe the filter that `OneHashBloomFilter.from_capacity` makes, without allocating it."""
    wanted = _arguments.capacity_and_rate(capacity, rate)
    options = _arguments.options(layout=layout, hash=hash, counting=counting, ttl=ttl, grow=grow)
    info = new_info()
    check(library().ohbf_plan(*wanted, options, ctypes.byref(info)))
    return sizing_of(info, wanted[1])


def choose_partitions(m: SupportsIndex, k: SupportsIndex) -> list[int]:
    """Return the k consecutive primes whose sum is nearest m, the smaller ones on a tie."""
    out = (ctypes.c_uint64 * _arguments.unsigned(k, "k", 1, _abi.MAX_K))()
    check(library().ohbf_choose_partitions(_arguments.unsigned(m, "m"), len(out), out))
    return list(out)
