"""The names that annotations use. `import ohbf` leaves them out, since `typing` is slow to load.

For the same reason the modules that it does load each set their own TYPE_CHECKING.
"""

import os
from collections.abc import Callable
from collections.abc import Iterable as Iterable
from collections.abc import Sequence as Sequence
from datetime import date
from datetime import datetime as datetime
from datetime import timedelta as timedelta
from decimal import Decimal
from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias, TypedDict
from typing import Any as Any
from typing import SupportsIndex as SupportsIndex
from uuid import UUID

if TYPE_CHECKING:
    from typing_extensions import Buffer as Buffer
    from typing_extensions import Self as Self
    from typing_extensions import Unpack as Unpack
else:  # Python 3.10 has none of these.
    Buffer = Self = Any

    class Unpack:
        def __class_getitem__(cls, _: object) -> object:
            return Any


Layout: TypeAlias = Literal["partitioned", "blocked"]
Hash: TypeAlias = Literal["blake2b", "xxh3", "external"]
Kind: TypeAlias = Literal["plain", "counting", "expiring", "growing"]
Growth: TypeAlias = Literal["default", "strict", "fixed"]
Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
HashFn: TypeAlias = Callable[[bytes], int]
Operation: TypeAlias = Literal[
    "add_many", "contains_many", "test_and_add_many", "remove_many", "overlap_many"
]


class Loading(TypedDict, total=False):
    """The options of each way to load a filter."""

    hash: Hash | None
    concurrent: bool
    threads: SupportsIndex | None
    grow: bool | None
    keys: str | None
    verify: bool


class Reader(Protocol):
    def read(self, size: int, /) -> bytes | None: ...


class Writer(Protocol):
    def write(self, data: bytes, /) -> object: ...


class _NumpyScalar(Protocol):
    @property
    def dtype(self) -> object: ...


class _ArrowScalar(Protocol):
    def as_py(self) -> object: ...


class _Table(Protocol):
    @property
    def columns(self) -> object: ...


_Bytes: TypeAlias = bytes | bytearray | memoryview
_Scalar: TypeAlias = SupportsIndex | UUID | date | Decimal | _NumpyScalar | _ArrowScalar
Key: TypeAlias = str | _Bytes | _Scalar | tuple[Any, ...]
Keys: TypeAlias = Iterable[Key] | _Table
