"""The log of the hook's decisions: local, private to the user, masked, and bounded in size."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path

from armor_tui.base import js
from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.base.text import shorten
from armor_tui.policy.call import Call
from armor_tui.policy.masking import masked, masked_reason
from armor_tui.policy.rules.rule import Effect
from armor_tui.storage.files import private_folder
from armor_tui.storage.machine import time_now
from armor_tui.storage.paths import Paths

KEPT_CALLS = 100_000
# A file is put by once it has this size, under a name that says how many calls it holds.
FILE_BYTES, _MOST_FILES = 4 * 2**20, 100
_MAX_TEXT, _MAX_ITEMS, _MAX_LINE = 2000, 50, 20_000
# All that is left of a patch is its paths, and a verdict needs each of them.
_MAX_PATCH = 100_000


def log_files(paths: Paths) -> list[Path]:
    """The oldest first, and last the current one. Releases up to 0.2.0 put one by as `activity.1.jsonl`."""
    older = paths.private.glob("activity.*.jsonl")
    return [*sorted(older, key=lambda path: (path.name != "activity.1.jsonl", path.name)), _current(paths)]


def _current(paths: Paths) -> Path:
    return paths.private / "activity.jsonl"


def _calls_in(path: Path) -> int:
    data = path.read_bytes()
    return data.count(b"\n") - data.count(b'"outcome": "hold"') - data.count(b'{"answer": ')


def _put_by(paths: Paths) -> None:
    """The oldest files go once the others have enough calls."""
    # Counted only once it is out of the way, since another hook may be putting it by too.
    taken = _current(paths).replace(paths.private / f"activity.{time.time_ns()}.jsonl")
    taken.replace(taken.with_stem(f"{taken.stem}-{_calls_in(taken)}"))
    calls = 0
    for newer, path in enumerate(reversed(log_files(paths)[:-1])):
        if calls >= KEPT_CALLS or newer >= _MOST_FILES:
            path.unlink()
        elif (number := path.stem.partition("-")[2]).isdecimal():
            calls += int(number)


def _cut(value: Json, limit: int) -> Json:
    if isinstance(value, dict):
        return {shorten(key, 100): _cut(item, limit) for key, item in list(value.items())[:_MAX_ITEMS]}
    if isinstance(value, list):
        return [_cut(item, limit) for item in value[:_MAX_ITEMS]]
    return shorten(value, limit) if isinstance(value, str) else value


def log_decision(paths: Paths, call: Call, decision: Effect, **facts: Json) -> None:
    # Masked before it is cut, so that sizes are true, and no secret is cut in half and missed.
    kept = masked(call).input
    is_patch = any("*** Begin Patch" in text for text in js.strings(kept))
    safe = call._replace(input=_cut(kept, _MAX_PATCH if is_patch else _MAX_TEXT))
    if len(json.dumps(safe.input)) > _MAX_LINE + (_MAX_PATCH if is_patch else 0):
        safe = safe._replace(input={"omitted": "too large to log"})
    entry = {
        "time": time_now(),
        "decision": decision,
        **facts,
        **safe.to_json(),
        "reason": masked_reason(facts.get("reason") or ""),
        "masked": True,
    }
    _append(paths, entry)


def log_answer(paths: Paths, held_id: str, *, is_approved: bool) -> None:
    """A person's answer to a call that waits. The call itself may be retried much later, or never."""
    _append(paths, {"answer": "approved" if is_approved else "refused", "held": held_id, "time": time_now()})


def _append(paths: Paths, entry: dict[str, Json]) -> None:
    current, mode = _current(paths), os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NONBLOCK
    with suppress(OSError, ArmorError):
        private_folder(paths)
        # One write to a file opened for appending, so that the lines of several hooks do not mix.
        with open(os.open(current, mode, 0o600), "ab", buffering=0) as file:
            file.write(json.dumps(entry).encode() + b"\n")
            if file.tell() > FILE_BYTES and current.stat().st_size > FILE_BYTES:
                _put_by(paths)
