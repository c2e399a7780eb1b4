"""The form for one rule. Its first field takes a kind of act or a tool, and the fields after it follow suit."""

from itertools import chain, islice
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.suggester import SuggestFromList

from armor_tui.acts.act import Kind
from armor_tui.analysis.examples.for_rule import caught_calls
from armor_tui.analysis.settling import index_for
from armor_tui.base.errors import ArmorError
from armor_tui.base.text import count, shorten
from armor_tui.policy.call import Call
from armor_tui.policy.judging import plugin
from armor_tui.policy.judging.evaluator import decide, matches_alone
from armor_tui.policy.language.act_clauses import KINDS
from armor_tui.policy.language.clauses import tool_or_act_hint
from armor_tui.policy.language.typed_call import example_text
from armor_tui.policy.rules import editing, wording
from armor_tui.policy.rules.act_wording import KIND_WORDS
from armor_tui.policy.rules.conditions import Condition, HasData, Operator
from armor_tui.policy.rules.rule import DATA_CLASSES, Effect, Rule, RuleSet
from armor_tui.policy.rules.wording import TypedTest
from armor_tui.policy.tools import COMMON_TOOLS, canonical
from armor_tui.ui.dialogs.form import Form, Incomplete, between, field
from armor_tui.ui.keys import Action, Handlers
from armor_tui.ui.tabs.rules.act_fields import ActFields
from armor_tui.ui.widgets.inputs import Choice, LineInput
from armor_tui.views.rules import words_of
from armor_tui.views.table import Cell, Row, Table, effect_cell, say
from armor_tui.workflow.staging import random_id

_EFFECTS = (Effect.DENY, Effect.HOLD, Effect.ALLOW)
_OPERATORS = list(wording.OPERATOR_WORDS)
_CLASSES = (None, *DATA_CLASSES)
_ACTS = {**KINDS, "command": None}
# The columns that a row has for its text, on a narrow screen and a wide one. A longer text gets a line of its own.
_NARROW_ROOM, _WIDE_ROOM = 20, 36
_MOST_CAUGHT = 5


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
    operand = LineInput(test.text if test else "", "optional", classes="operand")
    line = field(name, operator, operand, between("in"), where_input)
    return _ConditionRow(line, where_input, operator, operand, bool(test and not operand.text))


def _overflows(row: _ConditionRow) -> bool:
    """Whether its field is too short for its text, which is then shown whole below the fields."""
    return 0 < row.operand.size.width < len(row.operand.value)


def _what(rule: Rule) -> str:
    if rule.act:
        return "command" if rule.act.commands and not rule.act.kind else KIND_WORDS[rule.act.kind]
    is_misread = rule.tool not in COMMON_TOOLS and any(words.startswith(rule.tool) for words in _ACTS)
    return f'"{rule.tool}"' if is_misread else rule.tool


