"""Path patterns as in `.gitignore`: whether one surely covers an act's path, and whether that path could reach one."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterator
from enum import IntEnum
from fnmatch import fnmatchcase, translate
from functools import lru_cache
from itertools import takewhile

from armor_tui.acts.act import MADE, Act, Place
from armor_tui.acts.disk import escaped, overlap, plain_start
from armor_tui.acts.homes import folded
from armor_tui.acts.listings import CannotTell, keeps, listings
from armor_tui.acts.location import Location, is_within
from armor_tui.acts.pattern_readings import of_brackets, readings_of
from armor_tui.acts.reach import Reach
from armor_tui.base.named_tuple import NamedTuple

Segments = tuple[str, ...]
ANY_FOLDERS = "**"
_TOKEN = re.compile(r"\[[!^]?\]?[^\]]*\]|.", re.DOTALL)


class _Meeting(IntEnum):
    """How a pattern stands to a path."""

    NONE = 0
    # The pattern floats, and so could lie under any folder of the project. It takes a look to tell.
    PERHAPS_BELOW = 1
    BELOW = 2
    WHOLE = 3


class PathPattern(NamedTuple):
    # "/", "~", or "" for the project.
    base: str
    # A floating pattern, such as `*.lock`, starts with `**`. Each covers all that is under what it names.
    segments: Segments

    @property
    def is_in_project(self) -> bool:
        return not self.base and ".." not in self.segments


@lru_cache(maxsize=4096)
def read_pattern(text: str) -> PathPattern:
    base = "/" if text.startswith("/") else "~" if text == "~" or text.startswith("~/") else ""
    segments = _split(posixpath.normpath(text.removeprefix(base).lstrip("/").replace("[^", "[!") or "."))
    floats = not base and "/" not in text.rstrip("/") and segments not in ((), ("..",))
    return PathPattern(base, (ANY_FOLDERS, *segments) if floats else segments)


@lru_cache(maxsize=4096)
def patterns_of(text: str, *, is_allow: bool) -> tuple[PathPattern, ...]:
    """The patterns that a rule's text stands for. A deny or hold gets every way to read the text."""
    return tuple(dict.fromkeys(map(read_pattern, (text,) if is_allow else readings_of(text))))


@lru_cache(maxsize=4096)
def _split(path: str) -> Segments:
    return tuple(segment for segment in path.split("/") if segment not in ("", "."))


