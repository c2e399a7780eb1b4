"""`policy accept` and `policy unaccept`."""

from armor_tui.analysis.checks import run_checks
from armor_tui.analysis.checks.acceptance import can_be_accepted, in_force, set_accepted, with_acceptances
from armor_tui.base.errors import ArmorError
from armor_tui.policy.judging.verdict import ENFORCERS
from armor_tui.policy.language.commands import Edit, Request
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.rule import RuleSet
from armor_tui.workflow.context import Context


def acceptance_edit(context: Context, request: Request) -> Edit:
    rule_id, (check,) = request.argument or "", request.flags["check"]

    def accept(rules: RuleSet) -> RuleSet:
        rule = rules.entries[editing.index_of(rules, rule_id)]
        policies = context.policies(sound=False)._replace(rules=rules)
        found = [
            finding
            for enforcer in (ENFORCERS if check == "plugin-differs" else ENFORCERS[:1])
            for finding in run_checks(policies, enforcer=enforcer)
            if finding.entry is rule and can_be_accepted(finding)
        ]
        if not (meant := [finding for finding in found if finding.check == check]):
            names = ", ".join(dict.fromkeys(finding.check for finding in found)) or "none"
            raise ArmorError(f'Rule {rules.label(rule)} has no finding "{check}" to accept. It has: {names}.')
        return set_accepted(rules, meant, accepted=True)

    def take_back(rules: RuleSet) -> RuleSet:
        index = editing.index_of(rules, rule_id)
        accepted = in_force(rule := rules.entries[index])
        if (kept := [each for each in accepted if each.check != check]) == accepted:
            raise ArmorError(
                f'Rule {rules.label(rule)} has no accepted "{check}". `armor check --all` lists what is accepted.'
            )
        return editing.replace(rules, index, with_acceptances(rule, kept))

    return Edit(accept if request.verb == "policy accept" else take_back)
