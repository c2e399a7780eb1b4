"""`armor access`."""

import shutil
from argparse import Namespace

from armor_tui.agents.context import context_for
from armor_tui.agents.enforcement import survey
from armor_tui.agents.sandbox_facts import binding
from armor_tui.analysis.access import access_of
from armor_tui.analysis.access.unasked import unasked
from armor_tui.cli.output import show_json, show_lines
from armor_tui.views.access import (
    caveats,
    enforced_cells,
    enforced_note,
    grid_lines,
    legend,
    outside_in_words,
    worst_in_words,
)
from armor_tui.views.table import Cell


def access(arguments: Namespace) -> int:
    context = context_for(arguments.policy)
    policies = context.policies()
    policies = context.proposed(policies) if arguments.pending else policies
    found = access_of(policies)
    if arguments.json:
        show_json(found.to_json())
        return 0
    bound = [name for name, binds in binding(survey(context.paths)).items() if binds]
    enforced = enforced_cells(found) if bound else frozenset()
    lines = grid_lines(
        found, min(shutil.get_terminal_size().columns, 100) - 1, spaced=True, enforced=enforced
    )
    notes = [
        cell
        for cell in (Cell(legend(found), "muted"), *enforced_note(enforced, bound), *caveats(found))
        if cell.text
    ]
    grid = [[cell for piece in line for cell in piece.cells] for line in lines]
    answer = [Cell(f" {outside_in_words(found).capitalize()}.", "strong")]
    if notes:
        grid.append([])
    show_lines(
        [
            [Cell(" "), *worst_in_words(unasked(policies))],
            answer,
            [],
            *grid,
            *([Cell(" "), note] for note in notes),
        ]
    )
    return 0
