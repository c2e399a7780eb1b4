"""An allow pattern that a block pattern, or another layer's allow list, leaves nothing to approve."""

from collections.abc import Iterator
from contextlib import suppress

from armor_tui.analysis.checks.findings import Audit, Finding, Severity
from armor_tui.analysis.proof.budget import Unknown
from armor_tui.analysis.proof.call_solver import Earlier, Question, Solver, atoms_of
from armor_tui.analysis.proof.layer_change import layers_in, least_scopes
from armor_tui.policy.command_policies.layers import Layer
from armor_tui.policy.command_policies.model import Definition
from armor_tui.policy.rules.conditions import COMMAND
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.policy.tools import SHELL


def _cause(audit: Audit, pattern: Rule, layer: Layer) -> str | None:
    blocks = [Earlier(layer.rules, len(layer.block))]
    with suppress(Unknown):
        solver = Solver(Question(SHELL, atoms_of(pattern), blocks, text_at=COMMAND), audit.budget())
        if solver.solve() is None and solver.catchers:
            return f"{layer.name} blocks {', '.join(dict.fromkeys(rule.id for rule in solver.catchers))}"
        allows = (rule for rule in layer.rules.entries if rule.effect is Effect.ALLOW)
        questions = (
            Question(SHELL, [*atoms_of(pattern), *atoms_of(other)], blocks, text_at=COMMAND)
            for other in allows
        )
        if pattern.id not in layer.allow and all(
            Solver(question, audit.budget()).solve() is None for question in questions
        ):
            return f"{layer.name} allows none of the same commands"
    return None


def _meetings(audit: Audit, definition: Definition) -> list[list[Layer]]:
    """The layers that it always meets, in each scope that it is mapped to."""
    mappings = (
        each
        for each in audit.policies.commands.mappings
        if each.is_active and each.definition_id == definition.id
    )
    own = Layer("its own block list", definition.allow, definition.block)
    return [
        [own, *layers_in(audit.policies, scope)] for mapping in mappings for scope in least_scopes(mapping)
    ] or [[own]]


def find(audit: Audit) -> Iterator[Finding]:
    meetings = {
        definition: _meetings(audit, definition) for definition in audit.policies.commands.definitions
    }
    for matcher in audit.each_matcher():
        if matcher.entry in meetings and matcher.rule.effect is Effect.ALLOW:
            causes = [
                next(filter(None, (_cause(audit, matcher.rule, layer) for layer in layers)), None)
                for layers in meetings[matcher.entry]
            ]
            if all(causes):
                yield matcher.finding(Severity.WARNING, f"approves nothing: {causes[0]}.")
