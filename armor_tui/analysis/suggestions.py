"""A few narrow allow rules that would have spared the most prompts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from armor_tui.analysis.drafting import starting_with_words
from armor_tui.analysis.harmless import harmless_prefix, is_harmless_tool
from armor_tui.analysis.replay import example_text
from armor_tui.policy.call import Call, shell_call
from armor_tui.policy.judging.evaluator import Policies, decide, judge, matches_alone
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.tools import SHELL, canonical, covers, spellings
from armor_tui.shell.command import Command

MOST_SUGGESTIONS = 8
_EXAMPLES = 3
_MOST_COMBINATIONS = 5000

# A tool and, for the shell, the words that its commands start with.
Need = tuple[str, ...]


class Suggestion(NamedTuple):
    rule: Rule
    # The calls that it spares; for a chained line, together with the other suggestions.
    times: int
    examples: Sequence[str]
    # The rule that it goes above; None for the end.
    above: Rule | None


def _rule_for(need: Need) -> Rule:
    return editing.make_rule(Effect.ALLOW, need[0], [starting_with_words(*need[1:])] if need[1:] else [])


def _place(rules: RuleSet, need: Need) -> tuple[bool, Rule | None]:
    """Whether an allow for this could be added, and above which rule."""
    call = shell_call(" ".join(need[1:])) if need[1:] else Call(need[0], {})
    blocker = judge(Policies(rules), call).rule
    if blocker is None or blocker is rules.default_rule:
        return True, blocker
    # A hold that names this very command was meant; one for its whole program or tool may have an exception.
    is_wider = not blocker.conditions or (
        len(need) > 2 and matches_alone(blocker, shell_call(f"{need[1]} other"))
    )
    below = rules.entries[rules.positions[blocker] : len(rules.entries) - bool(rules.default_rule)]
    passes_a_deny = any(rule.effect is Effect.DENY and covers(rule.tool, need[0]) for rule in below)
    return blocker.effect is Effect.HOLD and is_wider and (
        bool(need[1:]) or blocker.tool != need[0]
    ) and not passes_a_deny, blocker


def _needs(policies: Policies, call: Call, places: dict[Need, tuple[bool, Rule | None]]) -> frozenset[Need]:
    """The allows that together would let the call through; none if no such can be suggested."""
    verdict = decide(policies, call)
    # No allow lifts what self-protection, a limit or a Command Policy says.
    if verdict.cause or any(answer.decision is not Effect.ALLOW for answer in verdict.answers):
        return frozenset()
    needs = set()
    decided: list[tuple[str, Rule | None, Command | None]] = [
        (SHELL, part.rule, part.subject.command) for part in verdict.parts
    ]
    for tool in spellings(canonical(call.tool)) if not decided else ():
        decided.append((tool, judge(policies, call._replace(tool=tool)).rule, None))
    for tool, rule, command in decided:
        if rule and rule.effect is Effect.ALLOW and rule is not policies.rules.default_rule:
            continue
        words = harmless_prefix(tuple(word.source for word in command.words)) if command else None
        is_plain = (
            command
            and words
            and f"{command.text} ".startswith(" ".join([*words, ""]))
            and not (command.writes or command.unreadable)
        )
        if not (is_plain or (command is None and is_harmless_tool(tool))):
            return frozenset()
        need = (SHELL, *words) if words else (tool,)
        if need not in places and len(places) < _MOST_COMBINATIONS:
            places[need] = _place(policies.rules, need)
        if places.get(need) != (True, rule):
            return frozenset()
        needs.add(need)
    return frozenset(needs)


def suggest(calls: Iterable[tuple[Call, int]], policies: Policies) -> list[Suggestion]:
    places: dict[Need, tuple[bool, Rule | None]] = {}
    waiting: Counter[frozenset[Need]] = Counter()
    examples: dict[Need, list[tuple[int, str]]] = {}
    for call, times in calls if not policies.errors else ():
        needs = _needs(policies, call, places)
        if needs and (needs in waiting or len(needs) == 1 or len(waiting) < _MOST_COMBINATIONS):
            waiting[needs] += times
            for need in needs:
                best = examples.setdefault(need, [])
                if len(best) < _EXAMPLES or times > best[-1][0]:
                    best[:] = sorted({*best, (times, example_text(call))}, reverse=True)[:_EXAMPLES]
    picked = _most_sparing(waiting)
    spared = {
        need: sum(times for needs, times in waiting.items() if need in needs and needs <= picked)
        for need in sorted(picked)
    }
    return [
        Suggestion(
            _rule_for(need), times, list(dict.fromkeys(text for _, text in examples[need])), places[need][1]
        )
        for need, times in Counter(spared).most_common()
        if times
    ]


def _most_sparing(waiting: Counter[frozenset[Need]]) -> set[Need]:
    picked: set[Need] = set()
    while waiting and len(picked) < MOST_SUGGESTIONS:
        # A chained line is spared only with all its commands, so each gets a share of it.
        shares: dict[Need, float] = {}
        for needs, times in waiting.items():
            for need in needs:
                shares[need] = shares.get(need, 0) + times / len(needs)
        picked.add(max(sorted(shares), key=shares.__getitem__))
        remaining: Counter[frozenset[Need]] = Counter()
        for needs, times in waiting.items():
            remaining[needs - picked] += times
        del remaining[frozenset()]
        waiting = remaining
    return picked


def add_suggestions(rules: RuleSet, suggestions: Sequence[Suggestion]) -> RuleSet:
    for rule, _, _, above in suggestions:
        if any(other.effect is Effect.ALLOW and other.reach == rule.reach for other in rules.entries):
            continue
        at = next(
            (at for at, other in enumerate(rules.entries) if above and other.source == above.source), None
        )
        rules = (
            editing.insert_above_default(rules, [rule]) if at is None else editing.insert(rules, [rule], at)
        )
    return rules
