"""`armor replay` and `armor suggest`."""

from argparse import Namespace
from functools import partial

from armor_tui.agents.context import context_for
from armor_tui.agents.enforcement import survey
from armor_tui.agents.logs import find_logs, read_logs
from armor_tui.analysis import replay as replaying
from armor_tui.analysis import suggestions as suggesting
from armor_tui.analysis.prompts import Prompts
from armor_tui.base.js import Json
from armor_tui.base.text import count, shorten
from armor_tui.cli import progress
from armor_tui.cli.interrupting import saying_what_stands
from armor_tui.cli.output import show, show_json
from armor_tui.policy.judging.verdict import ARMOR, ARMORCODEX
from armor_tui.policy.language.commands import Edit
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.policy.rules.wording import in_words
from armor_tui.typed_commands.runner import stage
from armor_tui.views import replay as views
from armor_tui.views.rules import rule_cells
from armor_tui.views.suggestions import suggestion_tables
from armor_tui.views.table import Cell, Row, Table, say

# A tidied rule can fill a screen, and its id leads to the rest.
_LONGEST_WORDS = 70


def _hits_row(number: int, rule: Rule, hits: int) -> Row:
    effect, words = rule_cells(rule)
    times = Cell(f"{hits:,}") if hits else Cell("never", "muted")
    return [
        times,
        Cell(f"#{number}", "muted"),
        effect,
        words._replace(text=shorten(words.text, _LONGEST_WORDS)),
    ]


def _prompts_json(prompts: Prompts) -> dict[str, Json]:
    facts = {"sessions": prompts.sessions, "skip_prompts": prompts.is_skipping}
    return {**facts, **prompts.totals, "per_session": prompts.per_session}


def replay(arguments: Namespace) -> int:
    context = context_for(arguments.policy)
    before = context.policies()
    after = context.proposed(before) if arguments.pending else before
    files = find_logs(context.paths, arguments.paths)
    with progress.step("Reading logs") as report:
        store = read_logs(files, report)
    with progress.step("Judging calls") as report:
        result = replaying.replay(store.each(report), before, after, len(store.sessions))
    if arguments.json:
        changed = [
            {"command": command, "before": was, "after": now, "count": times, "example": example}
            for command, was, now, times, example in result.changed
        ]
        decisions = {effect: result.decisions[effect] for effect in Effect}
        hits = {rule.id: result.hits[rule.id] for rule in after.rules.entries}
        show_json(
            {
                "calls": result.calls,
                "decisions": decisions,
                "changed": changed,
                "unread": store.unread,
                "hits": hits,
                "prompts": result.prompts and _prompts_json(result.prompts),
            }
        )
        return 0
    rows = [_hits_row(at, rule, result.hits[rule.id]) for rule, at in after.rules.positions.items()]
    totals = say(f"{count(len(files), 'log')} read. {views.totals_line(result, store.unread)}", "strong")
    tables = [totals]
    if result.calls:
        tables.append(say(views.prompts_line(result, compared=arguments.pending)))
    if arguments.pending:
        tables += [say(views.headline(result)), Table("", views.shift_rows(result))]
    show([*tables, Table("Calls that each rule decided", rows if result.calls else [])])
    return 0


def suggest(arguments: Namespace) -> int:
    context = context_for(arguments.policy)
    policies = context.policies()
    enforcer = ARMORCODEX if survey(context.paths).summary == "plugin" else ARMOR
    with progress.step("Reading logs") as report:
        store = read_logs(find_logs(context.paths, arguments.paths), report)
    with progress.step("Judging calls") as report:
        found = suggesting.suggest(store.with_outcomes(report), policies, enforcer)
    edit = Edit(partial(suggesting.add_suggestions, suggestions=found))
    with saying_what_stands(context.paths):
        staged = stage(context, edit, "suggested from the logs") if arguments.stage and found else None
    if arguments.json:
        rules = editing.insert(policies.rules, [each.rule for each in found]).entries
        listed = [
            {
                "rule": rule.raw,
                "words": in_words(rule),
                "count": each.times,
                "approved": each.approved,
                "examples": each.examples,
            }
            for rule, each in zip(rules, found, strict=False)
        ]
        show_json(
            {
                "suggestions": listed,
                "calls": store.calls,
                "unread": store.unread,
                "proposal": staged and staged.data,
            }
        )
    else:
        hint = (
            [say("`armor suggest --stage` stages them all; in the editor you can pick.", "muted")]
            if found
            else []
        )
        show([*suggestion_tables(found), *(staged.tables if staged else hint)])
    return 0
