"""Hash functions that pickles refer to. The frozen ones rely on this module's name."""

import hashlib


def signed_hash(key):
    """Half of its values are negative, as those of several popular hash packages are."""
    return int.from_bytes(hashlib.blake2b(key, digest_size=8).digest(), "little", signed=True)
