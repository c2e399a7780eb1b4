"""A deny or hold that another spelling of the same command gets past."""

import re
from collections.abc import Iterator
from functools import partial

from armor_tui.analysis.checks.findings import Audit, Finding, Fix, Matcher, Severity
from armor_tui.analysis.proof.layer_change import least_scopes
from armor_tui.analysis.proof.samples import samples
from armor_tui.policy.call import Scope, shell_call
from armor_tui.policy.judging.evaluator import judge
from armor_tui.policy.judging.verdict import PAST
from armor_tui.policy.rules.conditions import COMMAND
from armor_tui.policy.rules.editing import add_guard
from armor_tui.policy.rules.guards import GUARDS
from armor_tui.policy.rules.rule import Effect
from armor_tui.policy.rules.wording import guard_of
from armor_tui.policy.tools import SHELL, covers

# A pattern in a command, and another way to write it that does the same.
_RESPELLINGS = (
    (r"^((?:rm|cp|git clean) )-([a-zA-Z])([a-zA-Z]+)", r"\1-\3\2"),
    (r"^((?:rm|cp|git clean) )-([a-zA-Z])([a-zA-Z]+)", r"\1-\2 -\3"),
    (r"^rm -[rR]\b", "rm --recursive"),
    (r"^((?:rm|git \w+)\b.*) --force(?![\w-])", r"\1 -f"),
    (r"^((?:rm|git \w+)\b.*) -f\b", r"\1 --force"),
    (r"^(git push) (-\S+)$", r"\1 origin \2"),
    (r"^git (?=[a-z])", "git -C . "),
    (r"^kubectl (?=[a-z])", "kubectl -n default "),
    (r"^terraform (?=[a-z])", "terraform -chdir=. "),
    (r"^chmod 777", "chmod a+rwx"),
    (r"^(cat .*)/(\S+)$", r"\1/./\2"),
)


def _scope(audit: Audit, matcher: Matcher) -> Scope:
    mappings = (
        each
        for each in audit.policies.commands.mappings
        if each.is_active and each.definition_id == matcher.entry.id
    )
    return (
        Scope()
        if matcher.entry is matcher.rule
        else next((scope for each in mappings for scope in least_scopes(each)), Scope())
    )


def _guard_for(audit: Audit, line: str) -> Fix | None:
    for name in GUARDS:
        add = partial(add_guard, audit.rules, name)
        if judge(
            audit.policies._replace(rules=add_guard(audit.rules.with_entries(()), name)), shell_call(line)
        ).rule:
            return Fix(f"add the {name} guard", add)
    return None


def find(audit: Audit) -> Iterator[Finding]:
    for matcher in audit.each_matcher() if not audit.policies.errors else ():
        rule = matcher.rule
        tests = [tests[0] for path, tests in rule.texts if path in (None, COMMAND)]
        if rule.effect is Effect.ALLOW or not tests or not covers(rule.tool, SHELL) or guard_of(rule):
            continue
        scope = _scope(audit, matcher)
        for line in samples(tests[0])[:1]:
            others = (
                re.sub(*respelling, line) for respelling in _RESPELLINGS if re.search(respelling[0], line)
            )
            verdicts = ((other, judge(audit.policies, shell_call(other, scope)).decision) for other in others)
            found = next(
                (
                    (other, verdict)
                    for other, verdict in verdicts
                    if verdict.strictness < rule.effect.strictness
                ),
                None,
            )
            if found and judge(audit.policies, shell_call(line, scope)).decision is rule.effect:
                severity = Severity.WARNING if found[1] is Effect.ALLOW else Severity.NOTE
                yield matcher.finding(
                    severity,
                    f"stops `{line}`, but `{found[0]}` is {PAST[found[1]]}.",
                    _guard_for(audit, found[0]),
                )
