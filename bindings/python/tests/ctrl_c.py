"""Interrupts a call as Ctrl-C does."""

import contextlib
import signal

import pytest


@contextlib.contextmanager
def ctrl_c_once(condition, interval=0.005):
    """Has a timer's signal raise KeyboardInterrupt, the first time that the condition holds.

    The handler sets the timer again each time, so that no second signal follows the interrupt.
    """

    def handler(*_):
        if condition():
            raise KeyboardInterrupt
        signal.setitimer(signal.ITIMER_REAL, interval)

    previous = signal.signal(signal.SIGALRM, handler)
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            signal.setitimer(signal.ITIMER_REAL, interval)
            yield caught
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
