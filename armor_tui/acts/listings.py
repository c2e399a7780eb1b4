"""The paths that a reach gets to on this machine, by git's word or by a walk."""

import posixpath
from collections.abc import Iterator

from armor_tui.acts import repository
from armor_tui.acts.disk import INSTALLED, Listing
from armor_tui.acts.location import Location, folders_above, is_within
from armor_tui.acts.machine import Walk
from armor_tui.acts.reach import Among, Reach

_IGNORE_FILES = (".gitignore", ".ignore", ".rgignore", "exclude")
_GIT_FLAGS = {
    Among.UNIGNORED: ("--cached", "--others", "--exclude-standard"),
    Among.NEW: ("--others", "--exclude-standard"),
    Among.TRACKED: ("--cached",),
}


class CannotTell(Exception):
    """There is too much to look through, or an earlier command of the line changes it."""


def is_installed(path: str, location: Location) -> bool:
    """Whether it is among installed dependencies. The names of the folders above the project do not count."""
    bases = (location.root_of(path), location.real_root, location.machine.home, location.real_home)
    base = max((each for each in bases if each and is_within(path, each)), key=len, default="")
    return not INSTALLED.isdisjoint(path[len(base) :].split("/"))


def keeps(reach: Reach, listing: Listing, path: str) -> bool:
    is_folder, is_link = path in listing.folders, path in listing.links
    if reach.keeps(path, is_folder=is_folder, is_link=is_link):
        return True
    if not (reach.test and reach.descends):
        return False
    # A program that is handed a folder takes all under it.
    names = path[len(reach.start.rstrip("/")) + 1 :].split("/")
    return any(reach.test.keeps(names[:depth], is_folder=True, is_link=False) for depth in range(len(names)))


def listings(
    reach: Reach,
    location: Location,
    *,
    with_installed: bool = False,
    with_tracked: bool = True,
    wanted: tuple[str, ...] = (),
) -> Iterator[Listing]:
    """Between them they have every path that it reaches. Installed dependencies are many, and seldom matter.

    Without `with_tracked`, the files that git tracks may be left out, apart from those that say what is ignored.
    With `wanted`, so may the paths that have none of those texts.
    """
    disk = location.disk
    by_git = (
        disk.once(_listed_by_git, reach.start, reach.among, with_tracked or reach.follows_links, location)
        if _may_ask_git(reach, location)
        else None
    )
    if by_git and reach.follows_links:
        # Git does not say which of its files are links.
        if (walked := disk.under(reach.start)) is None:
            raise CannotTell
        by_git = Listing(Walk(by_git.paths, links=walked.links.intersection(by_git.paths)))
    first = by_git or disk.under(reach.start, INSTALLED.union(reach.never_in), wanted)
    if first is None:
        raise CannotTell
    yield first
    for folder in first.skipped:
        names = folder[len(reach.start.rstrip("/")) + 1 :].split("/")
        if reach.enters(names) and (with_installed or not is_installed(folder, location)):
            if (inner := disk.under(folder, frozenset() if with_installed else INSTALLED, wanted)) is None:
                raise CannotTell
            yield inner


def started_at(reach: Reach, start: str, location: Location) -> Reach:
    """Ripgrep searches a hidden file that an ignore file takes back, as with `!.env`."""
    reach = reach._replace(start=start)
    if reach.takes_hidden:
        return reach
    if _changes_what_is_ignored(location):
        return reach._replace(takes_hidden=True)
    names = (".gitignore", ".ignore", ".rgignore", ".git/info/exclude", ".config/git/ignore")
    files = [
        f"{folder}/{name}" for folder in (*_from_the_top(start), location.machine.home) for name in names
    ]
    for listing in listings(reach, location, with_tracked=False):
        files += (path for path in listing.having("ignore") if posixpath.basename(path) in _IGNORE_FILES)
    lines = (line.strip() for file in files for line in location.disk.text_of(file).splitlines())
    globs = {posixpath.basename(line[1:].rstrip("/")) for line in lines if line.startswith("!")}
    # One with brackets, braces or escapes is taken to fit every name.
    return reach._replace(unhidden=tuple(sorted("*" if set(glob) & set("[{\\") else glob for glob in globs)))


def _from_the_top(folder: str) -> list[str]:
    """The folder and all above it. The root is the empty text."""
    return ["", *folders_above(f"{folder}/")]


def _changes_what_is_ignored(location: Location) -> bool:
    changed = (*location.disk.written, *location.disk.filled)
    return any(posixpath.basename(path) in _IGNORE_FILES for path in changed)


def _may_ask_git(reach: Reach, location: Location) -> bool:
    """Not where the line changes what is ignored, or where the program follows links that git does not."""
    if reach.among is Among.EVERYTHING or _changes_what_is_ignored(location):
        return False
    return reach.among is not Among.UNIGNORED or not reach.follows_links


def _listed_by_git(start: str, among: Among, with_tracked: bool, location: Location) -> Listing | None:
    root = repository.work_tree(start, location)
    if root is None or is_within(start, f"{root}/.git"):
        return None
    # A search goes through an ignored folder that it is given.
    if among is Among.UNIGNORED and start != root and repository.ignored([start], location):
        return None
    modules = location.disk.text_of(f"{root}/.gitmodules")
    if among is Among.UNIGNORED and not (with_tracked or modules):
        new = repository.files_under(start, location, *_GIT_FLAGS[Among.NEW])
        ignore_files = repository.files_under(start, location, "--cached", "--", "*ignore")
        paths = None if new is None or ignore_files is None else new + ignore_files
    else:
        paths = repository.files_under(start, location, *_GIT_FLAGS[among])
    if paths is None:
        return None
    if among is not Among.UNIGNORED:
        return Listing(Walk(paths))
    # Git says nothing of what is in another repository, and `.git` itself is searched with the hidden files.
    inner = [path.rstrip("/") for path in paths if path[-1] == "/"]
    if modules:
        inner += (path for path in paths if f"= {path[len(root) + 1 :]}" in modules)
    own_config = [f"{root}/.git/config"] if start == root else []
    files = Listing(Walk([*paths, *own_config], frozenset(inner), skipped=inner))
    # Ripgrep's own files can take back what git ignores.
    own = [f"{folder}/{name}" for folder in _from_the_top(start) for name in (".ignore", ".rgignore")]
    own += files.having_any(("/.ignore", "/.rgignore"))
    return None if any("!" in location.disk.text_of(path) for path in own) else files
