"""Filters whose bits lie elsewhere: in a file that processes share, or in the caller's memory."""

from __future__ import annotations

import os
from collections.abc import Callable
from ctypes import byref
from typing import TYPE_CHECKING, SupportsIndex

from .. import _arguments, _buffers
from .._arguments import Hash, Path, c_path
from .._handle import Handle, new_handle
from .._keys import HashFn
from .._library import check, library
from .base import Base

if TYPE_CHECKING:
    from typing_extensions import Buffer, Self


class Sharing(Base):
    @property
    def shared(self) -> bool:
        """Whether the filter lives in a file that processes share."""
        return self._handle.traits.shared

    @property
    def read_only(self) -> bool:
        """Whether this is a view, or a shared file that the process may not write to."""
        return self._handle.traits.read_only

    def share(self, path: Path) -> Self:
        """Return a filter that lives in a file, where many processes can use it at once.

        If there is no such file, it creates one that has this filter's keys. Otherwise it attaches
        to the file, which must have the same parameters and is left as it is. This filter stays
        a filter apart. The file's bits have no checksum, and it needs a local file system.

        The result pickles as the file's path, so a worker that receives it attaches too.
        """
        handle = shared_handle(path, library().ohbf_share, self._handle.pointer, c_path(path))
        made = self._from_handle(handle, self.hash_fn)
        made._set_attributes(self._attributes())
        return made

    def sync(self) -> None:
        """Wait until a shared filter's keys are on the disk, where they survive a power cut."""
        check(library().ohbf_sync(self._handle.pointer), self._handle.path)

    @classmethod
    def view(
        cls,
        buffer: Buffer,
        hash_fn: HashFn | None = None,
        *,
        hash: Hash | None = None,
        threads: SupportsIndex = 1,
        verify: bool = True,
    ) -> Self:
        """Make a read-only filter over exactly one saved filter, with no copy. Options as `load`.

        Until the view is closed, it keeps the buffer alive, and stops it from being resized or
        closed. The buffer's bytes must not change meanwhile.
        """
        options = _arguments.options(hash_fn=hash_fn, hash=hash, threads=threads, verify=verify)
        handle = Handle(_contiguous(buffer))
        try:
            assert handle.viewed is not None
            address, size = _buffers.address_of(handle.viewed), handle.viewed.nbytes
            check(library().ohbf_view(address, size, options, byref(handle.pointer)))
        except BaseException:
            handle.close()  # Otherwise the traceback would keep the buffer from being closed.
            raise
        return cls._from_handle(handle, hash_fn)


def shared_handle(path: Path, function: Callable[..., int], *arguments: object) -> Handle:
    """Call a function that attaches to a shared file, and note where that is for pickles."""
    handle = new_handle(function, *arguments, path=os.fspath(path))
    handle.path = os.path.realpath(path)
    return handle


def _contiguous(buffer: Buffer) -> memoryview:
    if not memoryview(buffer).c_contiguous:
        raise ValueError("a view needs a contiguous buffer; from_bytes can copy any other")
    return memoryview(buffer)
