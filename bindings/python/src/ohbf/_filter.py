"""The filter's public face."""

from __future__ import annotations

import functools
import math
import os
import warnings
from collections.abc import Callable, Iterable
from ctypes import byref, c_bool, c_double, c_size_t, c_uint64, c_void_p
from itertools import islice
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _abi, _arguments, _buffers, _columns, _streams
from ._arguments import Hash, Layout, Path, c_path, unsigned
from ._batch import Batch, Operation
from ._handle import Handle
from ._keys import HashFn, Key, given_hash, hash_of_key, key_bytes, lanes
from ._library import bare_library, check, error, library
from ._sizing import new_info, sizing_of

if TYPE_CHECKING:
    from typing_extensions import Buffer, Self

# Converting arguments is most of the cost of a single call, so a short key's length is
# converted beforehand. A longer key takes the ordinary call, which releases the GIL.
_SHORT = 4096
_LENGTHS = tuple(map(c_size_t.from_param, range(_SHORT)))


class OneHashBloomFilter:
    """A Bloom filter that hashes each key once.

    A key is `bytes` or the like, a `str` (its UTF-8), or an `int` in [-2**63, 2**64) (its 8
    little-endian bytes). Any mix of threads may use a filter, and a forked child keeps a copy.
    """

    __slots__ = (
        "__weakref__",
        "_add",
        "_contains",
        "_handle",
        "_hash_fn",
        "_pointer",
        "_seed",
        "_short",
        "_sizing",
        "_test_and_add",
        "_to_hash",
    )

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
        )
        array = (c_uint64 * len(given))(*given)
        self._adopt(_made(library().ohbf_from_sizes, array, len(given), options), hash_fn)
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
    ) -> Self:
        """Make an empty filter that holds `capacity` keys at a false-positive `rate`.

        hash_fn: your own hash, from a key's bytes to any int. Partitioned layout only.
        layout: "partitioned" (the default; the least memory) or "blocked" (the fastest).
        hash: "blake2b" (the default when partitioned), "xxh3" (the default when blocked), or
            "external", for a filter that takes hashes through `add_hash` and its kin.
        seed: the hash's seed, below 2**64, which is saved with the filter.
        concurrent: let threads write at the same time, instead of in turns.
        """
        wanted = _arguments.capacity_and_rate(capacity, rate)
        options = _arguments.options(
            hash_fn=hash_fn, layout=layout, hash=hash, seed=seed, concurrent=concurrent
        )
        made = cls._around(_made(library().ohbf_new, *wanted, options), hash_fn)
        made._warn_if_capped()
        return made

    @classmethod
    def _around(cls, handle: Handle, hash_fn: HashFn | None) -> Self:
        made = cls.__new__(cls)
        made._adopt(handle, hash_fn)
        return made

    def _adopt(self, handle: Handle, hash_fn: HashFn | None) -> None:
        if hasattr(self, "_handle"):
            raise TypeError("a filter cannot be initialised twice")
        info = new_info()
        check(library().ohbf_describe(handle.pointer, byref(info)))
        if not info.flags & _abi.CONCURRENT:
            handle.serialize_writers()
        self._handle = handle
        self._pointer = c_void_p.from_param(handle.pointer.value)
        self._sizing = sizing_of(info)
        self._seed: int = info.seed
        self._hash_fn = hash_fn
        self._to_hash: Callable[[Any], int] | None = None
        if hash_fn is not None:
            self._to_hash = functools.partial(hash_of_key, hash_fn, math.prod(self.sizes))
        self._short = _SHORT if hash_fn is None else 0
        self._add = bare_library().ohbf_add
        self._contains = bare_library().ohbf_contains
        self._test_and_add = bare_library().ohbf_test_and_add

    def _warn_if_capped(self) -> None:
        if self.digest_capped:
            warnings.warn(
                f"the {self.k} sizes call for more than BLAKE2b's 64-byte digest. The filter "
                "works, but the bias of its positions is not bounded by 2**-64",
                UserWarning,
                stacklevel=3,
            )

    # Parameters

    @property
    def sizes(self) -> tuple[int, ...]:
        """The partitions' sizes, in bits."""
        return self._sizing.sizes

    @property
    def k(self) -> int:
        """The number of partitions, and of bits that a key sets."""
        return self._sizing.k

    @property
    def bit_count(self) -> int:
        """The length of the bit array."""
        return self._sizing.bit_count

    @property
    def byte_count(self) -> int:
        """The length of the bit array, rounded up to bytes."""
        return self._sizing.byte_count

    @property
    def block_count(self) -> int:
        """The number of blocks, or 0 in the partitioned layout."""
        return self._sizing.block_count

    @property
    def layout(self) -> Layout:
        """The arrangement of the bits: "partitioned" or "blocked"."""
        return self._sizing.layout

    @property
    def hash(self) -> Hash:
        """The hash: "blake2b", "xxh3" or "external"."""
        return self._sizing.hash

    @property
    def hash_fn(self) -> HashFn | None:
        """The caller's hash function, if any."""
        return self._hash_fn

    @property
    def seed(self) -> int:
        """The hash's seed, or 0."""
        return self._seed

    @property
    def digest_size(self) -> int:
        """The bytes of hash that a key gets, or 0 for an external hash."""
        return self._sizing.digest_size

    @property
    def digest_capped(self) -> bool:
        """Whether the sizes call for more than BLAKE2b's 64 bytes."""
        return self._sizing.digest_capped

    @property
    def concurrent(self) -> bool:
        """Whether threads write at the same time, instead of in turns."""
        return self._handle.lock is None

    # Single keys. add and __contains__ are spelled out because each Python call costs
    # more than the library's whole work.

    def add(self, key: Key) -> None:
        """Add a key."""
        data = key.encode() if type(key) is str else key_bytes(key)
        size, lock = len(data), self._handle.lock
        if size >= self._short:
            status = self._handle.write(*self._call_for("add", data))
        elif lock is None:
            status = self._add(self._pointer, data, _LENGTHS[size])
        else:
            with lock:
                status = self._add(self._pointer, data, _LENGTHS[size])
        if status:
            raise error(status)

    def __contains__(self, key: Key) -> bool:
        """Whether the key may have been added. Never false for a key that was."""
        data = key.encode() if type(key) is str else key_bytes(key)
        size = len(data)
        if size < self._short:
            status = self._contains(self._pointer, data, _LENGTHS[size])
        else:
            status = self._handle.read(*self._call_for("contains", data))
        if status > 0:
            return True
        if status:
            raise error(status)
        return False

    def test_and_add(self, key: Key) -> bool:
        """Add a key, and return whether it was there already."""
        data = key_bytes(key)
        if len(data) < self._short:
            return self._was_present(self._test_and_add, data, _LENGTHS[len(data)])
        return self._was_present(*self._call_for("test_and_add", data))

    def positions(self, key: Key) -> list[int]:
        """Return the key's bit in each partition, counted from the partition's start."""
        return self._locate(*self._call_for("positions", key_bytes(key)))[0]

    def block(self, key: Key) -> int:
        """Return the index of the key's block, or 0 in the partitioned layout."""
        return self._locate(*self._call_for("positions", key_bytes(key)))[1]

    def _call_for(self, name: str, key: bytes) -> tuple[Callable[..., int], bytes, int]:
        if self._to_hash is None:
            return getattr(library(), f"ohbf_{name}"), key, len(key)
        return _call_for_hash(name, self._to_hash(key))

    def _was_present(self, function: Callable[..., int], data: bytes, size: object) -> bool:
        present = c_bool()
        if status := self._handle.write(function, data, size, byref(present)):
            raise error(status)
        return present.value

    def _locate(
        self, function: Callable[..., int], data: bytes, size: int
    ) -> tuple[list[int], int]:
        out, block = (c_uint64 * self.k)(), c_uint64()
        check(function(self._pointer, data, size, out, len(out), byref(block)))
        return list(out), block.value

    # Batches

    def update(self, keys: Iterable[Key]) -> None:
        """Add many keys, far faster than a loop does.

        `keys` is any iterable, a NumPy array, or an Arrow, pandas or Polars column, whose
        nulls are skipped. At a bad key it stops, with the earlier keys added.
        """
        self._run("add_many", keys, self._to_hash)

    def contains_many(self, keys: Iterable[Key]) -> Any:
        """Return `key in self` for each key, and False for each null.

        For an array or a column the result is a boolean mask of the same library.
        Otherwise it is a list.
        """
        return self._run("contains_many", keys, self._to_hash)()

    def test_and_add_many(self, keys: Iterable[Key]) -> Any:
        """Return `test_and_add` of each key in turn, in the form that `contains_many` does.

        At a bad key it stops, with the earlier keys added. Their answers, which asking again
        would not give, are a list in the exception's `answers`.
        """
        return self._run("test_and_add_many", keys, self._to_hash)()

    def _run(
        self, operation: Operation, keys: object, to_hash: Callable[[Any], int] | None
    ) -> Callable[[], Any]:
        batch = Batch(self._handle, operation, to_hash)
        try:
            return _columns.run(batch, keys)
        except Exception as failure:
            if operation == "test_and_add_many":
                vars(failure)["answers"] = list(map(bool, batch.answers))
            raise

    # External hashes

    def add_hash(self, value: SupportsIndex) -> None:
        """Add a key by its hash, an int in [0, 2**4096), to a filter with an external hash.

        The blocked layout uses the low 64 bits, which must all be uniform.
        """
        check(self._handle.write(*_call_for_hash("add", value)))

    def contains_hash(self, value: SupportsIndex) -> bool:
        """`in`, for an external hash."""
        return check(self._handle.read(*_call_for_hash("contains", value))) > 0

    def test_and_add_hash(self, value: SupportsIndex) -> bool:
        """`test_and_add`, for an external hash."""
        return self._was_present(*_call_for_hash("test_and_add", value))

    def positions_hash(self, value: SupportsIndex) -> list[int]:
        """`positions`, for an external hash."""
        return self._locate(*_call_for_hash("positions", value))[0]

    def block_hash(self, value: SupportsIndex) -> int:
        """`block`, for an external hash."""
        return self._locate(*_call_for_hash("positions", value))[1]

    def update_hashes(self, values: Iterable[SupportsIndex]) -> None:
        """`update`, for external hashes. Arrays and columns of uint64 are read in place."""
        self._run("add_many", values, given_hash)

    def contains_hashes(self, values: Iterable[SupportsIndex]) -> Any:
        """`contains_many`, for external hashes."""
        return self._run("contains_many", values, given_hash)()

    def test_and_add_hashes(self, values: Iterable[SupportsIndex]) -> Any:
        """`test_and_add_many`, for external hashes."""
        return self._run("test_and_add_many", values, given_hash)()

    # Counts

    def __len__(self) -> int:
        """The number of adds, duplicates included. A test-and-add counts only a new key."""
        return self._integer(library().ohbf_len)

    def expected_fp_rate(self) -> float:
        """Return the false-positive rate that the layout's formula predicts at `len(self)`."""
        return self._float(library().ohbf_expected_fp_rate)

    def fill_ratio(self) -> float:
        """Return the share of bits that are set: 0.4 to 0.5 at capacity.

        Like `current_fp_rate` and `approx_count` it reads every bit, so duplicates and unions
        do not distort it. Beside adds, each lies between its values at the call's start and end.
        """
        return self._float(library().ohbf_fill_ratio)

    def current_fp_rate(self) -> float:
        """Return the chance that a key never added is reported present."""
        return self._float(library().ohbf_current_fp_rate)

    def approx_count(self) -> float:
        """Estimate the distinct keys: inf when every bit is set, and too many after `&`."""
        return self._float(library().ohbf_approx_count)

    def bits(self, offset: SupportsIndex = 0, size: SupportsIndex | None = None) -> bytes:
        """Return `size` bytes of the bit array from byte `offset` on, by default all of them.

        Bit i is bit i % 8 of byte i // 8.
        """
        start = unsigned(offset, "offset", 0, self.byte_count)
        rest = self.byte_count - start
        out = bytes(rest if size is None else unsigned(size, "size", 0, rest))
        # No one else has `out` yet, so filling it in place is safe and spares a copy.
        check(library().ohbf_read_bits(self._pointer, start, out, len(out)))
        return out

    def _integer(self, function: Callable[..., int]) -> int:
        out = c_uint64()
        check(function(self._pointer, byref(out)))
        return out.value

    def _float(self, function: Callable[..., int]) -> float:
        out = c_double()
        check(function(self._pointer, byref(out)))
        return out.value

    # Whole filters

    def __or__(self, other: OneHashBloomFilter) -> Self:
        """A filter with the keys of both, and the sum of their lens."""
        return self.copy().__ior__(other) if self._merges_with(other) else NotImplemented

    def __and__(self, other: OneHashBloomFilter) -> Self:
        """A filter with the bits that both have, and the smaller len."""
        return self.copy().__iand__(other) if self._merges_with(other) else NotImplemented

    def __ior__(self, other: OneHashBloomFilter) -> Self:
        if not self._merges_with(other):
            return NotImplemented
        check(self._handle.write(library().ohbf_union, other._pointer))
        return self

    def __iand__(self, other: OneHashBloomFilter) -> Self:
        if not self._merges_with(other):
            return NotImplemented
        check(self._handle.write(library().ohbf_intersect, other._pointer))
        return self

    def _merges_with(self, other: object) -> bool:
        """The library compares all the other parameters."""
        if not isinstance(other, OneHashBloomFilter):
            return False
        if self.hash_fn is not None and other.hash_fn not in (None, self.hash_fn):
            raise ValueError(f"filters differ: hash_fn is {self.hash_fn!r} and {other.hash_fn!r}")
        return True

    def __eq__(self, other: object) -> bool:
        """Whether the parameters and bits are the same, whatever the lens."""
        if not isinstance(other, OneHashBloomFilter):
            return NotImplemented
        equal = c_bool()
        check(library().ohbf_equal(self._pointer, other._pointer, byref(equal)))
        return equal.value

    def copy(self, *, concurrent: bool = False) -> Self:
        """Return an independent copy, which is concurrent if this filter is or if you ask."""
        options = _arguments.options(hash=self.hash, concurrent=concurrent)
        made = self._around(_made(library().ohbf_copy, self._pointer, options), self.hash_fn)
        made._set_attributes(getattr(self, "__dict__", {}))
        return made

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        from copy import deepcopy

        made = memo[id(self)] = self.copy()
        made._set_attributes(deepcopy(getattr(self, "__dict__", {}), memo))
        return made

    def _set_attributes(self, of_subclass: dict[str, Any]) -> None:
        if of_subclass:
            vars(self).update(of_subclass)

    def clear(self) -> None:
        """Remove every key."""
        check(self._handle.write(library().ohbf_clear))

    # Saving and loading

    def save(self, path: Path) -> None:
        """Write the filter to a file, atomically and durably.

        After a failure or a crash, `path` holds the old file or the new one, whole. A symbolic
        link at `path` is replaced, not followed. Beside adds, any kind of save has at least the
        keys that the filter had when it began.
        """
        check(library().ohbf_save(self._pointer, c_path(path)), os.fspath(path))

    def saved_size(self) -> int:
        """Return the number of bytes that saving writes. Adds do not change it."""
        return self._integer(library().ohbf_saved_size)

    def to_bytes(self) -> bytes:
        """Return the bytes that `save` writes."""
        out = bytes(self.saved_size())
        check(library().ohbf_save_buffer(self._pointer, out, len(out)))
        return out

    def write_to(self, file: _streams.Writer) -> None:
        """Write the filter to a binary file object, in constant extra memory."""
        _streams.write(file, lambda write: library().ohbf_save_stream(self._pointer, write, None))

    @classmethod
    def load(
        cls,
        path: Path,
        hash_fn: HashFn | None = None,
        *,
        hash: Hash | None = None,
        concurrent: bool = False,
        verify: bool = True,
    ) -> Self:
        """Read a saved filter into memory.

        A filter with an external hash needs its maker's `hash_fn`, or `hash="external"`.
        `verify=False` skips the checksum of the bits; the header is always verified.
        """
        options = _arguments.options(
            hash_fn=hash_fn, hash=hash, concurrent=concurrent, verify=verify
        )
        return cls._around(_from_file(library().ohbf_load, path, options), hash_fn)

    @classmethod
    def open(
        cls,
        path: Path,
        hash_fn: HashFn | None = None,
        *,
        hash: Hash | None = None,
        concurrent: bool = False,
        verify: bool = True,
    ) -> Self:
        """Map a saved filter copy-on-write, with the options of `load`.

        Processes share its pages. Adds work, and never reach the file. The file must not be
        changed in place while it is open; `save` over it is safe.
        """
        options = _arguments.options(
            hash_fn=hash_fn, hash=hash, concurrent=concurrent, verify=verify
        )
        return cls._around(_from_file(library().ohbf_open, path, options), hash_fn)

    @classmethod
    def from_bytes(
        cls,
        data: Buffer,
        hash_fn: HashFn | None = None,
        *,
        hash: Hash | None = None,
        concurrent: bool = False,
        verify: bool = True,
    ) -> Self:
        """Make a filter from a copy of exactly one saved filter, with the options of `load`."""
        options = _arguments.options(
            hash_fn=hash_fn, hash=hash, concurrent=concurrent, verify=verify
        )
        with _buffers.pinned(data) as (address, size):
            return cls._around(_made(library().ohbf_load_buffer, address, size, options), hash_fn)

    @classmethod
    def read_from(
        cls,
        file: _streams.Reader,
        hash_fn: HashFn | None = None,
        *,
        hash: Hash | None = None,
        concurrent: bool = False,
        verify: bool = True,
    ) -> Self:
        """Read one filter, and nothing past it, from a binary file object. Options as `load`."""
        options = _arguments.options(
            hash_fn=hash_fn, hash=hash, concurrent=concurrent, verify=verify
        )
        handle = Handle()
        _streams.read(
            file, lambda read: library().ohbf_load_stream(read, None, options, handle.out)
        )
        return cls._around(handle, hash_fn)

    def __getstate__(self) -> dict[str, Any]:
        return {
            "data": self.to_bytes(),
            "hash": self.hash,
            "hash_fn": self.hash_fn,
            "concurrent": self.concurrent,
            "attributes": getattr(self, "__dict__", {}),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        data = state["data"]
        options = _arguments.options(hash=state["hash"], concurrent=state["concurrent"])
        self._adopt(_made(library().ohbf_load_buffer, data, len(data), options), state["hash_fn"])
        self._set_attributes(state["attributes"])

    # Lifetime

    @property
    def closed(self) -> bool:
        """Whether `close` has been called."""
        return self._handle.closed

    def close(self) -> None:
        """Free the bits now, instead of with the object. Later use raises ValueError.

        Calls that are under way in other threads end safely. A second close does nothing.
        """
        self._handle.close()

    def __enter__(self) -> Self:
        if self.closed:
            raise error(_abi.ERR_BAD_HANDLE)
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __sizeof__(self) -> int:
        """Counts the bits, so that caches and schedulers that weigh objects see them."""
        return super().__sizeof__() + (0 if self.closed else self.byte_count)

    def __repr__(self) -> str:
        # The seed may be a secret, and a repr ends up in logs.
        shape = f"{self.layout} {self.hash}{' seeded' * bool(self.seed)}"
        try:
            state = f"len={len(self)} expected_fp_rate={self.expected_fp_rate():.3g}"
        except ValueError:
            state = "closed"
        threads = " concurrent" * self.concurrent
        return f"<{type(self).__name__} {shape}{threads} k={self.k} bits={self.bit_count} {state}>"


def _made(function: Callable[..., int], *arguments: object) -> Handle:
    handle = Handle()
    check(function(*arguments, handle.out))
    return handle


def _from_file(function: Callable[..., int], path: Path, options: object) -> Handle:
    handle = Handle()
    check(function(c_path(path), options, handle.out), os.fspath(path))
    return handle


def _call_for_hash(name: str, value: SupportsIndex) -> tuple[Callable[..., int], bytes, int]:
    return getattr(library(), f"ohbf_{name}_hash"), *lanes([given_hash(value)])
