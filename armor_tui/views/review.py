"""A review as tables, consequences first."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from armor_tui.acts.act import Kind
from armor_tui.analysis.cells import GRID_CELLS
from armor_tui.analysis.checks import acceptance
from armor_tui.analysis.checks.findings import Finding, Severity, named
from armor_tui.analysis.checks.grouping import grouped
from armor_tui.analysis.proof.change import Direction, Proof
from armor_tui.analysis.proof.search import Example
from armor_tui.analysis.replay import Replay
from armor_tui.analysis.review.change import Change, Outcome
from armor_tui.analysis.review.consequences import UNDER_THE_PLUGIN, Consequence
from armor_tui.analysis.review.diff import ADDED, EDITED, MARK_VERBS, SAME, Difference, changes
from armor_tui.analysis.settling import outranks
from armor_tui.base.text import count
from armor_tui.policy.call import Call, Scope
from armor_tui.policy.judging.verdict import ARMOR
from armor_tui.policy.language.typed_call import shown_call
from armor_tui.policy.masking import masked
from armor_tui.policy.rules.act_wording import KIND_WORDS
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.rules.wording import guard_of
from armor_tui.policy.tools import SHELL
from armor_tui.storage.paths import short_path
from armor_tui.views.findings import group_words, severity_cell, tally, without_plugin_notes
from armor_tui.views.first_policy import three_lists
from armor_tui.views.replay import headline, prompts_line
from armor_tui.views.rules import diff_table, limits_table
from armor_tui.views.table import Cell, Row, Table, effect_cell, say

_VERDICTS = {
    Direction.EQUAL: ("allow", "Proven: every call gets the same verdict as before."),
    Direction.STRICTER: ("allow", "Proven: no call gets a looser verdict than before."),
    Direction.LOOSER: ("deny", "Some calls get a looser verdict."),
    Direction.MIXED: ("deny", "Some calls get a looser verdict, and others a stricter."),
    Direction.UNPROVEN: ("hold", "It may loosen the policy."),
}
# How many rows each part shows while it is folded, so that the first screen has something of each.
_LOOSENED, _TIGHTENED, _CELLS, _CULPRITS, _ALIKE, _IN_A_LIST = 6, 2, 4, 3, 2, 6
_LARGE_CHANGE = _PLACES_NAMED = 6
_ARROW = Cell("→", "muted")


def shift_row(before: Effect, after: Effect, source: str, call: Call) -> Row:
    return [effect_cell(before), _ARROW, effect_cell(after), Cell(source, "muted"), Cell(shown_call(call))]


def flip_rows(outcomes: Sequence[Outcome]) -> list[Row]:
    """The tests whose verdict changes, the loosened ones first."""
    flips = [outcome for outcome in outcomes if outcome.before is not outcome.after]
    flips.sort(key=lambda flip: flip.after.strictness - flip.before.strictness)
    return [
        shift_row(flip.before, flip.after, "saved test" if flip.test.expect else "sample", flip.test.call)
        for flip in flips
    ]


def example_rows(proof: Proof) -> list[Row]:
    def source(example: Example) -> str:
        scenario = proof.scenario_of(example)
        return (scenario and scenario.words) or ("example" if example.enforcer == ARMOR else UNDER_THE_PLUGIN)

    return [shift_row(each.before, each.after, source(each), each.call) for each in proof.examples]


def verdict_cell(proof: Proof) -> Cell:
    return Cell(proof.direction.upper(), _VERDICTS[proof.direction][0])


def verdict_table(proof: Proof, *alarms: str) -> Table:
    why = f" {proof.why[0].upper()}{proof.why[1:]}." if proof.why else ""
    lead = [Cell(", ".join(alarms), "deny")] if alarms else []
    rows: list[Row] = [[verdict_cell(proof), *lead, Cell(_VERDICTS[proof.direction][1] + why)]]
    if proof.starts_auto_approving:
        text = "With --auto-approve, commands on the new allow list skip the agent's own prompt."
        rows.append([Cell("NOTE", "hold"), Cell(text)])
    if proof.skips_more_prompts:
        text = "The hook has --skip-prompts, so more calls may run with no prompt."
        rows.append([Cell("NOTE", "hold"), Cell(text)])
    return Table("", rows)


def first_verdict(*alarms: str) -> Table:
    lead = [Cell(", ".join(alarms), "deny")] if alarms else []
    return Table(
        "", [[Cell("FIRST POLICY", "accent"), *lead, Cell("Read what would run without asking you.")]]
    )


def without_the_plugin(change: Change) -> Change:
    """For someone who does not have it. A call under the plugin stays where nothing else shows the verdict."""
    ways = {each.is_loosened for each in change.calls if each.source != UNDER_THE_PLUGIN}
    calls = [each for each in change.calls if each.source != UNDER_THE_PLUGIN or each.is_loosened not in ways]
    new, fixed, standing = map(without_plugin_notes, (change.new, change.fixed, change.standing))
    return change._replace(calls=calls, new=new, fixed=fixed, standing=standing)


def _risks(change: Change) -> list[Finding]:
    return [finding for finding in change.new if finding.severity is Severity.RISK]


def review_verdict(change: Change) -> Table:
    accepted = sum(1 for _, each in change.accepted if each.severity == Severity.RISK)
    alarms = ((len(_risks(change)), "new risk"), (accepted, "accepted risk"))
    counted = [count(*alarm) for alarm in alarms if alarm[0]]
    return verdict_table(change.proof, *counted) if change.running is None else first_verdict(*counted)


def acceptance_rows(before: RuleSet, after: RuleSet, findings: Sequence[Finding] = ()) -> list[Row]:
    """Every acceptance that a change adds, even one of a finding that is not there yet."""
    messages = {(found.entry, found.check, found.topic): found.message for found in findings}
    return [
        [
            Cell(f"ACCEPTS {each.severity.upper()}", "deny" if each.severity == Severity.RISK else "hold"),
            Cell(messages.get((rule, each.check, each.topic)) or f"{each.check} on {named(after, rule)}"),
        ]
        for rule, each in acceptance.added(before, after)
    ]


def _finding_rows(findings: Sequence[Finding], *, unfolded: bool) -> list[Row]:
    rows: list[Row] = []
    for group in grouped(findings):
        if unfolded or len(group) <= _ALIKE:
            rows += ([severity_cell(each), Cell(each.message)] for each in group)
        else:
            rows.append([severity_cell(group[0]), Cell(group_words(group))])
            if group[0].severity is Severity.RISK:
                rows.append([Cell(""), Cell(f"such as {group[0].message}", "muted")])
    return rows


def _capped(rows: Sequence[Row], most: int, *, unfolded: bool) -> list[Row]:
    if unfolded or len(rows) <= most + 1:
        return list(rows)
    return [*rows[:most], [Cell(f"⋯ {len(rows) - most:,} more", "muted")]]


def _call_row(each: Consequence) -> Row:
    cause = each.cause and (f"by #{each.cause.now}" if each.cause.new else f"was #{each.cause.was}")
    call, about = each.call, each.source
    if each.times:
        # A logged call's folder and session would push its words off the line.
        folder = f"in {short_path(Path(call.scope.cwd))} · " if call.scope.cwd else ""
        call = masked(call)._replace(scope=Scope(call.scope.workspace, call.scope.project))
        # The count is of its whole group, for which it is the example.
        about = f"{folder}{count(each.times, 'such call')} so far"
    text = shown_call(call, 160).removeprefix(f"{SHELL} ")
    if about:
        text += f"  · {about}"
    return [effect_cell(each.before), _ARROW, effect_cell(each.after), Cell(cause or "", "muted"), Cell(text)]


def _ranked(change: Change, ran: Sequence[Consequence]) -> list[Consequence]:
    """Lifted denies, then the calls of rules with new findings, then the most frequent. Each rule's first leads."""
    suspects = {id(found.entry) for found in change.new if found.severity is not Severity.NOTE}
    distinct: dict[str, Consequence] = {}
    for each in (*ran, *change.calls):
        distinct.setdefault(shown_call(each.call), each)
    turns: Counter[object] = Counter()

    def rank(each: Consequence) -> tuple[object, ...]:
        turns[key := (each.cause, each.before, each.after)] += 1
        is_suspect = bool(each.cause) and id(each.cause and each.cause.new) in suspects
        is_repeat = turns[key] > 1 and not each.times
        return each.before is not Effect.DENY, is_repeat, not is_suspect, -each.times, each.after.strictness

    return sorted(distinct.values(), key=rank)


