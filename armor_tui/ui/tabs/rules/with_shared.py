"""The Rules tab: one's own rules, and under them each shared file's, which are only read here."""

import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from armor_tui.base.errors import Refusal
from armor_tui.base.text import count
from armor_tui.policy.judging.verdict import ARMOR
from armor_tui.policy.rules.rule import Rule, RuleSet
from armor_tui.policy.rules.wording import in_words
from armor_tui.policy.shared.model import Shared, TrustState
from armor_tui.storage.paths import short_path
from armor_tui.ui.keys import Action, Handlers, Hints
from armor_tui.ui.layout import GAP, fit, row_width
from armor_tui.ui.tabs.rules.filtering import catching
from armor_tui.ui.tabs.rules.tab import RuleList
from armor_tui.views.rules import rule_cells, words_of
from armor_tui.views.shared_rules import MEANINGS, STATES, SharedRow, file_name, rule_rows
from armor_tui.views.table import Cell, Row, Table, say

_EDITING = (Action.EDIT, Action.DELETE, Action.CYCLE, Action.MOVE_DOWN, Action.MOVE_UP, Action.SHARE)
_ON_SHARED: Hints = (Action.ADD, Action.TRY, (Action.DETAIL_PANE, "Detail"), Action.COPY, Action.FILTER)
_PLUGIN_ONLY = "Only the plugin enforces here, and it reads no shared file."


