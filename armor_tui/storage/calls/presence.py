"""What the hook remembers between calls: whether an editor is open, and where each session began."""

import json
import os
import re
import time
from contextlib import suppress
from pathlib import Path

from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.storage.files import private_folder, write_atomically
from armor_tui.storage.paths import Paths

HEARTBEAT_SECONDS = 2
_SESSION_SECONDS = 30 * 86400


def announce_editor(paths: Paths) -> None:
    # An open editor must not be what creates the data folder, or brings back a deleted one.
    with suppress(OSError, ArmorError):
        if paths.folder.is_dir():
            (private_folder(paths, "editors") / str(os.getpid())).touch()


def retire_editor(paths: Paths) -> None:
    with suppress(OSError):
        (paths.private / "editors" / str(os.getpid())).unlink()


def is_editor_open(paths: Paths) -> bool:
    with suppress(OSError):
        return any(
            time.time() - file.stat().st_mtime < 3 * HEARTBEAT_SECONDS
            for file in (paths.private / "editors").iterdir()
        )
    return False


def _session_name(session: str) -> str:
    return re.sub(r"[^\w-]", "_", session, flags=re.ASCII)[:200]


def session_folder(paths: Paths, session: str) -> str | None:
    with suppress(OSError):
        return os.fsdecode((paths.private / "sessions" / _session_name(session)).read_bytes()) or None
    return None


def record_session_folder(paths: Paths, session: str, folder: str) -> None:
    with suppress(OSError, ArmorError, ValueError):
        records = private_folder(paths, "sessions")
        with (records / _session_name(session)).open("xb") as file:
            file.write(os.fsencode(folder))
        for record in records.iterdir():
            if time.time() - record.stat().st_mtime > _SESSION_SECONDS:
                record.unlink()


def session_root(paths: Paths, session: str) -> str | None:
    return session_folder(paths, f"root-of-{session}")


def record_session_root(paths: Paths, session: str, root: str) -> None:
    record_session_folder(paths, f"root-of-{session}", root)


def shared_files_seen(paths: Paths, session: str) -> list[Json]:
    seen = []
    for line in (session_folder(paths, f"shared-in-{session}") or "").split("\n"):
        with suppress(ValueError):
            seen.append(json.loads(line))
    return seen


def record_shared_file(paths: Paths, session: str, seen: Json) -> None:
    """A line is added, so that calls which run side by side lose none."""
    with suppress(OSError, ArmorError):
        record = private_folder(paths, "sessions") / _session_name(f"shared-in-{session}")
        with record.open("ab", buffering=0) as file:
            file.write(f"\n{json.dumps(seen)}".encode())


def has_found_a_secret(paths: Paths, session: str) -> bool:
    """Whether a search of this session was stopped because a secret has the words that it looked for."""
    return session_folder(paths, f"found-by-{session}") is not None


def record_found_a_secret(paths: Paths, session: str) -> None:
    record_session_folder(paths, f"found-by-{session}", "yes")


def told_of_the_sandbox(paths: Paths, session: str) -> Path:
    """A file that is there once the agent has been told. The sandbox's launcher may make it too."""
    return paths.private / "sessions" / _session_name(f"told-to-{session}")


def record_told_of_the_sandbox(paths: Paths, session: str) -> None:
    record_session_folder(paths, f"told-to-{session}", "yes")


def away_until(paths: Paths) -> float | None:
    """None unless the person is away. Infinite until they say that they are back."""
    with suppress(OSError, ValueError):
        if (until := float((paths.private / "away").read_bytes())) > time.time():
            return until
    return None


def set_away(paths: Paths, until: float) -> None:
    """A time that has passed ends it."""
    write_atomically(private_folder(paths) / "away", repr(until).encode())
