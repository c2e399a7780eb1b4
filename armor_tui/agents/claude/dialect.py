"""Claude Code, as the hook sees it."""

import os
from pathlib import Path

from armor_tui.agents.dialect import CALL, Dialect, Event, Launch
from armor_tui.base.js import Json
from armor_tui.policy.tools import UNKNOWN_SERVER
from armor_tui.storage.files import private_folder
from armor_tui.storage.paths import Paths

# In any other mode, "allow" could stand in for a classifier (auto, plan), a denial (dontAsk) or a last safety check.
_MODES_THAT_ASK = ("default", "acceptEdits")
# Cursor and VS Code send these, and Claude Code does not.
_OTHERS_KEYS = ("cursor_version", "workspace_roots", "conversation_id", "timestamp")

# The tools whose `command` goes through the shell prefix.
_WRAPPED_TOOLS = ("Bash", "Monitor")


def _line_of(event: Event) -> str | None:
    is_wrapped = event.tool in _WRAPPED_TOOLS and isinstance(event.tool_input, dict)
    line = event.tool_input.get("command") if is_wrapped else None
    return line if isinstance(line, str) else None


class ClaudeDialect(Dialect):
    name, home_variable = "claude", "CLAUDE_CONFIG_DIR"
    hooks_name = "settings.json"
    project_settings = r"settings[\w.]*\.json"
    can_ask = can_skip_prompt = can_sandbox = True

    @property
    def servers_file(self) -> Path:
        return (self.home if os.environ.get(self.home_variable) else Path.home()) / ".claude.json"

    def recognises(self, payload: Json) -> bool:
        """Others copy its payload's keys, but keep no transcript as it does."""
        if "permission_mode" not in payload or any(key in payload for key in _OTHERS_KEYS):
            return False
        transcript = payload.get("transcript_path")
        return isinstance(transcript, str) and transcript.endswith(".jsonl")

    def read_event(self, payload: Json) -> Event | None:
        event = super().read_event(payload)
        if event and payload.get("permission_mode") == "dontAsk":
            event = event._replace(cannot_ask=True)
        # Its SDK can offer a server's tool under a bare name, which must not pass for one of its own.
        if event and event.tool and payload.get("mcp_server") and not event.tool.startswith("mcp__"):
            return event._replace(tool=UNKNOWN_SERVER + event.tool)
        if event and event.transcript and (helper := payload.get("agent_id")):
            # A subagent's calls are written to a transcript of its own.
            folder = event.transcript.removesuffix(".jsonl")
            return event._replace(transcript=f"{folder}/subagents/agent-{helper}.jsonl")
        return event

    def may_be_told_allow(self, payload: Json) -> bool:
        return payload["permission_mode"] in _MODES_THAT_ASK

    def why_unwrapped(self, event: Event, paths: Paths) -> str | None:
        from armor_tui.agents.claude import grants, wrapping

        if _line_of(event) is None or not event.session:
            return "this kind of call does not pass armor's shell wrapper"
        # The hook has the value that the call will get, whichever settings it comes from.
        if os.environ.get(wrapping.PREFIX) != str(paths.private / wrapping.WRAPPER):
            return f"{wrapping.PREFIX} is not armor's shell wrapper in this session"
        grants.clear_finished(str(paths.private / grants.FOLDER))
        project = Path(self.session_folder(event) or event.cwd or ".")
        files = [self.hooks_file, *wrapping.project_files(project), *wrapping.managed_files()]
        return wrapping.why_unwrapped(paths, files)

    def sandboxed_answer(self, launch: Launch, decision: str | None, reason: str) -> Json:
        """The call stays as it is, so that Claude Code's prompt and its own entries see the real line."""
        from armor_tui.agents.claude import grants

        event = launch.event
        session, line = event.session or "", _line_of(event) or ""
        grants.give(
            str(private_folder(launch.paths, grants.FOLDER)),
            event.transcript or "",
            grants.key_of(session, event.cwd or ".", line),
            launch.words,
            is_vouched_for=decision == "allow" and not launch.is_held,
            call_id=event.call_id or "",
            session=session,
            is_held=launch.is_held,
        )
        said = self.answer(CALL, decision, reason)["hookSpecificOutput"] if decision else {}
        if launch.note:
            said |= {"hookEventName": self.events[CALL], "additionalContext": launch.note}
        return {"hookSpecificOutput": said} if said else None

    def let_run_bare(self, event: Event, paths: Paths) -> None:
        """While another call waits for its sandbox, the wrapper runs only lines that the hook has seen."""
        if (line := _line_of(event)) is not None and event.session:
            from armor_tui.agents.claude import grants

            key = grants.key_of(event.session, event.cwd or ".", line)
            grants.record_bare(str(private_folder(paths, grants.FOLDER)), event.session, key)
