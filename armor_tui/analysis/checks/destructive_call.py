"""A well-known destructive call that the policy allows."""

from collections.abc import Iterator

from armor_tui.acts.machine import Machine
from armor_tui.analysis.checks.findings import Audit, Finding, Severity
from armor_tui.analysis.examples.destructive import DESTRUCTIVE_CALLS
from armor_tui.base.text import first_few
from armor_tui.policy.call import Call
from armor_tui.policy.judging.evaluator import judge
from armor_tui.policy.rules.rule import Effect, Rule

_MOST_NAMED = 3


def find(audit: Audit) -> Iterator[Finding]:
    here = audit.policies.machine
    # With no files, so that the answer does not turn on the branch or the cluster of the moment.
    policies = audit.policies._replace(
        machine=Machine(here.home, here.cwd, entries_of=here.entries_of, now=here.now)
    )
    by_rule: dict[tuple[Rule | None, str | None], list[Call]] = {}
    for call in DESTRUCTIVE_CALLS:
        if (verdict := judge(policies, call, audit.enforcer)).decision is Effect.ALLOW:
            own = verdict.rule if verdict.rule in audit.rules.positions else None
            by_rule.setdefault((own, verdict.source), []).append(call)
    for (rule, shared_file), calls in by_rule.items():
        lines = first_few([f"`{call.line}`" for call in calls], _MOST_NAMED)
        allower = audit.label(rule) if rule else shared_file
        message = (
            f"{allower} lets {lines} run unasked."
            if allower
            else f"No rule keeps {lines} from running unasked."
        )
        yield Finding(Severity.WARNING, message, rule, call=calls[0])