def _without_acceptances(row: Difference) -> Difference:
    """Leave accepted findings out of the diff, since they have rows of their own."""
    old, new = (
        acceptance.with_acceptances(rule, ())
        if isinstance(rule, Rule) and not rule.error and acceptance.KEY in rule.raw
        else rule
        for rule in (row.old, row.new)
    )
    is_same = row.mark == EDITED and old.source == new.source and row.was == row.now
    return row._replace(mark=SAME if is_same else row.mark, old=old, new=new)


def is_large(rows: Sequence[Difference]) -> bool:
    return len(changes(rows)) > _LARGE_CHANGE


def sizes(rows: Sequence[Difference]) -> str:
    marks = Counter(row.mark for row in rows)
    return ", ".join(f"{marks[mark]:,} {verb}" for mark, verb in MARK_VERBS.items() if marks[mark])


def changes_table(rows: Sequence[Difference]) -> Table:
    rows = list(map(_without_acceptances, rows))
    return diff_table(rows, f"Changes · {sizes(rows)}" if is_large(rows) else "Changes")


def _culprits(change: Change, loosened: Sequence[Consequence]) -> Table:
    """Name the few rules that loosen, which would be lost in the list of a large change."""
    causes = list(dict.fromkeys(each.cause for each in loosened if each.cause))
    if not is_large(change.rows) or not 0 < len(causes) <= _CULPRITS:
        return Table("", [])
    return Table("", diff_table(list(map(_without_acceptances, causes))).rows)


