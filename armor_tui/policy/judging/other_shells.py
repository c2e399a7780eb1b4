"""Which rules judge a line that Monitor or PowerShell runs. The evaluator and the prover both ask here."""

from armor_tui.base.record import kept_with_it
from armor_tui.policy.rules.rule import Rule, RuleSet
from armor_tui.policy.tools import SHELL, covers


def names_apart(rule: Rule, tool: str) -> bool:
    """Whether the rule is for this tool and not for `bash`."""
    return covers(rule.tool, tool) and not covers(rule.tool, SHELL)


@kept_with_it
def rule_lists(rules: RuleSet, tool: str) -> tuple[list[Rule], list[Rule], list[Rule]]:
    """Each list judges the line, and the strictest verdict counts.

    In the first, an allow under either name lifts the default. The other two keep an allow under one name
    from lifting a deny or hold under the other. Act rules count as rules for `bash`.
    """
    either = [
        rule for rule in rules.entries if covers(rule.tool, tool) or covers(rule.tool, SHELL) or rule.act
    ]
    return (
        either,
        [rule for rule in either if not names_apart(rule, tool) and rule is not rules.default_rule],
        [rule for rule in either if names_apart(rule, tool)],
    )
