"""A host with no dot in a rule about pushes, which was most likely meant as a branch."""

from collections.abc import Iterator

from armor_tui.acts.act import Kind
from armor_tui.analysis.checks.findings import Audit, Finding, Severity, severity_of_failing
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.act_wording import is_bare_host

_USUAL_BRANCHES = ("main", "master", "trunk", "develop", "release")


def find(audit: Audit) -> Iterator[Finding]:
    for rule in audit.each_rule():
        if (act := rule.act) is None or act.on or act.kind not in (Kind.SEND, None):
            continue
        is_a_push = bool(act.commands) and all(text.startswith("git push") for text in act.commands)
        names = [text for text in act.places if is_bare_host(text) and not text.startswith(("/", "~"))]
        if not names or not (act.kind or is_a_push):
            continue
        others = tuple(text for text in act.places if text not in names)
        on_branches = act._replace(places=(), on=tuple(f"branch:{name}" for name in names))
        kept = [editing.with_conditions(rule, [act._replace(places=others)])] if others else []
        mended = editing.with_conditions(rule, [on_branches])
        if kept:
            mended = editing.with_field(mended, "id", f"policy{editing.next_number(audit.rules.entries)}")
        is_likely = is_a_push or any(name in _USUAL_BRANCHES for name in names)
        yield Finding(
            severity_of_failing(rule) if is_likely else Severity.WARNING,
            f"{audit.label(rule)} takes {names[0]} for a host, and says nothing of a branch. Did you mean branch {names[0]}?",
            rule,
            audit.replacing(f"use branch {names[0]}", rule, *kept, mended),
        )
