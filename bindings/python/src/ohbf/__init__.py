"""A One-Hashing Bloom Filter: a set that answers "certainly absent" or "probably present".

>>> from ohbf import OneHashBloomFilter
>>> f = OneHashBloomFilter.from_capacity(100_000, 0.01, layout="blocked")
>>> f.update(["alice", "bob"])
>>> "alice" in f, "carol" in f
(True, False)
"""

from ._filter import OneHashBloomFilter
from ._library import kernel, version
from ._sizing import Sizing, choose_partitions, plan

__all__ = ["OneHashBloomFilter", "Sizing", "choose_partitions", "kernel", "plan", "version"]

# Pickles record these names, so they must not depend on the private modules.
OneHashBloomFilter.__module__ = Sizing.__module__ = __name__
