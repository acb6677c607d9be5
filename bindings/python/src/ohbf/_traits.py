"""What a filter was made for: its kind, growth, key format, capacity, rate and time to live."""

import ctypes
from dataclasses import dataclass

from . import _abi
from ._arguments import Growth, Kind
from ._times import SECOND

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


@dataclass(frozen=True, kw_only=True)
class Traits:
    """The parts of ohbf_details that never change, and the options for writing."""

    kind: Kind
    growth: Growth
    keys: str
    capacity: int | None
    rate: float | None
    ttl: float | None
    shared: bool
    read_only: bool
    concurrent: bool
    threads: int


def new_details() -> _abi.Details:
    return _abi.Details(ctypes.sizeof(_abi.Details))


def traits_of(info: _abi.Info, details: _abi.Details, threads: int = 1) -> Traits:
    return Traits(
        kind=_KINDS[details.kind],
        growth=_GROWTHS[details.flags & (_abi.STRICT | _abi.FIXED)],
        keys=_KEY_FORMATS[details.key_format].format(details.window),
        capacity=details.capacity or None,
        rate=details.rate or None,
        ttl=details.ttl_ns / SECOND or None,
        shared=bool(details.flags & _abi.SHARED),
        read_only=bool(details.flags & _abi.READ_ONLY),
        concurrent=bool(info.flags & _abi.CONCURRENT),
        threads=threads,
    )
