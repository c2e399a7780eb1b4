"""What a command answers."""

from functools import partial
from typing import NamedTuple

from armor_tui.analysis.checks.findings import Finding
from armor_tui.analysis.proof.change import Proof
from armor_tui.analysis.review.change import Change, prove, review
from armor_tui.analysis.review.diff import Difference, changes, diff
from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.base.text import count
from armor_tui.policy.document import Doc
from armor_tui.policy.language.commands import NOTHING_ATTACHED, Attached
from armor_tui.policy.policies import Policies
from armor_tui.storage.calls.calls_file import new_tests, read_tests
from armor_tui.storage.calls.decided import ActivityLog
from armor_tui.storage.policies.policy_file import Stored
from armor_tui.views.review import Hints, review_tables, without_the_plugin
from armor_tui.views.table import Table, say
from armor_tui.workflow.context import Context
from armor_tui.workflow.kept_proof import kept_or
from armor_tui.workflow.recent_calls import replay_recent


class Reply(NamedTuple):
    tables: list[Table]
    # What `--json` prints.
    data: dict[str, Json]
    # Set when the command was carried out only in part.
    refusal: str = ""


def message(text: str, **data: Json) -> Reply:
    return Reply([say(text)], {"message": text, **data})


def finding_json(finding: Finding) -> dict[str, Json]:
    rule = finding.entry.id if finding.entry else None
    return {
        "check": finding.check,
        "severity": finding.severity,
        "rule": rule,
        "message": finding.message,
    } | ({"accepted": True} if finding.is_accepted else {})


def proof_json(proof: Proof) -> dict[str, Json]:
    examples = [
        {**each.call.to_json(), "enforcer": each.enforcer, "before": each.before, "after": each.after}
        | ({"when": scenario.words} if (scenario := proof.scenario_of(each)) else {})
        for each in proof.examples
    ]
    return {
        "verdict": proof.direction,
        "examples": examples,
        "why": proof.why or None,
        "starts_auto_approving": proof.starts_auto_approving,
        "skips_more_prompts": proof.skips_more_prompts,
    }


def review_json(result: Change) -> dict[str, Json]:
    rows = [
        {"id": (row.new or row.old).id, "was": row.was or None, "now": row.now or None}
        for row in changes(result.rows)
    ]
    return {
        **proof_json(result.proof),
        "changes": rows,
        "findings": list(map(finding_json, result.new)),
        "accepts": [
            {"rule": rule.id, "check": each.check, "severity": each.severity}
            for rule, each in result.accepted
        ],
    }


def reviewed(
    context: Context,
    base: Stored[Doc],
    policy: Doc,
    attached: Attached = NOTHING_ATTACHED,
    *,
    hints: Hints,
    unfolded: bool = False,
) -> Reply:
    """The review of a change, for those who read it outside the editor."""
    before = base.format.put(context.policies(sound=False, known=[base]), base.policy)
    after = base.format.put(before, policy)
    return reviewed_between(
        context, diff(base.policy, policy), before, after, attached, hints=hints, unfolded=unfolded
    )


def reviewed_between(
    context: Context,
    rows: list[Difference],
    before: Policies,
    after: Policies,
    attached: Attached = NOTHING_ATTACHED,
    *,
    hints: Hints,
    unfolded: bool = False,
) -> Reply:
    try:
        tests, notes = read_tests(context.paths), []
    except ArmorError as error:
        tests, notes = [], [say(f"The saved tests were not run. {error}", "hold")]
    tests = [*tests, *new_tests(tests, attached.tests)]
    proof = kept_or(
        partial(prove, rows, before, after, tests),
        context.paths,
        before,
        after,
        [test.call for test in tests],
    )
    result = review(rows, before, after, tests, caveats=attached.caveats, proof=proof)
    if attached.tests:
        notes.append(
            say(f"Applying it also saves {count(len(attached.tests), 'example')} as tests.", "muted")
        )
    log = ActivityLog(context.paths)
    # The log holds the calls of every session, which are not an agent's to read.
    if context.actor.is_person:
        log.catch_up(last_files=2)
    replayed = replay_recent(log.made, result.before, result.after)
    shown = result if context.has_plugin(context.paths) else without_the_plugin(result)
    tables = review_tables(shown, replayed, hints, unfolded=unfolded)
    return Reply([*tables, *notes], review_json(result))
