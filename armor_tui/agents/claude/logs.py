"""The calls in one of Claude Code's transcripts."""

from armor_tui.agents.log_reader import LogReader
from armor_tui.base.js import Json
from armor_tui.policy.call import Call, Scope


class TranscriptReader(LogReader):
    def take(self, line: dict[str, Json]) -> bool:
        if not isinstance(line.get("message"), dict):
            return False
        content = line["message"].get("content")
        self._session = line.get("sessionId") or self._session or str(id(self))
        for block in content if isinstance(content, list) else ():
            if isinstance(block, dict) and block.get("type") == "tool_use":
                self._add(block.get("id"), Call(block["name"], block["input"], Scope(cwd=line.get("cwd"))))
        return True
