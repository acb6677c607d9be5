"""Imports one of the package's modules at first use: one that is slow, or needs another library."""

import functools
import importlib
from types import ModuleType


@functools.cache
def module(name: str) -> ModuleType:
    return importlib.import_module(f".{name}", __package__)
