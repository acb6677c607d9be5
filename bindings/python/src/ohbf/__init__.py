"""A One-Hashing Bloom Filter: a set that answers "certainly absent" or "probably present".

>>> from ohbf import OneHashBloomFilter
>>> f = OneHashBloomFilter.from_capacity(100_000, 0.01, layout="blocked")
>>> f.update(["alice", "bob"])
>>> "alice" in f, "carol" in f
(True, False)
"""

from ._filter import OneHashBloomFilter
from ._inspection import FileInfo, inspect
from ._library import CannotGrowError, kernel, version
from ._many_filters import contains_each
from ._sizing import Sizing, choose_partitions, plan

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
OneHashBloomFilter.__module__ = Sizing.__module__ = __name__
CannotGrowError.__module__ = FileInfo.__module__ = __name__
