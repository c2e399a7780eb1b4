"""The files and folders that an agent may not change, however a path to them is spelled."""

import os
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from armor_tui.storage.paths import SIDE_FILES, Paths
from armor_tui.version import PACKAGE_FOLDER


class AgentFiles(NamedTuple):
    """What keeps the hook installed in the agents. Only the layer above knows where that is."""

    files: tuple[Path, ...] = ()
    # For each agent, the variable that can move its folder, and that folder.
    homes: tuple[tuple[str, Path], ...] = ()
    # A regex for setting such a variable to the folder's usual name.
    usual_homes: str = "(?!)"
    # A regex for the settings inside any project, and the endings of the folders that hold them.
    project_settings: str = "(?!)"
    project_folders: tuple[str, ...] = ()
    # For each agent's program, a regex for the arguments with which it turns armor off.
    removals: Mapping[str, str] = {}


class Places(NamedTuple):
    """All that is protected, with links resolved."""

    files: set[str]
    # Protected with all that is in them.
    trees: set[str]
    # Protected themselves, but not their contents: other programs keep files in them too.
    folders: set[str]
    agents: AgentFiles


def places_of(paths: Paths, agents: AgentFiles) -> Places:
    files = [paths.policy, *(paths.folder / name for name in SIDE_FILES), *agents.files]
    # A checkout of armor is somebody's work, and an installed copy is not.
    package = [PACKAGE_FOLDER] if "site-packages" in PACKAGE_FOLDER else []
    return Places(
        {spelling(path) for path in map(str, files) for spelling in (os.path.normpath, os.path.realpath)},
        {os.path.realpath(path) for path in (str(paths.private), *package)},
        {os.path.realpath(path) for path in (paths.folder, *(home for _, home in agents.homes))},
        agents,
    )


class Guarded:
    """The protected places as one call sees them, from its working folder."""

    def __init__(self, places: Places, cwd: str) -> None:
        self._files, self.agents = places.files, places.agents
        # A folder that the agent works in, such as a repository with a policy file, is not ours alone.
        inside = f"{os.path.realpath(cwd)}/"
        folders = {folder for folder in places.folders if not inside.startswith(f"{folder}/")}
        self._parts = [
            (ours.lower().split("/"), ours in places.trees, ours in folders)
            for ours in (*places.files, *places.trees, *folders)
        ]
        # A `cd` may have failed or been in a subshell, so every folder so far stays possible.
        self._cwds = [cwd]

    def _spellings(self, text: str) -> Iterator[str]:
        if "\0" not in text and len(text) < 4096 and text.isprintable():
            for expanded in _expansions(text.removeprefix("file://"), self.agents):
                for path in {os.path.join(cwd, expanded) for cwd in self._cwds}:
                    yield from {os.path.normpath(path), os.path.realpath(path)}

    def enter(self, text: str) -> None:
        self._cwds = list(dict.fromkeys([*self._spellings(text), *self._cwds]))[:20]

    def hit(self, text: str, *, or_above: bool = False, folders: bool = True) -> bool:
        """Whether the path names something of ours or, with `or_above`, a folder that holds it.

        Without `folders`, one in which other programs keep files too does not count.
        """
        for path in self._spellings(text):
            # Lower-cased, since some file systems ignore case.
            parts = path.lower().rstrip("/").split("/")
            for own, is_tree, is_folder in self._parts:
                reaches = len(parts) == len(own) or (is_tree if len(parts) > len(own) else or_above)
                if reaches and (folders or not is_folder) and all(map(_names, parts, own)):
                    return True
            if re.search(self.agents.project_settings, path.lower()) or (
                or_above and path.lower().endswith(self.agents.project_folders)
            ):
                return True
        return False

    def might_be(self, text: str) -> bool:
        """Whether it is a protected file's name in a folder that is known only at run time."""
        folder, _, name = text.lower().rpartition("/")
        is_computed = "$" in folder or text.lower() == f"/{name}"
        return is_computed and any(file.lower().endswith(f"/{name}") for file in self._files)


def _expansions(text: str, agents: AgentFiles) -> set[str]:
    """`${NAME:-default}` is taken both ways, and a brace list as a wildcard."""
    if "$" not in text and "{" not in text:
        return {os.path.expanduser(text)}
    found = set()
    for either in (r"${\1}", r"\2"):
        plain = re.sub(r"\$\{(\w+):?[-=?]((?:[^{}]|\{\w+\})*)\}", either, text)
        for variable, home in agents.homes:
            plain = plain.replace(f"${{{variable}}}", f"${variable}").replace(f"${variable}", str(home))
        found.add(os.path.expanduser(os.path.expandvars(re.sub(r"\{[^{}]*,[^{}]*\}", "*", plain))))
    return found


def _names(pattern: str, name: str) -> bool:
    is_glob = "*" in pattern or "?" in pattern or "[" in pattern
    return pattern == name or (
        is_glob and name.startswith(".") <= pattern.startswith(".") and fnmatchcase(name, pattern)
    )
