"""A key that looks as if it limited a rule, and that no enforcer reads."""

from collections.abc import Iterator

from armor_tui.analysis.findings import Audit, Finding, Severity
from armor_tui.policy.editing import unknown_keys
from armor_tui.policy.reading import fold
from armor_tui.policy.rule import Effect

_LIMITING_KEYS = frozenset(
    "active args cmd command condition conditions contains cwd disabled enabled except expires if input "
    "isactive match matches parameters path pattern regex scope unless when where".split()
)


def find(audit: Audit) -> Iterator[Finding]:
    for rule in audit.each_rule():
        for key in unknown_keys(rule):
            if fold(key) in _LIMITING_KEYS:
                yield Finding(
                    Severity.RISK if rule.effect is Effect.ALLOW else Severity.WARNING,
                    f'{audit.label(rule)} has the key "{key}", which no enforcer reads: the rule applies without it.',
                    rule,
                    topic=key,
                )
