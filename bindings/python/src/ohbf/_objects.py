"""Turns a column of Python objects of one class into numbers or bytes that the library reads.

pandas holds dates, decimals and UUIDs as objects. Every loop here is a `map` of C functions, so no
Python code runs for each row.
"""

import decimal
import functools
import operator
from array import array
from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import repeat
from typing import Any
from uuid import UUID

from . import _abi
from ._in_place import Described, InPlace
from ._times import EPOCH, epoch_for

_DECIMAL_DIGITS = 38
_DECIMAL_WIDTH = 16  # bytes, which hold that many digits


def describe(objects: list[Any]) -> Described:
    """Objects that cannot be converted together stay a list, whose keys are encoded one by one."""
    classes = set(map(type, objects))
    if len(classes) > 1 or (convert := _CONVERTERS.get(classes.pop())) is None:
        return objects
    try:
        return InPlace(convert(objects), objects.__getitem__, None)
    except (ArithmeticError, TypeError):  # too many digits, or times with and without a zone
        return objects


def _integers(numbers: list[int]) -> _abi.Keys:
    words = array("q" if min(numbers) < 0 else "Q", numbers)
    return _abi.Keys(_abi.KEYS_U64, 0, len(numbers), words.tobytes())


def _uuids(uuids: list[UUID]) -> _abi.Keys:
    numbers = map(operator.attrgetter("int"), uuids)
    data = b"".join(map(functools.partial(int.to_bytes, length=16, byteorder="big"), numbers))
    return _abi.Keys(_abi.KEYS_FIXED | _abi.KEYS_AS_BINARY, 0, len(uuids), data, 0, 16)


def _dates(dates: list[date]) -> _abi.Keys:
    days = map(operator.sub, map(date.toordinal, dates), repeat(EPOCH.toordinal()))
    return _abi.Keys(_abi.KEYS_DATES, 0, len(dates), array("i", days).tobytes())


def _datetimes(times: list[datetime]) -> _abi.Keys:
    spans = map(operator.sub, times, repeat(epoch_for(times[0])))
    ticks = array("q", map(operator.floordiv, spans, repeat(timedelta(microseconds=1))))
    return _abi.Keys(_abi.KEYS_INSTANTS, 0, len(times), ticks.tobytes(), 0, 10**6)


def _decimals(numbers: list[Decimal]) -> _abi.Keys:
    """Writes them all with one scale. An exact sum has the scale of its finest term."""
    exact = decimal.Context(_DECIMAL_DIGITS, traps=[decimal.Rounded, decimal.InvalidOperation])
    exponent = functools.reduce(exact.add, numbers, Decimal(0)).as_tuple().exponent
    if not isinstance(exponent, int) or exponent < -_DECIMAL_DIGITS:
        raise OverflowError  # One is not finite, or has too many places.
    unscaled = map(int, map(exact.scaleb, numbers, repeat(-exponent)))
    pack = functools.partial(int.to_bytes, length=_DECIMAL_WIDTH, byteorder="little", signed=True)
    data = b"".join(map(pack, unscaled))
    return _abi.Keys(_abi.KEYS_DECIMALS, -exponent, len(numbers), data, 0, _DECIMAL_WIDTH)


_CONVERTERS: dict[type, Callable[[list[Any]], _abi.Keys]] = {
    int: _integers,
    UUID: _uuids,
    date: _dates,
    datetime: _datetimes,
    Decimal: _decimals,
}
