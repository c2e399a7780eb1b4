"""A draft with undo and redo."""

from collections import deque
from typing import Any, NamedTuple

from armor_tui.policy.entries import Document, same_content
from armor_tui.workflow.merge import Conflict, replay

_UNDO_STEPS = 500


class _Step(NamedTuple):
    # Kept with its base, so that undoing after an outside change does not undo that change too.
    base: Document
    policy: Document


class Draft:
    def __init__(self, base: Document) -> None:
        self.base: Any = base
        self.policy: Any = base
        self.is_dirty = False
        self.conflicts: list[Conflict] = []
        self._undo: deque[_Step] = deque(maxlen=_UNDO_STEPS)
        self._redo: deque[_Step] = deque()

    def _become(self, policy: Document) -> None:
        self.is_dirty = not same_content(self.base, policy)
        self.policy = policy if self.is_dirty else self.base
        if not self.is_dirty:
            self.conflicts = []

    def edit(self, policy: Document) -> None:
        if not same_content(self.policy, policy):
            self._undo.append(_Step(self.base, self.policy))
            self._redo.clear()
            self._become(policy)

    def undo(self) -> bool:
        return self._step(self._undo, self._redo)

    def redo(self) -> bool:
        return self._step(self._redo, self._undo)

    def _step(self, source: deque[_Step], target: deque[_Step]) -> bool:
        if not source:
            return False
        target.append(_Step(self.base, self.policy))
        self.conflicts = []
        self._replay(source.pop())
        return True

    def _replay(self, step: _Step, onto: Document | None = None) -> None:
        onto = onto or self.base
        if step.base is onto:
            self._become(step.policy)
            return
        policy, conflicts = replay(step.base, step.policy, onto)
        self.conflicts += conflicts
        self._become(policy)

    def resume(self, base: Document, policy: Document, onto: Document | None = None) -> None:
        """Take up a draft that was made on another version."""
        self._undo.append(_Step(self.base, self.policy))
        self._redo.clear()
        self._replay(_Step(base, policy), onto)

    def rebase(self, base: Document) -> None:
        step = _Step(self.base, self.policy)
        self.base = base
        self._replay(step)
