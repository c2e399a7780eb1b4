"""One hook event, with the flags and the scope that it comes with."""

import json
import os
from contextlib import suppress

from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.policy.call import Scope
from armor_tui.storage.calls import presence
from armor_tui.storage.paths import find_paths

# The agent gives up on the hook after this long, and may then run the call.
HOOK_TIMEOUT = 600
_LONGEST_WAIT = HOOK_TIMEOUT - 60


def read_flags(words: list[str]) -> dict[str, str]:
    """By hand, since argparse takes a tenth of the hook's time to import."""
    flags = {}
    rest = iter(words)
    for word in rest:
        name, equals, value = word.partition("=")
        if name not in ("--auto-approve", "--wait", "--policy", "--data"):
            raise ArmorError(
                f"its hook was given {word}, which is none of its flags. Run `armor install` again."
            )
        flags[name] = value if equals or name == "--auto-approve" else next(rest, "")
    return flags


class Request:
    def __init__(self, agent: str, words: list[str], payload: dict[str, Json]) -> None:
        flags = read_flags(words)
        self.agent, self.payload, self.event = agent, payload, payload["hook_event_name"]
        self.auto_approve, self.is_pinned = "--auto-approve" in flags, "--policy" in flags
        self.paths = find_paths(flags.get("--policy"), data=flags.get("--data"))
        if not flags.get("--wait", "0").replace(".", "", 1).isdecimal():
            raise ArmorError("its hook's --wait is not a number of seconds.")
        self.wait = min(float(flags["--wait"]), _LONGEST_WAIT) if "--wait" in flags else None
        self.session = self.text("session_id")

    def text(self, key: str) -> str | None:
        value = self.payload.get(key)
        return value if isinstance(value, str) and value else None

    def scope(self) -> Scope:
        workspace, project, ticket = (
            os.environ.get(f"ARMOR_{name}") or None for name in ("WORKSPACE", "PROJECT", "TICKET")
        )
        return Scope(workspace, project, ticket or self.session, self.text("cwd"), self._session_folder())

    def _session_folder(self) -> str | None:
        if self.session and (recorded := presence.session_folder(self.paths, self.session)):
            return recorded
        folder = (
            self._first_folder_in_transcript() or os.environ.get("CLAUDE_PROJECT_DIR") or self.text("cwd")
        )
        if self.session and folder:
            presence.record_session_folder(self.paths, self.session, folder)
        return folder

    def _first_folder_in_transcript(self) -> str | None:
        with (
            suppress(OSError, ValueError, LookupError, TypeError),
            open(self.text("transcript_path") or "", "rb") as file,
        ):
            return str(json.loads(file.readline(2**20))["payload"]["cwd"])
        return None
