"""Starting from what the user already has: logs to replay and learn from, and files to import."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from armor_tui.agents.importers import importable_files
from armor_tui.agents.logs import find_logs, read_logs
from armor_tui.analysis.replay import Replay, replay
from armor_tui.analysis.suggestions import Suggestion, add_suggestions, suggest
from armor_tui.base.errors import Refusal
from armor_tui.base.text import count
from armor_tui.policy.language.templates import TEMPLATES
from armor_tui.policy.rules.wording import in_words, quote
from armor_tui.storage.calls.call_store import CallStore
from armor_tui.storage.paths import short_path
from armor_tui.ui.desk import Desk
from armor_tui.ui.flows.commands import command_option, guard_options, open_prompt
from armor_tui.ui.flows.reviewing import review
from armor_tui.ui.screens.checklist import Checklist
from armor_tui.ui.screens.picker import Option, Picker
from armor_tui.workflow.views.replay import NOTHING_TO_SUGGEST, totals_line
from armor_tui.workflow.views.table import Cell, Table, say

_USUAL_GUARDS = ("force-push", "wipe", "secrets", "pipe-to-shell")


def _logs(desk: Desk) -> list[Path]:
    return [] if desk.sample else find_logs(desk.session.context.paths)


def _with_calls(desk: Desk, then: Callable[[CallStore], object]) -> None:
    if not (files := _logs(desk)):
        raise Refusal(
            "The demo reads none of your logs."
            if desk.sample
            else "No logs of Codex, Claude Code or the hook were found."
        )

    def keep(store: CallStore) -> None:
        desk.session.logged = store
        then(store)

    desk.job.start(f"Reading {count(len(files), 'log')}", partial(read_logs, files), keep)


def replay_logs(desk: Desk) -> None:
    def judge(store: CallStore) -> None:
        def done(result: Replay) -> None:
            desk.replayed_hits = result.hits
            desk.say(f"{totals_line(result, store.unread)} Review now shows what a change does to them.")
            if policies == desk.session.drafted:
                desk.app.redraw()
            else:
                desk.changed()

        policies = desk.session.drafted
        desk.job.start(
            f"Judging {count(store.calls, 'call')}",
            lambda report: replay(store.each(report), policies, policies),
            done,
        )

    _with_calls(desk, judge)


def suggest_rules(desk: Desk, or_else: Callable[[], object] | None = None) -> None:
    """If the person has gone on working meanwhile, the suggestions wait: no dialog opens under their fingers."""
    desk.session.rules.require_editable()

    def work_out(store: CallStore) -> None:
        policies = desk.session.drafted
        desk.job.start("Looking for rules", lambda report: suggest(store.each(report), policies), ready)

    def ready(found: list[Suggestion]) -> None:
        if not found:
            desk.say(NOTHING_TO_SUGGEST)
            if or_else and desk.keys_pressed == pressed:
                desk.app.call_later(or_else)
        elif desk.keys_pressed == pressed:
            desk.app.call_later(_pick_suggestions, desk, found)
        else:
            desk.offered = partial(_pick_suggestions, desk, found)
            desk.say(f"{count(len(found), 'suggestion')} ready. {desk.keymap['suggest']} shows them.")

    pressed = desk.keys_pressed
    if desk.offered:
        desk.app.call_later(desk.offered)
    elif desk.session.logged:
        work_out(desk.session.logged)
    else:
        _with_calls(desk, work_out)


async def _pick_suggestions(desk: Desk, found: list[Suggestion]) -> None:
    open_policy = desk.session.rules

    def option(suggestion: Suggestion) -> Option:
        tables = [
            say(in_words(suggestion.rule), "strong"),
            Table("It would have let through", [[Cell(text)] for text in suggestion.examples]),
        ]
        return Option(
            Cell(in_words(suggestion.rule).removeprefix("allow ")),
            count(suggestion.times, "call"),
            lambda: suggestion,
            tables.copy,
        )

    async def draft(ticked: list[Option]) -> None:
        desk.edit(
            open_policy,
            add_suggestions(open_policy.draft.policy, [option.choose() for option in ticked]),
            "suggested from the logs",
        )
        await review(desk)

    await Checklist("Allow what is asked for most", list(map(option, found)), range(len(found)), draft).pick()


def _import_options(desk: Desk) -> list[Option]:
    files = [] if desk.sample else importable_files()
    return [
        command_option(desk, f"import {path.name}", short_path(path), f"policy import {quote(str(path))}")
        for path in files
    ]


async def choose_import(desk: Desk) -> None:
    about = [say("A policy file, Claude Code's settings.json, or a .rules file of Codex.", "muted")]
    other = Option(
        Cell("Another file…", "accent"), "", partial(open_prompt, desk, "policy import "), about.copy
    )
    await Picker("Import permissions", [*_import_options(desk), other]).pick()


async def set_up(desk: Desk) -> None:
    """The first run: everything that was found, ticked, and then the usual review."""
    imports, guards, logs = _import_options(desk), guard_options(desk), _logs(desk)
    templates = [
        command_option(desk, f"template {name}", template.about, f"policy template {name}")
        for name, template in TEMPLATES.items()
        if template.clauses
    ]
    default = command_option(
        desk, "hold by default", "Ask a person when no rule matches", "policy default hold"
    )
    about = [
        say(
            "Suggests narrow allow rules for you to pick from. The logs are only read, and nothing leaves this machine."
        )
    ]
    learn = [
        Option(Cell("learn from logs"), f"{count(len(logs), 'log')} found", lambda: None, about.copy)
    ] * bool(logs)
    options = [*imports, *learn, default, *guards, *templates]
    ticked = [
        at
        for at, option in enumerate(options)
        if option in (*imports, *learn, default) or option.name.text in _USUAL_GUARDS
    ]

    async def draft(chosen: list[Option]) -> None:
        if sum(option in templates for option in chosen) > 1:
            raise Refusal("A template replaces every rule, so tick only one.")
        # A template replaces what is there, and a guard must end up above the imports.
        for option in (*templates, *imports, *reversed(guards), default):
            keeps_its_default = option is default and desk.session.rules.draft.policy.default_rule
            if option in chosen and not keeps_its_default:
                with desk.reporting():
                    await option.choose()
        if learn and learn[0] in chosen:
            suggest_rules(desk, or_else=partial(review, desk))
        else:
            await review(desk)

    await Checklist("Set up a policy", options, ticked, draft).pick()


def findings_line(desk: Desk) -> str:
    """What a first run could start from."""
    files, logs = [] if desk.sample else importable_files(), _logs(desk)
    found = [*map(short_path, files), *([f"{count(len(logs), 'log')} to learn from"] if logs else [])]
    return f"Found: {', '.join(found)}." if found else ""
