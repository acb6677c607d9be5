"""`native` is the C extension, or None where that is absent and ctypes does everything."""

import importlib
import sys
from types import ModuleType


def _load() -> ModuleType | None:
    # A free-threaded Python has no stable ABI, and could crash on loading the extension.
    if "t" in getattr(sys, "abiflags", ""):
        return None
    try:
        return importlib.import_module("._native", __package__)
    except ImportError:
        return None


native = _load()