class RuleForm(Form[Rule]):
    def __init__(self, rules: RuleSet, rule: Rule | None, index: int = 0, *, is_new: bool = False) -> None:
        """`rule` is the one at `index`, or with `is_new` a starting point for one to be put there."""
        self._is_new = is_new or rule is None
        super().__init__("New rule" if self._is_new else f"Rule #{index + 1}")
        self._rules, self._rule, self._index = rules, rule, index
        self._names = [*_ACTS, *self.session.tool_names()]
        self.effect = Choice(
            [Cell(effect.upper(), effect) for effect in _EFFECTS], _EFFECTS.index(rule.effect) if rule else 0
        )
        self.what = LineInput(
            _what(rule) if rule else "",
            "writing, command…, or a tool such as bash or mcp__server__*",
            suggester=SuggestFromList(self._names, case_sensitive=False),
        )
        self.act = ActFields(rule.act if rule else None)
        self.data_class = Choice(
            [Cell(name or "any") for name in _CLASSES], _CLASSES.index(rule.data_class) if rule else 0
        )
        is_shared = self.session.context.paths.is_shared
        free_id = random_id() if is_shared else f"policy{editing.next_number(rules.entries)}"
        old_id = rule.id if rule and not self._is_new else ""
        is_chosen = bool(rule and rule.has_own_id)
        self._usual_id = old_id if old_id and not is_chosen else free_id
        self.rule_id = LineInput(old_id if is_chosen else "", "optional")
        self.note = LineInput(rule.note if rule else "", "why, or what to do instead")
        tests = [test for each in (rule.conditions if rule else ()) for test in wording.typed_tests(each)]
        self.rows = [_condition_row("and" if at else "When", given) for at, given in enumerate(tests)]
        self.rows.append(_condition_row("and" if tests else "When"))
        self._row_box = Vertical(*(row.line for row in self.rows), classes="field")
        self._tool_fields = Vertical(self._row_box, field("Data class", self.data_class), classes="field")
        self._arrange()

    def fields(self) -> ComposeResult:
        yield field("What", self.what)
        yield field("Effect", self.effect)
        yield self.act
        yield self._tool_fields
        yield field("Id", self.rule_id)
        yield field("Note", self.note)

    @property
    def _tool(self) -> str | None:
        """None while the rule is about acts, as it is until a tool is named."""
        typed = self.what.text.strip()
        is_act = not typed or typed.lower() in _ACTS
        return None if is_act else typed.strip('"')

    @property
    def _kind(self) -> Kind | None:
        return _ACTS.get(self.what.text.strip().lower())

    def _arrange(self) -> None:
        is_act = self._tool is None or self._is_half_typed()
        self.act.display, self._tool_fields.display = is_act, not is_act
        self.act.fit_to(self._kind, _EFFECTS[self.effect.index])
        room = _NARROW_ROOM if self.has_class("narrow") else _WIDE_ROOM
        for row in self.rows:
            row.line.set_class(len(row.operand.value) > room, "long")

    def _is_half_typed(self) -> bool:
        """Whether the first field is on its way to a kind of act."""
        typed = self.what.text.strip().lower()
        return typed not in self._names and next(iter(self._completions()), "") in _ACTS

    def redraw(self) -> None:
        self._arrange()
        super().redraw()

    async def on_input_changed(self) -> None:
        if self.rows[-1].operand.text:
            self.rows.append(_condition_row("and"))
            await self._row_box.mount(self.rows[-1].line)
        for row in self.rows:
            row.where.placeholder = wording.field_name(wording.usual_path(canonical(self._tool or "")))

    def _completions(self) -> list[str]:
        return [name for name in self._names if name.startswith(self.what.text.strip().lower())]

    def _complete(self) -> None:
        if self.focused is self.what and self.what.text and self.what.text not in self._names:
            self.what.text = next(iter(self._completions()), self.what.text)
        self._arrange()
        self.focus_next()

    def actions(self) -> Handlers:
        return super().actions() | {Action.NEXT_PANE: self._complete}

    def _conditions(self, tool: str) -> list[Condition]:
        tests = []
        for row in self.rows:
            if row.operand.text or row.keeps_empty:
                where = row.where.text.strip()
                path = wording.read_field(where) if where else wording.usual_path(canonical(tool))
                tests.append(TypedTest(path, _OPERATORS[row.operator.index], row.operand.text))
            elif row.where.text.strip() and not self._rule:
                raise Incomplete(f"Give the text to look for in {row.where.text}, or clear that field.")
        return [*wording.read_tests(tests), *map(HasData, filter(None, [_CLASSES[self.data_class.index]]))]

    def _reach(self) -> tuple[str, list[Condition]]:
        if self._tool and self._is_half_typed():
            raise Incomplete(
                f'Tab completes it to {self._completions()[0]}. A tool of this name needs "quotes".'
            )
        if self._tool and " " in self._tool:
            raise ArmorError(
                f'No tool has that name. Choose "command", and type {self._tool} as its command.'
            )
        if self._tool is not None:
            return self._tool, self._conditions(self._tool)
        act = self.act.read(self._kind)
        if not act.kind and not act.commands and self.what.text.strip().lower() != KIND_WORDS[None]:
            raise Incomplete("Name a command." if self.what.text.strip() else "Say what the rule is about.")
        return act.tool, [act]

    def build(self) -> Rule:
        tool, conditions = self._reach()
        rule_id = self.rule_id.text.strip() or self._usual_id
        own = None if self._is_new else self._rule
        if (not own or rule_id != own.id) and any(other.id == rule_id for other in self._rules.entries):
            raise ArmorError(f"Another rule has the id {rule_id}. Choose another, or leave it empty.")
        rule = editing.make_rule(
            _EFFECTS[self.effect.index],
            tool,
            conditions,
            rule_id=rule_id,
            extra=editing.unknown_keys(own) if own else None,
        )
        untouched = own and (own.id, own.effect, own.reach) == (rule.id, rule.effect, rule.reach)
        kept = own if own and untouched and not plugin.misreading(own) else rule
        return editing.with_note(kept, self.note.text)

    def advice(self) -> str:
        if self.focused is self.what:
            if not self.what.text.strip():
                return f"{', '.join(_ACTS)}. A tool's name leads to conditions on its text."
            return "  ".join(self._completions()[:7]) or "No act or tool is known by that name."
        if hint := tool_or_act_hint(canonical(self._tool or "")):
            return hint
        if self.focused is self.note:
            return "Shown in the list, and given to the agent with a denial or hold."
        if advice := self.act.advice(self._kind):
            return advice
        if any(self.focused is row.where for row in self.rows):
            return 'A key of the input, such as command or options.branch; "any" is every text in it.'
        for row in self.rows:
            if row.operand.has_focus and _overflows(row):
                return row.operand.text
        return "←/→, space or a first letter changes it." if isinstance(self.focused, Choice) else ""

    def _catches(self, rule: Rule, call: Call) -> bool:
        return matches_alone(rule, call, self.session.drafted.machine)

    def preview(self, result: Rule) -> list[Table]:
        if self._is_new:
            index = self._index or index_for(result, self._rules)
            place = editing.insert(self._rules, [result], index)
        else:
            index = self._index
            place = editing.replace(self._rules, index, result)
        session = self.session
        policies = session.drafted._replace(rules=place)
        caught = [test.call for test in session.tests if self._catches(result, test.call)]
        known = set(map(example_text, caught))
        guesses = caught_calls(result, policies.machine, _MOST_CAUGHT)
        examples = (call for call in guesses if example_text(call) not in known)
        shown = list(islice(chain(caught, examples), _MOST_CAUGHT))
        own = place.entries[index]
        rows: list[Row] = []
        for call in shown:
            verdict = decide(policies, call)
            earlier = (
                f"  (decided by #{place.positions[verdict.rule]})"
                if verdict.rule in place.positions and verdict.rule is not own
                else ""
            )
            rows.append([effect_cell(verdict.decision), Cell(example_text(call, 60) + earlier)])
        catches = f"Catches {len(caught)} of {count(len(session.tests), 'test')}"
        catches += ", and calls like these:" if len(shown) > len(caught) else ":" if caught else "."
        return [
            say(shorten(f"{result.effect} {words_of(result).text()}", 300), "strong"),
            say(catches, "muted"),
            Table("", rows),
        ]