class RulesWithShared(RuleList):
    _listed: Sequence[Rule | SharedRow] = ()
    _listed_for: object = None

    @property
    def listed(self) -> Sequence[Rule | SharedRow]:
        rules, files = self.rules, self.session.shared_files
        if not files or rules.fault:
            return super().listed
        if (rules, files) != self._listed_for:
            shared = (row for file in files for row in (SharedRow(file), *rule_rows(file, rules.default)))
            self._listed, self._listed_for = (*super().listed, *shared), (rules, files)
        return self._listed

    def redraw(self) -> None:
        super().redraw()
        if isinstance(row := self.selected, SharedRow) and not self._marked:
            set_up: Hints = () if self.rules.entries else ((Action.ACCEPT, "Set up"),)
            has_no_review = row.file.state in (TrustState.TRUSTED, TrustState.BROKEN)
            trust: Hints = () if has_no_review else ((Action.TRUST, "Review the file"),)
            self.HINTS = (*trust, *set_up, *_ON_SHARED)

    def _shown_name(self, file: Shared) -> str:
        return file_name(file, self.session.root)

    def identity(self, item: Rule | SharedRow) -> object:
        if isinstance(item, Rule):
            return super().identity(item)
        return item.file.path, item.rule and item.rule.id

    def select(self, item: Rule | SharedRow) -> None:
        rows = (row for row in self.listed if isinstance(row, SharedRow) and row.rule is item)
        super().select(next(rows, item))

    def text_of(self, item: Rule | SharedRow) -> str:
        if isinstance(item, Rule):
            return super().text_of(item)
        words = super().text_of(item.rule) if item.rule else ""
        return f"{words} {item.standing.brief} shared {self._shown_name(item.file)}"

    def sieve(self, wanted: str) -> Callable[[Rule | SharedRow], bool]:
        """A file's heading stays above those of its rules that pass."""
        passes, machine = super().sieve(wanted), self.session.drafted.machine
        rows = [row for row in self.listed if isinstance(row, SharedRow)]
        caught = (
            catching(RuleSet(tuple(row.rule for row in rows if row.rule)), wanted, machine) if rows else ()
        )
        kept = {row for row in rows if row.rule in caught or passes(row)}
        kept |= {SharedRow(row.file) for row in kept}
        return lambda item: passes(item) if isinstance(item, Rule) else item in kept

    def row(self, item: Rule | SharedRow, index: int, width: int) -> Row:
        if isinstance(item, Rule):
            return super().row(item, index, width)
        file, rule, position, (counts, brief, _) = item
        if rule is None:
            return self._heading(file, width)
        effect = rule_cells(rule)[0]
        lead = [
            Cell("│ ", STATES[file.state].role),
            fit(Cell(str(position or "–"), "muted"), max(self.digits, len(str(position))), right=True),
            Cell("   ") if self._marked else GAP,
            effect if counts else Cell(effect.text.lower(), "muted"),
            GAP,
        ]
        room = width - row_width(lead)
        if not brief:
            return [*lead, *self._words(rule, index, room)]
        room -= len(brief) + len(GAP.text)
        words = Cell(words_of(rule).within(room, []), "" if counts else "muted")
        return [*lead, fit(words, room), GAP, Cell(brief, "hold")]

    def _heading(self, file: Shared, width: int) -> Row:
        state = STATES[file.state]
        if self.session.enforcer != ARMOR:
            state = Cell("needs the hook", "hold")
        reach = "shared everywhere" if file.is_everywhere else "shared"
        facts = [Cell(f" · {reach} · ", "muted"), state, Cell(" ")]
        name, room = self._shown_name(file), max(width - row_width(facts) - 3, 2)
        # The end of a path tells two files apart.
        name = name if len(name) <= room else f"…{name[1 - room :]}"
        cells = [Cell("╭─ ", STATES[file.state].role), Cell(name, "strong"), *facts]
        return [*cells, Cell("─" * (width - row_width(cells)), "muted")]

    def detail(self) -> list[Table]:
        if not isinstance(row := self.selected, SharedRow):
            return super().detail()
        file, rule, _, standing = row
        state, where = STATES[file.state], "every project" if file.is_everywhere else "this project"
        if rule is None:
            lead = [Table("", [[Cell(state.text.upper(), state.role), Cell(MEANINGS[file.state])]])]
            facts = [("Cause", Cell(file.error, "deny")), ("File", Cell(short_path(Path(file.path))))]
        else:
            lead = [Table("", [rule_cells(rule)])]
            if standing.brief:
                lead.append(say(standing.why, "hold"))
            examples = self.examples(rule)
            decided, tests = self.assessment.decided[file.path, rule.id], len(self.assessment.tests)
            facts = [
                ("File", Cell(f"{self._shown_name(file)} · {state.text}")),
                ("Note", Cell(rule.note, "accent")),
                *(("" if at else "Catches", Cell(text)) for at, text in enumerate(examples)),
                ("Rule", Cell(in_words(rule), "muted")),
                ("Id", Cell(rule.id if rule.has_own_id else "", "muted")),
                ("Tests", Cell(f"Decides {decided} of {count(tests, 'test')}." if tests else "", "muted")),
            ]
        facts += [("Reach", Cell(where, "muted")), ("To edit", Cell(self._edit_command(file), "muted"))]
        if self.session.enforcer != ARMOR:
            lead.append(say(_PLUGIN_ONLY, "hold"))
        return [*lead, Table("", [[Cell(label, "muted"), cell] for label, cell in facts if cell.text])]

    def _edit_command(self, file: Shared) -> str:
        path, here = Path(file.path), Path(self.session.drafted.machine.cwd)
        name = str(path.relative_to(here)) if path.is_relative_to(here) else file.path
        return f"armor edit {shlex.quote(name)}"

    def actions(self) -> Handlers:
        actions = super().actions() | {Action.SHARE: self._share}
        if not isinstance(row := self.selected, SharedRow):
            return actions

        def refuse() -> None:
            what = "rule belongs to a shared file" if row.rule else "is a shared file"
            raise Refusal(f"This {what}. To change it, run: {self._edit_command(row.file)}")

        def trust() -> object:
            from armor_tui.ui.actions.sharing import review_shared

            return review_shared(self.editor, None if row.file.state is TrustState.TRUSTED else row.file)

        # Marked rules are one's own, wherever the cursor has come to rest.
        refused = [Action.MARK, *((Action.EDIT,) if self._marked else _EDITING)]
        if self.rules.entries:
            refused.append(Action.ACCEPT)
        copied = in_words(row.rule) if row.rule else row.file.path
        own: Handlers = {Action.TRUST: trust, Action.COPY: lambda: self.editor.copy(copied)}
        return actions | dict.fromkeys(refused, refuse) | own

    async def _share(self) -> None:
        from armor_tui.ui.actions.sharing import move_to_project

        chosen = self._marked_rules() or {self.chosen()}
        await move_to_project(self.editor, [rule for rule in self.rules.entries if rule in chosen])
