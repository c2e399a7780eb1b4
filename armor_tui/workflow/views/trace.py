"""Why a call gets its verdict."""

from armor_tui.acts.ground import ground_of
from armor_tui.analysis.near_misses import near_misses
from armor_tui.base.text import shorten
from armor_tui.policy import data_classes
from armor_tui.policy.call import Call
from armor_tui.policy.judging.command_matching import Part
from armor_tui.policy.judging.enforcers import classes_of, disagreement
from armor_tui.policy.judging.evaluator import Policies, decide
from armor_tui.policy.judging.verdict import ARMOR, Verdict
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.policy.rules.wording import summary
from armor_tui.workflow.views.acts import act_rows, kind_and_place
from armor_tui.workflow.views.calls import rule_label, rule_number, rule_words
from armor_tui.workflow.views.table import Cell, Row, Table, effect_cell

_NARROWEST_REMARK = 18
_NO_PROJECT = "There is no project, since a home folder is never one. --root or @root= names it."


def _part_row(verdict: Verdict, part: Part) -> Row:
    command = part.subject.command
    text = shorten(data_classes.mask(command.text[:600]), 400)
    note = (
        f"  (cannot be read: {command.unreadable})"
        if command.unreadable
        else "  (by the whole line)" * bool(part.subject.by_whole_line)
    )
    return [
        effect_cell(part.decision),
        Cell(text + note),
        rule_label(verdict.rules, part.rule, part.decision),
    ]


def verdict_tables(
    policies: Policies,
    call: Call,
    verdict: Verdict,
    enforcer: str,
    *,
    always_acts: bool = False,
    with_plugin: bool = False,
    width: int = 76,
) -> list[Table]:
    """The verdict and all that bears on it, but for the rule-by-rule trace. The first table is the verdict.

    Where no rule is about acts, they are left out unless `always_acts` is set. Where the plugin would
    disagree is told only `with_plugin`. `width` is the room that a line has.
    """
    rows: list[Row] = [[effect_cell(verdict.decision), Cell(verdict.reason)]]
    found = data_classes.evidence(call.tool, call.input) if enforcer == ARMOR else classes_of(call, enforcer)
    rows += [[Cell("DATA", "accent"), Cell(text)] for text in found]
    if with_plugin and (note := disagreement(policies, call)):
        rows.append([Cell("NOTE", "hold"), Cell(note)])
    by_acts = enforcer == ARMOR and bool(policies.rules.act_rules)
    is_split = not by_acts and any(part.subject.command.text != call.line for part in verdict.parts)
    ground = ground_of(policies.machine, call.scope.cwd, call.scope.root, call.scope.session_folder)
    if by_acts and ground.root is None:
        rows.append([Cell("NOTE", "hold"), Cell(_NO_PROJECT)])
    layers = [
        [effect_cell(answer.decision), Cell(f"{answer.layer.name}: {answer.why}")]
        for answer in verdict.answers
    ]
    commands = [_part_row(verdict, part) for part in verdict.parts if is_split]
    acts = act_rows(verdict, ground) if by_acts or always_acts else []
    near: list[Row] = [
        [
            effect_cell(rule.effect),
            Cell(f"{rule_number(verdict.rules, rule).text} {shorten(rule_words(rule), 100)}"),
            Cell(why, "muted"),
        ]
        for rule, why in near_misses(verdict)
    ]
    return [
        Table("", rows),
        Table("Each command", _fitted(commands, width)),
        Table("Each act", _fitted(acts, width)),
        Table("Each layer of the Command Policies", layers),
        Table("Nearly matched", _fitted(near, width)),
    ]


def _fitted(rows: list[Row], width: int) -> list[Row]:
    """A row's remark goes on a line below it, unless all of them have room beside their rows."""
    whole = [row for row in rows if len(row) == 3]
    left, right = (max((len(row[at].text) for row in whole), default=0) for at in (1, 2))
    if len("ALLOW    ") + left + min(right, _NARROWEST_REMARK) <= width:
        return rows
    return [line for row in rows for line in ((row[:2], [Cell(""), row[2]]) if len(row) == 3 else (row,))]


def past_tables(
    policies: Policies, call: Call, decision: Effect, reason: str, *, with_plugin: bool
) -> list[Table]:
    """Why the hook gave this verdict, then the short trace under today's policies."""
    verdict = decide(policies, call)
    now, *rest = verdict_tables(policies, call, verdict, ARMOR, with_plugin=with_plugin)
    then: Row = [effect_cell(decision), Cell(reason)]
    if (verdict.decision, verdict.reason) == (decision, reason):
        return [now, *rest]
    return [Table("", [then]), now._replace(title="As it is judged now"), *rest]


def traced_rules(verdict: Verdict) -> tuple[Rule, ...]:
    return verdict.rules.entries if verdict.rules and verdict.subject else ()


def trace_title(verdict: Verdict) -> str:
    if verdict.subject and verdict.subject.of_act and len(verdict.acts) > 1:
        act = verdict.subject.of_act.act
        return f"Each rule, for the act that decides: {kind_and_place(act.kind, act.place)}"
    part = next((part for part in verdict.parts if part.subject is verdict.subject), None)
    several = part and len(verdict.parts) > 1
    return (
        f"Each rule, for {shorten(data_classes.mask(part.subject.command.text[:200]), 40)}"
        if part and several
        else "Each rule"
    )


def trace_row(verdict: Verdict, index: int) -> Row:
    """One rule's part in a verdict. Made on demand, so that a long policy costs only its visible rows."""
    assert verdict.rules and verdict.subject
    rule, subject = verdict.rules.entries[index], verdict.subject
    number = Cell(f"#{index + 1}".ljust(len(str(len(verdict.rules.entries))) + 1), "muted")
    if not subject.matches(rule):
        why = subject.why_skipped(rule) + (f" · {rule.effect} {summary(rule)}" if rule.act else "")
        return [number, Cell("skip ", "muted"), Cell(why, "muted")]
    if subject.decider is rule:
        return [number, Cell("MATCH", rule.effect.value), Cell(f"{rule.effect}: {subject.why_matched(rule)}")]

    return [number, Cell("later", "muted"), Cell(f"would {rule.effect}, but is not reached")]


def trace_table(verdict: Verdict) -> Table:
    return Table(
        trace_title(verdict), [trace_row(verdict, index) for index in range(len(traced_rules(verdict)))]
    )
