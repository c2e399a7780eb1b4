"""Calls whose verdict a change alters, each with the rule that does it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from armor_tui.analysis.examples.for_rule import typical_calls
from armor_tui.analysis.examples.real_lines import real_lines
from armor_tui.analysis.examples.texts import samples
from armor_tui.analysis.proof.budget import Cancelled
from armor_tui.analysis.proof.scenarios import Scenario, scenarios
from armor_tui.analysis.proof.search import Example
from armor_tui.analysis.review.diff import EDITED, SAME, Difference
from armor_tui.analysis.review.trials import shift_of
from armor_tui.policy.call import Call, Scope, shell_call
from armor_tui.policy.judging.evaluator import decide, matches_alone
from armor_tui.policy.judging.verdict import ARMOR
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.policy.tools import SHELL

UNDER_THE_PLUGIN = "under the plugin"
_MOST_RULES_TRIED, _TRIES_PER_RULE = 400, 3
# Where this many rules that can only tighten have shown nothing, they were merged or repeated, and so most likely were the rest.
_MOST_IN_VAIN = 40
_MOST_REAL_CALLS, _REAL_CALLS_PER_RULE = 60, 8


class Consequence(NamedTuple):
    call: Call
    before: Effect
    after: Effect
    # The changed rule that decides it now, or else the one that did before.
    cause: Difference | None
    # Where the call comes from, if that is worth saying.
    source: str = ""
    times: int = 0

    @property
    def is_loosened(self) -> bool:
        return self.after.strictness < self.before.strictness


def real_calls(rows: Sequence[Difference]) -> list[Call]:
    """The catalogue's examples of the commands that the changed rules name. They read better than built ones."""

    def of(rule: Rule) -> Iterator[Call]:
        texts = (text for _, tests in rule.texts[:1] if rule.tool == SHELL for text in samples(tests[0])[:1])
        starts = rule.act.commands if rule.act else texts
        lines = (line for start in starts for line, _ in real_lines(start))
        return map(shell_call, islice(lines, _REAL_CALLS_PER_RULE))

    rules = (rule for row in rows if row.mark != SAME and isinstance(rule := row.new or row.old, Rule))
    rewritten = (call for row in rows if row.mark == EDITED for call in _in_only_one(row.old, row.new))
    return list(
        islice(
            chain(rewritten, (call for rule in rules if not rule.error for call in of(rule))),
            _MOST_REAL_CALLS,
        )
    )


def _in_only_one(old: object, new: object) -> list[Call]:
    """The samples that a rewritten rule has gained, and then those that it has lost."""
    if not (isinstance(old, Rule) and isinstance(new, Rule)) or old.error or new.error:
        return []
    gained = (call for call in typical_calls(new) if not matches_alone(old, call))
    lost = (call for call in typical_calls(old) if not matches_alone(new, call))
    return [*islice(gained, 1), *islice(lost, 1)]


class Tracer:
    """Tells what one change does to a call."""

    def __init__(self, before: Policies, after: Policies, rows: Sequence[Difference]) -> None:
        self._before, self._after = before, after
        # What a shared file's allow does shows only over a default of hold.
        self._also = scenarios(before, after)[1:] if after.rules_are_shared else []
        self._rows = [row for row in rows if row.mark != SAME and isinstance(row.new or row.old, Rule)]
        self._new = {row.new.id: row for row in self._rows if row.new}
        self._old = {row.old.id: row for row in self._rows if row.old}

    def trace(
        self, call: Call, source: str = "", enforcer: str = ARMOR, times: int = 0
    ) -> Consequence | None:
        found = self._traced(self._before, self._after, call, source, enforcer, times)
        also = (self._traced_in(each, call) for each in self._also if not (source or times))
        return found or next(filter(None, also), None)

    def of_example(self, example: Example, scenario: Scenario | None) -> Consequence | None:
        call, enforcer = example.call, example.enforcer
        if scenario and enforcer == ARMOR:
            return self._traced_in(scenario, call)
        where = f"in {call.scope.cwd}" if call.scope.cwd and self._is_sharing(call) else ""
        return self.trace(call, where if enforcer == ARMOR else UNDER_THE_PLUGIN, enforcer)

    def _is_sharing(self, call: Call) -> bool:
        """Whether shared files bear on the call, there or in the current project."""
        calls = (call, call._replace(scope=Scope()))
        return any(decide(side, each).lists for side in (self._before, self._after) for each in calls)

    def _traced_in(self, scenario: Scenario, call: Call) -> Consequence | None:
        return self._traced(scenario.before, scenario.after, call, scenario.words, ARMOR, 0)

    def _traced(
        self, before: Policies, after: Policies, call: Call, source: str, enforcer: str, times: int
    ) -> Consequence | None:
        if (shift := shift_of(before, after, call, enforcer)) is None:
            return None
        was, now = shift
        sides = (self._new, [now.rule]), (self._old, [was.rule]), (self._new, now.matched_rules)
        causes = (
            row
            for rows, rules in sides
            for rule in rules
            if rule and (row := rows.get(rule.id))
            # A rule of another file may have the same id.
            if not (was.lists or now.lists)
            or any(each and each.source == rule.source for each in (row.old, row.new))
        )
        return Consequence(call, was.decision, now.decision, next(filter(None, causes), None), source, times)

    def for_other_rules(
        self, known: Iterable[Consequence], enforcer: str, is_cancelled: Callable[[], bool]
    ) -> Iterator[Consequence]:
        """A call for each changed rule that has none yet, since a proof stops at its first few examples."""
        shown = {each.cause for each in known}
        rows = [row for row in self._rows if row not in shown and not (row.new or row.old).error]
        rows.sort(key=_least_likely_to_loosen)
        in_vain = 0
        for row in rows[:_MOST_RULES_TRIED]:
            if is_cancelled():
                raise Cancelled
            calls = islice(typical_calls(row.new or row.old), _TRIES_PER_RULE)
            if found := next(filter(None, (self.trace(call, "", enforcer) for call in calls)), None):
                yield found
            elif _least_likely_to_loosen(row) > 1 and (in_vain := in_vain + 1) >= _MOST_IN_VAIN:
                return


def _least_likely_to_loosen(row: Difference) -> int:
    if row.new is None:
        return 2 if row.old.effect is Effect.ALLOW else 1
    return 3 if row.old is None and row.new.effect is Effect.DENY else 0
