"""What the hook leaves for Claude Code's shell wrapper: for each sandboxed call, a grant that can be used once.

The wrapper is told a line, a folder and a session, but no call's id, and a person's own `!command` looks just like
a call. So the transcript is asked which calls are over. The wrapper loads this too, so it imports next to nothing.
"""

import marshal
import os
import time
from _blake2 import blake2b

FOLDER = "grants"
# It is there once a call has run without passing the wrapper.
SLIPPED = "slipped"
_GRANT, _USED, _BARE = ".grant", ".used", ".bare"
# Beside the grant of a call that shows no prompt: a link to its launcher, which the wrapper follows without Python.
_LAUNCHER = ".launcher"
QUOTE = "'\"'\"'"
# As long as a launcher is kept.
_KEPT_SECONDS = 3 * 24 * 3600
# A call in the background is reported as started before its wrapper has come for the grant.
_SECONDS_TO_START = 3
OPEN, RAN, STOPPED = "open", "ran", "stopped"
# The wrapper's own refusal, and the shell's when it cannot start the wrapper.
_NEVER_STARTED = ("Exit code 125", "Exit code 126", "Exit code 127")


class Grant:
    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            fields = marshal.load(file)
        self.path = path
        self.session: str = fields["session"]
        self.key: str = fields["key"]
        self.words: list[str] = fields["words"]
        self.is_held: bool = fields["is_held"]
        self.state = _state_of(fields["call_id"], fields["transcript"], fields["offset"])

    @property
    def is_used(self) -> bool:
        return os.path.exists(self.path + _USED)

    def use(self) -> bool:
        """False if another call came first."""
        try:
            os.close(os.open(self.path + _USED, os.O_CREAT | os.O_EXCL, 0o600))
        except FileExistsError:
            return False
        return True


def quoted(text: str) -> str:
    """As Claude Code quotes a line."""
    return "'" + text.replace("'", QUOTE) + "'"


def key_of(session: str, folder: str, line: str) -> str:
    """The line itself is not kept, since it may hold a secret. The wrapper's script hashes the same bytes."""
    text = "\0".join((session, os.path.realpath(folder) + "\n", quoted(line)))
    return blake2b(text.encode(errors="backslashreplace"), digest_size=16).hexdigest()


def _state_of(call_id: str, transcript: str, offset: int) -> str:
    """What the transcript says of a call. Where it says nothing, the call may still come."""
    try:
        with open(transcript, "rb") as file:
            file.seek(offset)
            entries = [entry for entry in file if b'"tool_result"' in entry and call_id.encode() in entry]
    except OSError:
        return OPEN
    for entry in entries:
        import json

        try:
            for block in json.loads(entry)["message"]["content"]:
                if block.get("tool_use_id") == call_id:
                    return (
                        RAN if _has_run(bool(block.get("is_error")), str(block.get("content"))) else STOPPED
                    )
        except (ValueError, LookupError, TypeError, AttributeError):
            continue
    return OPEN


def _has_run(is_error: bool, said: str) -> bool:
    return not is_error or (said.startswith("Exit code") and not said.startswith(_NEVER_STARTED))


def give(
    folder: str, transcript: str, key: str, words: list[str], *, is_vouched_for: bool, **fields: str | bool
) -> None:
    """`fields` are the call's id, and the others of a `Grant`."""
    offset = os.path.getsize(transcript) if os.path.isfile(transcript) else 0
    path = os.path.join(folder, f"{key}-{time.time_ns()}-{os.getpid()}")
    with open(path, "xb") as file:
        marshal.dump({**fields, "key": key, "words": words, "transcript": transcript, "offset": offset}, file)
    if is_vouched_for:
        os.symlink(words[-1], path + _GRANT + _LAUNCHER)
    os.rename(path, path + _GRANT)


def read_all(folder: str) -> list[Grant]:
    """Of those with the same key, the newest first."""
    grants = []
    for name in sorted(os.listdir(folder) if os.path.isdir(folder) else (), reverse=True):
        if name.endswith(_GRANT):
            try:
                grants.append(Grant(os.path.join(folder, name)))
            except FileNotFoundError:
                continue  # Another call has just cleared it away.
    return grants


def _bare_file(folder: str, session: str) -> str:
    return os.path.join(folder, key_of(session, "/", "") + _BARE)


def record_bare(folder: str, session: str, key: str) -> None:
    """The hook has seen this line, and it needs no sandbox."""
    with open(_bare_file(folder, session), "a") as file:
        file.write(f"{key}\n")


def is_bare(folder: str, session: str, key: str) -> bool:
    if not os.path.exists(path := _bare_file(folder, session)):
        return False
    with open(path) as file:
        return key in file.read()


def _remove(path: str) -> None:
    try:
        os.unlink(path)
    except FileNotFoundError:
        return


def _is_used_soon(alike: list[Grant]) -> bool:
    deadline = time.monotonic() + _SECONDS_TO_START
    while not any(grant.is_used or not os.path.exists(grant.path) for grant in alike):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def clear_finished(folder: str) -> None:
    """Remove the grants of calls that are over, and note if one of them ran without its grant."""
    by_key: dict[str, list[Grant]] = {}
    for grant in read_all(folder):
        by_key.setdefault(grant.key, []).append(grant)
    # Calls with the same line may have used each other's grants, so theirs go together.
    for alike in by_key.values():
        if any(grant.state == OPEN for grant in alike):
            continue
        ran = [grant for grant in alike if grant.state == RAN]
        if ran and not _is_used_soon(alike):
            with open(os.path.join(folder, SLIPPED), "w") as file:
                file.write("A call ran without passing armor's shell wrapper.\n")
        elif sum(grant.is_used for grant in alike) < len(ran):
            continue
        for grant in alike:
            for ending in ("", _USED, _LAUNCHER):
                _remove(grant.path + ending)
    for entry in os.scandir(folder) if os.path.isdir(folder) else ():
        try:
            if entry.name != SLIPPED and time.time() - os.lstat(entry).st_mtime > _KEPT_SECONDS:
                _remove(entry.path)
        except FileNotFoundError:
            continue
