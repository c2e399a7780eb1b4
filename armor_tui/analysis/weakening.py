"""Denies and holds that a change removes or weakens."""

from collections.abc import Iterator, Sequence

from armor_tui.analysis.diff import Difference
from armor_tui.analysis.findings import Finding, Severity
from armor_tui.policy.rule import Effect, Rule
from armor_tui.policy.words import summary


def weakened(rows: Sequence[Difference]) -> Iterator[Finding]:
    kept = {(row.new.reach, row.new.effect) for row in rows if isinstance(row.new, Rule)}
    for _, old, new, _, _ in rows:
        if not isinstance(old, Rule) or old.error or old.effect is Effect.ALLOW:
            continue
        if {(old.reach, old.effect), (old.reach, Effect.DENY)} & kept:
            continue
        if new is None:
            what = "is removed"
        elif new.effect.strictness < old.effect.strictness:
            what = f"is weakened to {new.effect}"
        else:
            what = "is rewritten, and may catch less"
        words = f"{old.effect} {old.tool} {summary(old)}".rstrip()
        severity = Severity.RISK if old.effect is Effect.DENY else Severity.WARNING
        yield Finding(severity, f"{old.id} {what}. It was: {words}", old, check="weakened-rule")
