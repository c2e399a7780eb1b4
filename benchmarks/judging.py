"""Judging shell calls. Every line is new, so each is parsed."""

import time
from collections.abc import Iterator

from armor_tui.policy.call import shell_call
from armor_tui.policy.evaluator import Policies, judge, likely_rules
from armor_tui.policy.reading import read_rules
from armor_tui.policy.subject import Selector, every_rule
from benchmarks.common import Ratio, mixed_rules, shell_lines


def _microseconds(rules: int, select: Selector, lines: int) -> float:
    policies, calls = (
        Policies(read_rules({"rules": mixed_rules(rules)})),
        list(map(shell_call, shell_lines(lines, rules))),
    )
    rounds = []
    for _ in range(4):
        started = time.perf_counter()
        for call in calls:
            judge(policies, call, select=select)
        rounds.append((time.perf_counter() - started) / lines * 1e6)
    return min(rounds)


def measure() -> Iterator[Ratio]:
    large = _microseconds(1000, likely_rules, 3000)
    yield Ratio(
        "Judging a shell call: 1,000 rules / 100", large, _microseconds(100, likely_rules, 3000), 1.5, "µs"
    )
    yield Ratio(
        "Judging, 1,000 rules: a plain scan / the index",
        _microseconds(1000, every_rule, 300),
        large,
        20,
        "µs",
        at_least=True,
    )
