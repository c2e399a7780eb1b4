"""The files and folders that an agent may not change, however a path to them is spelled."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from armor_tui.agents.homes import AGENTS, HOME_VARIABLES, home_of, hooks_file, servers_file
from armor_tui.storage.paths import SIDE_FILES, Paths

_PROJECT_SETTINGS = r"/\.codex/(hooks\.json|config\.toml)$|/\.claude/settings[\w.]*\.json$"
_PROJECT_FOLDERS = ("/.codex", "/.claude")


class Guarded:
    def __init__(self, paths: Paths, cwd: str) -> None:
        files = [
            paths.policy,
            *(paths.folder / name for name in SIDE_FILES),
            *map(hooks_file, AGENTS),
            *map(servers_file, AGENTS),
        ]
        package = [__file__.rpartition("/agents/")[0]] if "site-packages" in __file__ else []
        own_files = {
            spelling(path) for path in map(str, files) for spelling in (os.path.normpath, os.path.realpath)
        }
        trees = {os.path.realpath(path) for path in (str(paths.private), *package)}
        # A folder that the agent works in, such as a repository with a policy file, is not ours alone.
        homes = (os.path.realpath(path) for path in (paths.folder, *map(home_of, AGENTS)))
        folders = {folder for folder in homes if not f"{os.path.realpath(cwd)}/".startswith(f"{folder}/")}
        self._parts = [
            (ours.lower().split("/"), ours in trees, ours in folders)
            for ours in (*own_files, *trees, *folders)
        ]
        # A `cd` may have failed or been in a subshell, so every folder so far stays possible.
        self._cwds = [cwd]

    def _spellings(self, text: str) -> Iterator[str]:
        if "\0" not in text and len(text) < 4096 and text.isprintable():
            for expanded in _expansions(text.removeprefix("file://")):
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
            if re.search(_PROJECT_SETTINGS, path.lower()) or (
                or_above and path.lower().endswith(_PROJECT_FOLDERS)
            ):
                return True
        return False


def _expansions(text: str) -> set[str]:
    """`${NAME:-default}` is taken both ways, and a brace list as a wildcard."""
    if "$" not in text and "{" not in text:
        return {os.path.expanduser(text)}
    found = set()
    for either in (r"${\1}", r"\2"):
        plain = re.sub(r"\$\{(\w+):?[-=?]((?:[^{}]|\{\w+\})*)\}", either, text)
        for agent, variable in HOME_VARIABLES.items():
            plain = plain.replace(f"${{{variable}}}", f"${variable}").replace(
                f"${variable}", str(home_of(agent))
            )
        found.add(os.path.expanduser(os.path.expandvars(re.sub(r"\{[^{}]*,[^{}]*\}", "*", plain))))
    return found


def _names(pattern: str, name: str) -> bool:
    is_glob = "*" in pattern or "?" in pattern or "[" in pattern
    return pattern == name or (
        is_glob and name.startswith(".") <= pattern.startswith(".") and fnmatchcase(name, pattern)
    )
