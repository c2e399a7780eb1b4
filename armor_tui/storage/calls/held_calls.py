"""Held calls and a person's answers, as files that any number of hooks and editors can share.

`ID.json` asks, and so does `ID.queued`, which outlasts a night away. `ID.once`, `ID.ticket` and `ID.rejected` answer,
and hold the full key of the call they are for. `ID.given` keeps the question beside `ID.ticket`, to list it by.
"""

import json
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from armor_tui.base import js
from armor_tui.policy.call import Call, Scope
from armor_tui.policy.judging.verdict import Verdict
from armor_tui.policy.masking import masked, masked_reason
from armor_tui.policy.tools import canonical
from armor_tui.storage.files import private_folder, write_atomically, writing
from armor_tui.storage.paths import Paths

ASKED, ONCE, FOR_TICKET, REJECTED = "json", "once", "ticket", "rejected"
QUEUED, _GIVEN = "queued", "given"
_LIFETIMES = {FOR_TICKET: 30 * 86400, _GIVEN: 30 * 86400, QUEUED: 7 * 86400} | dict.fromkeys(
    (ASKED, ONCE, REJECTED), 30 * 60
)


class Held(NamedTuple):
    key: str
    call: Call
    reason: str
    since: float

    @property
    def id(self) -> str:
        return id_of(self.key)


def key_of(call: Call, verdict: Verdict | None = None) -> str:
    """The same for a retry of the same call on the same branch, cluster or account.

    The agent words a shell call's description anew each time.
    """
    essence = (
        call.input
        if call.line is None
        else {key: value for key, value in call.input.items() if key != "description"}
    )
    *scope, root = call.scope._replace(session_folder=None)
    # Stored answers hold keys that were made from a scope with no root.
    aims = (
        sorted({f"{each.act.on.remote} {each.act.on}" for each in verdict.acts if each.act.on})
        if verdict
        else []
    )
    return js.fingerprint([canonical(call.tool), essence, [*scope, root] if root else scope, *aims])


def id_of(key: str) -> str:
    return key[:8]


def _path(paths: Paths, key: str, state: str) -> Path:
    return paths.private / "approvals" / f"{id_of(key)}.{state}"


def _is_fresh(path: Path) -> bool:
    return time.time() - path.stat().st_mtime < _LIFETIMES.get(path.suffix[1:], 60)


def is_asked(paths: Paths, key: str) -> bool:
    return _path(paths, key, ASKED).exists()


def ask(paths: Paths, key: str, call: Call, reason: str, state: str = ASKED) -> None:
    for path in private_folder(paths, "approvals").iterdir():
        with suppress(OSError):
            if not _is_fresh(path):
                path.unlink()
    request = {
        "key": key,
        "tool": call.tool,
        "input": masked(call, for_approval=True).input,
        "scope": call.scope,
        "reason": masked_reason(reason),
        "masked": True,
    }
    withdraw(paths, key)
    write_atomically(_path(paths, key, state), json.dumps(request).encode())


def withdraw(paths: Paths, key: str, states: Iterable[str] = (ASKED, QUEUED)) -> None:
    for state in states:
        with suppress(OSError):
            _path(paths, key, state).unlink()


def _read(paths: Paths, *states: str) -> list[Held]:
    held = []
    for path in (path for state in states for path in (paths.private / "approvals").glob(f"*.{state}")):
        with suppress(OSError, ValueError, LookupError, TypeError):
            if _is_fresh(path):
                request = json.loads(path.read_bytes())
                call = Call(request["tool"], request["input"], Scope(*request["scope"]))
                reason = str(request["reason"])
                # Releases up to 0.2.0 stored more of a call.
                if not request.get("masked"):
                    call, reason = masked(call, for_approval=True), masked_reason(reason)
                held.append(Held(request["key"], call, reason, path.stat().st_mtime))
    return sorted(held, key=lambda each: each.since)


def waiting(paths: Paths) -> list[Held]:
    """Oldest first."""
    return _read(paths, ASKED, QUEUED)


def standing(paths: Paths) -> list[Held]:
    """The calls that are approved for the rest of their session. Releases up to 0.2.0 kept only the key."""
    known, found = {each.key: each for each in _read(paths, _GIVEN)}, []
    for path in sorted((paths.private / "approvals").glob(f"*.{FOR_TICKET}")):
        with suppress(OSError, ValueError):
            if _is_fresh(path):
                key = path.read_text()
                found.append(
                    known.get(key) or Held(key, Call("(not recorded)", {}), "", path.stat().st_mtime)
                )
    return found


def take_back(paths: Paths, key: str) -> None:
    with writing(path := _path(paths, key, FOR_TICKET)):
        path.unlink(missing_ok=True)
    withdraw(paths, key, [_GIVEN])


def answer(paths: Paths, key: str, state: str) -> None:
    for asked in (ASKED, QUEUED) if state == FOR_TICKET else ():
        with suppress(OSError):
            write_atomically(_path(paths, key, _GIVEN), _path(paths, key, asked).read_bytes())
    write_atomically(_path(paths, key, state), key.encode())
    withdraw(paths, key)


def take_answer(paths: Paths, key: str) -> str | None:
    """A one-time answer goes to whichever hook manages to remove it."""
    for state in (REJECTED, FOR_TICKET, ONCE):
        path = _path(paths, key, state)
        with suppress(OSError):
            if _holds(path, key):
                if state != FOR_TICKET:
                    path.unlink()
                return state
    return None


def has_answer(paths: Paths, key: str) -> bool:
    return any(_holds(_path(paths, key, state), key) for state in (REJECTED, FOR_TICKET, ONCE))


def _holds(path: Path, key: str) -> bool:
    with suppress(OSError):
        return _is_fresh(path) and path.read_bytes() == key.encode()
    return False
