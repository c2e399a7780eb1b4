"""The rules in priority order, and the keys that edit them."""

from functools import cached_property, partial

from armor_tui.analysis.diff import MARK_VERBS
from armor_tui.base import js
from armor_tui.base.errors import ArmorError, Refusal
from armor_tui.base.text import count
from armor_tui.policy.judging import plugin
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.from_json import read_rule
from armor_tui.policy.rules.guards import GUARDS
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.rules.wording import conditions_in_words, guard_of, headline, in_words
from armor_tui.storage.decoding import parse_json
from armor_tui.ui.actions.editing import edit_as_text
from armor_tui.ui.keys import Action, Handlers
from armor_tui.ui.layout import GAP, fit
from armor_tui.ui.tabs.tab_list import PolicyList
from armor_tui.ui.widgets.lines import set_titles
from armor_tui.workflow.open_policy import OpenPolicy
from armor_tui.workflow.views.findings import findings_table
from armor_tui.workflow.views.rules import rule_cells
from armor_tui.workflow.views.table import Cell, Row, Table, say

_TOOL_WIDTH = len("apply_patch")
_NEXT_EFFECT = {Effect.ALLOW: Effect.HOLD, Effect.HOLD: Effect.DENY, Effect.DENY: Effect.ALLOW}


class RuleList(PolicyList[Rule]):
    NAME = "Rules"
    HINTS = (
        Action.ADD,
        Action.EDIT,
        Action.DELETE,
        (Action.MOVE_DOWN, Action.MOVE_UP, "Move"),
        Action.TRY,
        Action.REVIEW,
        Action.UNDO,
        Action.COMMAND,
        Action.FILTER,
    )
    DETAIL_TITLE = "Rule"

    @property
    def open_policy(self) -> OpenPolicy[RuleSet]:
        return self.session.rules

    @property
    def rules(self) -> RuleSet:
        return self.open_policy.draft.policy

    def redraw(self) -> None:
        self.show(self.rules.entries)
        set_titles(self, "1 Rules · first match wins", self.place)

    def identity(self, item: Rule) -> object:
        return item.id

    def text_of(self, item: Rule) -> str:
        return f"{item.effect} {headline(item)} {item.id}"

    def _position(self, rule: Rule, index: int) -> int:
        return self.rules.positions.get(rule, 0) if self.wanted else index + 1

    def row(self, item: Rule, index: int, width: int) -> Row:
        effect, tool, words = rule_cells(item)
        digits = max(len(str(len(self.rules.entries))), 2)
        lead = [
            *self.flags(item),
            fit(Cell(str(self._position(item, index)), "muted"), digits, right=True),
            GAP,
            effect,
            GAP,
        ]
        if tool.text:
            # A long name runs into the next column, so that it costs the other rows no room.
            lead += [fit(tool, min(max(len(tool.text), _TOOL_WIDTH), width // 2)), GAP]
        tail = [GAP, fit(Cell(item.id, "muted"), min(len(item.id), width // 6), right=True)]
        if hits := self.editor.state.hits:
            times = Cell(f"{hits[item.id]:,}×") if hits[item.id] else Cell("never", "muted")
            tail += [GAP, fit(times, max(len(times.text), 6), right=True)]
        return [*lead, fit(words, width - sum(len(cell.text) for cell in (*lead, *tail))), *tail]

    @cached_property
    def _found(self) -> str:
        from armor_tui.ui.actions.starting import found_line

        return found_line(self.editor)

    def when_empty(self) -> list[Table]:
        if self.rules.fault:
            mend = (Action.EDIT, "Mend it here"), (Action.EXTERNAL, "Mend it in $EDITOR")
            return [
                say("This file cannot be understood.", "deny"),
                say(self.rules.fault),
                say(plugin.stance(self.rules), "hold"),
                self.steps() if self.open_policy.active.protected else self.steps(*mend),
            ]
        return [
            say(f"No rules yet, so the agent may run anything. {self._found}", "strong"),
            self.steps(
                (Action.ACCEPT, "Set up: choose among imports, guards and templates, then review"),
                (Action.TEMPLATE, "Start from a template"),
                (Action.GUARD, "Guard against force-pushes, leaked secrets and more"),
                (Action.ADD, "Add your own rule"),
                (Action.DEFAULT, "Choose what happens when no rule matches"),
            ),
        ]

    def detail(self) -> list[Table]:
        if (rule := self.selected) is None:
            return []
        assessment = self.assessment
        effect, tool, _ = rule_cells(rule)
        state = MARK_VERBS.get(assessment.marks.get(rule, ""))
        origin = Cell(rule.id + (f" · {state} in the draft" if state else ""), "muted")
        tables = [Table("", [[effect, tool, origin] if tool.text else [effect, origin]])]
        if name := guard_of(rule):
            tables.append(say(f"Guard {name}: {GUARDS[name].about}."))
        elif rule.error or rule.conditions:
            tables.append(say(in_words(rule) if rule.error else conditions_in_words(rule)))
        facts = [f"{key}: {js.to_text(value)}" for key, value in editing.unknown_keys(rule).items()]
        facts.append(f"Decides {assessment.decided[rule.id]} of {count(len(assessment.tests), 'test')}.")
        tables += [say(fact, "muted") for fact in facts]
        return [*tables, findings_table(assessment.by_entry.get(rule, ()))]

    def _index(self) -> int:
        rule = self.chosen()
        return self.rules.positions[rule] - 1 if self.wanted else self.cursor

    def actions(self) -> Handlers:
        return super().actions() | {
            Action.EDIT: self._edit,
            Action.ACCEPT: self._edit if self.rules.entries or self.rules.fault else self._set_up,
            Action.DELETE: lambda: self._change(editing.replace(self.rules, self._index()), self.cursor),
            Action.CYCLE: self._cycle,
            Action.MOVE_DOWN: partial(self._move, 1),
            Action.MOVE_UP: partial(self._move, -1),
            Action.COPY: lambda: self.editor.copy(in_words(self.chosen()), "Copied the rule, in words."),
        }

    def _change(self, rules: RuleSet, cursor: int | None = None, since: RuleSet | None = None) -> None:
        self.open_policy.edit(rules, since=since)
        self.show(self.rules.entries, cursor)

    async def add(self, start: Rule | None = None, index: int = 0) -> None:
        from armor_tui.ui.tabs.rules.rule_form import RuleForm

        self.open_policy.require_editable()
        rules = self.rules

        def save(rule: Rule) -> None:
            self._change(editing.insert(rules, [rule], index), since=rules)
            self.select(rule)

        await RuleForm(rules, start, index, is_new=True).open(save)

    async def _edit(self) -> None:
        from armor_tui.ui.tabs.rules.rule_form import RuleForm

        if self.rules.fault:
            await edit_as_text(self.open_policy)
            return
        rules, index, old = self.rules, self._index(), self.chosen()

        def save(rule: Rule) -> None:
            self._change(editing.replace(rules, index, rule), since=rules)

        if old.error:
            from armor_tui.ui.dialogs.text_editor import TextEditor

            await TextEditor("Mend the rule", js.dumps(old.raw, indent=2), _read_mended).open(save)
        else:
            await RuleForm(rules, old, index).open(save)

    async def _set_up(self) -> None:
        from armor_tui.ui.actions.starting import set_up

        await set_up(self.editor)

    def _cycle(self) -> None:
        rule = self.chosen()
        if rule.error:
            raise Refusal("This rule cannot be understood. Edit it first.")
        self._change(
            editing.replace(self.rules, self._index(), editing.with_effect(rule, _NEXT_EFFECT[rule.effect]))
        )

    def _move(self, step: int) -> None:
        if self.wanted:
            raise Refusal("Clear the filter first: a move must show what it passes.")
        if 0 <= (to := self._index() + step) < len(self.items):
            self._change(editing.move(self.rules, self.cursor, to), to)


def _read_mended(text: str) -> Rule:
    rule = read_rule(parse_json(text))
    if rule.error:
        raise ArmorError(rule.error)
    return rule
