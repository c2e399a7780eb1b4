"""Suggested rules as tables."""

from collections.abc import Sequence

from armor_tui.analysis.suggestions import Suggestion
from armor_tui.base.text import count
from armor_tui.policy.rules.wording import in_words
from armor_tui.workflow.views.table import Cell, Table, say

NOTHING_TO_SUGGEST = "There is nothing to suggest: no harmless command was held or fell to the default."


def suggestion_tables(suggestions: Sequence[Suggestion]) -> list[Table]:
    tables = [
        Table(f"{in_words(rule)} · {count(times, 'call')}", [[Cell(text)] for text in examples])
        for rule, times, examples, _ in suggestions
    ]
    return tables or [say(NOTHING_TO_SUGGEST)]
