"""The filter's class. Its methods are in _methods/, with a module for each job."""

from ._assembly import assemble
from ._methods.batches import Batches
from ._methods.counts import Counts
from ._methods.kinds import Kinds
from ._methods.lifetime import Lifetime
from ._methods.making import Making
from ._methods.saving import Saving
from ._methods.sharing import Sharing
from ._methods.single_keys import SingleKeys
from ._methods.whole_filters import WholeFilters


@assemble
class OneHashBloomFilter(
    Making, SingleKeys, Batches, WholeFilters, Kinds, Saving, Sharing, Lifetime, Counts
):
    """A Bloom filter that hashes each key once.

    A key is `bytes` or the like, a `str` (its UTF-8), or an `int` in [-2**63, 2**64) (its 8
    little-endian bytes). It may also be a `UUID`, a `datetime`, a `date`, a `Decimal` or a tuple of
    keys. Any mix of threads may use a filter, and a forked child keeps a copy.
    """
