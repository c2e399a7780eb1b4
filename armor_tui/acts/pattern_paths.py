"""The paths on this machine that a rule's pattern covers."""

import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase

from armor_tui.acts.disk import plain_start
from armor_tui.acts.homes import folded
from armor_tui.acts.location import Location, folders_above
from armor_tui.acts.path_patterns import ANY_FOLDERS, PathPattern, fitting, is_wild, patterns_of
from armor_tui.acts.reach import Reach


def paths_covered_by(text: str, location: Location, *, is_allow: bool) -> Iterator[str]:
    """The outermost ones, and the folder where its wildcards start. Raises CannotTell if there are too many."""
    for pattern in patterns_of(text, is_allow=is_allow):
        for base in _bases(pattern, location):
            start = posixpath.normpath(
                posixpath.join(base, plain_start("/".join(("", *pattern.segments))).lstrip("/"))
            )
            yield start
            if any(map(is_wild, pattern.segments)) or not is_allow:
                yield from _found_under(base, start, pattern, location)


def _bases(pattern: PathPattern, location: Location) -> list[str]:
    if pattern.base:
        return ["/" if pattern.base == "/" else location.real_home]
    return location.work_trees or [location.machine.resolve(location.cwd)]


def _found_under(base: str, start: str, pattern: PathPattern, location: Location) -> Iterator[str]:
    """In any letter case, as a deny is meant."""
    if ANY_FOLDERS in pattern.segments:
        outermost: set[str] = set()
        for path in sorted(fitting(pattern, Reach(start=location.machine.resolve(start)), location)):
            if outermost.isdisjoint(folders_above(path)):
                outermost.add(path)
                yield path
        return
    found = [base]
    for segment in pattern.segments:
        found = [
            posixpath.normpath(posixpath.join(folder, name))
            for folder in found
            for name in (*location.disk.once(location.machine.names_in, folder), "..")
            if name == segment or (name != ".." and fnmatchcase(folded(name), folded(segment)))
        ]
    yield from found
