"""This machine, as the reading of acts needs to know it."""

import json
import os
import stat
import time
from collections.abc import Callable
from functools import cache

from armor_tui.acts.catalogue import bundled_entries, programs_of
from armor_tui.acts.location import is_within, location_of
from armor_tui.acts.machine import Machine
from armor_tui.base.js import Json
from armor_tui.policy.rules.moment import TIME_FORMAT, Moment, moment_at
from armor_tui.storage import looking


def _has_a_link(path: str) -> bool:
    above = ""
    for name in path[1:].split("/"):
        above += f"/{name}"
        try:
            if stat.S_ISLNK(os.lstat(above).st_mode):
                return True
        except OSError:
            # Nothing under it can be looked at either.
            break
    return False


def _resolve(path: str) -> str:
    try:
        # Most paths are real as they stand, which takes half as long to find out.
        is_direct = path.startswith("/") and "//" not in path and "/.." not in path
        if is_direct and not _has_a_link(normal := os.path.normpath(path)):
            return normal
        return os.path.realpath(path)
    except (OSError, ValueError):
        return os.path.normpath(path)


def _work_tree_of(folder: str) -> str:
    above = folder
    while above != "/":
        if os.path.exists(f"{above}/.git"):
            return above
        above = os.path.dirname(above)
    return folder


def time_now() -> str:
    return time.strftime(TIME_FORMAT, time.gmtime())


def _variable_names() -> list[str]:
    return list(os.environ)


@cache
def _catalogue_with(own_entries: str) -> Callable[[str], Json]:
    """The same function for the same entries, so that two machines can be compared."""
    own: dict[str, Json] = json.loads(own_entries)

    def entries_of(program: str) -> Json:
        mine = {name: entry for name, entry in own.items() if program in programs_of(name)}
        # Of two entries for the same words the first stands, so the user's go first.
        return mine | bundled_entries(program) | mine

    return entries_of if own else bundled_entries


def this_machine(own_entries: Json = None) -> Machine:
    """`own_entries` are the user's for the catalogue, already checked."""
    home, temp = (
        os.path.normpath(os.path.expanduser("~")),
        os.path.normpath(os.environ.get("TMPDIR") or "/tmp"),
    )
    try:
        cwd = os.getcwd()
    except FileNotFoundError:
        cwd = home
    own_temp = [temp] if temp.startswith("/") and not is_within(home, temp) else []
    catalogue = _catalogue_with(json.dumps(own_entries or {}))
    return Machine(
        home,
        cwd,
        (*Machine().temp, *own_temp),
        _resolve,
        _work_tree_of,
        os.path.lexists,
        looking.walk,
        catalogue,
        os.getenv,
        looking.kind_of,
        looking.names_in,
        looking.read,
        looking.git,
        _variable_names,
        now=time_now,
    )


def this_moment(folder: str | None = None) -> Moment:
    return moment_at(location_of(this_machine(), folder))
