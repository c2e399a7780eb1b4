"""The form for one rule."""

from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.suggester import SuggestFromList

from armor_tui.base.errors import ArmorError
from armor_tui.base.text import count, shorten
from armor_tui.policy.judging import plugin
from armor_tui.policy.judging.evaluator import decide, matches_alone
from armor_tui.policy.language.typed_call import shown_call
from armor_tui.policy.rules import editing, wording
from armor_tui.policy.rules.conditions import Condition, HasData, Operator
from armor_tui.policy.rules.rule import DATA_CLASSES, Effect, Rule, RuleSet
from armor_tui.policy.rules.wording import TypedTest
from armor_tui.policy.tools import canonical
from armor_tui.ui.dialogs.form import Form, Incomplete, field
from armor_tui.ui.keys import Action, Handlers
from armor_tui.ui.widgets.bars import Bar
from armor_tui.ui.widgets.inputs import Choice, LineInput
from armor_tui.workflow.views.table import Cell, Row, Table, effect_cell, say

_EFFECTS = (Effect.DENY, Effect.HOLD, Effect.ALLOW)
_OPERATORS = list(wording.OPERATOR_WORDS)
_CLASSES = (None, *DATA_CLASSES)


class _ConditionRow(NamedTuple):
    line: Horizontal
    where: LineInput
    operator: Choice
    operand: LineInput
    # A rule from a file may test for the empty text; in a new row, empty means unused.
    keeps_empty: bool


def _condition_row(name: str, test: TypedTest | None = None) -> _ConditionRow:
    where_input = LineInput(wording.field_name(test.path) if test else "", classes="short")
    choices = [Cell(text) for text in wording.OPERATOR_WORDS.values()]
    operator = Choice(
        choices, _OPERATORS.index(test.operator if test else Operator.CONTAINS), classes="short"
    )
    operand = LineInput(test.text if test else "", "optional")
    line = field(name, operator, operand, Bar([Cell(" in ", "muted")], classes="between"), where_input)
    return _ConditionRow(line, where_input, operator, operand, bool(test and not operand.text))


class RuleForm(Form[Rule]):
    def __init__(self, rules: RuleSet, rule: Rule | None, index: int = 0, *, is_new: bool = False) -> None:
        """`rule` is the one at `index`, or with `is_new` a starting point for one to be put there."""
        self._is_new = is_new or rule is None
        super().__init__("New rule" if self._is_new else f"Rule #{index + 1}")
        self._rules, self._rule, self._index = rules, rule, index
        self._tool_names = self.session.tool_names()
        self.effect = Choice(
            [Cell(effect.upper(), effect) for effect in _EFFECTS], _EFFECTS.index(rule.effect) if rule else 0
        )
        suggester = SuggestFromList(self._tool_names, case_sensitive=False)
        self.tool = LineInput(
            rule.tool if rule else "", "bash, apply_patch, mcp__server__* or *", suggester=suggester
        )
        self.data_class = Choice(
            [Cell(name or "any") for name in _CLASSES], _CLASSES.index(rule.data_class) if rule else 0
        )
        self.rule_id = LineInput(
            "" if self._is_new or not rule else rule.id, f"policy{editing.next_number(rules.entries)}"
        )
        tests = [test for each in (rule.conditions if rule else ()) for test in wording.typed_tests(each)]
        self.rows = [_condition_row("and" if at else "When", given) for at, given in enumerate(tests)]
        self.rows.append(_condition_row("and" if tests else "When"))
        self._row_box = Vertical(*(row.line for row in self.rows), classes="field")

    def fields(self) -> ComposeResult:
        yield field("Tool", self.tool)
        yield field("Effect", self.effect)
        yield self._row_box
        yield field("Data class", self.data_class)
        yield field("Id", self.rule_id)

    async def on_input_changed(self) -> None:
        if self.rows[-1].operand.text:
            self.rows.append(_condition_row("and"))
            await self._row_box.mount(self.rows[-1].line)
        for row in self.rows:
            row.where.placeholder = wording.field_name(wording.usual_path(canonical(self.tool.text)))

    def _completions(self) -> list[str]:
        return [name for name in self._tool_names if name.startswith(self.tool.text.lower())]

    def _complete_tool(self) -> None:
        if self.focused is self.tool and self.tool.text and self.tool.text not in self._tool_names:
            self.tool.text = next(iter(self._completions()), self.tool.text)
        self.focus_next()

    def actions(self) -> Handlers:
        return super().actions() | {Action.NEXT_PANE: self._complete_tool}

    def _conditions(self, tool: str) -> list[Condition]:
        tests = []
        for row in self.rows:
            if row.operand.text or row.keeps_empty:
                where = row.where.text.strip()
                path = wording.read_field(where) if where else wording.usual_path(canonical(tool))
                tests.append(TypedTest(path, _OPERATORS[row.operator.index], row.operand.text))
            elif row.where.text.strip() and not self._rule:
                raise Incomplete(f"Give the text to look for in {row.where.text}, or clear that field.")
        return wording.read_tests(tests)

    def build(self) -> Rule:
        tool, rule_id = self.tool.text.strip(), self.rule_id.text.strip() or self.rule_id.placeholder
        if not tool:
            raise Incomplete("Name a tool, or * for every tool.")
        own = None if self._is_new else self._rule
        if (not own or rule_id != own.id) and any(other.id == rule_id for other in self._rules.entries):
            raise ArmorError(f"Another rule has the id {rule_id}. Choose another, or leave it empty.")
        rule = editing.make_rule(
            _EFFECTS[self.effect.index],
            tool,
            [*self._conditions(tool), *map(HasData, filter(None, [_CLASSES[self.data_class.index]]))],
            rule_id=rule_id,
            extra=editing.unknown_keys(own) if own else None,
        )
        untouched = own and (own.id, own.effect, own.reach) == (rule.id, rule.effect, rule.reach)
        return own if own and untouched and not plugin.misreading(own) else rule

    def advice(self) -> str:
        if self.focused is self.tool:
            return "Tools: " + ("  ".join(self._completions()[:7]) or "none known by that name")
        if any(self.focused is row.where for row in self.rows):
            return 'A key of the input, such as command or options.branch; "any" is every text in it.'
        return "←/→, space or a first letter changes it." if isinstance(self.focused, Choice) else ""

    def preview(self, result: Rule) -> list[Table]:
        place = (
            editing.insert(self._rules, [result], self._index)
            if self._is_new
            else editing.replace(self._rules, self._index, result)
        )
        session = self.session
        policies = session.drafted._replace(rules=place)
        caught = [test.call for test in session.tests if matches_alone(result, test.call)]
        rows: list[Row] = []
        for call in caught[:5]:
            verdict = decide(policies, call)
            earlier = (
                f"  (decided by {verdict.rule.id})" if verdict.rule and verdict.rule is not result else ""
            )
            rows.append([effect_cell(verdict.decision), Cell(shown_call(call, 60) + earlier)])
        catches = f"Catches {len(caught)} of {count(len(session.tests), 'test')}" + (":" if caught else ".")
        return [
            say(shorten(f"{result.effect} {result.tool} {wording.summary(result)}", 150), "strong"),
            say(catches, "muted"),
            Table("", rows),
        ]
