"""Connects the library's stream callbacks to file objects.

An exception cannot leave a ctypes callback. On the main thread no `try` can catch Ctrl-C in one
either, because it is raised as the function is entered. So the library runs on a thread of its
own, where signal handlers never run, and hands each read or write back to the caller's thread.

That has to be a real thread with real queues. gevent turns those of `threading` and `queue`
into greenlets, and Go aborts if a callback switches stacks.
"""

from __future__ import annotations

import ctypes
import errno
import io
import sys
from _queue import SimpleQueue

from . import _abi
from ._library import check

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ._types import Reader, Writer

_PIECE = 1 << 20


def _would_block() -> BlockingIOError:
    return BlockingIOError(errno.EAGAIN, "a filter needs a blocking stream")


def _require_binary(file: object, method: str) -> None:
    if isinstance(file, io.TextIOBase) or not hasattr(file, method):
        raise TypeError(f"expected a file opened in binary mode, not {type(file).__name__}")


def write(file: Writer, save: Callable[[Any], int]) -> None:
    def serve(data: bytes) -> int:
        written = file.write(data)
        if written is None and isinstance(file, io.RawIOBase):
            raise _would_block()
        return written if type(written) is int else len(data)

    def move(ask: Callable[[bytes], int], address: int, size: int) -> int:
        return ask(ctypes.string_at(address, size))

    _require_binary(file, "write")
    _pump(save, move, serve)


def read(file: Reader, load: Callable[[Any], int]) -> None:
    def serve(size: int) -> bytes:
        data = file.read(size)
        if data is None:
            raise _would_block()
        data = data if type(data) is bytes else memoryview(data).tobytes()
        if len(data) > size:
            raise OSError(f"read({size}) returned {len(data)} bytes")
        return data

    def move(ask: Callable[[int], bytes], address: int, size: int) -> int:
        data = ask(size)
        ctypes.memmove(address, data, len(data))
        return len(data)

    _require_binary(file, "read")
    _pump(load, move, serve)


_jobs: dict[int, Callable[[], None]] = {}
_run_job = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda token: _jobs.pop(token)())


def _start_thread(job: Callable[[], None]) -> None:
    start = ctypes.PYFUNCTYPE(ctypes.c_long, ctypes.c_void_p, ctypes.c_void_p)(
        ("PyThread_start_new_thread", ctypes.pythonapi)
    )
    _jobs[id(job)] = job
    if start(_run_job, id(job)) == -1:
        del _jobs[id(job)]
        raise RuntimeError("cannot start a thread for the stream")


def _pump(
    call: Callable[[Any], int],
    move: Callable[[Callable[[Any], Any], int, int], int],
    serve: Callable[[Any], Any],
) -> None:
    """Run the library's `call` on a new thread, and serve its callbacks on this one.

    `move` runs in each callback, and copies bytes to or from the library's memory. It gets a
    function that has `serve`, which uses the file, run on this thread.
    """
    requests: SimpleQueue[Any] = SimpleQueue()  # None means that the call has ended.
    replies: SimpleQueue[Any] = SimpleQueue()  # None tells the call to give up.
    failures: list[Exception] = []
    alone = sys.is_finalizing()  # as in a __del__ at exit, when no other thread can run
    started = ended = False

    def ask(request: Any) -> Any:
        requests.put(request)
        if (reply := replies.get()) is None:
            raise InterruptedError
        return reply

    def callback(_context: None, address: int, size: int) -> int:
        try:
            return move(serve if alone else ask, address, min(size, _PIECE))
        except Exception as failure:
            failures.append(failure)
            return -1

    def work() -> None:
        nonlocal ended
        try:
            check(call(_abi.StreamFn(callback)))
        except Exception as failure:
            failures.append(failure)
        finally:
            ended = True
            requests.put(None)

    try:
        if alone:
            work()
        else:
            _start_thread(work)
        started = True
        while (request := requests.get()) is not None:
            replies.put(serve(request))
    finally:
        replies.put(None)
        while started and not ended:  # Python must not exit under a thread that is in Go.
            requests.get()
    if failures:
        raise failures[0]
