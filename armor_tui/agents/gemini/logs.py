"""The calls in one of Gemini CLI's chats."""

import re
from contextlib import suppress
from hashlib import sha256

from armor_tui.agents.gemini.basics import home_folder
from armor_tui.agents.gemini.tools import fingerprint, mcp_name, translate
from armor_tui.agents.log_reader import WRONG_SHAPE, LogReader
from armor_tui.base.js import Json
from armor_tui.storage.calls.call_store import CallStore


def _project_folder(project_hash: Json) -> str | None:
    """A chat has only the hash of its folder. The name is in a file beside the project's chats."""
    for marker in home_folder().glob("tmp/*/.project_root"):
        with suppress(OSError, UnicodeDecodeError):
            if sha256(folder := marker.read_bytes().strip()).hexdigest() == project_hash:
                return folder.decode()
    return None


class ChatReader(LogReader):
    def __init__(self, store: CallStore) -> None:
        super().__init__(store)
        self._cwd: str | None = None
        # The ids of the calls with each fingerprint. A message is written again whenever it changes.
        self._ids: dict[str, set[Json]] = {}

    def take(self, line: dict[str, Json]) -> bool:
        if "projectHash" in line:
            self._session, self._cwd = line["sessionId"], _project_folder(line["projectHash"])
        elif "$set" not in line and line.get("type") != "gemini":
            return False
        for message in line.get("$set", line).get("messages", [line]):
            for entry in message.get("toolCalls") or ():
                try:
                    self._take_call(entry)
                except WRONG_SHAPE:
                    self._store.unread += 1
        return True

    def _take_call(self, entry: dict[str, Json]) -> None:
        name, arguments = entry["name"], entry["args"]
        ids = self._ids.setdefault(key := fingerprint(name, arguments), set())
        if entry["id"] in ids:
            return
        calls = translate(name, arguments, self._cwd)
        shown = re.fullmatch(r"(\S+) \((.+) MCP Server\)", entry.get("displayName") or "")
        if shown and name.startswith("mcp_"):
            calls = [calls[0]._replace(tool=mcp_name(shown[2], shown[1]))]
        for number, call in enumerate(calls):
            # The first of its kind has the id that the hook logs, so that it counts once.
            call_id = f"{key} {entry['id']} {number}" if ids or number else key
            self._add(call_id, call._replace(scope=call.scope._replace(session_folder=self._cwd)))
        ids.add(entry["id"])
