"""Findings that a person has accepted. Each is kept on its rule, and lapses when the rule's meaning changes."""

from collections.abc import Iterable
from typing import NamedTuple, assert_never

from armor_tui.analysis.checks.findings import Finding, Severity
from armor_tui.base import js
from armor_tui.base.js import Json
from armor_tui.policy.document import Document
from armor_tui.policy.rules.conditions import Condition, HasAct, HasData, HasText, HasValue
from armor_tui.policy.rules.from_json import read_rule
from armor_tui.policy.rules.rule import Rule, RuleSet

KEY = "accepted"
# These are about a change, and are gone once it is applied.
_PASSING = ("lifts-deny", "weakened-rule")


class Acceptance(NamedTuple):
    check: str
    severity: str
    topic: str
    # A hash of the rule's effect and conditions.
    meaning: str


def _stored_form(condition: Condition) -> list[Json]:
    """Hashes of this are in people's policies, so it must not change. Append a new field only where it is set."""
    match condition:
        case HasText():
            return [condition.path, [[test.operator, test.operand] for test in condition.tests]]
        case HasValue():
            return [condition.path, condition.source]
        case HasData():
            return [condition.data_class]
        case HasAct():
            scope = [condition.on, condition.projects, condition.until] if condition.is_scoped else []
            return [condition.kind, condition.places, condition.commands, condition.flags, *scope]
        case _:
            assert_never(condition)


def _meaning(rule: Rule) -> str:
    conditions = sorted(js.fingerprint(_stored_form(each)) for each in rule.conditions)
    return js.fingerprint([rule.effect, rule.tool, conditions])[:32]


def _of(finding: Finding) -> Acceptance:
    return Acceptance(finding.check, finding.severity.value, finding.topic, _meaning(finding.entry))


def in_force(rule: object) -> list[Acceptance]:
    """What cannot be read as an acceptance of the rule as it stands accepts nothing."""
    if not isinstance(rule, Rule) or rule.error or not isinstance(stored := rule.raw.get(KEY), list):
        return []
    written = (
        Acceptance(*(str(each.get(name, "")) for name in Acceptance._fields))
        for each in stored
        if isinstance(each, dict)
    )
    meaning = _meaning(rule)
    return [each for each in written if each.meaning == meaning and each.severity in tuple(Severity)]


def can_be_accepted(finding: Finding) -> bool:
    return isinstance(finding.entry, Rule) and not finding.entry.error and finding.check not in _PASSING


def is_accepted(finding: Finding) -> bool:
    accepted = in_force(finding.entry)
    return bool(accepted) and can_be_accepted(finding) and _of(finding) in accepted


def with_acceptances(rule: Rule, acceptances: Iterable[Acceptance]) -> Rule:
    stored = [{key: text for key, text in each._asdict().items() if text} for each in acceptances]
    rest = {key: value for key, value in rule.raw.items() if key != KEY}
    return read_rule(rest | ({KEY: stored} if stored else {}))


def set_accepted(rules: RuleSet, findings: Iterable[Finding], *, accepted: bool) -> RuleSet:
    wanted: dict[Rule, list[Acceptance]] = {}
    for finding in findings:
        kept = [each for each in wanted.get(finding.entry, in_force(finding.entry)) if each != _of(finding)]
        wanted[finding.entry] = [*kept, _of(finding)] if accepted else kept
    return rules.with_entries(
        with_acceptances(rule, wanted[rule]) if rule in wanted else rule for rule in rules.entries
    )


def added(before: Document, after: Document) -> list[tuple[Rule, Acceptance]]:
    known = {(rule.id, each) for rule in before.entries for each in in_force(rule)}
    return [(rule, each) for rule in after.entries for each in in_force(rule) if (rule.id, each) not in known]


def accepts_a_risk(before: Document, after: Document) -> bool:
    return any(each.severity == Severity.RISK for _, each in added(before, after))
