"""Denies and holds that a change removes or weakens, and rules lost because the plugin misreads them."""

from collections.abc import Iterator, Sequence

from armor_tui.analysis.checks.findings import Finding, Severity
from armor_tui.analysis.review.diff import EDITED, REMOVED, Difference
from armor_tui.analysis.tidy.dropping import Coverage
from armor_tui.policy.judging import plugin
from armor_tui.policy.phrases import phrase, sentence
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet


def _words(rule: Rule) -> str:
    return rule.source if rule.error else f"{rule.effect} {sentence(rule)}"


def weakened(rows: Sequence[Difference]) -> Iterator[Finding]:
    kept = {(row.new.reach, row.new.effect) for row in rows if isinstance(row.new, Rule)}
    coverage = Coverage([row.new for row in rows if isinstance(row.new, Rule)])
    for _, old, new, was, _ in rows:
        if not isinstance(old, Rule) or old.error or old.effect is Effect.ALLOW:
            continue
        if {(old.reach, old.effect), (old.reach, Effect.DENY)} & kept or coverage.includes(old):
            continue
        if new is None:
            what = "is removed"
        elif new.effect.strictness < old.effect.strictness:
            what = f"is weakened to {new.effect}"
        else:
            what = "is rewritten, and may catch less"
        severity = Severity.RISK if old.effect is Effect.DENY else Severity.WARNING
        yield Finding(
            severity,
            f"The {old.effect} that was #{was} {what}: {phrase(old).text()}",
            old,
            check="weakened-rule",
        )


def dropped(before: RuleSet, rows: Sequence[Difference]) -> Iterator[Finding]:
    """Rules that end up as the plugin misread them. It writes back only what it has understood."""
    if any(row.new and plugin.normalise(row.new.raw) != row.new.raw for row in rows):
        return
    is_unseen = not plugin.view(before).entries
    for mark, old, new, _, _ in rows:
        if mark == REMOVED and (is_unseen or plugin.reading_of(old) is None):
            what = "is dropped"
        elif mark == EDITED and plugin.misreading(old) and plugin.normalise(old.raw) == new.raw:
            what = "loses a condition"
        else:
            continue
        # Without its condition an allow lets more through, and a deny or hold less.
        loosens = (old.effect is not Effect.ALLOW) if new is None else (new.effect is Effect.ALLOW)
        yield Finding(
            Severity.RISK if loosens and not old.error else Severity.WARNING,
            f"{_name(old)} {what}, not mended: the plugin cannot read it as written. It was: {_words(old)}",
            old,
            check="weakened-rule",
        )


def _name(rule: Rule) -> str:
    return rule.id if rule.id and rule.has_own_id else "A rule"
