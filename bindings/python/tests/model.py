"""The filter in big integers: slow, short, and sharing no code with the library."""

import hashlib
import math

import xxhash


class Model:
    def __init__(self, sizes, hash="blake2b", seed=0, blocks=0):
        self.sizes, self.hash, self.seed, self.blocks = sizes, hash, seed, blocks
        self.bits = set()
        needed = ((math.prod(sizes) << 64) - 1).bit_length()
        self.digest_size = 8 if blocks else min(64, (needed + 7) // 8)

    def hash_of(self, key):
        if self.hash == "external":
            return key
        if isinstance(key, str):
            key = key.encode()
        elif isinstance(key, int):
            key = (key % 2**64).to_bytes(8, "little")
        if self.hash == "xxh3":
            return xxhash.xxh3_64_intdigest(key, self.seed)
        secret = self.seed.to_bytes(8, "little") if self.seed else b""
        digest = hashlib.blake2b(key, digest_size=self.digest_size, key=secret).digest()
        return int.from_bytes(digest, "little")

    def locate(self, key):
        """The key's block, and its position in each partition."""
        h = self.hash_of(key)
        block, h = ((h % 2**64 * self.blocks) >> 64, h % 2**32) if self.blocks else (0, h)
        return block, [h % size for size in self.sizes]

    def bits_of(self, key):
        block, positions = self.locate(key)
        return [512 * block + sum(self.sizes[:i]) + p for i, p in enumerate(positions)]

    def __contains__(self, key):
        return self.bits.issuperset(self.bits_of(key))

    def test_and_add(self, key):
        was_there = key in self
        self.bits.update(self.bits_of(key))
        return was_there
