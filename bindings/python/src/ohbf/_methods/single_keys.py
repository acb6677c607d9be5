"""One key, or one external hash, at a time."""

from __future__ import annotations

from collections.abc import Callable
from ctypes import byref, c_bool, c_size_t, c_uint64
from typing import SupportsIndex

from .. import _abi
from .._handle import Handle
from .._keys import Key, given_hash, key_bytes, lanes
from .._library import check, error, library
from .base import Base

# Converting arguments is most of the cost of a ctypes call, so the length of every short key is
# converted beforehand. A longer key takes the ordinary call, which releases the GIL.
_SHORT = 4096
_LENGTHS = tuple(map(c_size_t.from_param, range(_SHORT)))


class SingleKeys(Base):
    # add and __contains__ share no helper, because one more Python call would cost more than
    # all of the library's work.

    def add(self, key: Key) -> None:
        """Add a key."""
        data = key.encode() if type(key) is str else key_bytes(key)
        size, handle = len(data), self._handle
        if size >= _SHORT or handle.to_hash is not None:
            status = handle.write(*_call_for_key(handle, "add", data))
        elif (lock := handle.lock) is None:
            status = handle.bare_library.ohbf_add(handle.pointer, data, _LENGTHS[size])
        else:
            with lock:
                status = handle.bare_library.ohbf_add(handle.pointer, data, _LENGTHS[size])
        if status:
            raise error(status)

    def __contains__(self, key: Key) -> bool:
        """Whether the key may have been added. Never false for a key that was."""
        data = key.encode() if type(key) is str else key_bytes(key)
        size, handle = len(data), self._handle
        if size >= _SHORT or handle.to_hash is not None:
            status = handle.read(*_call_for_key(handle, "contains", data))
        else:
            status = handle.bare_library.ohbf_contains(handle.pointer, data, _LENGTHS[size])
        if status > 0:
            return True
        if status:
            raise error(status)
        return False

    def test_and_add(self, key: Key) -> bool:
        """Add a key, and return whether it was there already."""
        data, handle = key_bytes(key), self._handle
        if len(data) >= _SHORT or handle.to_hash is not None:
            return _was_present(handle, *_call_for_key(handle, "test_and_add", data))
        function = handle.bare_library.ohbf_test_and_add
        return _was_present(handle, function, data, _LENGTHS[len(data)])

    def remove(self, key: Key) -> bool:
        """Undo one add of a key to a counting filter, and return whether the key was there.

        Removing a key that was never added, but that reads as present, loses other keys.
        """
        return _was_present(self._handle, *_call_for_key(self._handle, "remove", key_bytes(key)))

    # The extension replaces the four above, and hands back the calls that it does not take.
    _add_in_python = add
    _contains_in_python = __contains__
    _test_and_add_in_python = test_and_add
    _remove_in_python = remove

    def positions(self, key: Key) -> list[int]:
        """Return the key's bit in each partition, counted from the partition's start."""
        return _locate(self._handle, *_call_for_key(self._handle, "positions", key_bytes(key)))[0]

    def block(self, key: Key) -> int:
        """Return the index of the key's block, or 0 in the partitioned layout."""
        return _locate(self._handle, *_call_for_key(self._handle, "positions", key_bytes(key)))[1]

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
        return _was_present(self._handle, *_call_for_hash("test_and_add", value))

    def remove_hash(self, value: SupportsIndex) -> bool:
        """`remove`, for an external hash."""
        return _was_present(self._handle, *_call_for_hash("remove", value))

    def positions_hash(self, value: SupportsIndex) -> list[int]:
        """`positions`, for an external hash."""
        return _locate(self._handle, *_call_for_hash("positions", value))[0]

    def block_hash(self, value: SupportsIndex) -> int:
        """`block`, for an external hash."""
        return _locate(self._handle, *_call_for_hash("positions", value))[1]


def _call_for_key(handle: Handle, name: str, key: bytes) -> tuple[Callable[..., int], bytes, int]:
    """Return the library's function for a key, and the two arguments that describe the key."""
    if handle.to_hash is None:
        return getattr(library(), f"ohbf_{name}"), key, len(key)
    return _call_for_hash(name, handle.to_hash(key))


def _call_for_hash(name: str, value: SupportsIndex) -> tuple[Callable[..., int], bytes, int]:
    """Return the library's function for a hash, and the two arguments that describe the hash."""
    return getattr(library(), f"ohbf_{name}_hash"), *lanes([given_hash(value)])


def _was_present(handle: Handle, function: Callable[..., int], data: bytes, size: object) -> bool:
    present = c_bool()
    if status := handle.write(function, data, size, byref(present)):
        failure = error(status)
        if status == _abi.ERR_CANNOT_GROW:
            vars(failure)["answers"] = [present.value]
        raise failure
    return present.value


def _locate(
    handle: Handle, function: Callable[..., int], data: bytes, size: int
) -> tuple[list[int], int]:
    """Return the positions and the block."""
    positions, block = (c_uint64 * handle.sizing.k)(), c_uint64()
    check(handle.read(function, data, size, positions, len(positions), byref(block)))
    return list(positions), block.value
