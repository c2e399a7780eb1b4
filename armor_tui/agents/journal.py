"""The sessions in the log, each with how its holds ended and what is worth a look."""

import threading
from collections import Counter
from collections.abc import Callable

from armor_tui.agents.answers import Answers, answers_of
from armor_tui.agents.registry import AGENTS
from armor_tui.storage.calls import held_calls
from armor_tui.storage.calls.decided import ActivityLog, AgentSession, Ending
from armor_tui.storage.machine import this_machine
from armor_tui.storage.paths import Paths
from armor_tui.views.activity import Told
from armor_tui.workflow.concerns import concerns_in


class Journal:
    """It keeps what it has worked out of a session until that changes."""

    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self._answers: dict[AgentSession, Answers] = {}
        self._told: dict[AgentSession, tuple[object, Told]] = {}
        # Work that was cancelled may still be under way.
        self._lock = threading.Lock()

    def sessions(self, log: ActivityLog, pause: Callable[[], object] = tuple) -> list[Told]:
        """The latest first. `pause` is called now and then, and may raise to stop."""
        with self._lock:
            waiting = {held.id for held in held_calls.waiting(self._paths)}
            told = [self._tell(each, waiting, pause) for each in list(log.sessions.values()) if each.calls]
        return sorted(told, key=lambda each: each.calls[-1].time)[::-1]

    def _tell(self, session: AgentSession, waiting: set[str], pause: Callable[[], object]) -> Told:
        pause()
        if session not in self._answers:
            self._answers[session] = answers_of(session)
        self._answers[session].catch_up()
        for held_id, each in list(session.held.items()):
            # A call waits again once an answer to it has run out.
            if held_id in waiting or each.ending in (Ending.WAITING, Ending.UNANSWERED):
                each.end(Ending.WAITING if held_id in waiting else Ending.UNANSWERED)
        calls = session.calls[:]
        state = Counter((each.ending, each.has_run) for each in calls)
        if session not in self._told or self._told[session][0] != state:
            agent = AGENTS[session.agent].title if session.agent in AGENTS else session.agent
            project = (
                this_machine().work_tree_of(session.folder)
                if session.folder.startswith("/")
                else session.folder
            )
            concerns = list(concerns_in(calls, pause))
            self._told[session] = state, Told.of(session, agent, project, calls, concerns)
        return self._told[session][1]
