"""Why a call gets its verdict."""

from armor_tui.policy.call import Call
from armor_tui.policy.evaluator import Policies, data_classes, disagreement
from armor_tui.policy.rule import Rule
from armor_tui.policy.verdict import Verdict
from armor_tui.workflow.views.table import Cell, Row, Table, effect_cell


def verdict_tables(policies: Policies, call: Call, verdict: Verdict, enforcer: str) -> list[Table]:
    """The verdict and all that bears on it, but for the rule-by-rule trace."""
    rows: list[Row] = [[effect_cell(verdict.decision), Cell(verdict.reason)]]
    if classes := data_classes(call, enforcer):
        rows.append([Cell("DATA", "accent"), Cell(", ".join(classes))])
    if note := disagreement(policies, call):
        rows.append([Cell("NOTE", "hold"), Cell(note)])
    return [Table("", rows)]


def traced_rules(verdict: Verdict) -> tuple[Rule, ...]:
    return verdict.rules.entries if verdict.rules and verdict.subject else ()


def trace_row(verdict: Verdict, index: int) -> Row:
    """One rule's part in a verdict. Made on demand, so that a long policy costs only its visible rows."""
    assert verdict.rules and verdict.subject
    rule, subject = verdict.rules.entries[index], verdict.subject
    number = Cell(f"#{index + 1}".ljust(len(str(len(verdict.rules.entries))) + 1), "muted")
    if not subject.matches(rule):
        return [number, Cell("skip ", "muted"), Cell(subject.why_skipped(rule), "muted")]
    if subject.decider is rule:
        return [number, Cell("MATCH", rule.effect.value), Cell(f"{rule.effect}: {subject.why_matched(rule)}")]
    return [number, Cell("later", "muted"), Cell(f"would {rule.effect}, but is not reached")]


def trace_table(verdict: Verdict) -> Table:
    return Table("Trace", [trace_row(verdict, index) for index in range(len(traced_rules(verdict)))])