def _placed(change: Change) -> Table:
    """For each new act rule, the stricter ones that keep their calls, and the holds that may lose some."""
    rules, rows = change.after.rules, []
    added = [
        row.new for row in change.rows if row.mark == ADDED and isinstance(row.new, Rule) and row.new.act
    ]
    for rule in () if is_large(change.rows) else (each for each in added if each in rules.positions):
        at = rules.positions[rule]
        # A guard could meet any call, so it tells nothing.
        stricter = [
            each for each in rules.entries if each.conditions and not guard_of(each) and outranks(each, rule)
        ]
        above = [each for each in stricter if rules.positions[each] < at]
        holds = [each for each in stricter if rules.positions[each] > at and each.effect is Effect.HOLD]
        told = (above, "accent", "goes below, and so does not lift,"), (holds, "hold", "is an exception to")
        for others, role, words in told:
            names = ", ".join(named(rules, each) for each in others[-_CULPRITS:])
            more = f" and {len(others) - _CULPRITS} more" if len(others) > _CULPRITS else ""
            rows += [[Cell("PLACE", role), Cell(f"#{at} {words} {names}{more}.")]] if others else []
    return Table("", rows)


def _cell_rows(change: Change) -> list[Row]:
    """One row for each way that cells move, with the places of a kind together."""
    moves: dict[tuple[Effect, Effect, bool], dict[Kind, list[str]]] = {}
    for cell in change.cells:
        places = moves.setdefault((cell.before, cell.after, cell.in_part), {}).setdefault(cell.kind, [])
        places += [cell.place] if cell.place else []
    return [
        [effect_cell(before), _ARROW, effect_cell(after), _cells_in_words(kinds, in_part=in_part)]
        for (before, after, in_part), kinds in moves.items()
    ]


def _cells_in_words(kinds: dict[Kind, list[str]], *, in_part: bool) -> Cell:
    everywhere = Counter(cell.kind for cell in GRID_CELLS)
    if in_part and len(kinds) > 1 and sum(map(len, kinds.values())) > _PLACES_NAMED:
        return Cell("part of " + ", ".join(KIND_WORDS[kind] for kind in kinds))
    words = ", ".join(
        f"{KIND_WORDS[kind]} ({', '.join(places)})"
        if 0 < len(places) < everywhere[kind]
        else KIND_WORDS[kind]
        for kind, places in kinds.items()
    )
    if in_part:
        return Cell(f"part of {words}")
    is_all = sum(len(places) or 1 for places in kinds.values()) == len(GRID_CELLS)
    return Cell("everything that no narrower rule catches" if is_all else words, "strong")


