"""Suggested and drafted rules as tables."""

from collections.abc import Sequence

from armor_tui.analysis.allowing.blockers import with_its_hold
from armor_tui.analysis.allowing.choices import Choice, Spared
from armor_tui.analysis.suggestions import Suggestion
from armor_tui.base.text import count
from armor_tui.policy.rules.rule import RuleSet
from armor_tui.policy.rules.wording import in_words
from armor_tui.views.rules import rule_row
from armor_tui.views.table import Cell, Row, Table, say

NOTHING_TO_SUGGEST = (
    "There is nothing to suggest: nothing harmless was held, and nothing else was approved three times."
)


def prompts_spared(suggestion: Suggestion) -> str:
    prompts = count(suggestion.times, "prompt")
    return f"{prompts}, {suggestion.approved:,} approved" if suggestion.approved else prompts


def suggested_words(suggestion: Suggestion) -> str:
    is_held_in_part = len(with_its_hold(suggestion.rule)) > 1
    return in_words(suggestion.rule) + (", but not to the default branch" if is_held_in_part else "")


def suggestion_tables(suggestions: Sequence[Suggestion]) -> list[Table]:
    tables = [
        Table(f"{suggested_words(each)} · {prompts_spared(each)}", [[Cell(text)] for text in each.examples])
        for each in suggestions
    ]
    return tables or [say(NOTHING_TO_SUGGEST)]


def calls_spared(spared: Spared | None) -> str:
    if spared is None:
        return "counting past calls…"
    words = f"spares {count(spared.times, 'past call')}"
    return f"{words}, some that you rejected" if spared.rejected else words


def choice_tables(choice: Choice, spared: Spared | None, rules: RuleSet) -> list[Table]:
    holds = dict.fromkeys(above for _, above in choice.allows if above and above is not rules.default_rule)
    notes: list[Row] = [[Cell(text, "hold")] for text in choice.cautions]
    notes += [[Cell(f"An exception to {rules.label(hold)}: {in_words(hold)}", "hold")] for hold in holds]
    tables = [Table("", [rule_row(rule) for rule, _ in choice.allows]), Table("", notes)]
    if spared:
        tables += [
            Table(
                "You rejected these, and they would pass", [[Cell(text, "deny")] for text in spared.rejected]
            ),
            Table("It would have let through", [[Cell(text)] for _, text in spared.examples]),
        ]
    return [table for table in tables if table.rows]
