"""Starting from what the user already has: logs to replay and learn from, and files to import."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from textual.app import ComposeResult

from armor_tui.agents.importers import importable_files
from armor_tui.agents.logs import find_logs, read_logs
from armor_tui.analysis.replay import Replay, replay
from armor_tui.analysis.suggestions import Suggestion, add_suggestions, suggest
from armor_tui.base.errors import Refusal
from armor_tui.base.text import count
from armor_tui.policy.rules.quoting import quote
from armor_tui.storage.calls.call_store import CallStore
from armor_tui.storage.paths import short_path
from armor_tui.ui.actions.commands import command_option, open_prompt
from armor_tui.ui.actions.reviewing import review
from armor_tui.ui.dialogs.picker import Checklist, Option, OptionList, Picker
from armor_tui.ui.editor import Editor
from armor_tui.ui.keys import Action
from armor_tui.ui.layout import fit
from armor_tui.views.replay import prompts_line, totals_line
from armor_tui.views.suggestions import NOTHING_TO_SUGGEST, prompts_spared, suggested_words
from armor_tui.views.table import Cell, Row, Table, say


def _logs(editor: Editor) -> list[Path]:
    return [] if editor.state.sample else find_logs(editor.session.context.paths)


def _with_calls(editor: Editor, then: Callable[[CallStore], object]) -> None:
    if editor.state.sample:
        raise Refusal("The demo reads none of your logs.")
    if not (files := _logs(editor)):
        raise Refusal("No logs of Codex, Claude Code or the hook were found.")

    def keep(store: CallStore) -> None:
        editor.session.logged = store
        then(store)

    editor.start_job(f"Reading {count(len(files), 'log')}", partial(read_logs, files), keep)


def replay_logs(editor: Editor) -> None:
    def judge(store: CallStore) -> None:
        def done(result: Replay) -> None:
            # After an edit, the hits come with the new draft's assessment.
            if policies == editor.session.drafted:
                editor.state.take_hits(result.hits)
            figures = f"{totals_line(result, store.unread)} {prompts_line(result, compared=False)}".rstrip()
            editor.say(f"{figures} Review now shows what a change does to them.")

        policies, title = editor.session.drafted, f"Judging {count(store.calls, 'call')}"
        sessions = len(store.sessions)
        editor.start_job(title, lambda report: replay(store.each(report), policies, policies, sessions), done)

    _with_calls(editor, judge)


def suggest_rules(editor: Editor) -> None:
    """Suggest rules from the logs. If the person has gone on working, no dialog interrupts them."""
    editor.session.rules.require_editable()

    def work_out(store: CallStore) -> None:
        policies, enforcer = editor.session.drafted, editor.session.enforcer
        editor.start_job(
            "Looking for rules",
            lambda report: suggest(store.with_outcomes(report), policies, enforcer),
            ready,
        )

    async def ready(found: list[Suggestion]) -> None:
        if not found:
            editor.say(NOTHING_TO_SUGGEST)
        elif editor.keys_pressed == pressed:
            await _pick_suggestions(editor, found)
        else:
            editor.state.offered = partial(_pick_suggestions, editor, found)
            editor.say(
                f"{count(len(found), 'suggestion')} ready. {editor.keymap[Action.SUGGEST]} shows them."
            )

    pressed = editor.keys_pressed
    if editor.state.offered:
        editor.perform_soon(editor.state.offered)
    else:
        # Read afresh, since the person may have rejected a call in the meantime.
        _with_calls(editor, work_out)


class _WholeNames(OptionList):
    def row(self, item: Option, index: int, width: int) -> Row:
        return [Cell(" "), fit(Cell(item.name, item.role), width - 1)]


class _Suggestions(Checklist):
    """A rule's words need the whole width."""

    def contents(self) -> ComposeResult:
        self.options = _WholeNames(classes="options")
        return super().contents()


async def _pick_suggestions(editor: Editor, found: list[Suggestion]) -> None:
    open_policy, digits = editor.session.rules, len(f"{found[0].times:,}")

    def option(suggestion: Suggestion) -> Option:
        words, examples = suggested_words(suggestion), [[Cell(text)] for text in suggestion.examples]
        tables = [say(words, "strong"), Table(f"It spares {prompts_spared(suggestion)}", examples)]
        return Option(
            f"{suggestion.times:>{digits},}  {words.removeprefix('allow ')}", "", lambda: None, tables
        )

    async def draft(ticked: list[int]) -> None:
        policy = add_suggestions(open_policy.draft.policy, [found[at] for at in ticked])
        open_policy.edit(policy, "suggested from the logs")
        await review(editor)

    options = list(map(option, found))
    await _Suggestions("Allow what is asked for most", options, set(range(len(found))), draft).pick()


def _import_options(editor: Editor) -> list[Option]:
    files = [] if editor.state.sample else importable_files()
    return [
        command_option(editor, f"import {path.name}", short_path(path), f"policy import {quote(str(path))}")
        for path in files
    ]


async def choose_import(editor: Editor) -> None:
    about = [say("A policy file, Claude Code's settings.json, or a .rules file of Codex.", "muted")]
    other = Option("Another file…", "", partial(open_prompt, editor, "policy import "), about, "accent")
    await Picker("Import permissions", [*_import_options(editor), other]).pick()


def found_line(editor: Editor) -> str:
    """What a first run could start from."""
    files, logs = [] if editor.state.sample else importable_files(), _logs(editor)
    found = [*map(short_path, files), *([f"{count(len(logs), 'log')} of past calls"] if logs else [])]
    return f"Found: {', '.join(found)}." if found else ""
