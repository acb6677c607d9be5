"""What every part builds on: the handle, and the parameters that it records."""

from __future__ import annotations

from ctypes import byref
from types import MemberDescriptorType
from typing import TYPE_CHECKING, Any

from .._arguments import Hash, Kind, Layout
from .._handle import Handle
from .._keys import HashFn
from .._library import check, library
from .._sizing import Sizing, new_info, sizing_of

if TYPE_CHECKING:
    from typing_extensions import Self


class Base:
    _handle: Handle

    @classmethod
    def _from_handle(cls, handle: Handle, hash_fn: HashFn | None) -> Self:
        """Make an instance without calling __init__, whose arguments a subclass may change."""
        made = cls.__new__(cls)
        made._take_handle(handle, hash_fn)
        return made

    def _take_handle(self, handle: Handle, hash_fn: HashFn | None) -> None:
        if hasattr(self, "_handle"):
            raise TypeError("a filter cannot be initialised twice")
        handle.prepare(hash_fn)
        self._handle = handle

    def _attributes(self) -> dict[str, Any]:
        """A subclass's attributes, from its __dict__ and its slots. The class itself has none."""
        in_slots = {name: getattr(self, name) for name in _slots(self) if hasattr(self, name)}
        return getattr(self, "__dict__", {}) | in_slots

    def _set_attributes(self, attributes: dict[str, Any]) -> None:
        slots = _slots(self) if attributes else ()
        for name, value in attributes.items():
            if name in slots:
                object.__setattr__(self, name, value)
            else:
                vars(self)[name] = value

    def _current_sizing(self) -> Sizing:
        if self.kind != "growing":
            return self._handle.sizing
        info = new_info()
        check(library().ohbf_describe(self._handle.pointer, byref(info)))
        return sizing_of(info)

    @property
    def kind(self) -> Kind:
        """What the filter can do: "plain", "counting", "expiring" or "growing"."""
        return self._handle.traits.kind

    @property
    def sizes(self) -> tuple[int, ...]:
        """The partitions' sizes, in positions. A growing filter gives its first stage's."""
        return self._handle.sizing.sizes

    @property
    def k(self) -> int:
        """The number of partitions, and of bits that a key sets."""
        return self._handle.sizing.k

    @property
    def bit_count(self) -> int:
        """The length of the bit array. That of a growing filter rises with each stage."""
        return self._current_sizing().bit_count

    @property
    def byte_count(self) -> int:
        """The length of the bit array, rounded up to bytes."""
        return self._current_sizing().byte_count

    @property
    def block_count(self) -> int:
        """The number of blocks, or 0 in the partitioned layout."""
        return self._handle.sizing.block_count

    @property
    def layout(self) -> Layout:
        """The arrangement of the bits: "partitioned" or "blocked"."""
        return self._handle.sizing.layout

    @property
    def hash(self) -> Hash:
        """The hash: "blake2b", "xxh3" or "external"."""
        return self._handle.sizing.hash

    @property
    def hash_fn(self) -> HashFn | None:
        """The caller's hash function, if any."""
        return self._handle.hash_fn

    @property
    def seed(self) -> int:
        """The hash's seed, or 0."""
        return self._handle.seed

    @property
    def digest_size(self) -> int:
        """The bytes of hash that a key gets, or 0 for an external hash."""
        return self._handle.sizing.digest_size

    @property
    def digest_capped(self) -> bool:
        """Whether the sizes call for more than BLAKE2b's 64 bytes."""
        return self._handle.sizing.digest_capped

    @property
    def concurrent(self) -> bool:
        """Whether threads write at the same time, instead of in turns."""
        return self._handle.concurrent

    @property
    def threads(self) -> int:
        """The most cores that one large batch may use."""
        return self._handle.threads


def _slots(instance: object) -> list[str]:
    """The names of the slots that subclasses have added."""
    return [
        name
        for cls in type(instance).__mro__
        if "__slots__" in vars(cls) and "_handle" not in vars(cls)
        for name, member in vars(cls).items()
        if isinstance(member, MemberDescriptorType)
    ]
