"""The acts on what a wildcard or a folder really holds: its secrets, its controls and its links."""

import posixpath
import shlex
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from armor_tui.acts import repository, sensitive
from armor_tui.acts.act import MADE, Act, Kind, Place
from armor_tui.acts.arguments import Arg
from armor_tui.acts.disk import Listing, overlap, plain_start
from armor_tui.acts.listings import CannotTell, is_installed, keeps, listings, started_at
from armor_tui.acts.location import Location, is_within
from armor_tui.acts.pattern_readings import of_brackets
from armor_tui.acts.places import path_acts
from armor_tui.acts.reach import Among, Reach
from armor_tui.acts.sensitive_files import is_control_file, is_secret_file

_MOST_FOLDERS, _MOST_FOUND = 500, 200


def with_what_it_reaches(acts: list[Act], arg: Arg, how: Reach, location: Location) -> list[Act]:
    """`acts` are those on the argument as it is written."""
    first = next((act for act in acts if _can_be_looked_at(act)), None)
    if first is None or not location.disk.is_folder(location.cwd):
        return acts
    looked = []
    found: list[Act] = []
    for act in acts:
        if _can_be_looked_at(act):
            try:
                named, reaches = _targets(act, arg, how, location)
                # A rule may name a link on the way, which a listing does not have.
                is_all_listed = any(each.start == plain_start(act.target) for each in arg.reaches)
                act = act._replace(reaches=reaches, is_all_listed=is_all_listed)
                found += _found(act.kind, named, reaches, how, location)
            except CannotTell:
                found.append(Act(act.kind, Place.UNKNOWN))
        looked.append(act)
    found = list(dict.fromkeys(found))
    if len(found) > _MOST_FOUND:
        found[_MOST_FOUND:] = [Act(first.kind, Place.UNKNOWN)]
    return looked + found


def _can_be_looked_at(act: Act) -> bool:
    return act.target.startswith("/") and MADE not in act.target and not act.is_second


def _targets(act: Act, arg: Arg, how: Reach, location: Location) -> tuple[list[str], tuple[Reach, ...]]:
    """The paths that a wildcard matches, and the folders that are gone through."""
    disk, resolve = location.disk, location.machine.resolve
    start = plain_start(act.target) if act.is_glob else act.target
    if any(overlap(start, path) for path in disk.unseen):
        raise CannotTell
    # A program with a folder of its own, such as `git -C`, takes the names from there.
    if arg.lists_bare_names and all(reach.start != resolve(start) for reach in arg.reaches):
        raise CannotTell
    if arg.reaches:
        return [], tuple(_handed_on(reach, how, act) for reach in arg.reaches)
    if act.is_glob and "**" in act.target:
        only = () if how.descends else (posixpath.basename(act.target),)
        return [], (_handed_on(Reach(only=only, start=resolve(start)), how, act),)
    named = [act.target]
    if act.is_glob:
        named = []
        for glob in of_brackets(act.target):
            if (matches := disk.matches(glob)) is None:
                raise CannotTell
            named += matches
        # `rm` and `mv` refuse `..`.
        if how.descends and act.kind is not Kind.DELETE:
            named += _parents_matched(act.target, location)
    folders = list(filter(disk.is_folder, named)) if how.descends else []
    if len(folders) > _MOST_FOLDERS:
        raise CannotTell
    return named if act.is_glob else [], tuple(
        started_at(how, resolve(folder), location) for folder in folders
    )


def _parents_matched(glob: str, location: Location) -> list[str]:
    """Before bash 5.2, and in sh, `.*` also matches `..`."""
    above, name = posixpath.split(glob)
    if not (name.startswith(".") and fnmatchcase("..", name.replace("[^", "[!"))):
        return []
    found = [location.disk.matches(each) for each in of_brackets(above)]
    if None in found:
        raise CannotTell
    return [f"{folder}/.." for folders in found for folder in folders or ()]


