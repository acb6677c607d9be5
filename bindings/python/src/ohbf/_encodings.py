"""The bytes of one integer, instant, decimal or row. For a column, the library makes them."""

from __future__ import annotations

import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from decimal import Decimal

SECOND = 10**9  # nanoseconds
DAY = 86_400  # seconds

# A decimal's key spells out its exponent in zeros, so a short Decimal could ask for gigabytes.
_MAX_EXPONENT = 1_000_000

pack_instant = struct.Struct("<qq").pack
_pack_length = struct.Struct("<I").pack


def instant_key(ticks: int, ticks_in_a_second: int) -> bytes:
    """The key of the instant so many ticks after 1970, rounded down to a nanosecond."""
    seconds, nanoseconds = divmod(ticks * SECOND // ticks_in_a_second, SECOND)
    if not -(2**63) <= seconds < 2**63:
        raise OverflowError("an instant must be within 2**63 seconds of 1970")
    return pack_instant(seconds, nanoseconds)


def days_key(days: int) -> bytes:
    return instant_key(days * DAY, 1)


def decimal_key(number: Decimal) -> bytes:
    if not number.is_finite():
        raise ValueError(f"a Decimal key must be finite, not {number}")
    if number.is_zero():
        return bytes(8)
    if abs(number.adjusted()) > _MAX_EXPONENT:
        raise OverflowError(
            f"a Decimal key's exponent is {number.adjusted()}; the limit is ±{_MAX_EXPONENT}"
        )
    whole, _, fraction = format(number, "f").partition(".")
    if fraction := fraction.rstrip("0"):
        return f"{whole}.{fraction}".encode()
    if -(2**63) <= number < 2**64:
        return (int(whole) % 2**64).to_bytes(8, "little")
    return whole.encode()


def row_key(members: Iterable[bytes]) -> bytes:
    """The key of a row whose members have these keys."""
    try:
        return b"".join([_pack_length(len(member)) + member for member in members])
    except struct.error:
        raise OverflowError("a member of a row must be shorter than 4 GiB") from None
