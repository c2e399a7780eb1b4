"""The guided path from no policy to an enforced one: template, import, review, install."""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from functools import partial, reduce
from pathlib import Path

from armor_tui.agents.importers import importable_files
from armor_tui.agents.logs import find_logs, read_logs
from armor_tui.analysis.import_groups import Group, groups_of, with_only
from armor_tui.analysis.placement import without_idle_fences
from armor_tui.analysis.review.diff import diff
from armor_tui.base.named_tuple import NamedTuple
from armor_tui.base.text import count
from armor_tui.policy.call import SavedTest
from armor_tui.policy.judging.evaluator import judge
from armor_tui.policy.language.commands import NOTHING_ATTACHED, Attached, Edit
from armor_tui.policy.language.templates import TEMPLATES
from armor_tui.policy.language.typed_call import example_text
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.editing import set_default
from armor_tui.policy.rules.guards import GUARDS
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.rules.wording import guard_of, in_words
from armor_tui.storage.calls.call_store import CallStore
from armor_tui.storage.catalogue import user_entries
from armor_tui.storage.machine import this_machine
from armor_tui.storage.paths import short_path
from armor_tui.typed_commands.sources import less_what_is_needless, tidying
from armor_tui.ui.actions.commands import ABOUT_TIDYING
from armor_tui.ui.actions.installing import offer_install
from armor_tui.ui.actions.reviewing import review
from armor_tui.ui.dialogs.dialog import Page, Step
from armor_tui.ui.dialogs.picker import Checklist, Option
from armor_tui.ui.dialogs.waiting import Waiting
from armor_tui.ui.editor import Editor
from armor_tui.ui.keys import Action, Handler
from armor_tui.ui.widgets.bars import Bar
from armor_tui.views.findings import caveats_table
from armor_tui.views.rules import limits_table, words_of
from armor_tui.views.table import Cell, Row, Table, effect_cell, say
from armor_tui.workflow.context import Context

_CODING, _MOST_EXAMPLES = "coding", 4
_TICKING = ((Action.CYCLE, "Tick"), (Action.PAGE_DOWN, "Read on"), Action.BACK)
_TEMPLATE, _IMPORT, _REVIEW, _INSTALL = "Template", "Import", "Review", "Install"


def _rule_row(rule: Rule) -> Row:
    guard = guard_of(rule)
    # Both begin with the effect, which has a column of its own here.
    words = (GUARDS[guard].about if guard else in_words(rule)).partition(" ")[2]
    return [effect_cell(rule.effect), Cell("everything else" if rule.is_catch_all else words)]


def _file_tables(context: Context, file: Path) -> list[Table]:
    edit = _import_of(context, file)
    effects = Counter(rule.effect for rule in edit.apply(RuleSet()).entries)
    places = {
        Effect.DENY: "at the top, so that no allow lifts them",
        Effect.HOLD: "under the denies, and above every allow",
        Effect.ALLOW: "you choose among them in the next step",
    }
    rows = [
        [effect_cell(effect), Cell(count(effects[effect], "rule"), "strong"), Cell(place, "muted")]
        for effect, place in places.items()
        if effects[effect]
    ]
    return [Table("", rows) if rows else say("It holds no rule."), caveats_table(edit.attached.caveats)]


def _import_of(context: Context, file: Path) -> Edit:
    assert context.read_import
    return less_what_is_needless(context, context.read_import(file))


class Imports(NamedTuple):
    """The template, and all that the files hold on top of it."""

    base: RuleSet
    rules: RuleSet
    edits: Sequence[Edit]
    groups: Sequence[Group]


def read_imports(context: Context, start: RuleSet, files: Sequence[Path], *, coding: bool) -> Imports:
    """The template goes in first, since an import places each of its rules by strictness among those there."""
    base = rules = TEMPLATES[_CODING].applied_to(start) if coding else set_default(start, Effect.HOLD)
    edits = [_import_of(context, file) for file in files]
    for edit in edits:
        rules = edit.apply(rules)
    return Imports(base, rules, edits, groups_of(rules, base, this_machine(user_entries())))


