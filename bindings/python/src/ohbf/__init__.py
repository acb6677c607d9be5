"""A One-Hashing Bloom Filter: a set that answers "certainly absent" or "probably present".

>>> from ohbf import OneHashBloomFilter
>>> f = OneHashBloomFilter.from_capacity(100_000, 0.01, layout="blocked")
>>> f.update(["alice", "bob"])
>>> "alice" in f, "carol" in f
(True, False)
"""

from ._filter import OneHashBloomFilter
from ._library import CannotGrowError, kernel, version
from ._many_filters import contains_each

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._reports import FileInfo, Sizing, choose_partitions, inspect, plan
else:

    def __getattr__(name: str) -> object:
        """These names load at first use, since dataclasses are slower to import than the rest."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import _reports

        return globals().setdefault(name, getattr(_reports, name))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "CannotGrowError",
    "FileInfo",
    "OneHashBloomFilter",
    "Sizing",
    "choose_partitions",
    "contains_each",
    "inspect",
    "kernel",
    "plan",
    "version",
]

# Pickles record these names, so they must not depend on the private modules.
OneHashBloomFilter.__module__ = CannotGrowError.__module__ = __name__
