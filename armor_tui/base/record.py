"""A frozen dataclass for the hook's modules. Importing `dataclasses` takes most of the time of a bare Python."""

from collections.abc import Callable
from functools import wraps
from typing import ClassVar, ParamSpec, Self, TypeVar, dataclass_transform

Given = ParamSpec("Given")
Result = TypeVar("Result")


@dataclass_transform(eq_default=False, frozen_default=True)
class Record:
    """A subclass lists its fields as a dataclass does. A record equals only itself, and defaults are shared.

    Unlike a NamedTuple, it can have a `cached_property`.
    """

    _names: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        cls._names += tuple(cls.__annotations__)

    def __init__(self, *values: object, **named: object) -> None:
        if len(values) > len(self._names) or (named and named.keys() - self._names[len(values) :]):
            raise TypeError(f"the fields of {type(self).__name__} are {', '.join(self._names)}")
        vars(self).update(zip(self._names, values, strict=False), **named)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__}.{name} cannot be changed")

    def _replace(self, **changes: object) -> Self:
        return type(self)(**{name: getattr(self, name) for name in self._names} | changes)


def kept_with_it(function: Callable[Given, Result]) -> Callable[Given, Result]:
    """Keeps each result on the record that is the first argument, so that the two are freed together.

    Records compare by identity, so a cache of the function's own would keep every version of a policy alive.
    """

    @wraps(function)
    def remembering(*arguments: Given.args, **named: Given.kwargs) -> Result:
        results = vars(arguments[0]).setdefault("_results", {})
        key = function, arguments[1:], *named.values()
        if key not in results:
            results[key] = function(*arguments, **named)
        result: Result = results[key]
        return result

    return remembering
