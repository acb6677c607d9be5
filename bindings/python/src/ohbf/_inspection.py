"""Describes a filter's file from its header."""

import ctypes
import os
from dataclasses import dataclass, field

from . import _abi
from ._arguments import Hash, Kind, Layout, Path, c_path
from ._library import check, library
from ._sizing import new_info, sizing_of
from ._times import SECOND
from ._traits import new_details, traits_of


@dataclass(frozen=True, kw_only=True)
class FileInfo:
    """What `inspect` returns. A field means what the filter's property of that name does."""

    format: int
    """The version of the file format."""
    kind: Kind
    shared: bool
    capacity: int | None
    rate: float | None
    len: int
    ttl: float | None
    clock: float | None
    """A manual clock's time in seconds since 1970, or None if there is no such clock."""
    stages: int
    """A growing filter's number of stages, or 0."""
    layout: Layout
    hash: Hash
    seed: int = field(repr=False)  # It may be a secret, and a repr ends up in logs.
    k: int
    sizes: tuple[int, ...]
    block_count: int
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
    sizing, traits = sizing_of(info), traits_of(details)
    return FileInfo(
        format=details.format,
        kind=traits.kind,
        shared=traits.shared,
        capacity=traits.capacity,
        rate=traits.rate,
        len=details.len,
        ttl=traits.ttl,
        clock=details.clock_ns / SECOND if details.flags & _abi.MANUAL_CLOCK else None,
        stages=details.stages,
        layout=sizing.layout,
        hash=sizing.hash,
        seed=info.seed,
        k=sizing.k,
        sizes=sizing.sizes,
        block_count=sizing.block_count,
        bit_count=sizing.bit_count,
        byte_count=sizing.byte_count,
        metadata=metadata.raw[: details.metadata_len],
    )
