"""The rules in priority order, and the keys that edit them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from itertools import filterfalse
from typing import Any

from armor_tui.analysis.review.diff import MARK_VERBS
from armor_tui.base import js
from armor_tui.base.errors import ArmorError, Refusal
from armor_tui.base.text import count
from armor_tui.policy.judging import plugin
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.from_json import read_rule
from armor_tui.policy.rules.guards import GUARDS
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.rules.twins import twins_of
from armor_tui.policy.rules.wording import guard_of, in_words
from armor_tui.storage.decoding import parse_json
from armor_tui.storage.policies.origins import Origins
from armor_tui.ui.actions.editing import edit_as_text
from armor_tui.ui.keys import Action, Handlers, Hints
from armor_tui.ui.layout import GAP, fit, row_width
from armor_tui.ui.tabs.rules.filtering import catching
from armor_tui.ui.tabs.tab_list import PolicyList
from armor_tui.ui.widgets.lines import set_titles
from armor_tui.views.findings import findings_table
from armor_tui.views.rules import has_expired, origin_in_words, remark, rule_cells, words_of
from armor_tui.views.table import Cell, Row, Table, say
from armor_tui.workflow.open_policy import OpenPolicy

_LEAST_REMARK, _ID_ROOM = 10, 12
MOST_EXAMPLES = 3
_WHILE_MARKED: Hints = (
    Action.MARK,
    Action.DELETE,
    (Action.MOVE_DOWN, Action.MOVE_UP, "Move"),
    (Action.CYCLE, "Effect"),
    Action.SHARE,
    (Action.BACK, "Unmark"),
    Action.UNDO,
    Action.FILTER,
)
_NEXT_EFFECT = {Effect.ALLOW: Effect.HOLD, Effect.HOLD: Effect.DENY, Effect.DENY: Effect.ALLOW}


class RuleList(PolicyList[Any]):
    NAME = "Rules"
    _examples: list[str]
    _examples_of: object = None
    HINTS: Hints = (
        Action.ADD,
        Action.EDIT,
        Action.DELETE,
        (Action.MOVE_DOWN, Action.MOVE_UP, "Move"),
        Action.TRY,
        Action.REVIEW,
        Action.UNDO,
        Action.COMMAND,
        Action.FILTER,
        Action.MARK,
        Action.SHARE,
    )
    DETAIL_TITLE = "Rule"

    def __init__(self) -> None:
        super().__init__()
        # By id, so that a mark outlasts an edit and its undoing.
        self._marked: set[str] = set()
        self._origins: Origins | None = None
        # Some rules, the twins among them, and the rest.
        self._folded: tuple[RuleSet | None, dict[Rule, Rule], Sequence[Rule]] = None, {}, ()
        self._hits: Counter[str | None] = Counter()

    @property
    def open_policy(self) -> OpenPolicy[RuleSet]:
        return self.session.rules

    @property
    def rules(self) -> RuleSet:
        return self.open_policy.draft.policy

    @property
    def listed(self) -> Sequence[Any]:
        """The rules, and after them any rows that are not one's own."""
        if self._folded[0] is not self.rules:
            twins = twins_of(self.rules)
            self._folded = self.rules, twins, tuple(filterfalse(twins.__contains__, self.rules.entries))
        return self._folded[2]

    def _with_twins(self, rules: Iterable[Rule]) -> set[Rule]:
        """A row stands for the plugin's copies of its rule too."""
        chosen = set(rules)
        return chosen | {twin for twin, rule in self._folded[1].items() if rule in chosen}

    @property
    def digits(self) -> int:
        return max(len(str(len(self.rules.entries))), 2)

    def redraw(self) -> None:
        self.show(self.listed)
        if self._marked:
            self._marked &= {rule.id for rule in self.rules.entries}
        self.HINTS = _WHILE_MARKED if self._marked else type(self).HINTS
        marked = f"{len(self._marked):,} marked · " if self._marked else ""
        self._hits = self.editor.state.hits
        hits = " · hits at the right" if self._hits else ""
        set_titles(self, f"1 Rules · first match wins{hits}", marked + self.place)

    def identity(self, item: Rule) -> object:
        return item.id

    def text_of(self, item: Rule) -> str:
        return (
            f"{item.effect} {words_of(item).text().replace('  ', ' ')} {item.note} {item.id} {in_words(item)}"
        )

    def sieve(self, wanted: str) -> Callable[[Any], bool]:
        by_words, caught = super().sieve(wanted), catching(self.rules, wanted, self.session.drafted.machine)
        return lambda rule: rule in caught or by_words(rule)

    def _position(self, rule: Rule, index: int) -> int:
        return self.rules.positions.get(rule, 0) if self.wanted or self._folded[1] else index + 1

    def row(self, item: Rule, index: int, width: int) -> Row:
        is_marked = item.id in self._marked
        lead = [
            *self.flags(item),
            fit(
                Cell(str(self._position(item, index)), "accent" if is_marked else "muted"),
                self.digits,
                right=True,
            ),
            Cell(" ● " if is_marked else "   ", "accent") if self._marked else GAP,
            rule_cells(item)[0],
            GAP,
        ]
        tail = []
        if hits := self._hits:
            times = Cell(f"{hits[item.id]:,}") if hits[item.id] else Cell("–", "muted")
            tail = [GAP, fit(times, max(len(times.text), 3), right=True)]
        return [*lead, *self._words(item, index, width - row_width([*lead, *tail])), *tail]

    def _words(self, rule: Rule, index: int, width: int) -> Row:
        """The rule's words come first. Its remark starts in a column, and takes what room they leave."""
        words, aside = words_of(rule), remark(rule)
        neighbours = [
            words_of(each) for each in self.items[max(index - 1, 0) : index + 2] if isinstance(each, Rule)
        ]
        # An id is short, so its column stands further right, where few rules reach.
        column = max(width * 3 // 5, 0 if rule.note else width - max(len(aside), _ID_ROOM))
        # A list gives way to a note, since it can say how much it left out.
        yields = rule.note and len(words.items) > 1 and len(words.text(1)) <= column - len(GAP.text)
        # What is left of its time must show, however long the words are.
        clock = [GAP, Cell(words.time, "muted" if has_expired(rule) else "hold")] if words.time else []
        words, width = words._replace(time=""), width - row_width(clock)
        text = words.within(column - len(GAP.text) if yields else width, neighbours)
        start = max(row_width([Cell(text), GAP]), column)
        if not aside or width - start < min(len(aside), _LEAST_REMARK):
            start = width
        text = fit(Cell(text), start).text
        strong = len(words.subject) if text.startswith(words.subject) else 0
        roles = ("muted", "muted") if rule.error or has_expired(rule) else ("strong", "")
        said = [Cell(text[:strong], roles[0]), Cell(text[strong:], roles[1])]
        return [*said, fit(Cell(aside, "muted"), width - start), *clock]

    @cached_property
    def _found(self) -> str:
        from armor_tui.ui.actions.starting import found_line

        return found_line(self.editor)

    def when_empty(self) -> list[Table]:
        if self.open_policy.active.is_foreign:
            return [
                say("Your rules are not in this file any more.", "deny"),
                say(f"{self.open_policy.active.path.name}: {self.rules.fault}"),
            ]
        if self.rules.fault:
            mend = (Action.EDIT, "Mend it here"), (Action.EXTERNAL, "Mend it in $EDITOR")
            return [
                say("This file cannot be understood.", "deny"),
                say(self.rules.fault),
                *([say(plugin.stance(self.rules), "hold")] if self.session.has_plugin else []),
                self.steps() if self.open_policy.active.protected else self.steps(*mend),
            ]
        return [
            say(f"No rules yet, so the agent may run anything. {self._found}", "strong"),
            self.steps(
                (Action.ACCEPT, "Set up: a template, your own permissions, a review, then the hook"),
                (Action.TEMPLATE, "Start from a template"),
                (Action.GUARD, "Guard against force-pushes, leaked secrets and more"),
                (Action.ADD, "Add your own rule"),
                (Action.DEFAULT, "Choose what happens when no rule matches"),
            ),
        ]

    def examples(self, rule: Rule) -> list[str]:
        """Calls that the rule catches. They need the catalogue, so the first frame does without them."""
        if not self.editor.state.is_painted:
            return []
        from armor_tui.analysis.examples.for_rule import caught_calls
        from armor_tui.policy.language.typed_call import example_text

        machine = self.session.drafted.machine
        if self._examples_of != (rule, machine):
            self._examples = list(map(example_text, caught_calls(rule, machine, MOST_EXAMPLES)))
            self._examples_of = rule, machine
        return self._examples

    def detail(self) -> list[Table]:
        if (rule := self.selected) is None:
            return []
        assessment = self.assessment
        about = [f"Guard {name}: {GUARDS[name].about}."] if (name := guard_of(rule)) else []
        tables = [Table("", [rule_cells(rule)]), *map(say, about)]
        examples, copies = self.examples(rule), len(self._with_twins([rule])) - 1
        decided = f"Decides {assessment.decided[rule.id]} of {count(len(assessment.tests), 'test')}."
        facts = [
            ("Note", Cell(rule.note, "accent")),
            *(("" if at else "Catches", Cell(text)) for at, text in enumerate(examples)),
            ("Origin", Cell(self._origin(rule))),
            ("Rule", Cell("" if name or rule.error else in_words(rule), "muted")),
            ("Id", Cell(rule.id if rule.has_own_id else "", "muted")),
            (
                "Plugin",
                Cell(f"It has {count(copies, 'text rule')} for these paths." if copies else "", "muted"),
            ),
            *(
                ("", Cell(f"{key}: {js.to_text(value)}", "muted"))
                for key, value in editing.without_note(rule).items()
            ),
            ("Tests", Cell(decided if assessment.tests else "", "muted")),
        ]
        tables.append(Table("", [[Cell(label, "muted"), cell] for label, cell in facts if cell.text]))
        return [*tables, findings_table(assessment.by_entry.get(rule, ()))]

    def _origin(self, rule: Rule) -> str:
        active = self.open_policy.active
        if self._origins is None or self._origins.stored is not active:
            self._origins = Origins(self.session.context.paths, active)
        state = MARK_VERBS.get(self.assessment.marks.get(rule, ""))
        origin = self._origins.of(rule)
        past = origin_in_words(origin) if origin else "" if state else "The history does not have it."
        return " ".join(filter(None, (state and f"{state.capitalize()} in the draft.", past)))

    def _index(self) -> int:
        return self._position(self.chosen(), self.cursor) - 1

    def actions(self) -> Handlers:
        own: Handlers = {
            Action.MARK: self._mark,
            Action.MARK_ALL: self._mark_all,
            Action.EDIT: self._edit,
            Action.ACCEPT: self._edit if self.rules.entries or self.rules.fault else self._set_up,
            Action.DELETE: lambda: self._delete({self.chosen()}),
            Action.CYCLE: lambda: self._cycle({self.chosen()}),
            Action.MOVE_DOWN: partial(self._move, 1),
            Action.MOVE_UP: partial(self._move, -1),
            Action.COPY: lambda: self.editor.copy(in_words(self.chosen()), "Copied the rule, in words."),
        }
        return super().actions() | own | (self._actions_on_marked() if self._marked else {})

    def _actions_on_marked(self) -> Handlers:
        """The actions on all marked rules at once. Each is undone in one step."""
        unmarking: Handlers = {} if self.wanted else {Action.BACK: self._marked.clear}
        return unmarking | {
            Action.DELETE: self._delete_marked,
            Action.CYCLE: lambda: self._cycle(self._marked_rules()),
            Action.MOVE_DOWN: partial(self._move_marked, down=True),
            Action.MOVE_UP: partial(self._move_marked, down=False),
        }

    def _mark(self) -> None:
        self._marked ^= {self.chosen().id}
        self.step(1)

    def _mark_all(self) -> None:
        shown = {rule.id for rule in self.items if isinstance(rule, Rule)}
        self._marked = self._marked - shown if shown <= self._marked else self._marked | shown

    def _marked_rules(self) -> set[Rule]:
        return {rule for rule in self.rules.entries if rule.id in self._marked}

    def _delete(self, rules: set[Rule]) -> None:
        gone = self._with_twins(rules)
        self._change(
            self.rules.with_entries(rule for rule in self.rules.entries if rule not in gone), self.cursor
        )

    def _delete_marked(self) -> None:
        marked = self._marked_rules()
        self._delete(marked)
        self.editor.say(f"Deleted {count(len(marked), 'rule')} from the draft.")

    def _cycle(self, rules: set[Rule]) -> None:
        """Rules that differ first all take the strictest of their effects."""
        marked = self._with_twins(rules)
        if any(rule.error for rule in marked):
            raise Refusal("A rule that cannot be understood has no effect. Edit it first.")
        _require_timeless(marked)
        effects = {rule.effect for rule in marked}
        strictest = max(effects, key=lambda effect: effect.strictness)
        effect = strictest if len(effects) > 1 else _NEXT_EFFECT[strictest]
        entries = (
            editing.with_effect(rule, effect) if rule in marked else rule for rule in self.rules.entries
        )
        self._change(self.rules.with_entries(entries))

    def _move_marked(self, *, down: bool) -> None:
        self._require_whole_list()
        moved = editing.shift(self.rules, self._with_twins(self._marked_rules()), down=down)
        if moved.entries != self.rules.entries:
            self._change(moved)

    def _require_whole_list(self) -> None:
        if self.wanted:
            raise Refusal("Clear the filter first: a move must show what it passes.")

    def _change(self, rules: RuleSet, cursor: int | None = None, since: RuleSet | None = None) -> None:
        self.open_policy.edit(rules, since=since)
        self.show(self.listed, cursor)

    async def add(self, start: Rule | None = None, index: int = 0) -> None:
        from armor_tui.analysis.settling import index_for
        from armor_tui.ui.tabs.rules.rule_form import RuleForm

        self.open_policy.require_editable()
        rules = self.rules

        def save(rule: Rule) -> None:
            self._change(editing.insert(rules, [rule], index or index_for(rule, rules)), since=rules)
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
        from armor_tui.ui.actions.first_run import FirstRun

        await FirstRun(self.editor).ask_template()

    def _move(self, step: int) -> None:
        self._require_whole_list()
        rows = [item for item in self.items if isinstance(item, Rule)]
        if not 0 <= (to := self.cursor + step) < len(rows):
            return
        moving, passed = self._with_twins([self.chosen()]), self._with_twins([rows[to]])
        rest = [rule for rule in self.rules.entries if rule not in moving]
        places = [at for at, rule in enumerate(rest) if rule in passed]
        at = places[-1] + 1 if step > 0 else places[0]
        rest[at:at] = sorted(moving, key=self.rules.positions.__getitem__)
        self._change(self.rules.with_entries(rest), to)


def _require_timeless(rules: Iterable[Rule]) -> None:
    if any(rule.act and rule.act.until for rule in rules):
        raise Refusal("Only an allow can expire. Edit the rule to change its effect.")


def _read_mended(text: str) -> Rule:
    rule = read_rule(parse_json(text))
    if rule.error:
        raise ArmorError(rule.error)
    return rule
