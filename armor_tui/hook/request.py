"""One hook event, with the flags and the scope that it comes with."""

import os

from armor_tui.acts.location import location_of
from armor_tui.agents.dialect import HOOK_TIMEOUT, Event, Host
from armor_tui.agents.hook_flags import AUTO_APPROVE, NO_SANDBOX, SANDBOX, SKIP_PROMPTS, read_flags
from armor_tui.base.errors import ArmorError
from armor_tui.policy.call import Scope
from armor_tui.policy.shared.model import PROJECT_FILE
from armor_tui.storage.calls import presence
from armor_tui.storage.machine import this_machine
from armor_tui.storage.paths import find_paths

_LONGEST_WAIT = HOOK_TIMEOUT - 60


class Request:
    def __init__(self, agent: Host, words: list[str], event: Event) -> None:
        flags = read_flags(words)
        self.agent = agent
        self.auto_approve, self.is_pinned = AUTO_APPROVE in flags, "--policy" in flags
        self.skip_prompts = SKIP_PROMPTS in flags
        self.sandbox = SANDBOX in flags
        self.no_sandbox = NO_SANDBOX in flags and not self.sandbox
        self.paths = find_paths(flags.get("--policy"), data=flags.get("--data"))
        self.event = agent.as_written(event, self.paths)
        if not flags.get("--wait", "0").replace(".", "", 1).isdecimal():
            raise ArmorError("its hook's --wait is not a number of seconds.")
        self.wait = min(float(flags["--wait"]), _LONGEST_WAIT) if "--wait" in flags else None
        if not agent.can_wait:
            self.wait = 0

    @property
    def is_unattended(self) -> bool:
        return self.event.cannot_ask or presence.away_until(self.paths) is not None

    def scope(self) -> Scope:
        workspace, project, ticket = (
            os.environ.get(f"ARMOR_{name}") or None for name in ("WORKSPACE", "PROJECT", "TICKET")
        )
        folder = self._session_folder()
        return Scope(
            workspace, project, ticket or self.event.session, self.event.cwd, folder, self._root(folder)
        )

    def _root(self, folder: str | None) -> str | None:
        """The project as the session found it, where a `.git` that came or went since would lose its shared file."""
        if not (folder and (session := self.event.session)):
            return None
        now, was = location_of(this_machine(), folder).root, presence.session_root(self.paths, session)
        if was is None and now and os.path.lexists(f"{now}/{PROJECT_FILE}"):
            presence.record_session_root(self.paths, session, now)
        return None if was == now else was

    def _session_folder(self) -> str | None:
        session = self.event.session
        if session and (recorded := presence.session_folder(self.paths, session)):
            return recorded
        folder = self.agent.session_folder(self.event) or self.event.cwd
        if session and folder:
            presence.record_session_folder(self.paths, session, folder)
        return folder
