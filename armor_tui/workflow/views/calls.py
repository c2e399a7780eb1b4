"""A whole call, for a person who is about to answer for it."""

from armor_tui.base import js
from armor_tui.policy.call import Call
from armor_tui.workflow.views.table import Cell, Row, Table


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
        "ticket": call.scope.ticket,
    }
    return Table(title, rows + [[Cell(name, "muted"), Cell(fact)] for name, fact in facts.items() if fact])
