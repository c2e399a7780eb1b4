"""The text solver's answers, remembered. Most questions about a policy come up again after an edit."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from armor_tui.analysis.proof.budget import Budget, Unknown
from armor_tui.analysis.proof.texts.text_solver import Tests, find_text

_MOST_ANSWERS = 65536


class _Answer(NamedTuple):
    text: str | None
    steps: int
    # The size of the budget, if that was too small.
    ran_out_of: int | None = None


_answers: dict[tuple[Tests, ...], _Answer] = {}


def known_text(wanted: Tests, avoided: Sequence[Tests], budget: Budget) -> str | None:
    """As `find_text`. It is charged as much each time, so that no proof depends on earlier ones."""
    question, available = (wanted, *avoided), budget.left
    if (known := _answers.get(question)) and (
        known.steps <= available if known.ran_out_of is None else known.ran_out_of == available
    ):
        budget.spend(known.steps)
        return known.text
    if len(_answers) > _MOST_ANSWERS:
        _answers.clear()
    try:
        text = find_text(wanted, avoided, budget)
    except Unknown:
        if budget.left < 0:
            _answers[question] = _Answer(None, available - budget.left, available)
        raise
    # A budget that ran out may have cut short the search for a nicer text.
    with suppress(Unknown):
        budget.spend(0)
        _answers[question] = _Answer(text, available - budget.left)
    return text
