"""Describes a filter's file from its header."""

import ctypes
import os
from dataclasses import dataclass
from typing import Any

from . import _abi
from ._arguments import Growth, Hash, Kind, Layout, Path, c_path
from ._library import check, library
from ._sizing import new_info, sizing_of
from ._times import SECOND
from ._traits import new_details, traits_of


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


def inspect(path: Path) -> FileInfo:
    """Describe the filter in a file, saved or shared, without reading its bits."""
    info, details = new_info(), new_details()
    metadata = ctypes.create_string_buffer(_abi.MAX_METADATA)
    status = library().ohbf_inspect(
        c_path(path), ctypes.byref(info), ctypes.byref(details), metadata, len(metadata)
    )
    check(status, os.fspath(path))
    sizing, traits = sizing_of(info, details.rate), traits_of(info, details)
    described = FileInfo(
        format=details.format,
        kind=traits.kind,
        growth=traits.growth,
        keys=traits.keys,
        shared=traits.shared,
        capacity=traits.capacity,
        rate=traits.rate,
        len=details.len,
        ttl=traits.ttl,
        clock=details.clock_ns / SECOND if details.flags & _abi.MANUAL_CLOCK else None,
        stages=details.stages,
        layout=sizing.layout,
        hash=sizing.hash,
        k=sizing.k,
        sizes=sizing.sizes,
        block_count=sizing.block_count,
        blocks_per_key=sizing.blocks_per_key,
        bit_count=sizing.bit_count,
        byte_count=sizing.byte_count,
        metadata=metadata.raw[: details.metadata_len],
    )
    object.__setattr__(described, "seed", info.seed)
    return described
