"""The timer that the Python benchmarks share."""

import time
from collections.abc import Callable


def nanoseconds(call: Callable[..., object], *arguments: object) -> int:
    start = time.perf_counter_ns()
    result = call(*arguments)
    took = time.perf_counter_ns() - start
    del result  # Freeing it is not timed.
    return took
