"""What a line gets of git's own folder: all but its hooks and config for git's work, and else only to read."""

from collections.abc import Iterator, Sequence

from armor_tui.acts.location import Location, is_within
from armor_tui.acts.work_trees import repository_of
from armor_tui.sandbox.boundaries import entries_of
from armor_tui.sandbox.git_commands import GitCommand
from armor_tui.sandbox.profile import Access, Area

# These name code that git runs, or lead to another config that may.
_CONTROLS = ("hooks", "config", "config.worktree", "commondir")
_MOST_DEPTH = 6


def _repository(root: str, location: Location) -> str | None:
    """None for a `.git` that only claims one, since a script can write such a file in any folder of the project."""
    machine = location.machine
    found = repository_of(root, machine)
    if found is None or not location.disk.is_folder(f"{found}/objects"):
        return None
    projects = repository_of(location.real_root, machine) if location.real_root else None
    is_its_own = found == f"{root}/.git" or (projects is not None and is_within(found, projects))
    return found if is_its_own else None


def worked_in(gits: Sequence[GitCommand], location: Location, *, is_approved: bool) -> list[str]:
    """The repositories that the line's git commands may write."""
    temp = [location.machine.resolve(folder) for folder in location.machine.temp]
    roots = set()
    for git in gits:
        for root in () if git.only_reads else git.roots:
            is_in_the_project = any(is_within(root, tree) for tree in location.work_trees)
            is_in_temp = not is_within(root, location.real_home) and any(is_within(root, t) for t in temp)
            if is_approved or is_in_the_project or is_in_temp:
                roots.add(root)
    return sorted(set(filter(None, (_repository(root, location) for root in roots))))


def git_areas(repositories: Sequence[str], named: Sequence[Area], location: Location) -> Iterator[Area]:
    root = location.real_root
    projects = _repository(root, location) if root else None
    # A linked work tree's repository lies in a folder that may be hidden.
    if root and projects and not is_within(projects, root) and projects not in repositories:
        yield Area(projects, Access.READ_ONLY, "the project's repository")
    asked_for = {area.path for area in named if area.access is Access.WRITABLE}
    for repository in repositories:
        yield Area(repository, Access.WRITABLE, "git's own work")
        for path in controls_of(repository, location):
            is_hooks = path.endswith("/hooks")
            exists = location.disk.kind_of(path) is not None
            if path not in asked_for and (exists or is_hooks):
                real = location.machine.resolve(path)
                yield Area(real, Access.READ_ONLY, "git's hooks and config", is_hooks, exists, True)


def controls_of(repository: str, location: Location, depth: int = 0) -> Iterator[str]:
    """Those of its work trees and submodules too, whether they are there or not."""
    yield from (f"{repository}/{name}" for name in _CONTROLS)
    for record in entries_of(f"{repository}/worktrees", location):
        yield from (f"{record}/config.worktree", f"{record}/commondir")
    yield from _of_submodules(f"{repository}/modules", location, depth)


def _of_submodules(folder: str, location: Location, depth: int) -> Iterator[str]:
    for path in entries_of(folder, location) if depth < _MOST_DEPTH else ():
        if location.disk.kind_of(f"{path}/HEAD"):
            yield from controls_of(path, location, depth + 1)
        else:
            # A submodule's name may have slashes.
            yield from _of_submodules(path, location, depth + 1)
