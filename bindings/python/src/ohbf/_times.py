"""Turns Python's times and durations into keys, and into the library's nanoseconds."""

import math
import numbers
from datetime import date, datetime, timedelta, timezone

from ._encodings import DAY, SECOND, days_key, pack_instant

EPOCH = datetime(1970, 1, 1)

_EPOCH_IN_UTC = EPOCH.replace(tzinfo=timezone.utc)
_LIMIT = 2**63


def epoch_for(time: datetime) -> datetime:
    """The start of 1970, in the form that can be subtracted from this time. No zone means UTC."""
    return EPOCH if time.utcoffset() is None else _EPOCH_IN_UTC


def date_key(day: date) -> bytes:
    return days_key(date.toordinal(day) - EPOCH.toordinal())


def datetime_key(time: datetime) -> bytes:
    since = datetime.__sub__(time, epoch_for(time))
    return pack_instant(since.days * DAY + since.seconds, since.microseconds * 1000)


def ttl_nanoseconds(ttl: float | timedelta) -> int:
    length = _nanoseconds(ttl, "ttl must be a number of seconds or a timedelta")
    if not SECOND // 1000 <= length < _LIMIT:
        raise ValueError(f"ttl is {ttl!r}; it must be from a millisecond to 292 years")
    return length


def nanoseconds_since_1970(time: float | datetime) -> int:
    expected = "the time must be a number of seconds since 1970 or a datetime"
    if isinstance(time, timedelta):
        raise TypeError(f"{expected}, not a timedelta: give the time to advance to")
    if isinstance(time, datetime):
        since = _nanoseconds(datetime.__sub__(time, epoch_for(time)), expected)
    else:
        since = _nanoseconds(time, expected)
    if since >= _LIMIT:
        raise ValueError(f"the time is {time!r}; it must be in seconds, and before the year 2262")
    return max(0, since)


def _nanoseconds(span: object, expected: str) -> int:
    if isinstance(span, timedelta):
        return span // timedelta(microseconds=1) * 1000
    # NumPy's timedelta64 passes for a number, but is not in seconds.
    is_numpy_duration = type(span).__name__ == "timedelta64"
    if not isinstance(span, numbers.Real) or isinstance(span, bool) or is_numpy_duration:
        raise TypeError(f"{expected}, not {type(span).__name__}")
    if not math.isfinite(span):
        raise ValueError(f"{expected}, not {span}")
    fraction, whole = math.modf(span)
    return int(whole) * SECOND + round(fraction * SECOND)
