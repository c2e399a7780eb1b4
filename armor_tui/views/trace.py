"""Why a call gets its verdict."""

from armor_tui.acts.location import location_of
from armor_tui.analysis.explaining import explain
from armor_tui.analysis.near_misses import near_misses
from armor_tui.base.text import shorten
from armor_tui.policy import data_classes
from armor_tui.policy.call import Call
from armor_tui.policy.judging.enforcers import classes_of, disagreement
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.judging.rulings import CommandRuling, ListRuling
from armor_tui.policy.judging.verdict import ARMOR, Verdict
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.policy.rules.wording import summary
from armor_tui.shell.command import Command
from armor_tui.views.acts import act_rows, kind_and_place
from armor_tui.views.calls import of_file, rule_label, rule_number, rule_words
from armor_tui.views.shared_files import waiting_rows
from armor_tui.views.table import Cell, Row, Table, effect_cell

_NARROWEST_REMARK = 18
_NO_PROJECT = "There is no project, since a home folder is never one. --root or @root= names it."


def _command_row(verdict: Verdict, ruling: CommandRuling, command: Command) -> Row:
    text = shorten(data_classes.mask(command.text[:600]), 400)
    if command.unreadable:
        text += f"  (cannot be read: {command.unreadable})"
    elif ruling.is_by_whole_line:
        text += "  (by the whole line)"
    return [effect_cell(ruling.decision), Cell(text), rule_label(verdict.rules, ruling.rule, ruling.decision)]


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
    is_asked = verdict.decision is Effect.HOLD and enforcer == ARMOR
    rows: list[Row] = [[effect_cell(verdict.decision), Cell(verdict.prompt if is_asked else verdict.reason)]]
    found = data_classes.evidence(call.tool, call.input) if enforcer == ARMOR else classes_of(call, enforcer)
    rows += [[Cell("DATA", "accent"), Cell(text)] for text in found]
    if with_plugin and (note := disagreement(policies, call)):
        rows.append([Cell("NOTE", "hold"), Cell(note)])
    by_acts = enforcer == ARMOR and bool(policies.rules.act_rules or verdict.lists)
    is_split = not by_acts and any(
        each.command and each.command.text != call.line for each in verdict.commands
    )
    location = location_of(policies.machine, call.scope.cwd, call.scope.root, call.scope.session_folder)
    if by_acts and location.root is None:
        rows.append([Cell("NOTE", "hold"), Cell(_NO_PROJECT)])
    if enforcer == ARMOR and policies.sharing:
        rows += waiting_rows(policies.sharing.at(location.root))
    layers = [[effect_cell(layer.decision), Cell(f"{layer.name}: {layer.why}")] for layer in verdict.layers]
    commands = [
        _command_row(verdict, each, each.command) for each in verdict.commands if is_split and each.command
    ]
    acts = act_rows(verdict, location) if by_acts or always_acts else []
    near: list[Row] = [
        [
            effect_cell(rule.effect),
            Cell(
                f"{rule_number(verdict.rules, rule).text}{of_file(verdict.source)} {shorten(rule_words(rule), 100)}"
            ),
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
    """A row's remark goes on a line below it, unless each can stand beside its row in about two lines."""
    whole = [row for row in rows if len(row) == 3]
    left, right = (max((len(row[at].text) for row in whole), default=0) for at in (1, 2))
    if len("ALLOW    ") + left + min(right, max(_NARROWEST_REMARK, right // 2)) <= width:
        return rows
    return [line for row in rows for line in ((row[:2], [Cell(""), row[2]]) if len(row) == 3 else (row,))]


def past_tables(
    policies: Policies, call: Call, decision: Effect, reason: str, *, with_plugin: bool
) -> list[Table]:
    """Why the hook gave this verdict, then the short trace under today's policies."""
    verdict = decide(policies, call)
    now, *rest = verdict_tables(policies, call, verdict, ARMOR, with_plugin=with_plugin)
    then: Row = [effect_cell(decision), Cell(reason)]
    if verdict.decision is decision and reason in (verdict.reason, verdict.prompt):
        return [now, *rest]
    return [Table("", [then]), now._replace(title="As it is judged now"), *rest]


def _traced_lists(verdict: Verdict) -> list[ListRuling]:
    """One for each policy that has a say. Of its several rulings on a line of another shell, the one that decides."""
    if verdict.outcome is None:
        return []
    deciding = verdict.outcome.deciding_list
    by_source: dict[str, ListRuling] = {}
    for ruling in verdict.lists:
        by_source.setdefault(ruling.source, ruling)
    return list((by_source | {deciding.source: deciding}).values())


def _lines_of(ruling: ListRuling, verdict: Verdict) -> tuple[Rule | None, ...]:
    rules = ruling.rule_list.shown.entries
    return (None, *rules) if verdict.lists else rules


def traced_rules(verdict: Verdict) -> tuple[Rule | None, ...]:
    """A line of the trace each. Where shared files apply, None is the heading of a policy."""
    return tuple(line for ruling in _traced_lists(verdict) for line in _lines_of(ruling, verdict))


def trace_title(verdict: Verdict) -> str:
    if verdict.outcome is None:
        return "Each rule"
    act, command = verdict.outcome.deciding_act, verdict.outcome.deciding_command.command
    if act and len(verdict.acts) > 1:
        return f"Each rule, for the act that decides: {kind_and_place(act.kind, act.place)}"
    if command and len(verdict.commands) > 1:
        return f"Each rule, for {shorten(data_classes.mask(command.text[:200]), 40)}"
    return "Each rule"


def _line(verdict: Verdict, index: int) -> tuple[ListRuling, Rule | None]:
    for ruling in _traced_lists(verdict):
        if index < len(lines := _lines_of(ruling, verdict)):
            break
        index -= len(lines)
    return ruling, lines[index]


def is_skipped(verdict: Verdict, index: int) -> bool:
    """Whether this line of the trace is a rule that does not match."""
    assert verdict.outcome
    ruling, rule = _line(verdict, index)
    return rule is not None and not explain(verdict.outcome, ruling).matches(rule)


def trace_row(verdict: Verdict, index: int) -> Row:
    """One rule's part in a verdict. Made on demand, so that a long policy costs only its visible rows."""
    assert verdict.outcome
    ruling, rule = _line(verdict, index)
    if rule is None:
        return [Cell(ruling.source.rpartition("/")[2] or "Your own rules", "strong")]
    why, positions = explain(verdict.outcome, ruling), ruling.rule_list.shown.positions
    longest = max(len(each.rule_list.shown.entries) for each in _traced_lists(verdict))
    number = Cell(f"#{positions[rule]}".ljust(len(str(longest)) + 1), "muted")
    if not why.matches(rule):
        # Any other reason quotes the rule's own condition.
        is_unnamed = rule.act or not why.subject.is_covered_by(rule)
        words = f" · {rule.effect} {summary(rule) if rule.act else rule_words(rule)}" if is_unnamed else ""
        return [number, Cell("skip ", "muted"), Cell(why.why_skipped(rule) + words, "muted")]
    if why.decider is rule:
        return [number, Cell("MATCH", rule.effect.value), Cell(f"{rule.effect}: {why.why_matched(rule)}")]
    is_reached = why.decider is None or positions[rule] < positions[why.decider]
    if is_reached and not ruling.rule_list.is_trusted and rule.effect is Effect.ALLOW:
        return [number, Cell("skip ", "muted"), Cell("would allow, but the file is not trusted", "muted")]
    return [
        number,
        Cell("later", "muted"),
        Cell(f"would {rule.effect}, but is not reached · {rule_words(rule)}"),
    ]


def trace_table(verdict: Verdict) -> Table:
    return Table(
        trace_title(verdict), [trace_row(verdict, index) for index in range(len(traced_rules(verdict)))]
    )
