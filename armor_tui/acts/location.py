"""Where on a machine a call is made."""

import posixpath
from functools import lru_cache

from armor_tui.acts.disk import Disk
from armor_tui.acts.machine import FileKind, Machine
from armor_tui.base.named_tuple import NamedTuple


class Location(NamedTuple):
    """The machine, and where on it a call is made."""

    machine: Machine
    cwd: str
    # The project's folder. There is none for a session that began in the home folder or above it.
    root: str | None
    # With their links resolved. They are found anew for each call, so what is cached by location follows a changed link.
    real_home: str
    real_root: str | None
    disk: Disk
    began_in: str = ""
    # The repository's other work trees, by their real paths. The linked ones are the project too.
    main_checkout: str | None = None
    linked: tuple[str, ...] = ()

    @property
    def work_trees(self) -> list[str]:
        """The real roots of the project."""
        return list(filter(None, (self.real_root, *self.linked)))

    def with_work_trees(self, *roots: str) -> "Location":
        return self._replace(linked=(*self.linked, *roots)) if roots else self

    def root_of(self, path: str) -> str | None:
        """The root of the project's innermost work tree that holds a path."""
        roots = (root for root in (self.root, *self.linked) if root and is_within(path, root))
        return max(roots, key=len, default=None)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def folders_above(path: str) -> list[str]:
    """The outermost first. The root is not among them."""
    return [path[:at] for at, sign in enumerate(path) if sign == "/" and at]


@lru_cache(maxsize=256)
def _absolute(path: str, home: str, cwd: str) -> str:
    path = home + path[1:] if path == "~" or path.startswith("~/") else path
    return "/" + posixpath.normpath(posixpath.join(cwd, path)).lstrip("/")


def location_of(
    machine: Machine, cwd: str | None = None, root: str | None = None, session_folder: str | None = None
) -> Location:
    home = machine.home
    began_in = _absolute(session_folder or cwd or root or machine.cwd, home, machine.cwd)
    # A home folder can be a work tree itself, for its dotfiles.
    folders = [_absolute(root, home, machine.cwd)] if root else [machine.work_tree_of(began_in), began_in]
    call_folder = _absolute(cwd, home, machine.cwd) if cwd else began_in
    for folder in folders:
        real = machine.resolve(folder)
        real_home = home if real == folder and is_within(folder, home) else machine.resolve(home)
        if not (is_within(home, folder) or is_within(real_home, real)):
            main, linked = _other_work_trees(real, machine)
            linked = tuple(tree for tree in linked if not is_within(real_home, tree))
            return Location(
                machine, call_folder, folder, real_home, real, Disk(machine), began_in, main, linked
            )
    return Location(machine, call_folder, None, real_home, None, Disk(machine), began_in)


def _other_work_trees(root: str, machine: Machine) -> tuple[str | None, tuple[str, ...]]:
    if not machine.exists(f"{root}/.git/worktrees") and machine.kind_of(f"{root}/.git") is not FileKind.FILE:
        return None, ()
    from armor_tui.acts.work_trees import other_work_trees

    # A proof judges hundreds of calls in a row, and a repository may have dozens of work trees.
    found: tuple[str | None, tuple[str, ...]] = machine.ask(other_work_trees, root, machine)
    return found
