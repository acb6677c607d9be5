"""Imports one of the package's modules at first use: one that is slow, or needs another library."""

import functools
import importlib
from types import ModuleType


@functools.cache
def module(name: str) -> ModuleType:
    return importlib.import_module(f".{name}", __package__)


class Types:
    """Stands for the module `_types`, for callers such as DuckDB that evaluate annotations."""

    def __getattr__(self, name: str) -> object:
        return getattr(module("_types"), name)
