"""The made-up machine on which Access tries its calls, and the rules as they apply there."""

import posixpath

from armor_tui.acts.location import location_of
from armor_tui.acts.machine import Machine
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.editing import with_conditions
from armor_tui.policy.rules.rule import Effect, RuleSet
from armor_tui.policy.rules.scopes import is_in_force


def model_of(machine: Machine) -> Machine:
    """The grid is about any project, so nothing on the disk may change it but the user's catalogue."""
    return Machine(machine.home, posixpath.join(machine.home, "project"), entries_of=machine.entries_of)


def as_here_and_now(policies: Policies) -> RuleSet:
    """The rules as the model's calls must meet them: each is in force, whatever the project and time, or is gone."""
    rules = policies.rules
    if not any(rule.act and (rule.act.projects or rule.act.until) for rule in rules.act_rules):
        return rules
    location, model = location_of(policies.machine), model_of(policies.machine)
    return rules.with_entries(
        with_conditions(rule, [act._replace(projects=act.projects and (model.cwd,), until="")])
        if (act := rule.act) and act.is_scoped
        else rule
        for rule in rules.entries
        if not rule.act or is_in_force(rule.act, location, is_allow=rule.effect is Effect.ALLOW)
    )
