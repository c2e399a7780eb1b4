"""A call as a person reads it, and the rule that decides one."""

from armor_tui.base import js
from armor_tui.base.text import shorten
from armor_tui.policy.call import Call
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.views.rules import rule_row
from armor_tui.views.table import Cell, Row, Table


def call_table(call: Call, reason: str, title: str = "") -> Table:
    fields = call.input.items() if isinstance(call.input, dict) else [("input", call.input)]
    rows: list[Row] = [[Cell("tool", "muted"), Cell(call.tool, "strong")]]
    for name, value in fields:
        lines = (value if isinstance(value, str) else js.dumps(value)).split("\n")
        rows += [
            [Cell("" if number else name, "muted"), Cell(line, "strong")] for number, line in enumerate(lines)
        ]
    facts = {
        "why": reason,
        "folder": call.scope.cwd,
        "root": call.scope.root,
        "workspace": call.scope.workspace,
        "project": call.scope.project,
        "session": call.scope.ticket,
    }
    return Table(title, rows + [[Cell(name, "muted"), Cell(fact)] for name, fact in facts.items() if fact])


def short_call(call: Call) -> str:
    """As someone would type it into the tests."""
    values = list(call.input.values()) if isinstance(call.input, dict) else []
    if len(values) == 1 and isinstance(values[0], str):
        return values[0] if call.line is not None else f"{call.tool} {values[0]}"
    return f"{call.tool} {js.dumps(call.input)}"


def rule_number(rules: RuleSet | None, rule: Rule | None) -> Cell:
    position = rules.positions.get(rule) if rules and rule else None
    return Cell(f"#{position}" if position else "–", "muted")


def rule_words(rule: Rule | None) -> str:
    """The rule as the list shows it, less its effect."""
    return shorten(" ".join(cell.text for cell in rule_row(rule)[1:]), 160) if rule else "no rule matches"


def of_file(source: str) -> str:
    """What follows the number or id of a rule from a shared file."""
    return f" of {source.rpartition('/')[2]}" if source else ""


def rule_label(rules: RuleSet | None, rule: Rule | None, decision: Effect, source: str = "") -> Cell:
    """What gave this verdict."""
    if rule is None:
        return Cell(
            "no rule matches" if decision is Effect.ALLOW else f"it might slip past a rule{of_file(source)}",
            "muted",
        )
    return Cell(f"{rule_number(rules, rule).text}{of_file(source)} {shorten(rule_words(rule), 60)}", "muted")
