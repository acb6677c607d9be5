"""A user's program, which install.sh runs on each kind of install."""

import importlib.metadata
import multiprocessing
import sys
from pathlib import Path

import ohbf
from ohbf import OneHashBloomFilter

package = Path(ohbf.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert (package / "py.typed").is_file()
assert ohbf.version() == importlib.metadata.version("ohbf") == sys.argv[1]
assert sys.argv[2] == ("extension" if "ohbf._native" in sys.modules else "ctypes")
assert not importlib.metadata.requires("ohbf")
assert "LICENSE" in [file.name for file in importlib.metadata.files("ohbf")]

keys = [f"key-{i}" for i in range(1000)]
built = OneHashBloomFilter.from_capacity(len(keys), 1e-6, layout="blocked")
built.update(keys)
built.save("keys.ohbf")
with OneHashBloomFilter.open("keys.ohbf") as f, multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.apply(f.contains_many, ([*keys, "absent"],)) == [True] * len(keys) + [False]
print(f"ohbf {ohbf.version()} runs on {ohbf.kernel()}, through {sys.argv[2]}")
