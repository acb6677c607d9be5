"""What a filter was made for: its kind, capacity, rate and time to live."""

import ctypes
from dataclasses import dataclass

from . import _abi
from ._arguments import Kind
from ._times import SECOND

_KINDS: dict[int, Kind] = {
    _abi.KIND_PLAIN: "plain",
    _abi.KIND_COUNTING: "counting",
    _abi.KIND_EXPIRING: "expiring",
    _abi.KIND_GROWING: "growing",
}


@dataclass(frozen=True, kw_only=True)
class Traits:
    """The parts of ohbf_details that never change."""

    kind: Kind
    capacity: int | None
    rate: float | None
    ttl: float | None
    shared: bool
    read_only: bool


def new_details() -> _abi.Details:
    return _abi.Details(ctypes.sizeof(_abi.Details))


def traits_of(details: _abi.Details) -> Traits:
    return Traits(
        kind=_KINDS[details.kind],
        capacity=details.capacity or None,
        rate=details.rate or None,
        ttl=details.ttl_ns / SECOND or None,
        shared=bool(details.flags & _abi.SHARED),
        read_only=bool(details.flags & _abi.READ_ONLY),
    )
