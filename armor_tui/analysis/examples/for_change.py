"""The calls that are likeliest to show what a change to some rules does."""

from itertools import islice

from armor_tui.analysis.examples.real_lines import real_lines
from armor_tui.analysis.examples.texts import samples
from armor_tui.policy.call import Call, shell_call
from armor_tui.policy.rules.rule import Effect, RuleSet
from armor_tui.policy.tools import SHELL

_MOST_LIKELY_CALLS = 20


def calls_for_changed_rules(old: RuleSet, new: RuleSet) -> list[Call]:
    kept = set.intersection(*({(rule.effect, rule.reach) for rule in rules.entries} for rules in (old, new)))
    changed = [
        rule
        for rule in (*old.entries, *new.entries)
        if rule.tool == SHELL and (rule.effect, rule.reach) not in kept
    ]
    # A new allow is the likeliest to loosen.
    changed.sort(key=lambda rule: not (rule.effect is Effect.ALLOW and rule in new.positions))
    lines = (line for rule in changed for _, tests in rule.texts for line in samples(tests[0])[:2])
    # An allow by command also takes its program by a full path, which an allow of text does not.
    allows = (
        rule.act
        for rule in new.act_rules
        if rule.effect is Effect.ALLOW and (rule.effect, rule.reach) not in kept
    )
    by_path = (
        f"/usr/bin/{line}"
        for act in allows
        if act
        for text in act.commands[:3]
        for line, _ in real_lines(text)[:1]
    )
    return list(map(shell_call, (*islice(lines, _MOST_LIKELY_CALLS), *islice(by_path, _MOST_LIKELY_CALLS))))
