"""What the Python benchmarks share: a timer, and the parts of a Markdown table."""

import time
from collections.abc import Callable


def nanoseconds(call: Callable[..., object], *arguments: object) -> int:
    start = time.perf_counter_ns()
    result = call(*arguments)
    took = time.perf_counter_ns() - start
    del result  # Freeing it is not timed.
    return took


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def verdict(ratio: float, target: float | None) -> tuple[str, str]:
    if target is None:
        return f"{ratio:.2f}", "none"
    return f"{ratio:.2f}", f"{target} ({'met' if ratio <= target else 'MISSED'})"
