"""A key that no enforcer reads: at the top of a file, or on a rule that it seems to limit."""

from collections.abc import Iterator

from armor_tui.analysis.checks.findings import Audit, Finding, Severity
from armor_tui.policy.document import Document
from armor_tui.policy.rules.editing import unknown_keys
from armor_tui.policy.rules.from_json import RULE_KEYS, fold
from armor_tui.policy.rules.rule import Effect

_LIMITING_KEYS = frozenset(
    "active args cmd command condition conditions contains cwd disabled enabled except expires if input "
    "isactive match matches parameters path pattern regex scope unless when where".split()
)
_DESCRIPTIVE_KEYS = frozenset(
    "about author authors comment comments createdat createdby description docs documentation id license "
    "maintainer maintainers meta metadata name note notes owner owners readme schema summary tags team title "
    "updatedat updatedby version".split()
)


def unread_keys(policy: Document) -> list[str]:
    """The keys at the top of its file that may have been meant to do something."""
    return [
        key
        for key in dict.fromkeys((*policy.extra, *policy.outer_keys))
        if fold(key).lstrip("$").rstrip("0123456789") not in _DESCRIPTIVE_KEYS
        and not key.startswith(("//", "#"))
    ]


def find(audit: Audit) -> Iterator[Finding]:
    for title, policy in (("policy", audit.rules), ("Command Policies", audit.policies.commands)):
        for key in unread_keys(policy):
            yield Finding(
                Severity.WARNING,
                f'The {title} file has the key "{key}", which no enforcer reads, so it has no effect. '
                "Remove it from the file.",
                topic=f"{title} {key}",
            )
    for rule in audit.each_rule():
        may_have_one = isinstance(rule.raw, dict) and not set(rule.raw).issubset(RULE_KEYS)
        for key in unknown_keys(rule) if may_have_one else ():
            if fold(key) in _LIMITING_KEYS:
                yield Finding(
                    Severity.RISK if rule.effect is Effect.ALLOW else Severity.WARNING,
                    f'{audit.label(rule)} has the key "{key}", which no enforcer reads: the rule applies without it.',
                    rule,
                    topic=key,
                )
