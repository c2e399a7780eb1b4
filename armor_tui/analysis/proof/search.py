"""The search for calls that one side of a change treats more loosely than the other."""

import math
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from armor_tui.analysis.examples.for_change import calls_for_changed_rules
from armor_tui.analysis.examples.in_scope import on_occasions
from armor_tui.analysis.examples.texts import LONGEST_EXAMPLE, samples
from armor_tui.analysis.proof import layer_change
from armor_tui.analysis.proof.budget import Budget, Unknown
from armor_tui.analysis.proof.loopholes import Comparison, Loophole
from armor_tui.analysis.proof.scenarios import (
    lists_of,
    meaning,
)
from armor_tui.analysis.proof.tool_names import shared_tools, unnamed_tool
from armor_tui.analysis.review.trials import Trials
from armor_tui.policy.call import Call, Scope
from armor_tui.policy.judging import plugin
from armor_tui.policy.judging.other_shells import names_apart, rule_lists
from armor_tui.policy.judging.verdict import ARMOR, ARMORCODEX, ENFORCERS
from armor_tui.policy.phrases import short_words
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.tools import ANY_TOOL, OTHER_SHELLS, POWERSHELL, SHELL, patterns_covering

STEPS = 1_000_000
_EXAMPLES_PER_SHIFT = 3
# Once a direction has an example the verdict is known, and only this many more pairs are tried for others.
_TRIES_AFTER_THE_FIRST = 25
# Fewer, where an example already goes from the same verdict to the same.
_TRIES_FOR_A_LIKE_ONE = 4
# A pair's likeliest calls come first. The rest wait, since another pair's first few may settle the matter.
_LIKELIEST_CALLS, _MOST_WAITING = 12, 12
# An example or a doubt ends all hope of a proof. Only this much more goes into finding examples.
_STEPS_FOR_AN_EXAMPLE, _STEPS_FOR_MORE, _STEPS_FOR_A_TRIAL = 120_000, 20_000, 300
# For a change of no more rules, the first example is worth the whole budget.
_FEW_RULES = 20


class Example(NamedTuple):
    call: Call
    enforcer: str
    before: Effect
    after: Effect

    def reversed(self) -> "Example":
        return self._replace(before=self.after, after=self.before)


def calls_between(
    before: Policies,
    after: Policies,
    is_wanted: Callable[[Rule, Rule], bool],
    enforcer: str,
    is_cancelled: Callable[[], bool],
) -> Iterator[Iterator[Call]]:
    """For each wanted pair of an old rule and a looser new one that may meet, calls that might show it.

    The changed rules' own samples come last.
    """
    search = _PairSearch(before, after, Budget(STEPS, is_cancelled), is_wanted)
    yield from (search.candidates(loophole, Scope()) for loophole in search.rule_loopholes(enforcer))
    yield iter(calls_for_changed_rules(before.rules, after.rules))


def _by_tool(rules: RuleSet) -> Callable[[str], list[Rule]]:
    groups: dict[str, list[Rule]] = {}
    for rule in rules.entries:
        groups.setdefault(ANY_TOOL if rule.act else rule.tool, []).append(rule)

    def covering(tool: str) -> list[Rule]:
        patterns = patterns_covering(tool)
        return sorted(
            (rule for pattern in patterns for rule in groups.get(pattern, ())),
            key=rules.positions.__getitem__,
        )

    return covering


def _as_shell_rules(rules: Sequence[Rule], tool: str) -> RuleSet:
    # No PowerShell command can be read, so no allow with a condition matches one.
    able = (
        rule for rule in rules if not (tool == POWERSHELL and rule.effect is Effect.ALLOW and rule.conditions)
    )
    return RuleSet(tuple(rule if rule.act else rule._replace(tool=SHELL) for rule in able))


