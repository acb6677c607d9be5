"""What the filter's class needs of Python's machinery for classes."""

from __future__ import annotations

import functools
from types import MemberDescriptorType

__all__ = ["attributes_of", "constructor", "set_attributes"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from builtins import classmethod as constructor
    from typing import Any
else:

    class constructor(classmethod):
        """A class method that refuses an instance, where it would seem to fill that instance."""

        def __get__(self, instance: object, owner: type | None = None) -> Any:
            method = classmethod.__get__(self, instance, owner)
            if instance is None:
                return method

            @functools.wraps(method)
            def refuse(*_: object, **__: object) -> None:
                raise TypeError(
                    f"{method.__name__} makes a new filter and would leave this one as it is; "
                    f"write f = {type(instance).__name__}.{method.__name__}(...)"
                )

            return refuse


def attributes_of(instance: object) -> dict[str, Any]:
    """A subclass's attributes, from its __dict__ and its slots. The filter's own class has none."""
    slots = [name for name in _slots(instance) if hasattr(instance, name)]
    return getattr(instance, "__dict__", {}) | {name: getattr(instance, name) for name in slots}


def set_attributes(instance: object, attributes: dict[str, Any]) -> None:
    slots = _slots(instance) if attributes else ()
    for name, value in attributes.items():
        if name in slots:
            object.__setattr__(instance, name, value)
        else:
            vars(instance)[name] = value


def _slots(instance: object) -> list[str]:
    """The names of the slots that subclasses have added."""
    return [
        name
        for cls in type(instance).__mro__
        if "__slots__" in vars(cls) and "_handle" not in vars(cls)
        for name, member in vars(cls).items()
        if isinstance(member, MemberDescriptorType)
    ]
