"""Sockets through which a process could act as the person. A read-only mount does not stop it from connecting."""

import re
from collections.abc import Collection, Iterator

from armor_tui.acts.disk import escaped
from armor_tui.acts.location import Location, is_within
from armor_tui.sandbox.boundaries import entries_of
from armor_tui.sandbox.profile import Access, Area

# Each leads to such a socket, or holds the key to one. X11's and the bus's may be abstract, with no file to hide.
VARIABLES = """
SSH_AUTH_SOCK GPG_AGENT_INFO DBUS_SESSION_BUS_ADDRESS TMUX STY DISPLAY WAYLAND_DISPLAY XAUTHORITY DOCKER_HOST CONTAINER_HOST
""".split()
DOCKER = ("$DOCKER_HOST", "$CONTAINER_HOST")
_DOCKER_PATHS = """
/run/docker.sock /var/run/docker.sock /run/docker /run/podman /run/containerd RUNTIME/docker.sock RUNTIME/podman
~/.docker/run ~/.docker/desktop ~/.colima ~/.orbstack/run ~/.rd/docker.sock
""".split()
_OTHER_PATHS = """
/run/screen /run/dbus /run/tmux TEMP/ssh-* TEMP/tmux-* TEMP/screens TEMP/uscreens TEMP/.X11-unix TEMP/dbus-*
TEMP/com.apple.launchd.* TEMP/vscode-ssh-auth-* TEMP/vscode-ipc-* ~/.screen ~/.Xauthority ~/.1password ~/.ssh/agent
~/.gnupg/S.*
""".split()
_PATH_VARIABLES = (
    "SSH_AUTH_SOCK",
    "DBUS_SESSION_BUS_ADDRESS",
    "TMUX",
    "SCREENDIR",
    "XAUTHORITY",
    "DOCKER_HOST",
    "CONTAINER_HOST",
)


def _runtime_folders(location: Location) -> list[str]:
    own = location.machine.variables("XDG_RUNTIME_DIR") or ""
    is_apart = (
        own.startswith("/") and own not in location.machine.temp and not is_within(location.real_home, own)
    )
    return [*entries_of("/run/user", location), *([own] if is_apart else [])]


def _found(patterns: list[str], location: Location) -> Iterator[str]:
    moved = filter(None, [location.machine.variables("TMUX_TMPDIR")])
    starts = {
        "~": [location.real_home],
        "TEMP": [*location.machine.temp, *moved],
        "RUNTIME": _runtime_folders(location),
        "": [""],
    }
    for pattern in patterns:
        start, _, rest = pattern.partition("/")
        for folder in starts[start]:
            yield from location.disk.matches(f"{escaped(folder)}/{rest}") or ()


def _named_by(variable: str, location: Location) -> list[str]:
    value = location.machine.variables(variable) or ""
    found = re.match(r"(?:unix://|unix:path=)?(/[^,;]*)", value) if value else None
    return [found[1]] if found and location.disk.kind_of(found[1]) else []


def socket_areas(credentials: Collection[str], location: Location) -> Iterator[Area]:
    """All are hidden, but for those that go with the line's credentials."""
    disk, resolve = location.disk, location.machine.resolve
    docker = list(_found(_DOCKER_PATHS, location))
    wanted = [
        path for name in _PATH_VARIABLES if f"${name}" in credentials for path in _named_by(name, location)
    ]
    if DOCKER[0] in credentials:
        wanted += docker
    if "~/.gnupg" in credentials:
        wanted += _found(["RUNTIME/gnupg", "~/.gnupg/S.*"], location)
    kept = set(map(resolve, wanted))
    # Some version managers put programs in the runtime folder.
    programs = [folder for folder in (location.machine.variables("PATH") or "").split(":") if folder]
    needed = (*kept, *programs, *location.work_trees, location.real_home)
    hidden = [*docker, *_found(_OTHER_PATHS, location)]
    hidden += (path for name in _PATH_VARIABLES for path in _named_by(name, location))
    hidden += (path for folder in _runtime_folders(location) for path in entries_of(folder, location))
    for path in sorted(kept):
        yield Area(path, Access.READ_ONLY, "a socket that the call needs", disk.is_folder(path))
    for path in sorted(set(map(resolve, hidden))):
        if disk.kind_of(path) and not any(is_within(each, path) for each in needed):
            yield Area(
                path, Access.HIDDEN, "a socket that acts as you", disk.is_folder(path), only_closes=True
            )
