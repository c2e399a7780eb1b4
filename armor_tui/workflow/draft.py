"""A draft with undo and redo."""

from collections import deque
from typing import Generic, NamedTuple

from armor_tui.policy.document import Doc, same_content
from armor_tui.workflow.merge import Conflict, replay

_UNDO_STEPS = 500


class _Step(NamedTuple, Generic[Doc]):
    # Kept with its base, so that undoing after an outside change does not undo that change too.
    base: Doc
    policy: Doc


class Draft(Generic[Doc]):
    def __init__(self, active: Doc) -> None:
        # The base is the active policy, except while its file is broken or gone. Such a file says nothing
        # about its rules, so the draft then stays whole, on the last base that was read.
        self.active: Doc = active
        self.base: Doc = active
        self.policy: Doc = active
        self.is_dirty = False
        self.conflicts: list[Conflict] = []
        self._is_lost = False
        self._undo: deque[_Step[Doc]] = deque(maxlen=_UNDO_STEPS)
        self._redo: deque[_Step[Doc]] = deque()

    def _become(self, policy: Doc) -> None:
        self.is_dirty = not same_content(self.active, policy)
        self.policy = policy
        if not self.is_dirty:
            self.base = self.policy = self.active
            self.conflicts = []

    def _remember(self) -> None:
        self._undo.append(_Step(self.base, self.policy))
        self._redo.clear()

    def edit(self, policy: Doc) -> None:
        if not same_content(self.policy, policy):
            self._remember()
            self._become(policy)

    def edit_since(self, earlier: Doc, policy: Doc) -> None:
        """Make the changes from an earlier state of the draft to `policy`."""
        self._remember()
        policy, conflicts = replay(earlier, policy, self.policy)
        self.conflicts += conflicts
        self._become(policy)

    def resume(self, base: Doc, policy: Doc) -> None:
        """Take up a draft that was made on another version."""
        self._remember()
        self._take_up(_Step(base, policy))

    def undo(self) -> bool:
        return self._step(self._undo, self._redo)

    def redo(self) -> bool:
        return self._step(self._redo, self._undo)

    def _step(self, source: deque[_Step[Doc]], target: deque[_Step[Doc]]) -> bool:
        if not source:
            return False
        target.append(_Step(self.base, self.policy))
        self.conflicts = []
        self._take_up(source.pop())
        return True

    def _take_up(self, step: _Step[Doc]) -> None:
        self.base, policy = step
        if not (self._is_lost or step.base is self.active):
            policy, conflicts = replay(step.base, step.policy, self.active)
            self.base, self.conflicts = self.active, self.conflicts + conflicts
        self._become(policy)

    def follow(self, active: Doc, *, is_lost: bool) -> None:
        """The file has changed. `is_lost` says that it is broken or gone."""
        self.active, self._is_lost = active, is_lost
        if is_lost:
            self.conflicts = []
        self._take_up(_Step(self.base, self.policy) if self.is_dirty else _Step(active, active))
