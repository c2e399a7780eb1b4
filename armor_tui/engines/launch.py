"""From a profile to the words that run a command inside it."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from armor_tui.base.errors import ArmorError
from armor_tui.sandbox.profile import Access, Area, Profile
from armor_tui.storage.files import private_folder, remove_unused, writing
from armor_tui.storage.paths import Paths, config_folder
from armor_tui.version import PACKAGE_FOLDER


def own_paths(paths: Paths, agent_homes: Iterable[Path | str]) -> list[str]:
    """armor's files, code and Python, and the agents' settings folders, with their links resolved."""
    files = [paths.folder, paths.personal.folder, paths.policy]
    settings = [config_folder(), Path.home() / ".config" / config_folder().name]
    libraries = [folder for folder in sys.path if folder.endswith(("site-packages", "dist-packages"))]
    code = [PACKAGE_FOLDER, sys.prefix, sys.base_prefix, sys.executable, *libraries]
    if os.path.basename(sys.argv[0]).startswith("armor"):
        code.append(sys.argv[0])
    return sorted({os.path.realpath(path) for path in (*files, *settings, *code, *agent_homes)})


def find_engine() -> str | None:
    from armor_tui.engines import bubblewrap, seatbelt

    places = seatbelt.PLACES if sys.platform == "darwin" else bubblewrap.PLACES
    return next((path for path in places if os.access(path, os.X_OK)), None)


def prepare(paths: Paths, profile: Profile, note: str = "", said: Path | None = None) -> list[str]:
    """The words to put before a command to run it inside.

    `note` is printed if the command fails, and the file `said` is then made.
    """
    from armor_tui.engines import bubblewrap, scripts

    engine = find_engine()
    if engine is None:
        raise ArmorError("the sandbox's engine is not installed. `armor doctor` says how to install it.")
    folder = private_folder(paths, "launchers")
    if profile.git_ignores:
        profile = _with_excludes_file(profile, _keep(folder, os.fsencode(profile.git_ignores), "ignore"))
    if engine in bubblewrap.PLACES:
        profile = _mountable(profile)
        filter_file = None
        if os.uname().machine in bubblewrap.FILTERED_PROCESSORS:
            filter_file = _keep(folder, bubblewrap.typing_filter(), "bpf")
        # One lock for each project, so that a long call in one leaves no folders in another.
        project = min(map(os.path.dirname, scripts.placeholders(profile)), key=len, default="")
        lock = _keep(folder, os.fsencode(project), "lock")
        script = scripts.for_bubblewrap(engine, profile, lock, filter_file)
    else:
        script = scripts.for_seatbelt(engine, profile)
    reporter = [
        sys.executable,
        "-I",
        "-m",
        "armor_tui.engines.appeared",
        str(paths.policy),
        str(paths.folder),
    ]
    script += scripts.ending(profile, note, reporter, said)
    if "\0" in script:
        raise ArmorError("a path or a variable for the sandbox has a NUL in it. Remove it from the call.")
    return ["/bin/sh", _keep(folder, os.fsencode(script), "sh")]


def _with_excludes_file(profile: Profile, file: str) -> Profile:
    """After the settings that the environment gives git already."""
    given = os.environ.get("GIT_CONFIG_COUNT", "")
    count, file = int(given) if given.isdecimal() else 0, os.path.realpath(file)
    setting = (
        (f"GIT_CONFIG_KEY_{count}", "core.excludesFile"),
        (f"GIT_CONFIG_VALUE_{count}", file),
        ("GIT_CONFIG_COUNT", str(count + 1)),
    )
    area = Area(file, Access.READ_ONLY, "what git is to ignore", is_folder=False)
    return profile._replace(areas=(*profile.areas, area), set_variables=(*profile.set_variables, *setting))


def _mountable(profile: Profile) -> Profile:
    """Without the absent paths that neither we nor the command could make, and what the system hides already."""
    areas: list[Area] = []
    for area in profile.areas:
        if area.access is Access.HIDDEN and area.exists and _is_out_of_reach(area.path):
            continue
        if area.exists or os.path.lexists(area.path):
            areas.append(area)
        elif _can_be_made(area.path):
            is_open_around = Profile(tuple(areas)).access_to(area.path) is Access.WRITABLE
            if area.access is Access.WRITABLE or is_open_around:
                areas.append(area)
    pinned = (path for path in profile.pinned if os.path.lexists(path) or _can_be_made(path))
    return profile._replace(areas=tuple(areas), pinned=tuple(pinned))


def _is_out_of_reach(path: str) -> bool:
    """As `/etc/shadow` is. Each mount costs time. An owner could change the mode, so the path must be root's."""
    try:
        is_roots = os.stat(path).st_uid == 0 and os.geteuid() != 0
    except OSError:
        return False
    is_open = any(os.access(path, mode) for mode in (os.R_OK, os.W_OK, os.X_OK))
    return is_roots and not is_open and not os.access(os.path.dirname(path), os.W_OK)


def _can_be_made(path: str) -> bool:
    while not os.path.exists(path):
        path = os.path.dirname(path)
    if os.statvfs(path).f_flag & os.ST_RDONLY:
        return False
    return os.access(path, os.W_OK) or os.stat(path).st_uid == os.geteuid()


def _keep(folder: Path, content: bytes, suffix: str) -> str:
    """A file that is named after its content, so that calls with the same profile share it."""
    # hashlib takes long to import, and this has no use for its OpenSSL.
    from _blake2 import blake2b

    path = folder / f"{blake2b(content, digest_size=16).hexdigest()}.{suffix}"
    with writing(path):
        if path.exists() and path.read_bytes() == content:
            os.utime(path)
            return str(path)
        remove_unused(folder)
        temporary = folder / f"{os.urandom(8).hex()}.tmp"
        temporary.write_bytes(content)
        os.replace(temporary, path)
    return str(path)
