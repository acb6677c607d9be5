"""Making an empty filter."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable
from ctypes import c_uint64
from itertools import islice
from typing import TYPE_CHECKING, SupportsIndex

from .. import _abi, _arguments
from .._arguments import Hash, Layout, unsigned
from .._handle import Handle, new_handle
from .._keys import HashFn
from .._library import library
from .base import Base

if TYPE_CHECKING:
    from datetime import timedelta

    from typing_extensions import Buffer, Self


class Making(Base):
    def __init__(
        self,
        sizes: Iterable[SupportsIndex],
        hash_fn: HashFn | None = None,
        *,
        layout: Layout | None = None,
        hash: Hash | None = None,
        seed: SupportsIndex = 0,
        blocks: SupportsIndex | None = None,
        concurrent: bool = False,
        threads: SupportsIndex = 1,
        counting: bool = False,
        ttl: float | timedelta | None = None,
        manual_clock: bool = False,
        metadata: Buffer | None = None,
    ) -> None:
        """Make an empty filter from 1 to 64 pairwise coprime partition sizes, in bits.

        `blocks` makes a blocked filter of that many 512-bit blocks, each partitioned by the
        sizes. The other options are those of `from_capacity`.
        """
        if not isinstance(sizes, Iterable):
            raise TypeError(
                f"sizes must be an iterable of ints, not {type(sizes).__name__}; "
                "from_capacity takes a capacity and a rate"
            )
        given = [unsigned(size, "a partition's size", 2) for size in islice(sizes, _abi.MAX_K + 1)]
        if len(given) > _abi.MAX_K:
            raise ValueError(f"there are more than {_abi.MAX_K} sizes, which is the limit on k")
        options = _arguments.options(
            hash_fn=hash_fn,
            layout=layout,
            hash=hash,
            seed=seed,
            blocks=blocks,
            concurrent=concurrent,
            threads=threads,
            counting=counting,
            ttl=ttl,
            manual_clock=manual_clock,
            metadata=metadata,
        )
        array = (c_uint64 * len(given))(*given)
        handle = _empty_handle(library().ohbf_from_sizes, array, len(given), options)
        self._take_handle(handle, hash_fn)
        self._warn_if_capped()

    @classmethod
    def from_capacity(
        cls,
        capacity: SupportsIndex,
        rate: float,
        hash_fn: HashFn | None = None,
        *,
        layout: Layout | None = None,
        hash: Hash | None = None,
        seed: SupportsIndex = 0,
        concurrent: bool = False,
        threads: SupportsIndex = 1,
        counting: bool = False,
        ttl: float | timedelta | None = None,
        manual_clock: bool = False,
        grow: bool = False,
        metadata: Buffer | None = None,
    ) -> Self:
        """Make an empty filter that holds `capacity` keys at a false-positive `rate`.

        hash_fn: your own hash, from a key's bytes to any int. Partitioned layout only.
        layout: "partitioned" (the default; the least memory) or "blocked" (the fastest).
        hash: "blake2b" (the default when partitioned), "xxh3" (the default when blocked), or
            "external", for a filter that takes hashes through `add_hash` and its kin.
        seed: the hash's seed, below 2**64, which is saved with the filter.
        concurrent: let threads write at the same time, instead of in turns.
        threads: the most cores, up to 256, that one large batch may use.
        counting: let keys be removed, in four times the memory.
        ttl: forget each key this long after its last add, in seconds or as a timedelta. The
            capacity is then the number of distinct keys within any one ttl.
        manual_clock: with `ttl`, let time move only by `advance`.
        grow: start at the capacity, and hold the rate for any number of keys.
        metadata: up to 64 KiB of your own, which is saved with the filter.
        """
        wanted = _arguments.capacity_and_rate(capacity, rate)
        options = _arguments.options(
            hash_fn=hash_fn,
            layout=layout,
            hash=hash,
            seed=seed,
            concurrent=concurrent,
            threads=threads,
            counting=counting,
            ttl=ttl,
            manual_clock=manual_clock,
            grow=grow,
            metadata=metadata,
        )
        made = cls._from_handle(_empty_handle(library().ohbf_new, *wanted, options), hash_fn)
        made._warn_if_capped()
        return made

    def _warn_if_capped(self) -> None:
        if self.digest_capped:
            warnings.warn(
                f"the {self.k} sizes call for more than BLAKE2b's 64-byte digest. The filter "
                "works, but the bias of its positions is not bounded by 2**-64. That is too "
                "small to change its rate, so you may ignore this. To avoid it, ask for a higher "
                "rate or fewer sizes, or pass hash='xxh3'",
                UserWarning,
                stacklevel=3,
            )


def _empty_handle(function: Callable[..., int], *arguments: object) -> Handle:
    handle = new_handle(function, *arguments)
    handle.search_start = None
    return handle
