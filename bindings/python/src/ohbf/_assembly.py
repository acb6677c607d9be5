"""Turns a class that is written in parts into one class with no bases."""

from types import FunctionType
from typing import Any, TypeVar, cast

from ._extension import native

_Class = TypeVar("_Class", bound=type)


def assemble(written: _Class) -> _Class:
    """Return a new class that itself holds every method and property that `written` inherits.

    So the parts stay out of help(), error messages, pickles and subclasses' MROs. With the
    extension the new class is made in C, and keeps the methods that it was made with.
    """
    assembled: Any
    if native is None:
        assembled = type(written.__name__, (), {"__slots__": ("__weakref__", "_handle")})
    else:
        assembled = native.new_filter_class()
    for name in "__name__", "__module__", "__doc__", "__hash__":
        setattr(assembled, name, getattr(written, name))

    for part in written.__mro__[:-1]:  # The last is `object`.
        for name, member in vars(part).items():
            function = getattr(member, "fget", None) or getattr(member, "__func__", member)
            if isinstance(function, FunctionType):
                function.__module__ = written.__module__
                function.__qualname__ = f"{written.__name__}.{function.__name__}"
                if name not in vars(assembled):
                    setattr(assembled, name, member)
    return cast(_Class, assembled)
