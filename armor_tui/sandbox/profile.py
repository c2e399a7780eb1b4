"""What a sandboxed process gets, as plain data. Both engines are given the same profile."""

from collections.abc import Mapping
from enum import IntEnum

from armor_tui.base.errors import ArmorError
from armor_tui.base.named_tuple import NamedTuple


class Access(IntEnum):
    HIDDEN = 0
    READ_ONLY = 1
    WRITABLE = 2


class Area(NamedTuple):
    """A path with all that is under it, apart from the areas inside it."""

    # Absolute, with its links resolved, and never a pattern.
    path: str
    access: Access
    # The rule that makes it so, or the reason where no rule does.
    why: str
    is_folder: bool = True
    # An absent area is closed by an empty folder, or made if it is writable.
    exists: bool = True
    # For an area that stands whatever the rules say: it is a ceiling, and opens nothing that they close.
    only_closes: bool = False


def innermost(areas: Mapping[str, Area], path: str) -> Area:
    """The one that decides for a path. `areas` are by their paths, and `/` is among them."""
    while path and path not in areas:
        path = path.rpartition("/")[0]
    return areas[path or "/"]


class Profile(NamedTuple):
    # Outer ones first, starting with `/`. The innermost that holds a path decides.
    areas: tuple[Area, ...]
    # Writable folders that hold a closed area. They cannot be renamed, which would take it out of its place.
    pinned: tuple[str, ...] = ()
    # Left empty, the process has the whole environment of the agent's shell.
    hidden_variables: tuple[str, ...] = ()
    set_variables: tuple[tuple[str, str], ...] = ()
    # Controls that are not there and cannot be closed. One that appears during the call is reported.
    watched: tuple[str, ...] = ()
    # The text of a file that git is given as its `core.excludesFile`, if any.
    git_ignores: str = ""

    def area_of(self, path: str) -> Area:
        return innermost({area.path: area for area in self.areas}, path)

    def access_to(self, path: str) -> Access:
        return self.area_of(path).access


class CannotServe(ArmorError):
    """No one profile is right for the line. The message tells the agent what to do instead."""
