"""What the library says of a filter, in Python's terms."""

from __future__ import annotations

import ctypes

from . import _abi
from ._encodings import SECOND

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._types import Growth, Hash, Kind, Layout

_LAYOUTS: dict[int, Any] = {code: name for name, code in _abi.LAYOUTS.items()}
_HASHES: dict[int, Any] = {code: name for name, code in _abi.HASHES.items()}
_KINDS: dict[int, Kind] = {
    _abi.KIND_PLAIN: "plain",
    _abi.KIND_COUNTING: "counting",
    _abi.KIND_EXPIRING: "expiring",
    _abi.KIND_GROWING: "growing",
}
_KEY_FORMATS = {
    _abi.KEY_FORMAT_TEXT: "text",
    _abi.KEY_FORMAT_LOWER: "lower",
    _abi.KEY_FORMAT_HEX: "hex",
    _abi.KEY_FORMAT_INT: "int",
    _abi.KEY_FORMAT_WORDS: "words:{}",
    _abi.KEY_FORMAT_DNA: "dna:{}",
}
_GROWTHS: dict[int, Growth] = {0: "default", _abi.STRICT: "strict", _abi.FIXED: "fixed"}


class Shape:
    """An ohbf_info. The counts of bits and bytes are those of the stages that there were then."""

    def __init__(self, info: _abi.Info) -> None:
        self.layout: Layout = _LAYOUTS[info.layout]
        self.hash: Hash = _HASHES[info.hash]
        self.k: int = info.k
        self.sizes: tuple[int, ...] = tuple(info.sizes[: info.k])
        self.block_count: int = info.blocks
        self.blocks_per_key: int = info.blocks_per_key
        self.bit_count: int = info.bit_count
        self.byte_count: int = info.byte_count
        self.first_byte_count: int = info.first_byte_count
        self.digest_size: int = info.digest_size
        self.digest_capped = bool(info.digest_capped)
        self.concurrent = bool(info.flags & _abi.CONCURRENT)


class Traits(Shape):
    """A shape, with the parts of ohbf_details that never change."""

    def __init__(self, info: _abi.Info, details: _abi.Details, threads: int = 1) -> None:
        super().__init__(info)
        self.kind = _KINDS[details.kind]
        self.growth = _GROWTHS[details.flags & (_abi.STRICT | _abi.FIXED)]
        self.keys = _KEY_FORMATS[details.key_format].format(details.window)
        self.capacity: int | None = details.capacity or None
        self.rate: float | None = details.rate or None
        self.ttl: float | None = details.ttl_ns / SECOND or None
        self.shared = bool(details.flags & _abi.SHARED)
        self.read_only = bool(details.flags & _abi.READ_ONLY)
        self.threads = threads


def new_info() -> _abi.Info:
    return _abi.Info(ctypes.sizeof(_abi.Info))


def new_details() -> _abi.Details:
    return _abi.Details(ctypes.sizeof(_abi.Details))
