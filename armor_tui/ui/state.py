"""What the editor knows beyond its session. Nothing here knows a widget."""

from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any

from armor_tui.policy.judging.verdict import ARMOR, ARMORCODEX
from armor_tui.storage.policies.own_place import has_moved
from armor_tui.ui.keys import Handler
from armor_tui.workflow.assessment import Assessment
from armor_tui.workflow.open_policy import OpenPolicy
from armor_tui.workflow.session import Session


class EditorState:
    def __init__(self, session: Session, sample: str | None) -> None:
        self.session, self.sample = session, sample
        # The policy that undo, discard and review act on.
        self.open_policy: OpenPolicy[Any] = session.rules
        self.assessment, self.is_assessing = Assessment(), True
        # Whether the first frame is on screen. What is slow and can wait does so until then.
        self.is_painted = False
        self.enforcing: str | None = None
        # The agents whose hook is installed, but does not enforce this policy here.
        self.lapsed: list[str] = []
        # For each agent that has our hook, whether the sandbox binds.
        self.sandbox: dict[str, bool] = {}
        # The long job's title, and the share of it that is done.
        self.progress: tuple[str, float] | None = None
        # A dialog whose content got ready while the person was busy. An edit outdates it.
        self.offered: Handler | None = None
        # Runs after each key or result, while a guided path waits for a screen that is not its own to close.
        self.watcher: Callable[[], Awaitable[None]] | None = None
        self._replayed_hits: Counter[str | None] | None = None
        self._hits_then: Counter[str | None] = Counter()
        self._replayed_from: object = None
        self._assessed_for: object = None

    @property
    def hits(self) -> Counter[str | None]:
        """How many calls each rule decides, by id: of the hook's own log, or of the replayed logs and the calls since."""
        logged = self.session.activity.hits
        return self._replayed_hits + (logged - self._hits_then) if self._replayed_hits else logged

    @property
    def sandboxed(self) -> list[str]:
        return [name for name, binds in self.sandbox.items() if binds]

    def take_hits(self, hits: Counter[str | None]) -> None:
        self._replayed_hits = hits
        if self._replayed_from is not self.session.logged:
            self._replayed_from, self._hits_then = self.session.logged, self.session.activity.hits.copy()

    def take_assessment(self, assessment: Assessment) -> None:
        self.assessment = assessment

    def finish_assessing(self) -> None:
        self.is_assessing = False

    def notice_change(self) -> bool:
        """Whether anything that the assessment rests on has changed since this was last asked."""
        session = self.session
        # Documents count by identity too, since an assessment is matched to its draft that way.
        documents = [
            (id(each.active.policy), id(each.draft.policy)) for each in session.open_policies.values()
        ]
        inputs = (
            documents,
            session.active,
            session.drafted,
            session.tests,
            session.enforcer,
            session.has_plugin,
        )
        if has_changed := inputs != self._assessed_for:
            self._assessed_for, self.is_assessing, self.offered = inputs, True, None
        return has_changed

    def survey(self) -> None:
        """Find out what is enforcing. Where only the plugin is, its verdicts lead."""
        from armor_tui.agents.enforcement import survey
        from armor_tui.agents.sandbox_facts import binding

        # A shared file needs no hook of its own.
        if not (self.sample or self.session.context.paths.is_shared):
            found = survey(self.session.context.paths)
            self.enforcing = found.summary
            self.session.has_plugin = found.has_plugin and not has_moved(self.session.context.paths)
            self.lapsed = found.lapsed
            self.sandbox = binding(found)
            self.session.enforcer = ARMORCODEX if self.enforcing == "plugin" else ARMOR