def first_policy(
    context: Context, imports: Imports, kept: Sequence[Group], *, tidy: bool
) -> tuple[RuleSet, Attached]:
    rules = with_only(kept, imports.rules, imports.base)
    attached = reduce(Attached.joined, (edit.attached for edit in imports.edits), NOTHING_ATTACHED)
    # An example that expects an allow which was left out would fail at once.
    policies = Policies(rules, machine=this_machine(user_entries()))
    tests = (test for test in attached.tests if not _fails_for_its_allow(test, policies))
    attached = attached._replace(tests=tuple(tests))
    if imports.edits and tidy:
        edit = tidying(context, rules, imports.edits)
        rules, attached = edit.apply(rules), attached.joined(edit.attached)
    return without_idle_fences(rules, imports.base), attached


def _fails_for_its_allow(test: SavedTest, policies: Policies) -> bool:
    return test.expect is Effect.ALLOW and judge(policies, test.call).decision is not Effect.ALLOW


def _group_option(group: Group) -> Option:
    names = ", ".join(dict.fromkeys(words_of(rule).text(2).replace("  ", " ") for rule in group.rules))
    tables = [
        Table(
            "Your entries let these through",
            [[Cell(example_text(call))] for call in group.examples[:_MOST_EXAMPLES]],
        ),
        Table(f"From {count(len(group.rules), 'entry', 'entries')}", [[Cell(names, "muted")]]),
    ]
    return Option(group.name, example_text(group.examples[0]), lambda: None, tables)