def _is_for_a_script(rule: Rule) -> bool:
    """Such a rule is tried on its own samples alone, and leaves a doubt where they show nothing."""
    return any(len(text) > LONGEST_EXAMPLE for _, tests in rule.texts for text in samples(tests[0])[:1])


def _named(rule: Rule) -> str:
    """By its words, unless it is a Command Policy's pattern, or stands for no rule."""
    if (
        not rule.id
        or rule.raw is None
        or any(test.operand == rule.id for _, tests in rule.texts for test in tests)
    ):
        return rule.id or "no allow pattern"
    return f"“{short_words(rule)}”"


class Search:
    """Looks for calls that `new` treats more loosely than `old`."""

    def __init__(self, old: Policies, new: Policies, budget: Budget) -> None:
        self._old, self._new, self._budget = old, new, budget
        self.examples: list[Example] = []
        self.doubt = ""
        self._is_settled = False
        self._gives_up_at = math.inf
        was, now = ({(rule.effect, rule.reach) for rule in side.rules.entries} for side in (old, new))
        self._steps_for_the_first = _STEPS_FOR_AN_EXAMPLE if len(was ^ now) > _FEW_RULES else math.inf
        self._trials = Trials(old, new)
        self._scoped = [
            rule.act
            for side in (old, new)
            for rule in side.rules.act_rules
            if rule.act and rule.act.is_scoped
        ]
        self._waiting: deque[tuple[Loophole, Iterator[Call], str]] = deque()
        self._spare: list[tuple[Call, str]] = []
        self._shifts: Counter[tuple[Effect, Effect]] = Counter()
        self._tries: Counter[tuple[str, Effect, Effect]] = Counter()

    def run(self, known: Sequence[Call]) -> "Search":
        likely = [*known, *calls_for_changed_rules(self._old.rules, self._new.rules)]
        # The examples built for each pair say more, but one plain hit spares them the effort of a proof.
        self._is_settled = any(self._loosened(call, ARMOR) for call in likely)
        try:
            for enforcer in ENFORCERS if self._old.rules is not self._new.rules else ():
                for loophole in self.rule_loopholes(enforcer):
                    self._look_into(loophole, Scope(), enforcer)
            for scope, loophole in layer_change.loopholes(self._old, self._new, self._comparison):
                self._look_into(loophole, scope, ARMOR)
            self._try_the_waiting()
        except Unknown as error:
            self.doubt = str(error)
        for call, enforcer in () if self.examples else self._spare[:_EXAMPLES_PER_SHIFT]:
            self._confirm(call, enforcer)
        if (self.doubt or self._is_settled) and not self.examples:
            for call in (*likely, *layer_change.likely_calls(self._old, self._new)):
                any(self._confirm(call, enforcer) for enforcer in ENFORCERS)
        self.examples.sort(key=lambda example: example.after.strictness - example.before.strictness)
        return self

    def run_beside(self, known: Sequence[Call], scope: Scope) -> "Search":
        """The search with shared files. `run` covers only the person's own rules and the plugin."""
        news = lists_of(self._new)
        kept = {meaning(rules) for _, rules in news}
        if meaning(self._new.rules) in kept:
            kept.add(meaning(self._old.rules))
        likely: list[Call] = []
        try:
            for name, old in lists_of(self._old):
                if meaning(old) in kept:
                    continue
                heirs = [rules for other, rules in news if other == name] or [RuleSet()]
                others = (rules for other, rules in news if other != name)
                if all(any(self._between(old, new, ARMOR)) for new in chain(heirs, others)):
                    likely += (*known, *calls_for_changed_rules(old, heirs[0]))
                    for loophole in chain.from_iterable(self._between(old, new, ARMOR) for new in heirs):
                        self._look_into(loophole, scope, ARMOR)
            self._try_the_waiting()
        except Unknown as error:
            self.doubt = str(error)
        for call in () if self.examples else (*(call for call, _ in self._spare), *likely):
            self._confirm(call if any(call.scope) else call._replace(scope=scope), ARMOR)
        self.examples.sort(key=lambda example: example.after.strictness - example.before.strictness)
        return self

    def _has_looked_enough(self) -> bool:
        if not (self.examples or self.doubt or self._is_settled):
            return False
        effort = _STEPS_FOR_A_TRIAL * self._trials.made - self._budget.left
        self._gives_up_at = min(
            self._gives_up_at, effort + (_STEPS_FOR_MORE if self.examples else self._steps_for_the_first)
        )
        if effort <= self._gives_up_at:
            return False
        self.doubt = self.doubt or "there are too many cases to go through"
        return True

    def _comparison(self, old: RuleSet, new: RuleSet, enforcer: str = ARMOR) -> Comparison:
        def is_needless(strict: Rule, loose: Rule) -> bool:
            shift = strict.effect, loose.effect
            enough = _EXAMPLES_PER_SHIFT if enforcer == ARMOR else 1
            most = _TRIES_FOR_A_LIKE_ONE if self._shifts[shift] else _TRIES_AFTER_THE_FIRST
            if self._has_looked_enough():
                return True
            return bool(self.examples) and (
                self._shifts[shift] >= enough or self._tries[enforcer, *shift] >= most
            )

        def count_try(strict: Rule, loose: Rule) -> None:
            if self.examples:
                self._tries[enforcer, strict.effect, loose.effect] += 1
            else:
                self._budget.spend()

        comparison = Comparison(old, new, self._budget, cards_are_payment=enforcer == ARMOR)
        comparison.on_open_pair, comparison.is_settled = count_try, lambda: self._is_settled
        comparison.is_needless, comparison.has_examples = is_needless, lambda: bool(self.examples)
        return comparison

    def rule_loopholes(self, enforcer: str) -> Iterator[Loophole]:
        return self._between(self._old.rules, self._new.rules, enforcer)

    def _between(self, old: RuleSet, new: RuleSet, enforcer: str) -> Iterator[Loophole]:
        if enforcer == ARMORCODEX:
            old, new = plugin.enforced(old), plugin.enforced(new)
        comparison, old_for, new_for = self._comparison(old, new, enforcer), _by_tool(old), _by_tool(new)
        patterns = dict.fromkeys(rule.tool for rule in (*new.entries, *old.entries) if not rule.act)
        # Tools that the same patterns cover are judged alike, so one stands for each kind.
        widest = unnamed_tool(ANY_TOOL, patterns)
        tools = dict.fromkeys(
            (SHELL, *(unnamed_tool(pattern, patterns) for pattern in patterns if pattern != ANY_TOOL), widest)
        )
        for tool in shared_tools(patterns):
            self._budget.spend(len(patterns))
            tools[tool] = None
        if enforcer == ARMOR:
            yield from comparison.shell_lines(old_for(SHELL), new_for(SHELL))
            yield from comparison.unreadable_acts()
            yield from self._other_shell_openings(old, new)
        for tool in tools:
            if enforcer == ARMOR or tool not in plugin.EXEMPT_TOOLS:
                # A pair of `*` rules is at its most open for the tool that no other rule covers.
                skip_wide = tool != widest and (tool != SHELL or enforcer == ARMOR)
                yield from comparison.whole_input(tool, old_for(tool), new_for(tool), skip_wide=skip_wide)

    def _other_shell_openings(self, old: RuleSet, new: RuleSet) -> Iterator[Loophole]:
        """The strictest of several lists decides, so it is enough that none of them is loosened."""
        for tool in OTHER_SHELLS:
            # With no rule of its own, its lines fare as those of `bash` do, readable or not.
            if any(names_apart(rule, tool) for rule in (*old.entries, *new.entries)):
                for lists in zip(rule_lists(old, tool), rule_lists(new, tool), strict=True):
                    before, after = (_as_shell_rules(each, tool) for each in lists)
                    found = self._comparison(before, after).shell_lines(before.entries, after.entries)
                    yield from (loophole._replace(tool=tool) for loophole in found)

    def candidates(self, loophole: Loophole, scope: Scope) -> Iterator[Call]:
        if _is_for_a_script(loophole.strict) or _is_for_a_script(loophole.loose):
            return
        tool = "Bash" if loophole.tool == SHELL else loophole.tool
        ready = (
            call._replace(
                tool=tool if call.tool == "Bash" else call.tool,
                scope=call.scope if any(call.scope) else scope,
            )
            for call in loophole.calls()
        )
        for call in chain(ready, (Call(tool, call_input, scope) for call_input in loophole.inputs())):
            for each in on_occasions(
                call, (loophole.strict, loophole.loose), self._scoped, self._new.machine
            ):
                self._budget.spend(40)
                yield each

    def _shows(self, loophole: Loophole, calls: Iterable[Call], enforcer: str) -> bool:
        for call in calls:
            if not (shift := self._loosened(call, enforcer)):
                continue
            if shift[0] is loophole.strict.effect:
                return self._confirm(call, enforcer)
            # It is loosened through another pair, whose own example will be plainer.
            self._is_settled = True
            self._spare.append((call, enforcer))
        return False

    def _try_the_waiting(self) -> None:
        """Try the pairs' remaining calls in turns, until there is an example or no call is left."""
        while self._waiting and not (self.examples or self._has_looked_enough()):
            loophole, calls, enforcer = each = self._waiting.popleft()
            if (call := next(calls, None)) is not None:
                self._shows(loophole, [call], enforcer)
                self._waiting.append(each)
        self._waiting.clear()

    def _look_into(self, loophole: Loophole, scope: Scope, enforcer: str) -> None:
        calls = self.candidates(loophole, scope)
        if self._shows(loophole, islice(calls, _LIKELIEST_CALLS), enforcer):
            return
        self._waiting.append((loophole, calls, enforcer))
        if len(self._waiting) >= _MOST_WAITING or self._budget.left < STEPS // 2:
            self._try_the_waiting()
        old, new = _named(loophole.strict), _named(loophole.loose)
        if loophole.strict.id == loophole.loose.id:
            old, new = f"the old {old}", "the new one"
        if not loophole.doubt and (loophole.strict.act or loophole.loose.act):
            loophole = loophole._replace(doubt="no example was found, but a catalogue could make one")
        pair = f"a call that {old} stopped might now be decided by {new}"
        self.doubt = (
            self.doubt or f"{pair}, and {loophole.doubt or 'neither an example nor a proof was found'}"
        )

    def _loosened(self, call: Call, enforcer: str) -> tuple[Effect, Effect] | None:
        found = self._trials.loosened(call, enforcer)
        return (found[0].decision, found[1].decision) if found else None

    def _confirm(self, call: Call, enforcer: str) -> bool:
        if (shift := self._loosened(call, enforcer)) is None:
            return False
        (before, after), self._is_settled = shift, True
        if self._shifts[before, after] < _EXAMPLES_PER_SHIFT and all(
            example.call != call for example in self.examples
        ):
            self._shifts[before, after] += 1
            self.examples.append(Example(call, enforcer, before, after))
        return True


class _PairSearch(Search):
    """Goes through the wanted pairs alone, for examples and not for a proof."""

    def __init__(
        self, old: Policies, new: Policies, budget: Budget, is_wanted: Callable[[Rule, Rule], bool]
    ) -> None:
        super().__init__(old, new, budget)
        self._is_wanted, self._is_settled = is_wanted, True

    def _comparison(self, old: RuleSet, new: RuleSet, enforcer: str = ARMOR) -> Comparison:
        comparison = super()._comparison(old, new, enforcer)
        comparison.is_needless = lambda strict, loose: not self._is_wanted(strict, loose)
        comparison.leaves_lines_out = enforcer == ARMOR
        return comparison
