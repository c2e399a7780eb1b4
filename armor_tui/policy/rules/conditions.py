"""What a rule can ask of a call.

Operators and conditions are closed sets. Whatever gives one a meaning (the matcher, the index, the prover,
the wording) matches on it and ends in `assert_never`, so mypy reports each place that a new one needs.
"""

import json
import re
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import assert_never

from armor_tui.acts.act import Kind, Part, Place
from armor_tui.base import js
from armor_tui.base.js import Json
from armor_tui.base.named_tuple import NamedTuple


class Operator(StrEnum):
    CONTAINS = "$contains"
    STARTS_WITH = "$startsWith"
    ENDS_WITH = "$endsWith"
    EQUALS = "$equals"
    MATCHES = "$matches"
    PATH_CONTAINS = "$pathContains"
    # A Command Policy's pattern: a regex that minds letter case. No rule can have it.
    SEARCH = "search"


OPERATORS = tuple(operator.value for operator in Operator if operator is not Operator.SEARCH)
Path = tuple[str, ...]
COMMAND: Path = ("command",)


class Test(NamedTuple):
    operator: Operator
    operand: str


class HasText(NamedTuple):
    """Tests that one value must all pass: the value at `path`, or with no path any string."""

    path: Path | None
    tests: tuple[Test, ...]


class HasValue(NamedTuple):
    """A plain value under `params`, or a list of items to find."""

    path: Path
    # As JSON text, so that a condition can be hashed.
    source: str

    @property
    def value(self) -> Json:
        return json.loads(self.source)


class HasData(NamedTuple):
    data_class: str


# The texts under `in` that are no path or host.
PLACE_NAMES = frozenset(name.value for name in (*Place, *Part))


DEFAULT_BRANCH = "branch:@default"


class HasAct(NamedTuple):
    """The one condition of an act rule. Each list is as written, is any-of, and asks nothing if it is empty."""

    # None stands for every kind.
    kind: Kind | None
    # The names of places and of their parts, path patterns and hosts.
    places: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    # Each is a sort of aim, a colon and a name with wildcards.
    on: tuple[str, ...] = ()
    projects: tuple[str, ...] = ()
    # A time in UTC, always in one form, so that two compare as texts.
    until: str = ""

    @property
    def lists(self) -> tuple[tuple[str, ...], ...]:
        return self.places, self.commands, self.flags, self.on, self.projects

    @property
    def is_scoped(self) -> bool:
        """Whether it asks for an aim, a project or a time."""
        return bool(self.on or self.projects or self.until)

    @property
    def is_by_command(self) -> bool:
        return bool(self.commands or self.flags)

    @property
    def tool(self) -> str:
        return f"@{self.kind or '*'}"


Condition = HasText | HasValue | HasData | HasAct


def as_text(condition: Condition) -> HasText | None:
    """The texts that its author wrote, for examples and advice. Nothing is judged or proven by this."""
    match condition:
        case HasText():
            return condition
        case HasValue(path, source):
            return HasText(path, (Test(Operator.EQUALS, condition.value if source[0] == '"' else source),))
        case HasData() | HasAct():
            return None
        case _:
            assert_never(condition)


def is_matcher(value: Json) -> bool:
    return isinstance(value, dict) and bool(value) and all(key in OPERATORS for key in value)


def matcher_tests(matcher: dict[str, Json]) -> tuple[Test, ...]:
    return tuple(Test(Operator(operator), js.to_text(operand)) for operator, operand in matcher.items())


def from_params(params: dict[str, Json], above: Path = ()) -> Iterator[Condition]:
    for key, wanted in params.items():
        path = (*above, key)
        if is_matcher(wanted):
            yield HasText(path, matcher_tests(wanted))
        elif isinstance(wanted, dict) and wanted:
            yield from from_params(wanted, path)
        else:
            yield HasValue(path, js.dumps(wanted))


@lru_cache(maxsize=256)
def path_form(text: str) -> str:
    """The spelling in which `$pathContains` compares: one name for every home folder."""
    text = re.sub(f"(^|[{js.SPACE}\"'`(=:])~(?=/)", r"\1$HOME", js.trim(text))
    text = re.sub(r"\$HOME|\$\{HOME\}", "<HOME>", text)
    text = re.sub(f"/(?ai:home|users)/[^/{js.SPACE}\"'`)]+", "<HOME>", text)
    return re.sub(r"[/\\]+", "/", text).lower()


@lru_cache(maxsize=16384)
def path_needle(operand: str) -> str:
    """What `$pathContains` really looks for: `~/.ssh` matches wherever `.ssh` does."""
    needle = path_form(operand)
    if needle.startswith("<home>"):
        return needle.removeprefix("<home>").removeprefix("/") or needle
    return needle
