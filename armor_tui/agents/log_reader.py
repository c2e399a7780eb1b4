"""What the readers of all logs share. A line of the wrong shape raises, and counts as unread."""

from armor_tui.base.js import Json
from armor_tui.policy.call import Call, Scope
from armor_tui.storage.calls.call_store import CallStore

WRONG_SHAPE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class LogReader:
    """Reads one file of armor's own activity log. Each agent's reader overrides `take`."""

    def __init__(self, store: CallStore) -> None:
        self._store = store
        self._session: str | None = None

    def take(self, line: dict[str, Json]) -> bool:
        """Store the line's calls. False if it is not in this reader's format."""
        if is_call := "tool" in line and not line.get("outcome"):
            self._session = line.get("session")
            scope = Scope(line.get("workspace"), line.get("project"), None, line.get("cwd"))
            self._add(line.get("id"), Call(line["tool"], line["input"], scope))
        return is_call

    def finish(self) -> None:
        """Called at the end of the file."""

    def _add(self, call_id: Json, call: Call) -> None:
        if not isinstance(call.tool, str) or not all(isinstance(part, str | None) for part in call.scope):
            raise TypeError
        # Ids from Anthropic's models are unique, and a resumed session repeats them under another session id.
        is_unique = isinstance(call_id, str) and call_id.startswith("toolu_") and len(call_id) > 20
        self._store.add(
            call_id if is_unique else call_id and self._session and f"{self._session} {call_id}", call
        )
