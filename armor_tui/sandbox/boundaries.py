"""The paths at which a verdict can change: the places, what the rules name, and each secret and control."""

import posixpath
from collections.abc import Iterable, Iterator

from armor_tui.acts import repository, sensitive
from armor_tui.acts.act import Kind
from armor_tui.acts.disk import Listing, escaped
from armor_tui.acts.listings import is_installed, listings
from armor_tui.acts.location import Location, is_within
from armor_tui.acts.machine import Walk
from armor_tui.acts.reach import Reach
from armor_tui.acts.sensitive_files import hook_folders, is_secret_file
from armor_tui.policy.rules.conditions import PLACE_NAMES
from armor_tui.policy.rules.rule import Effect, RuleSet

# Secrets in home that lie deeper than a dot-folder's own files. Each is still held to `sensitive.py`.
_DEEP_SECRETS = (
    ".config/*/*",
    ".config/*/.*",
    ".config/*/*/[CLW]*",
    ".config/*/*/Network",
    ".config/*/*/Network/Cookies*",
    ".config/BraveSoftware/*/*/[CLW]*",
    ".config/sops/age/*",
    ".local/share/opencode/*",
    ".mozilla/firefox/*/*",
    ".thunderbird/*/*",
    "Library/*",
    "Library/Application Support/*/*/*/[CLWckl]*",
)
_SYSTEM_SECRETS = (
    "/etc/*shadow*",
    "/etc/ssh/*_key",
    "/etc/ssl/private",
    "/etc/security/opasswd",
    "/run/secrets",
)
# Every control's path has one of these, or is in a git folder or among the hooks.
_CONTROL_HINTS = ("/.", "lefthook", "opencode.json", ".code-workspace")
_HINTS = (*sensitive.SECRET_HINTS, *_CONTROL_HINTS)
_FILE_KINDS = (None, Kind.READ, Kind.USE, Kind.WRITE, Kind.DELETE)


def entries_of(folder: str, location: Location) -> list[str]:
    return [posixpath.join(folder, name) for name in location.disk.once(location.machine.names_in, folder)]


def named_by(lists: Iterable[RuleSet], location: Location) -> Iterator[str]:
    """The outermost paths that each pattern covers. One that is spelled out counts though it is not there."""
    patterns = {
        (text, rule.effect is Effect.ALLOW)
        for rules in lists
        for rule in rules.act_rules
        if rule.act and rule.act.kind in _FILE_KINDS
        for text in rule.act.places
        if text not in PLACE_NAMES
    }
    if patterns:
        from armor_tui.acts.pattern_paths import paths_covered_by

        for text, is_allow in sorted(patterns):
            yield from paths_covered_by(text, location, is_allow=is_allow)


def secrets_under(folder: str, location: Location) -> list[str]:
    """One that git tracks is left out: `git show` prints it anyway, and git would commit its mask."""
    found = []
    for listing in listings(Reach(start=folder), location, wanted=_HINTS):
        for path in listing.having_any(sensitive.SECRET_HINTS):
            # A folder called `.env` is a virtual environment, and git cannot work without its config.
            is_needed = ".git/" in path or (path in listing.folders and path.endswith("env"))
            if not (is_needed or is_installed(path, location)) and is_secret_file(path, location):
                found.append(path)
    tracked = repository.tracked(found, location)
    return [path for path in found if path not in tracked]


def known_secrets(location: Location, own_paths: Iterable[str]) -> Iterator[str]:
    """Those in home's dot-folders, in temp and in the system. These folders are too large to go through."""
    disk, home = location.disk, location.real_home
    near = entries_of(home, location)
    near += (inner for path in near[:] if "/." in path[len(home) :] for inner in entries_of(path, location))
    # An agent's settings folder stays in sight wherever it has been moved to, and may hold its login.
    near += (path for own in own_paths if not own.endswith("-packages") for path in entries_of(own, location))
    temp = {location.machine.resolve(folder) for folder in location.machine.temp}
    near += (path for folder in temp for path in entries_of(folder, location))
    for glob in (*(f"{escaped(home)}/{each}" for each in _DEEP_SECRETS), *_SYSTEM_SECRETS):
        near += disk.matches(glob) or ()
    for path in Listing(Walk(near)).having_any(sensitive.SECRET_HINTS):
        is_gits_config = path.endswith(("gitconfig", "git/config"))
        if not is_gits_config and is_secret_file(path, location) and not path.endswith("/.git/config"):
            yield path


def links_among(named: set[str], found: set[str], location: Location) -> list[str]:
    """The paths that go through a link, of those that rules name and of the secrets and controls that were found."""
    resolve = location.machine.resolve
    links = [path for path in named if resolve(path) != path]
    for path in found - named:
        if (real := resolve(path)) == path:
            continue
        if is_secret_file(path, location):
            # As with `.env` that leads to a committed example: git must see what it tracks.
            if not repository.tracked([real], location):
                links.append(path)
        elif sensitive.is_control(path):
            links.append(path)
    return sorted(links)


def controls_under(root: str, location: Location) -> Iterator[str]:
    """The outermost ones in a work tree, and the hooks that git is told to run."""
    yield from (folder for folder in hook_folders(root, location) if not is_within(root, folder))
    for listing in listings(Reach(start=root), location, wanted=_HINTS):
        outer: list[str] = []
        for path in sorted(listing.having_any(_CONTROL_HINTS), key=lambda path: path.split("/")):
            if path.endswith("/.claude/worktrees"):
                # Not a control, though its folder is. Each work tree in it has controls of its own.
                yield path
                outer.clear()
                continue
            is_in_a_control = bool(outer) and is_within(path, outer[-1])
            if not (is_in_a_control or is_installed(path, location)) and sensitive.is_control(
                path[len(root) :]
            ):
                outer.append(path)
                yield path