def _handed_on(reach: Reach, how: Reach, act: Act) -> Reach:
    """The paths that one program lists, as the next one takes them. It opens each, and so follows a link."""
    return reach._replace(
        words=how.words,
        ignores_case=how.ignores_case,
        descends=how.descends or act.is_tree,
        follows_links=True,
    )


def _found(
    kind: Kind, named: list[str], reaches: Sequence[Reach], how: Reach, location: Location
) -> Iterator[Act]:
    resolve = location.machine.resolve
    files = [path for path in named if not location.disk.is_folder(path) or kind is not Kind.READ]
    yield from _sensitive_acts(kind, files, files, how._replace(way_round=""), location)
    if kind is not Kind.DELETE:
        links = (path for path in named if resolve(path) != _under_the_real_root(path, location))
        yield from (act for link in links for act in path_acts(kind, Arg(link), ["/"], location))
    waiting, seen = list(reaches), set(reaches)
    while waiting:
        reach = waiting.pop()
        is_committed = reach.among is Among.TRACKED and kind is Kind.READ and not reach.follows_links
        if is_installed(reach.start, location) or is_committed:
            continue
        # A file that git tracks is no secret here, but it may be a control.
        wanted = sensitive.SECRET_HINTS if kind is Kind.READ else ()
        for listing in listings(reach, location, with_tracked=kind is not Kind.READ, wanted=wanted):
            candidates = listing.having_any(sensitive.SECRET_HINTS)
            secrets = [
                path for path in candidates if path not in listing.folders and keeps(reach, listing, path)
            ]
            changed = (
                [] if kind is Kind.READ else [path for path in listing.paths if keeps(reach, listing, path)]
            )
            yield from _sensitive_acts(kind, secrets, changed, reach, location)
            for link in _followed_links(kind, reach, listing):
                real = resolve(link)
                yield from path_acts(kind, Arg(real), ["/"], location)
                inner = reach._replace(start=real, test=None, among=Among.EVERYTHING)
                if reach.descends and location.disk.is_folder(real) and inner not in seen:
                    seen.add(inner)
                    waiting.append(inner)
        if len(seen) > _MOST_FOLDERS:
            raise CannotTell


def _under_the_real_root(path: str, location: Location) -> str:
    """What it resolves to if there is no link on the way, apart from those that lead to the project."""
    if location.root and location.real_root and is_within(path, location.root):
        return location.real_root + path[len(location.root) :]
    return path


def _followed_links(kind: Kind, reach: Reach, listing: Listing) -> list[str]:
    if kind is Kind.DELETE or not reach.follows_links:
        return []
    # A link to a folder is entered whatever the filters for files say.
    unfiltered = reach._replace(only=(), never=()) if reach.test is None else reach
    return sorted(link for link in listing.links if keeps(unfiltered, listing, link))


def _sensitive_acts(
    kind: Kind, files: list[str], changed: list[str], how: Reach, location: Location
) -> Iterator[Act]:
    secrets = [path for path in files if not is_installed(path, location) and is_secret_file(path, location)]
    if kind is Kind.READ:
        secrets = [path for path in secrets if _would_show(path, how, location)]
    # Test keys are committed, and must not stop every search.
    tracked = repository.tracked(secrets, location)
    for path in secrets:
        if path not in tracked:
            way_round = how.way_round.replace("{}", shlex.quote(posixpath.basename(path)))
            yield Act(kind, Place.SECRETS, path, way_round=way_round, is_by_words=bool(how.words))
    if kind is not Kind.READ:
        controls = (
            path for path in changed if not is_installed(path, location) and is_control_file(path, location)
        )
        yield from (Act(kind, Place.CONTROLS, path, way_round="") for path in controls)


def _would_show(path: str, how: Reach, location: Location) -> bool:
    if not (how.words and location.machine.peeks_at_secrets) or path in location.disk.written:
        return True
    data = location.disk.read(path)
    # With a NUL it may be UTF-16 or packed, which some searches undo.
    if data is None or b"\0" in data:
        return True
    if how.ignores_case:
        return any(word.lower().encode() in data.lower() for word in how.words)
    return any(word.encode() in data for word in how.words)
