"""Looking at this machine's disk. Nothing here writes, blocks on a pipe, or runs a project's code."""

import os
import stat
from collections.abc import Sequence
from contextlib import suppress
from operator import attrgetter

from armor_tui.acts.machine import FileKind, Walk

MOST_PATHS = 250_000
_LARGEST_FILE, _GIT_SECONDS = 4 * 2**20, 5
# Not the PATH, which may lead into the project.
_GIT_FOLDERS = ("/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin", "/run/current-system/sw/bin")
# A repository's own configuration can name a monitor to start, and a remote to fetch missing objects from.
_GIT_SETTINGS = ("-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "-c", "protocol.allow=never")
_path_of, _name_of = attrgetter("path"), attrgetter("name")
_GIT_VARIABLES = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}


def kind_of(path: str) -> FileKind | None:
    try:
        mode = os.stat(path).st_mode
    except (OSError, ValueError):
        return None
    if stat.S_ISDIR(mode):
        return FileKind.FOLDER
    return FileKind.FILE if stat.S_ISREG(mode) else FileKind.OTHER


def names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def read(path: str) -> bytes | None:
    # What these hold depends on who reads them.
    if kind_of(path) is not FileKind.FILE or os.path.realpath(path).startswith(("/proc/", "/sys/")):
        return None
    with suppress(OSError), open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
        if os.fstat(file.fileno()).st_size <= _LARGEST_FILE:
            return file.read()
    return None


def walk(folder: str, skipped_names: frozenset[str]) -> Walk | None:
    paths: list[str] = []
    names, folders, links, skipped = [folder], [], [], []
    waiting = [folder]
    while waiting:
        above = waiting.pop()
        entries = entries_of(above)
        paths += map(_path_of, entries)
        names += map(_name_of, entries)
        for entry in [each for each in entries if not each.is_file(follow_symlinks=False)]:
            if entry.is_symlink():
                links.append(entry.path)
            elif entry.is_dir():
                folders.append(entry.path)
                if entry.name in skipped_names:
                    skipped.append(entry.path)
                elif not is_gits_objects(entry.path):
                    waiting.append(entry.path)
        if len(paths) > MOST_PATHS:
            return None
    return Walk(paths, frozenset(folders), frozenset(links), skipped, names)


def is_gits_objects(folder: str) -> bool:
    """They are many, packed, and named by their hashes, so no walk enters them."""
    return folder.endswith("/.git/objects")


def entries_of(folder: str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except (OSError, ValueError):
        # A folder that we cannot list is closed to the call too.
        return []


def git(folder: str, words: Sequence[str], given: bytes) -> bytes | None:
    import subprocess

    programs = (f"{place}/git" for place in _GIT_FOLDERS)
    if (program := next((each for each in programs if os.access(each, os.X_OK)), None)) is None:
        return None
    # The person's own settings are found through these.
    names = (
        name for name in os.environ if name in ("HOME", "XDG_CONFIG_HOME") or name.startswith("GIT_CONFIG_")
    )
    variables = {name: os.environ[name] for name in names}
    try:
        done = subprocess.run(
            [program, *_GIT_SETTINGS, "-C", folder, *words],
            input=given,
            capture_output=True,
            env=variables | _GIT_VARIABLES,
            timeout=_GIT_SECONDS,
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    return done.stdout if done.returncode == 0 else None
