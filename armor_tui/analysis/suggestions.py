"""A few allow rules that would have spared the most prompts."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from armor_tui.analysis.allowing.blockers import (
    Allow,
    add_allows,
    blockers_of,
    is_beyond_rules,
    openness,
    passed_over,
    shared_blocker,
)
from armor_tui.analysis.allowing.naming import location_for
from armor_tui.analysis.allowing.suggestible import offer_for
from armor_tui.analysis.replay import example_text
from armor_tui.policy.call import Call, shell_call
from armor_tui.policy.judging.evaluator import decide, matches_alone
from armor_tui.policy.judging.verdict import ARMOR
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet

MOST_SUGGESTIONS = 12
_EXAMPLES = 3
_MOST_COMBINATIONS = 5000


class PastCall(NamedTuple):
    """A call, how often it was made, and how often it was approved, rejected or run without a prompt."""

    call: Call
    times: int
    approved: int = 0
    rejected: int = 0
    unasked: int = 0


class Suggestion(NamedTuple):
    rule: Rule
    # The prompts that it spares; for a chained line, together with the other suggestions.
    times: int
    examples: Sequence[str]
    # The rule that it goes above; None for the end.
    above: Rule | None
    # How many of those calls a person approved.
    approved: int = 0


def keep_example(best: list[tuple[int, str]], past: PastCall) -> None:
    """Keep the most frequent calls, and among equals the shortest."""
    text = example_text(past.call)
    counts = {known: times for times, known in best}
    counts[text] = counts.get(text, 0) + past.times
    ranked = sorted(counts, key=lambda known: (-counts[known], len(known), known))
    best[:] = [(counts[known], known) for known in ranked[:_EXAMPLES]]


def _may_stand(rules: RuleSet, allow: Allow) -> bool:
    """Whether the allow may go above its hold. Only a hold of a whole tool or program takes an exception."""
    rule, above = allow
    if above is None or above is rules.default_rule:
        return True
    if above.conditions:
        program, _, subcommand = "".join(rule.act.commands if rule.act else ()).partition(" ")
        is_by_program = not above.act or bool(above.act.commands)
        is_wider = bool(subcommand) and is_by_program and matches_alone(above, shell_call(f"{program} other"))
    else:
        is_wider = above.tool == "bash" or above.tool.endswith("*")
    return above.effect is Effect.HOLD and is_wider and not passed_over(rules, allow)


class _Demand:
    """The sets of allows that the past calls lacked, and what people answered."""

    def __init__(self, policies: Policies, enforcer: str) -> None:
        self._policies, self._enforcer = policies, enforcer
        self._may_stand = lru_cache(_MOST_COMBINATIONS)(partial(_may_stand, policies.rules))
        self._allows: dict[tuple[str, Rule | None], Allow] = {}
        self.prompts: Counter[frozenset[Allow]] = Counter()
        self.approved: Counter[frozenset[Allow]] = Counter()
        self.examples: dict[frozenset[Allow], list[tuple[int, str]]] = {}
        self.rejected: list[Call] = []
        self._need_approval: dict[Allow, int] = {}
        self._were_approved: Counter[Allow] = Counter()
        self._were_rejected: set[Allow] = set()

    def take(self, past: PastCall) -> None:
        policies, call = self._policies, past.call
        if past.rejected:
            self.rejected.append(call)
        verdict = decide(policies, call, self._enforcer)
        if is_beyond_rules(verdict) or shared_blocker(policies, call, verdict):
            return
        needs, is_whole, location = set(), True, location_for(policies, call)
        for blocker in blockers_of(policies, call, verdict, self._enforcer):
            offer = (
                offer_for(blocker, call, location)
                if blocker.rule or blocker.decision is Effect.ALLOW
                else None
            )
            if offer is None:
                is_whole = False
                continue
            allow = self._allows.setdefault(
                (offer.rule.source, blocker.rule), Allow(offer.rule, blocker.rule)
            )
            is_whole &= self._may_stand(allow)
            needs.add(allow)
            if offer.approvals:
                self._need_approval[allow] = offer.approvals
        self._were_approved.update(dict.fromkeys(needs, past.approved))
        self._were_rejected.update(needs if past.rejected else ())
        # Where armor lets a call pass, only the agent can have asked.
        prompts = past.times - past.unasked if verdict.decision is Effect.ALLOW else past.times
        key = frozenset(needs)
        has_room = key in self.prompts or len(key) == 1 or len(self.prompts) < _MOST_COMBINATIONS
        if key and is_whole and prompts > 0 and has_room and not past.rejected:
            self.prompts[key] += prompts
            self.approved[key] += past.approved
            keep_example(self.examples.setdefault(key, []), past)

    def welcome(self) -> Counter[frozenset[Allow]]:
        unwanted = {
            allow for allow, least in self._need_approval.items() if self._were_approved[allow] < least
        }
        unwanted |= self._were_rejected & self._need_approval.keys()
        return Counter({needs: times for needs, times in self.prompts.items() if not needs & unwanted})


def suggest(
    calls: Iterable[tuple[Call, int] | tuple[Call, int, int, int, int]],
    policies: Policies,
    enforcer: str = ARMOR,
) -> list[Suggestion]:
    """`calls` hold the fields of `PastCall`. For the plugin, which knows no acts, the rules are text."""
    demand = _Demand(policies, enforcer)
    for each in calls if not policies.errors else ():
        demand.take(PastCall(*each))
    rejected = [(call, openness(policies, call, enforcer)) for call in demand.rejected]

    def keeps_rejected_out(allows: Iterable[Allow]) -> bool:
        after = policies._replace(rules=add_allows(policies.rules, allows))
        return all(was == 2 or openness(after, call, enforcer) <= was for call, was in rejected)

    waiting = demand.welcome()
    picked = _most_sparing(waiting, keeps_rejected_out)
    found = []
    for allow in picked:
        if spared := [needs for needs in waiting if allow in needs and needs <= set(picked)]:
            # A line that needs this rule alone shows best what it is for.
            shown = sorted(
                (len(needs), -times, len(text), text)
                for needs in spared
                for times, text in demand.examples[needs]
            )
            examples = list(dict.fromkeys(text for *_, text in shown))[:_EXAMPLES]
            times, approved = (
                sum(counts[needs] for needs in spared) for counts in (waiting, demand.approved)
            )
            found.append(Suggestion(allow.rule, times, examples, allow.above, approved))
    return sorted(found, key=lambda each: (-each.times, -each.approved, each.rule.source))


def _most_sparing(waiting: Counter[frozenset[Allow]], is_safe: Callable[[list[Allow]], bool]) -> list[Allow]:
    picked: list[Allow] = []
    while waiting and len(picked) < MOST_SUGGESTIONS:
        # A chained line is spared only with all its allows, so each gets a share of it.
        shares: dict[Allow, float] = {}
        for needs, times in waiting.items():
            for need in needs:
                shares[need] = shares.get(need, 0) + times / len(needs)
        best = min(shares, key=lambda allow: (-shares[allow], allow.rule.source))
        is_taken = is_safe([*picked, best])
        if is_taken:
            picked.append(best)
        remaining: Counter[frozenset[Allow]] = Counter()
        for needs, times in waiting.items():
            if is_taken or best not in needs:
                remaining[needs - {best}] += times
        del remaining[frozenset()]
        waiting = remaining
    return picked


def add_suggestions(rules: RuleSet, suggestions: Sequence[Suggestion]) -> RuleSet:
    return add_allows(rules, (Allow(each.rule, each.above) for each in suggestions))
