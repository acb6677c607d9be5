"""Describes a filter without making it: from its parameters, or from its file's header."""

import ctypes
import os
from dataclasses import dataclass, fields
from datetime import timedelta
from typing import Any, SupportsIndex

from . import _abi, _arguments
from ._encodings import SECOND
from ._library import check, library
from ._traits import Shape, Traits, new_details, new_info
from ._types import Growth, Hash, Kind, Layout, Path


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


class _Seeded:
    """A seed may be a secret. It is no field, so repr, vars and asdict keep it out of logs."""

    __slots__ = ("seed",)
    seed: int

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"seed": self.seed}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            object.__setattr__(self, name, value)


@dataclass(frozen=True, kw_only=True)
class FileInfo(_Seeded):
    """What `inspect` returns. `seed` and each field mean what the filter's properties do."""

    format: int
    """The version of the file format."""
    kind: Kind
    growth: Growth
    keys: str
    shared: bool
    capacity: int | None
    rate: float | None
    len: int
    ttl: float | None
    clock: float | None
    """A manual clock's time in seconds since 1970, or None if there is no such clock."""
    stages: int
    layout: Layout
    hash: Hash
    k: int
    sizes: tuple[int, ...]
    block_count: int
    blocks_per_key: int
    bit_count: int
    byte_count: int
    metadata: bytes


# Pickles record these names, so they must not depend on this private module.
Sizing.__module__ = FileInfo.__module__ = "ohbf"


def _fields(report: type, shape: Shape, **others: object) -> dict[str, Any]:
    known = vars(shape) | others
    return {field.name: known[field.name] for field in fields(report)}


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
    return Sizing(**_fields(Sizing, Shape(info), rate=wanted[1], expected_fp_rate=info.rate))


def choose_partitions(m: SupportsIndex, k: SupportsIndex) -> list[int]:
    """Return the k consecutive primes whose sum is nearest m, the smaller ones on a tie."""
    out = (ctypes.c_uint64 * _arguments.unsigned(k, "k", 1, _abi.MAX_K))()
    check(library().ohbf_choose_partitions(_arguments.unsigned(m, "m"), len(out), out))
    return list(out)


def inspect(path: Path) -> FileInfo:
    """Describe the filter in a file, saved or shared, without reading its bits."""
    info, details = new_info(), new_details()
    metadata = ctypes.create_string_buffer(_abi.MAX_METADATA)
    status = library().ohbf_inspect(
        _arguments.c_path(path), ctypes.byref(info), ctypes.byref(details), metadata, len(metadata)
    )
    check(status, os.fspath(path))
    values = _fields(
        FileInfo,
        Traits(info, details),
        format=details.format,
        len=details.len,
        clock=details.clock_ns / SECOND if details.flags & _abi.MANUAL_CLOCK else None,
        stages=details.stages,
        metadata=metadata.raw[: details.metadata_len],
    )
    described = FileInfo(**values)
    object.__setattr__(described, "seed", info.seed)
    return described