def is_wild(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text


@lru_cache(maxsize=4096)
def _escaped(path: str) -> Segments:
    return _split(escaped(path))


def may_meet(one: str, other: str) -> bool:
    """Whether some name fits both globs. Two sets in brackets are taken to meet."""
    if not (is_wild(one) and is_wild(other)):
        return fnmatchcase(other, one) if is_wild(one) else fnmatchcase(one, other)
    left, right = _TOKEN.findall(one), _TOKEN.findall(other)
    seen, waiting = set(), [(0, 0)]
    while waiting:
        if (state := waiting.pop()) in seen:
            continue
        seen.add(state)
        at, to = state
        ours, theirs = "".join(left[at : at + 1]), "".join(right[to : to + 1])
        if "*" in (ours, theirs):
            if ours:
                waiting.append((at + 1, to))
            if theirs:
                waiting.append((at, to + 1))
        elif ours and theirs and ((is_wild(ours) and is_wild(theirs)) or may_meet(ours, theirs)):
            waiting.append((at + 1, to + 1))
    return (len(left), len(right)) in seen


def _walk(pattern: Segments, path: Segments, *, surely: bool, is_glob: bool) -> set[int]:
    """How much of the pattern the path can have used up. All of it means that the path is covered."""
    if pattern and path and pattern[0] != path[0] and not is_wild(pattern[0] + path[0]):
        return set()

    def fits(wanted: str, segment: str) -> bool:
        if not (is_glob and is_wild(segment)):
            return fnmatchcase(segment, wanted)
        if not surely:
            return may_meet(wanted, segment)
        # Only the pattern's stars can take the glob's wildcards.
        hidden = re.sub(r"\[.*\]|[*?]", MADE, segment)
        return segment != ANY_FOLDERS and not set(wanted) & set("?[") and fnmatchcase(hidden, wanted)

    def with_skips(states: set[int]) -> set[int]:
        for at, wanted in enumerate(pattern):
            if wanted == ANY_FOLDERS and at in states:
                states.add(at + 1)
        return states

    states = with_skips({0})
    for segment in path:
        if len(pattern) in states or not states:
            break
        if is_glob and segment == ANY_FOLDERS and not surely:
            return {len(pattern)}
        staying = {at for at in states if pattern[at] == ANY_FOLDERS}
        states = with_skips(staying | {at + 1 for at in states - staying if fits(pattern[at], segment)})
    return states


def _roots(location: Location) -> list[str]:
    """The project's folder as written and as resolved, the longer first."""
    return sorted(filter(None, {location.root, location.real_root}), key=lambda root: (-len(root), root))


def _inside(path: str, roots: list[str]) -> Segments | None:
    return next((_split(path[len(root) :]) for root in roots if is_within(path, root)), None)


def spellings(pattern: PathPattern, location: Location, *, through_links: bool = False) -> Iterator[Segments]:
    """The pattern from `/` on. Only with `through_links` is a link followed that lies below its base."""
    machine = location.machine
    homes = dict.fromkeys((machine.home, location.real_home))
    for folder in ["/"] if pattern.base == "/" else homes if pattern.base else _roots(location):
        start, wild = _plain_start(pattern.segments, folder)
        # On macOS, /tmp and /etc are links.
        top, slash, rest = start[1:].partition("/")
        resolved = machine.resolve(start) if through_links else machine.resolve(f"/{top}") + slash + rest
        for each in {start, resolved}:
            yield _escaped(each) + wild


@lru_cache(maxsize=4096)
def _plain_start(segments: Segments, folder: str) -> tuple[str, Segments]:
    """The path up to the first wildcard, and the segments from there on."""
    plain = tuple(takewhile(lambda segment: not is_wild(segment), segments))
    return posixpath.normpath(posixpath.join(folder, *plain)), segments[len(plain) :]


def names_such_a_file(text: str, place: Place | None) -> bool:
    """Whether the pattern itself names a secret, or a control, as `place` says."""
    from armor_tui.acts import sensitive

    is_such = sensitive.is_secret if place is Place.SECRETS else sensitive.is_control
    return is_such(re.sub("^~(?=/)", "/home/user", text.rstrip("/")), is_glob=is_wild(text))


def covers(text: str, act: Act, location: Location) -> bool:
    """For an allow: whether every path that the act could touch fits the pattern."""
    pattern = read_pattern(text)
    if not act.target.startswith("/") or MADE in act.target or act.place is Place.UNKNOWN:
        return False
    if act.is_second and not names_such_a_file(text, act.place):
        return False
    if pattern.is_in_project:
        inside = (
            _inside(act.target, _roots(location)) if act.place is Place.PROJECT or act.is_second else None
        )
        tries = [] if inside is None else [(pattern.segments, inside)]
    else:
        tries = [(each, _split(act.target)) for each in spellings(pattern, location)]
    return any(len(each) in _walk(each, path, surely=True, is_glob=act.is_glob) for each, path in tries)


def could_reach(text: str, act: Act, location: Location) -> bool:
    """For a deny or hold: whether some path that the act could touch fits the pattern, in any letter case."""
    if act.target.startswith(MADE):
        # The folder could be any, so the rest of the path is tried in those that patterns start from.
        rest = act.target.partition("/")[2]
        folders = filter(None, (location.root, location.machine.home, "/")) if rest.strip(f"{MADE}/") else ()
        guesses = (act._replace(target=posixpath.join(folder, rest)) for folder in folders)
        return any(could_reach(text, guess, location) for guess in guesses)
    if not act.target.startswith("/"):
        return False
    if MADE in act.target:
        act = act._replace(target=re.sub(f"{MADE}+", "*", act.target), is_glob=True)
    # A wildcard in brackets can mean more in one case than in the other.
    if covers(text, act, location):
        return True
    return reached_path(text, act, location) is not None


def reached_path(text: str, act: Act, location: Location) -> str | None:
    """A path that the act could touch and that fits the pattern. Its own target, unless a look found another."""
    patterns, location = patterns_of(text, is_allow=False), location.with_work_trees(*act.new_work_trees)
    # A shell passes on `web/[id]` as it is, if no name fits it.
    targets = of_brackets(act.target) if act.is_glob and "[" in act.target else [act.target]
    try:
        for pattern in patterns:
            for target in () if act.is_all_listed else targets:
                if found := _reached_as_written(pattern, act._replace(target=target), location):
                    return found
            for reach in act.reaches:
                if found := _first_reached(pattern, reach, location):
                    return found
    except CannotTell:
        return act.target
    return None


def _reached_as_written(pattern: PathPattern, act: Act, location: Location) -> str | None:
    meeting = _meeting(pattern, act.target, location, is_glob=act.is_glob)
    if meeting is _Meeting.WHOLE or (act.is_tree and meeting is _Meeting.BELOW):
        return act.target
    if not (act.is_tree and meeting):
        return None
    start, depth = plain_start(act.target) if act.is_glob else act.target, act.target.count("/") + 1
    for path in fitting(pattern, Reach(start=start), location):
        if not act.is_glob or fnmatchcase("/".join(path.split("/")[:depth]).lower(), act.target.lower()):
            return path
    return None


def _first_reached(pattern: PathPattern, reach: Reach, location: Location) -> str | None:
    meeting = _meeting(pattern, reach.start, location)
    if meeting is _Meeting.WHOLE:
        return reach.start
    return next(fitting(pattern, reach, location), None) if meeting else None


def fitting(pattern: PathPattern, reach: Reach, location: Location) -> Iterator[str]:
    """The paths of the reach that the pattern covers. They are sifted by one of its names first, which is quick."""
    name = next(
        (each.lower() for each in reversed(pattern.segments) if each.strip("*") and each != ".."), "*"
    )
    # A link on the way may give the path another name, and the start may have this one already.
    is_telling = pattern.is_in_project and name.isascii()
    if not is_telling or any(fnmatchcase(each, name) for each in reach.start.lower().split("/")):
        name = "*"
    text, fits = max(re.split(r"\[[!^]?\]?[^\]]*\]|[*?]", name), key=len), re.compile(translate(name)).match
    for listing in listings(reach, location, with_installed=True):
        for path in listing.having(text):
            names = path[len(reach.start) :].lower().split("/")
            if (not path.isascii() or any(map(fits, names))) and keeps(reach, listing, path):
                # A search shows nothing of a folder but the files in it.
                is_passed = path in listing.folders and reach.test is None and bool(reach.only)
                if not is_passed and _meeting(pattern, path, location) is _Meeting.WHOLE:
                    yield path


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", text.lower())


def _meeting(pattern: PathPattern, path: str, location: Location, *, is_glob: bool = False) -> _Meeting:
    """An accent is one character or two, and either may be what a wildcard was written for."""
    folds = (folded,) if path.isascii() else (folded, _decomposed)
    views = [location]
    if pattern.is_in_project and (location.linked or location.main_checkout):
        roots = _other_roots(pattern, plain_start(path) if is_glob else path, location)
        views += (location._replace(root=root, real_root=root) for root in roots)
    return max(_meeting_as(fold, pattern, path, view, is_glob) for fold in folds for view in views)


def _other_roots(pattern: PathPattern, path: str, location: Location) -> list[str]:
    """The other work trees that a deny counts from: the innermost that holds the path, and those under it."""
    path, own = folded(path), _roots(location)
    trees = filter(None, (*own, *location.linked, location.main_checkout))
    near = [tree for tree in trees if overlap(folded(tree), path)]
    innermost = max((len(tree) for tree in near if is_within(path, folded(tree))), default=0)
    others = [tree for tree in near if len(tree) >= innermost and tree not in own]
    if pattern.segments[:1] == (ANY_FOLDERS,):
        # From the project's root it floats into those that lie inside.
        return [tree for tree in others if _inside(tree, own) is None]
    return others


def _meeting_as(
    fold: Callable[[str], str], pattern: PathPattern, path: str, location: Location, is_glob: bool
) -> _Meeting:
    target = fold(path).replace("[^", "[!") if is_glob else fold(path)
    segments, inside = pattern.segments, None
    if not pattern.base and location.root is None:
        # With no project, any folder may be the one that the pattern is for.
        segments = (ANY_FOLDERS, *(segment for segment in segments if segment != ".."))
        homes = [fold(home) for home in (location.machine.home, location.real_home)]
        inside = _inside(target, [*homes, "/"])
    elif pattern.is_in_project:
        inside = _inside(target, list(map(fold, _roots(location))))
    if inside is None:
        wholes = spellings(pattern, location, through_links=not pattern.is_in_project)
        tries = [(each, _split(target)) for each in wholes]
    else:
        tries = [(segments, inside)]
    meeting = _Meeting.NONE
    for each, names in tries:
        wanted = tuple(map(fold, each))
        states = _walk(wanted, names, surely=False, is_glob=is_glob)
        if len(wanted) in states:
            return _Meeting.WHOLE
        if states:
            floats_here = inside and wanted[0] == ANY_FOLDERS
            meeting = max(meeting, _Meeting.PERHAPS_BELOW if floats_here else _Meeting.BELOW)
    return meeting
