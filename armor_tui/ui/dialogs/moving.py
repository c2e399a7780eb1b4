"""Reviewing what the project's shared file gains when one's own rules move into it."""

from collections.abc import Iterator, Sequence
from typing import Final, Self

from armor_tui.analysis.checks.findings import Finding
from armor_tui.analysis.examples.for_rule import caught_calls
from armor_tui.analysis.review.diff import diff
from armor_tui.base import js
from armor_tui.base.errors import ArmorError
from armor_tui.base.text import count
from armor_tui.policy.command_policies.model import CommandPolicies
from armor_tui.policy.language.typed_call import example_text
from armor_tui.policy.rules.rule import Effect
from armor_tui.policy.shared.model import PROJECT_FILE, TrustState
from armor_tui.ui.dialogs.shared_file import SharedFileScreen
from armor_tui.ui.keys import Action
from armor_tui.views.table import Cell, Row, Table, effect_cell
from armor_tui.workflow.shared.moving import Move, carry_out, plan_move, shifts

_MOST_RULES_TRIED, _MOST_SHIFTS = 60, 3


class MoveScreen(SharedFileScreen):
    VERB, DEED = "write it", "write this"
    REPLAYS = False

    def __init__(self, move: Move) -> None:
        # The file is judged alone, as it will bear on the rest of the team.
        alone = self.session.active._replace(
            commands=CommandPolicies(), tickets={}, sharing=None, rules_are_shared=True
        )
        old, new = (alone._replace(rules=side) for side in (move.before, move.after))
        super().__init__(old, new, diff(move.before, move.after))
        self.move: Final = move
        self._made_from = self.session.drafted
        self._warnings = Table("", list(self._warning_rows()))
        self.heading.show(
            [
                Cell(" Share ", "accent badge"),
                Cell(f" {count(len(move.rules), 'rule')} → "),
                Cell(PROJECT_FILE, "strong"),
            ],
            [Cell("your draft then drops them " if move.rules[1:] else "your draft then drops it ", "muted")],
        )

    def _warning_rows(self) -> Iterator[Row]:
        move, session, drafted = self.move, self.session, self.session.drafted
        effects = {rule.effect for rule in move.rules}
        if effects - {Effect.ALLOW} and not move.becomes.is_everywhere:
            yield [Cell("REACH", "hold"), Cell("What moves will stop calls in this project only.")]
        if Effect.ALLOW in effects and drafted.rules.default is Effect.DENY:
            yield [Cell("DEFAULT", "hold"), Cell("Your default denies, and a shared allow never lifts that.")]
        if Effect.ALLOW in effects and move.becomes.state is not TrustState.TRUSTED:
            text = "The file has content that you have not reviewed. A moved allow waits until you trust it."
            yield [Cell("TRUST", "hold"), Cell(text)]
        if session.has_plugin:
            yield [
                Cell("PLUGIN", "hold"),
                Cell("The plugin reads no shared file. Only the hook will enforce these."),
            ]
        tried = [*dict.fromkeys((*move.rules, *move.before.entries, *drafted.rules.entries))][
            :_MOST_RULES_TRIED
        ]
        calls = [call for rule in tried for call in caught_calls(rule, drafted.machine, 2)]
        calls += (test.call for test in session.tests if not any(test.call.scope))
        found = list(shifts(session, move, {example_text(call): call for call in calls}.values()))
        found.sort(key=lambda shift: shift[1].strictness - shift[0].strictness)
        if found:
            text = "Order counts only within a file. Once moved, for you:"
            yield [Cell("EFFECT", "hold"), Cell(text)]
        for was, now, call in found[:_MOST_SHIFTS]:
            yield [
                Cell(""),
                effect_cell(was),
                Cell("→", "muted"),
                effect_cell(now),
                Cell(example_text(call, 50)),
            ]
        if more := found[_MOST_SHIFTS:]:
            yield [Cell(""), Cell(f"⋯ {len(more):,} more", "muted")]

    @property
    def caption(self) -> str:
        return super().caption or "The file alone, as for someone with no rules of their own"

    def raw_json(self) -> js.Json:
        return self.move.after.to_json()

    def successor(self) -> Self | None:
        if (drafted := self.session.drafted) == self._made_from:
            return None
        earlier, self._made_from = self._made_from, drafted
        try:
            fresh = plan_move(self.session, self.move.rules)
        except ArmorError as error:
            self.obstacle = str(error)
            return None
        differs = earlier.rules is not drafted.rules or _basis(fresh) != _basis(self.move)
        return type(self)(fresh if differs else self.move).in_place_of(self, differs=differs)

    def notices(self) -> Iterator[Table]:
        if alarm := self.alarm():
            yield alarm
        yield self._warnings

    def fix_hint(self, lifts: Sequence[Finding]) -> str:
        return f"To keep the deny, move it up afterwards: armor edit {PROJECT_FILE}"

    def apply(self) -> None:
        self.require_applicable()
        try:
            carry_out(self.session, self.move)
        finally:
            self.editor.reload()
        self.app.pop_screen()
        review, them = self.editor.keymap[Action.REVIEW], "them" if self.move.rules[1:] else "it"
        message = f"Wrote {count(len(self.move.rules), 'rule')} to {PROJECT_FILE}."
        if self.session.rules.draft.is_dirty:
            message += f" {review} reviews dropping {them} from your own."
        self.editor.say(message)


def _basis(move: Move) -> js.Json:
    return [move.before.to_json(), move.becomes.state]
