"""Saving and loading: files, bytes, streams and pickles."""

from __future__ import annotations

import io
import os
from ctypes import byref
from typing import TYPE_CHECKING, Any, SupportsIndex

from .. import _abi, _arguments, _buffers, _streams
from .._arguments import Hash, Path, c_path
from .._handle import Handle, new_handle
from .._keys import HashFn
from .._library import check, error, library
from .base import Base
from .sharing import shared_handle

if TYPE_CHECKING:
    from typing_extensions import Buffer, Self


class Saving(Base):
    def save(self, path: Path) -> None:
        """Write the filter to a file, atomically and durably.

        After a failure or a crash, `path` holds the old file or the new one, whole. A symbolic
        link at `path` is replaced, not followed. Beside adds, any kind of save has at least the
        keys that the filter had when it began. Saving over a shared filter's file is refused.
        """
        check(library().ohbf_save(self._handle.pointer, c_path(path)), os.fspath(path))

    def saved_size(self) -> int:
        """Return the number of bytes that saving writes. A new stage or new metadata changes it."""
        return self._handle.read_integer(library().ohbf_saved_size)

    def to_bytes(self) -> bytes:
        """Return the bytes that `save` writes."""
        if self.kind != "growing":
            out = bytes(self.saved_size())
            status = library().ohbf_save_buffer(self._handle.pointer, out, len(out))
            if self.saved_size() == len(out):  # unless another thread has replaced the metadata
                check(status)
                return out
        stream = io.BytesIO()  # It copes with a size that changes before the save begins.
        self.write_to(stream)
        return stream.getvalue()

    def write_to(self, file: _streams.Writer) -> None:
        """Write the filter to a binary file object, in constant extra memory."""
        _streams.write(
            file, lambda write: library().ohbf_save_stream(self._handle.pointer, write, None)
        )

    @classmethod
    def load(
        cls,
        path: Path,
        hash_fn: HashFn | None = None,
        *,
        hash: Hash | None = None,
        concurrent: bool = False,
        threads: SupportsIndex = 1,
        verify: bool = True,
    ) -> Self:
        """Read a saved filter into memory. A shared filter's file gives a snapshot.

        A filter with an external hash needs its maker's `hash_fn`, or `hash="external"`.
        `verify=False` skips the checksum of the bits; the header is always verified.
        `concurrent` and `threads` are as in `from_capacity`; a file records neither.
        """
        options = _arguments.options(
            hash_fn=hash_fn, hash=hash, concurrent=concurrent, threads=threads, verify=verify
        )
        handle = new_handle(library().ohbf_load, c_path(path), options, path=os.fspath(path))
        return cls._from_handle(handle, hash_fn)

    @classmethod
    def open(
        cls,
        path: Path,
        hash_fn: HashFn | None = None,
        *,
        hash: Hash | None = None,
        concurrent: bool = False,
        threads: SupportsIndex = 1,
        verify: bool = True,
        shared: bool = False,
    ) -> Self:
        """Map a saved filter copy-on-write, with the options of `load`.

        Processes share its pages. Adds work, and never reach the file. The file must not be
        changed in place while it is open; `save` over it is safe.

        With `shared=True` it attaches to a file that `share` has created, and adds do reach it.
        """
        options = _arguments.options(
            hash_fn=hash_fn,
            hash=hash,
            concurrent=concurrent,
            threads=threads,
            verify=verify,
            shared=shared,
        )
        if shared:
            return cls._from_handle(_attach(path, options), hash_fn)
        handle = new_handle(library().ohbf_open, c_path(path), options, path=os.fspath(path))
        return cls._from_handle(handle, hash_fn)

    @classmethod
    def from_bytes(
        cls,
        data: Buffer,
        hash_fn: HashFn | None = None,
        *,
        hash: Hash | None = None,
        concurrent: bool = False,
        threads: SupportsIndex = 1,
        verify: bool = True,
    ) -> Self:
        """Make a filter from a copy of exactly one saved filter, with the options of `load`."""
        options = _arguments.options(
            hash_fn=hash_fn, hash=hash, concurrent=concurrent, threads=threads, verify=verify
        )
        if type(data) is bytes:  # It cannot be resized, so it needs no pinning, which is slow.
            handle = new_handle(library().ohbf_load_buffer, data, len(data), options)
        else:
            with _buffers.pinned(data) as (address, size):
                handle = new_handle(library().ohbf_load_buffer, address, size, options)
        return cls._from_handle(handle, hash_fn)

    @classmethod
    def read_from(
        cls,
        file: _streams.Reader,
        hash_fn: HashFn | None = None,
        *,
        hash: Hash | None = None,
        concurrent: bool = False,
        threads: SupportsIndex = 1,
        verify: bool = True,
    ) -> Self:
        """Read one filter, and nothing past it, from a binary file object. Options as `load`."""
        options = _arguments.options(
            hash_fn=hash_fn, hash=hash, concurrent=concurrent, threads=threads, verify=verify
        )
        handle = Handle()
        _streams.read(
            file,
            lambda read: library().ohbf_load_stream(read, None, options, byref(handle.pointer)),
        )
        return cls._from_handle(handle, hash_fn)

    def __getstate__(self) -> dict[str, Any]:
        if self._handle.closed:
            raise error(_abi.ERR_BAD_HANDLE)
        path = self._handle.path
        return {
            **({"data": self.to_bytes()} if path is None else {"path": path}),
            "hash": self.hash,
            "hash_fn": self.hash_fn,
            "concurrent": self.concurrent,
            "threads": self.threads,
            "attributes": self._attributes(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        options = _arguments.options(
            hash=state["hash"],
            concurrent=state["concurrent"],
            threads=state.get("threads", 1),  # Pickles from release 0.1.0 have none.
            shared="path" in state,
        )
        if "path" in state:
            handle = _attach(state["path"], options)
        else:
            data = state["data"]
            handle = new_handle(library().ohbf_load_buffer, data, len(data), options)
        self._take_handle(handle, state["hash_fn"])
        self._set_attributes(state["attributes"])


def _attach(path: Path, options: object) -> Handle:
    return shared_handle(path, library().ohbf_open, c_path(path), options)
