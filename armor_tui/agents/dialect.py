"""What the hook must know about an agent: its payloads, its answers, and where its settings are.

Each agent's `dialect.py` has one subclass of `Dialect`, listed in `dialects.py`. The defaults are what most agents
share. The hook loads every dialect for each call, so anything that only `install` or `doctor` needs is in `setup.py`.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path

from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.base.named_tuple import NamedTuple
from armor_tui.storage.paths import Paths

# The kinds of event: a tool is about to run, the agent is about to ask its user, the user typed something.
CALL, PERMISSION, PROMPT = "call", "permission", "prompt"
# The model is about to be asked. The payload is the whole conversation, so a flag names this event instead.
MODEL, BEFORE_MODEL = "model", "--before-model"
# Seconds after which the agent gives up on the hook, and may run the call.
HOOK_TIMEOUT = 600


class Event(NamedTuple):
    """A hook's payload, in terms that do not depend on the agent."""

    kind: str
    tool_input: Json = None
    tool: str | None = None
    call_id: str | None = None
    prompt: str | None = None
    session: str | None = None
    cwd: str | None = None
    transcript: str | None = None
    # The session's folder, where `cwd` is one that the call itself names.
    began_in: str | None = None
    # The agent asks about a line that it would run as it is, without the hook's rewrite.
    is_bare: bool = False
    # The agent is in a mode in which it would refuse whatever it is told to ask about.
    cannot_ask: bool = False


class Launch(NamedTuple):
    """How to start one shell call inside its sandbox."""

    event: Event
    paths: Paths
    # To be put before a command, such as `bash -c LINE`.
    words: list[str]
    # Whether a person has yet to approve it. Its sandbox may then be wider than an allowed call's.
    is_held: bool
    # For the model to read, if it is not empty.
    note: str


class Host:
    """A program that runs the hook: an agent, or another that has loaded an agent's hooks."""

    # For an agent, also its program and its `.NAME` folder.
    name: str
    # Whether it heeds "ask" as an answer to a call. If not, the hook waits for a person, where it can wait.
    can_ask, can_wait = False, True
    # Whether "allow" spares its prompt for a call, and leaves its own denies in force.
    can_skip_prompt = False
    # Whether it has a `sandboxed_answer`.
    can_sandbox = False
    # The hook's exit status when it denies a call.
    denial_status = 0
    events: Mapping[str, str] = {
        CALL: "PreToolUse",
        PROMPT: "UserPromptSubmit",
        PERMISSION: "PermissionRequest",
    }

    def read_event(self, payload: Json) -> Event | None:
        """None for an event that armor does not answer. Tools get the names that policies use here."""
        if not isinstance(payload, dict) or not isinstance(sent := payload.get("hook_event_name"), str):
            raise ArmorError("the hook's input has no hook_event_name.")
        # An unknown event passes, so another spelling of a known one must still be recognised.
        kinds = {name.lower(): kind for kind, name in self.events.items()}
        kind = kinds.get(sent.strip().lower().replace("_", ""))
        keys = ("tool_name", "tool_use_id", "prompt", "session_id", "cwd", "transcript_path")
        texts = (value if isinstance(value, str) and value else None for value in map(payload.get, keys))
        tool, call_id, prompt, session, cwd, transcript = texts
        if not kind:
            return None
        return Event(kind, payload.get("tool_input"), tool, call_id, prompt, session, cwd, transcript)

    def answer(self, kind: str, decision: str, reason: str) -> Json:
        """What the hook prints for "allow", "ask" or "deny". A prompt is only ever denied, with our reply."""
        if kind == PROMPT:
            return {"decision": "block", "reason": reason}
        said: Json = {"permissionDecision": decision, "permissionDecisionReason": reason}
        if kind == PERMISSION:
            said = {"decision": {"behavior": decision}}
            if decision == "deny":
                said["decision"]["message"] = reason
        return {"hookSpecificOutput": {"hookEventName": self.events[kind], **said}}

    def why_unwrapped(self, event: Event, paths: Paths) -> str | None:
        """Why this call would not get into the sandbox, as the end of a sentence. The hook then does not vouch for it."""
        return None

    def sandboxed_answer(self, launch: Launch, decision: str | None, reason: str) -> Json:
        """See to it that the call starts inside its sandbox, and give what the hook prints, if anything.

        `decision` is "allow", "ask", or None to leave the call to the agent's own permissions. An ArmorError denies it.
        """
        raise ArmorError(f"it runs code, and {self.name} cannot start it in a sandbox.")

    def as_written(self, event: Event, paths: Paths) -> Event:
        """With the line that the model wrote, where the agent asks about one that `sandboxed_answer` rewrote."""
        return event

    def let_run_bare(self, event: Event, paths: Paths) -> None:
        """Told of each call that a hook with --sandbox neither denies nor sandboxes."""
        return

    def session_folder(self, event: Event) -> str | None:
        """The folder in which the session began, if the agent tells."""
        return os.environ.get("CLAUDE_PROJECT_DIR")

    def may_be_told_allow(self, payload: Json) -> bool:
        """Whether an "allow" for this event is known to stand in for nothing but a prompt."""
        return False

    def why_ungoverned(self) -> str | None:
        """Why a prompt or a request to the model must not go on: the calls that follow would not reach the hook."""
        return None


class Dialect(Host, ABC):
    # The variable that moves its folder, and its hook file within that folder.
    home_variable: str
    hooks_name: str
    # Regexes for self-protection: its settings in a project's `.NAME`, and its arguments that remove armor.
    project_settings: str
    removal = r".*\bmcp remove .*\barmor( |$)"

    @property
    def home(self) -> Path:
        return Path(os.path.expanduser(os.environ.get(self.home_variable) or f"~/.{self.name}")).absolute()

    @property
    def hooks_file(self) -> Path:
        return self.home / self.hooks_name

    @property
    @abstractmethod
    def servers_file(self) -> Path:
        """The file that lists its MCP servers."""

    @property
    def guarded_paths(self) -> list[Path]:
        """The user's files that self-protection covers. One with no suffix is a folder, covered whole."""
        return [self.hooks_file, self.servers_file]

    @property
    def project_places(self) -> Mapping[str, str]:
        """The folders of a project that hold its settings, each with a regex for those."""
        return {f".{self.name}": self.project_settings}

    def recognises(self, payload: Json) -> bool:
        """Whether the payload is from this very agent. One whose hooks other programs load must tell."""
        return True

    def may_be_told_allow(self, payload: Json) -> bool:
        return True
