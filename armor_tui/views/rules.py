"""Rules and diffs as rows."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

from armor_tui.acts.act import Kind
from armor_tui.analysis.review.diff import ADDED, EDITED, MOVED, REMOVED, SAME, Difference
from armor_tui.base import js
from armor_tui.base.text import shorten
from armor_tui.policy.command_policies.model import Definition
from armor_tui.policy.phrases import Phrase, phrase
from armor_tui.policy.rules.editing import without_note
from armor_tui.policy.rules.moment import EXPIRED, NO_MOMENT
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.rules.wording import guard_of
from armor_tui.storage.clock import local_time
from armor_tui.storage.machine import this_moment
from armor_tui.storage.policies.origins import Origin
from armor_tui.views.command_policies import command_rows
from armor_tui.views.table import Cell, Row, Table, effect_cell
from armor_tui.workflow.actor import who

MARK_ROLES = {ADDED: "accent", REMOVED: "deny", EDITED: "accent", MOVED: "accent", SAME: ""}
_LIMITS_OF_RUNNING = (
    "Where the sandbox binds, code that the agent runs is held to these rules on files, but the network stays open. "
    "Elsewhere it can do anything that its process can. `armor doctor` says which."
)


def words_of(rule: Rule) -> Phrase:
    is_relative = rule.act and (rule.act.projects or rule.act.until)
    return phrase(rule, os.path.expanduser("~"), this_moment() if is_relative else NO_MOMENT)


def has_expired(rule: Rule) -> bool:
    return bool(rule.act and rule.act.until) and words_of(rule).time == EXPIRED


def rule_cells(rule: Rule) -> tuple[Cell, Cell]:
    """The effect, and all that the rule is about."""
    if rule.error:
        return Cell("BROKE", "deny"), Cell(words_of(rule).text(), "muted")
    if has_expired(rule):
        return effect_cell(rule.effect)._replace(role="muted"), Cell(words_of(rule).text(), "muted")
    return effect_cell(rule.effect), Cell(words_of(rule).text())


def rule_row(rule: Rule) -> Row:
    return list(rule_cells(rule))


def remark(rule: Rule) -> str:
    """What stands beside its words: the note, or else an id that says something more."""
    is_drawn = re.fullmatch("r-[0-9a-f]{6}", rule.id)
    says_more = rule.has_own_id and not is_drawn and not rule.is_catch_all and not guard_of(rule)
    return rule.note or (rule.id if says_more else "")


def rules_table(rules: RuleSet, title: str = "") -> Table:
    """The rules with their ids, since commands name a rule by its id."""
    rows: list[Row] = []
    for rule in rules.entries:
        rows.append([Cell(str(rules.positions[rule]), "muted"), Cell(rule.id, "muted"), *rule_cells(rule)])
        rows += [[*[Cell("")] * 3, Cell(f"note: {rule.note}", "muted")]] if rule.note else []
    return Table(title, rows, ("#", "ID", "EFFECT", "WHAT"))


def entry_rows(entry: Any) -> list[Row]:
    """All that an entry holds, for a diff."""
    if not isinstance(entry, Rule):
        return command_rows(entry)
    effect, words = rule_cells(entry)
    extra = [] if entry.error else [f"{key}: {js.dumps(value)}" for key, value in without_note(entry).items()]
    notes = [f"note: {entry.note}"] if entry.note and not entry.error else []
    rows: list[Row] = [[effect, Cell(entry.id if entry.has_own_id else "", "muted"), words]]
    return rows + [[Cell(""), Cell(""), Cell(text, "muted")] for text in (*notes, *extra)]


def origin_in_words(origin: Origin) -> str:
    version, reason = origin.version, origin.version.reason or ""
    if reason == "as first found":
        return f"Was there when the history began, in v{version.version}."
    steps = reason.split("; ")
    stager = steps.pop() if steps[-1].startswith("staged by ") else ""
    files = [
        found[1]
        for step in steps
        if (found := re.fullmatch(r"policy import (?:--tidy )?(.+?)(?: --tidy)?", step))
    ]
    how = ""
    if files and len(steps) == 1:
        how = f", from {files[0]}"
    elif any(steps):
        how = f": {shorten('; '.join(steps), 160)}"
    by = f"by {who(version.updated_by)}"
    if stager:
        by += f" ({stager})"
    verb = "Last changed" if origin.is_a_change else "Added"
    return f"{verb} {by}, {local_time(version.updated_at)}, in v{version.version}{how}"


def _marked(mark: str, was: int, now: int, entry: Any, role: str) -> Iterator[Row]:
    lead = [Cell(mark, role), Cell(str(was or ""), "muted"), Cell(str(now or ""), "muted")]
    for row in entry_rows(entry)[: 1 if mark in (SAME, MOVED) else None]:
        yield [*lead, *(cell._replace(role="muted") if mark == SAME else cell for cell in row)]
        lead = [Cell("")] * 3


def _pattern_changes(old: Definition, new: Definition) -> Iterator[Row]:
    (was, *before), (now, *after) = command_rows(old), command_rows(new)
    renamed = (old.name, old.is_active) != (new.name, new.is_active)
    marked = [(REMOVED, was), (ADDED, now)] if renamed else [(EDITED, now)]
    marked += [(REMOVED, row) for row in before if row not in after] + [
        (ADDED, row) for row in after if row not in before
    ]
    return ([Cell(mark, MARK_ROLES[mark]), Cell(""), Cell(""), *row] for mark, row in marked)


def diff_table(differences: Sequence[Difference], title: str = "Changes") -> Table:
    """The changed entries in full, each with its neighbours."""
    changed = {at for at, row in enumerate(differences) if row.mark != SAME}
    ordered = any(isinstance(row.new or row.old, Rule) for row in differences)
    rows: list[Row] = []
    skipped = 0
    for at, (mark, old, new, was, now) in enumerate(differences):
        if not changed & ({at - 1, at, at + 1} if ordered else {at}):
            skipped += 1
            continue
        if skipped:
            rows.append([Cell(""), Cell(f"⋯ {skipped:,} unchanged", "muted")])
            skipped = 0
        # Only rules have an order. A position of 0 is not shown.
        old_at, new_at = (was, now) if ordered else (0, 0)
        if mark == EDITED and isinstance(new, Definition):
            rows += _pattern_changes(old, new)
        elif mark == EDITED:
            rows += [
                *_marked(REMOVED, old_at, 0, old, "deny"),
                *_marked(ADDED, 0, new_at, new, "accent"),
            ]
        else:
            rows += _marked(mark, old_at, new_at, new or old, MARK_ROLES[mark])
    if not changed:
        return Table(title, [[Cell("No entry changes.", "muted")]])
    if skipped:
        rows.append([Cell(""), Cell(f"⋯ {skipped:,} unchanged", "muted")])
    return Table(title, rows, ("", "was", "now", "") if ordered else ())


def limits_table(differences: Sequence[Difference]) -> Table:
    """What a person should know before they let an agent run the project's code."""
    added = (row.new for row in differences if row.mark == ADDED and isinstance(row.new, Rule))
    runs = any(rule.effect is Effect.ALLOW and rule.act and rule.act.kind is Kind.RUN for rule in added)
    return Table("", [[Cell("LIMIT", "hold"), Cell(_LIMITS_OF_RUNNING)]] if runs else [])