class FirstRun:
    """Only the review applies anything. Each choice is remembered, so that going back loses none."""

    def __init__(self, editor: Editor) -> None:
        self._editor, self._rules = editor, editor.session.rules
        self._start, is_real = (
            self._rules.draft.policy,
            not (editor.state.sample or self._rules.active.is_shared),
        )
        self._files = importable_files() if is_real else []
        self._logs = find_logs(editor.session.context.paths) if is_real else []
        self._steps = [_TEMPLATE, _IMPORT, _REVIEW] if self._files else [_TEMPLATE, _REVIEW]
        if is_real:
            self._steps.append(_INSTALL)
        self._has_template = True
        # Indexes into the files. The one after the last is the box for tidying.
        self._ticked = set(range(len(self._files) + 1))
        self._chosen: list[Path] = []
        self._group_names: list[str] = []
        self._ticked_groups: set[int] = set()

    def _trail(self, current: str) -> Row:
        cells: list[Cell] = []
        for number, name in enumerate(self._steps, 1):
            role = "accent badge" if name == current else "muted"
            cells += [Cell(" › ", "muted"), Cell(f" {number} {name} ", role)]
        return [Cell(" "), *cells[1:]]

    @property
    def _last_choice(self) -> Callable[[], Awaitable[None]]:
        return self._ask_import if self._files else self.ask_template

    async def ask_template(self) -> None:
        def choose(*, wanted: bool) -> object:
            self._has_template = wanted
            return self._ask_import() if self._files else self._draft()

        template = TEMPLATES[_CODING]
        rules = template.applied_to(RuleSet())
        tables = [
            say(f"{template.about}.", "strong"),
            Table("", list(map(_rule_row, rules.entries))),
            limits_table(diff(RuleSet(), rules)),
        ]
        page = Page(f"Start from the {_CODING} template", tables, "Use it")
        page.step = Step(self._trail(_TEMPLATE), skip=partial(choose, wanted=False))
        await page.open(lambda _: choose(wanted=True))

    async def _ask_import(self) -> None:
        def choose(ticked: Sequence[int]) -> object:
            self._chosen = [file for at, file in enumerate(self._files) if at in ticked]
            return self._draft()

        context = self._editor.session.context
        options = [
            Option(short_path(file), "", lambda: None, partial(_file_tables, context, file))
            for file in self._files
        ]
        options.append(
            Option("Tidy them", "group what is alike, and drop what is needless", lambda: None, ABOUT_TIDYING)
        )
        intro = [say("Your files are only read. A call that no rule matches is held for you.", "muted")]
        dialog = Checklist("Add your own permissions", options, self._ticked, choose, intro)
        dialog.HINTS = ((Action.ACCEPT, "Add the ticked"), *_TICKING)
        dialog.step = Step(self._trail(_IMPORT), skip=partial(choose, ()), back=self.ask_template)
        await dialog.pick()

    async def _wait(self, title: str, skip: Handler | None = None) -> Waiting:
        dialog = Waiting(title)
        dialog.step = Step(self._trail(_REVIEW), skip, self._last_choice)
        await dialog.open()
        return dialog

    async def _draft(self) -> None:
        if not (self._has_template or self._chosen):
            self._rules.edit(self._start)
            await self._install(back=self._last_choice)
            return
        read = partial(
            read_imports, self._editor.session.context, self._start, self._chosen, coding=self._has_template
        )
        (await self._wait("Reading your permissions")).work_on(lambda _: read(), self._ask_groups)

    async def _ask_groups(self, imports: Imports) -> None:
        async def choose(ticked: Sequence[int]) -> None:
            kept, is_tidied = [imports.groups[at] for at in ticked], len(self._files) in self._ticked
            make = partial(first_policy, self._editor.session.context, imports, kept, tidy=is_tidied)
            (await self._wait("Drafting the policy")).work_on(lambda _: make(), self._take_draft)

        if not imports.groups:
            await choose(())
            return
        if [group.name for group in imports.groups] != self._group_names:
            self._group_names = [group.name for group in imports.groups]
            self._ticked_groups = {at for at, group in enumerate(imports.groups) if group.starts_ticked}
        intro = [say("Your denies and asks are kept. Tick which of your allows to keep.", "strong")]
        options = list(map(_group_option, imports.groups))
        dialog = Checklist("What may run without asking you?", options, self._ticked_groups, choose, intro)
        dialog.HINTS = ((Action.ACCEPT, "Keep the ticked"), *_TICKING)
        dialog.step = Step(self._trail(_IMPORT), skip=partial(choose, ()), back=self._ask_import)
        await dialog.pick()

    async def _take_draft(self, made: tuple[RuleSet, Attached]) -> None:
        # An earlier pass may have left its draft, and another program may have written rules meanwhile.
        self._rules.edit(self._rules.active.policy)
        sources = [f"template {_CODING}"] if self._has_template else []
        sources += [f"import {short_path(file)}" for file in self._chosen]
        self._rules.edit(made[0], "; ".join(sources), since=self._start)
        self._rules.attached = made[1]
        if self._logs and not self._editor.session.logged:
            dialog = await self._wait(
                f"Reading your past calls, in {count(len(self._logs), 'log')}", self._review
            )
            dialog.work_on(partial(read_logs, self._logs), self._take_calls)
        else:
            await self._review()

    async def _take_calls(self, store: CallStore) -> None:
        self._editor.session.logged = store
        await self._review()

    async def _review(self) -> None:
        """The review is the usual one, so the path watches what becomes of it."""
        editor, drafted, version = self._editor, self._rules.draft.policy, self._rules.version

        async def watch() -> None:
            if len(editor.screen_stack) > 1:
                screen = editor.screen_stack[1]
                if not screen.query(".trail"):
                    await screen.mount(Bar(self._trail(_REVIEW), classes="trail"), before=0)
                return
            editor.state.watcher = None
            if self._rules.draft.is_dirty:
                # Someone who has changed the draft in its review has left the path.
                if self._rules.draft.policy is drafted:
                    await self._last_choice()
            elif self._rules.version > version or self._rules.active.is_shared:
                await self._applied()
            else:
                await self._install(back=self._last_choice)

        await review(editor)
        if len(editor.screen_stack) > 1:
            editor.state.watcher = watch

    async def _applied(self) -> None:
        """A pause, so that pressing Apply twice cannot install what has not been read."""
        if _INSTALL not in self._steps:
            return
        self._editor.call_later(self._editor.clear_notifications)
        size = count(len(self._rules.active.policy.entries), "rule")
        rows = [[Cell("APPLIED", "allow"), Cell(f"The policy is v{self._rules.version}, with {size}.")]]
        if self._editor.state.enforcing in ("nothing", "plugin"):
            rows.append([Cell("NEXT", "hold"), Cell("Install armor's hook, which holds your agents to it.")])
        page = Page("One step is left", [Table("", rows)], "Go on to the hook")
        page.step = Step(self._trail(_REVIEW))
        await page.open(lambda _: self._install(back=self._applied))

    async def _install(self, back: Handler) -> None:
        if _INSTALL in self._steps:
            await offer_install(self._editor, Step(self._trail(_INSTALL), lambda: None, back))
