"""A saved test whose verdict is not the expected one."""

from collections.abc import Iterator

from armor_tui.analysis.checks.findings import Audit, Finding, Severity
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.language.typed_call import call_text, shown_call


def find(audit: Audit) -> Iterator[Finding]:
    if audit.policies.errors:
        return
    for call, expect in audit.tests:
        if expect and (decision := decide(audit.policies, call).decision) is not expect:
            text = call_text(call)
            message = f"Test fails: {shown_call(call, 200)} gets {decision.upper()}, not {expect.upper()}."
            yield Finding(Severity.RISK, message, topic=text)