def _rest(change: Change, notes: Sequence[Finding], how: str, *, unfolded: bool) -> list[Table]:
    older = [finding for finding in change.standing if not finding.is_accepted]
    parts = {
        "new note": notes,
        "fixed finding": change.fixed if change.running is None else [],
        "older finding": older,
        "accepted finding": [finding for finding in change.standing if finding.is_accepted],
    }
    if unfolded:
        return [
            Table(f"{name.capitalize()}s", _finding_rows(found, unfolded=True))
            for name, found in parts.items()
        ]
    risks = sum(1 for finding in older if finding.severity is Severity.RISK)
    folded = []
    for name, found in parts.items():
        if risks and found is older:
            folded.append(f"{count(len(found), name)} ({count(risks, 'risk')})")
        elif found:
            folded.append(count(len(found), name))
    return [say(f"⋯ {' · '.join(filter(None, [*folded, how]))}", "muted")] if folded else []


def body_tables(
    change: Change,
    replayed: Replay | None,
    fix_hint: Callable[[Sequence[Finding]], str],
    how_to_unfold: str,
    *,
    unfolded: bool = False,
) -> list[Table]:
    """All that follows the verdict. `fix_hint` says how to mend the rules that lift a deny."""
    old, new = change.before.rules, change.after.rules
    risks = _finding_rows(change.lifts, unfolded=unfolded)
    risks += [[Cell(""), Cell(fix_hint(change.lifts), "accent")]] if change.lifts else []
    risks += _finding_rows([each for each in _risks(change) if each not in change.lifts], unfolded=unfolded)
    calls = _ranked(change, change.ran(replayed) if replayed else ())
    loosened = [each for each in calls if each.is_loosened]
    # What a tightening costs is the work that it would have stopped.
    tightened = sorted((each for each in calls if not each.is_loosened), key=lambda each: -each.times)
    # What an import or a tidying has to say is found nowhere else once the change is applied.
    notes = [each for each in change.new if each.severity is Severity.NOTE and each not in change.caveats]
    warnings = [each for each in change.new if each.severity is not Severity.RISK and each not in notes]
    most_tightened = _TIGHTENED if loosened else _LOOSENED
    taken_back = [
        [Cell("No longer accepts", "muted"), Cell(f"{each.check} on {named(old, rule)}")]
        for rule, each in acceptance.added(new, old)
    ]
    if change.running is None:
        moves = [
            Table(
                "Looser than before", _capped(list(map(_call_row, loosened)), _LOOSENED, unfolded=unfolded)
            ),
            _culprits(change, loosened),
            Table("Stricter", _capped(list(map(_call_row, tightened)), most_tightened, unfolded=unfolded)),
        ]
    else:
        lists = three_lists(change.after, change.running)
        moves = [table._replace(rows=_capped(table.rows, _IN_A_LIST, unfolded=unfolded)) for table in lists]
    tables = [
        Table("", risks),
        Table("", acceptance_rows(old, new, [*change.new, *change.standing])),
        *moves,
        Table("", [[Cell(headline(replayed), "strong")]] if replayed and replayed.calls else []),
        Table("", [[Cell(prompts)]] if replayed and (prompts := prompts_line(replayed)) else []),
        Table(
            "Access", _capped(_cell_rows(change), _CELLS, unfolded=unfolded) if change.running is None else []
        ),
        _placed(change),
        limits_table(change.rows),
        Table(f"Also new · {tally(warnings)}", _finding_rows(warnings, unfolded=unfolded)),
        changes_table(change.rows),
        Table("", taken_back),
        *_rest(change, notes, how_to_unfold, unfolded=unfolded),
    ]
    return [table for table in tables if table.rows]


def _typed_fix(lifts: Sequence[Finding]) -> str:
    return "".join(f"To keep the deny: armor {each.fix.typed}" for each in lifts[:1] if each.fix)


class Hints(NamedTuple):
    """The commands that a review in a shell points to."""

    fix: Callable[[Sequence[Finding]], str]
    unfold: str = ""


FOR_A_PROPOSAL = Hints(_typed_fix, "`armor policy pending --all` lists all")
FOR_AN_APPLIED_CHANGE = Hints(_typed_fix)
# `armor policy` would change the person's own rules, and not the file.
FOR_TRUST = Hints(lambda _: "")


def review_tables(
    change: Change, replayed: Replay | None = None, hints: Hints = FOR_A_PROPOSAL, *, unfolded: bool = False
) -> list[Table]:
    """A whole review, for a shell. A long one repeats the verdict, which has scrolled out of sight."""
    verdict = review_verdict(change)
    body = body_tables(change, replayed, hints.fix, hints.unfold, unfolded=unfolded)
    return [verdict, *body, verdict] if is_large(change.rows) else [verdict, *body]
