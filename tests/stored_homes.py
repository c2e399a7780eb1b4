"""Home folders that earlier releases wrote."""

import json
import re
import shlex
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.support import CASES

# Sentences for people may be reworded, and a time is the test's own.
FREE_TO_CHANGE = {"reason", "note", "message", "detail", "expiresAt"}


def filled(text, home):
    return text.replace("@HOME@", str(home)).replace("@BIN@", str(Path(sys.executable).parent))


def unpack(release, home):
    stored = CASES / release / "home"
    soon = (datetime.now(UTC) + timedelta(minutes=20)).strftime("%Y-%m-%dT%H:%M:%S.000Z")
    for file in filter(Path.is_file, stored.rglob("*")):
        target = home.joinpath(*(re.sub("^dot-", ".", part) for part in file.relative_to(stored).parts))
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(re.sub(r'(?<="expiresAt": ")[^"]+', soon, filled(file.read_text(), home)))


def keeps(now, was):
    """Whether all that was printed still is. Keys and list items may have been added."""
    if isinstance(was, dict):
        return isinstance(now, dict) and all(
            key in now and (key in FREE_TO_CHANGE or keeps(now[key], value)) for key, value in was.items()
        )
    if isinstance(was, list):
        return isinstance(now, list) and all(any(keeps(each, item) for each in now) for item in was)
    return now == was


def run_hook(settings, line, cwd="/srv/shop", **more):
    command = json.loads(settings.read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    event = {
        "hook_event_name": "PreToolUse",
        "session_id": "s1",
        "cwd": str(cwd),
        "tool_name": "Bash",
        **more,
    }
    payload = json.dumps({**event, "tool_input": {"command": line}})
    printed = subprocess.run(
        shlex.split(command), input=payload, capture_output=True, text=True, check=True
    ).stdout
    return printed and json.loads(printed)["hookSpecificOutput"]["permissionDecision"]
