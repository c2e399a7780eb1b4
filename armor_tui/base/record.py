"""A frozen dataclass for the hook's modules. Importing `dataclasses` takes most of the time of a bare Python."""

from functools import cache
from typing import Any, ClassVar, dataclass_transform


@cache
def _fields_of(kind: type) -> Any:
    from dataclasses import make_dataclass

    return vars(make_dataclass(kind.__name__, list(kind.__annotations__)))["__dataclass_fields__"]


class _FieldsOnDemand:
    def __get__(self, _record: object, kind: type) -> Any:
        return _fields_of(kind)


@dataclass_transform(eq_default=False, frozen_default=True)
class Record:
    """A subclass lists its fields as a dataclass does. A record equals only itself, and defaults are shared.

    Unlike a NamedTuple, it can have a `cached_property`.
    """

    _names: ClassVar[tuple[str, ...]]
    # This is what `dataclasses.replace` asks for.
    __dataclass_fields__: ClassVar[Any] = _FieldsOnDemand()

    def __init_subclass__(cls) -> None:
        cls._names = tuple(cls.__annotations__)

    def __init__(self, *values: object, **named: object) -> None:
        if len(values) > len(self._names) or (named and named.keys() - self._names[len(values) :]):
            raise TypeError(f"the fields of {type(self).__name__} are {', '.join(self._names)}")
        vars(self).update(zip(self._names, values, strict=False), **named)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__}.{name} cannot be changed")
