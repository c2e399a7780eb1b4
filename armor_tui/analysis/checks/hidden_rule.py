"""A rule that no plain command reaches, because one or several earlier rules catch all that it would."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from armor_tui.analysis.cells import ActCell
from armor_tui.analysis.checks.findings import Audit, Finding, Severity
from armor_tui.analysis.proof import shell_facts
from armor_tui.analysis.proof.acts.solver import EVERY_CELL, ActSolver, Wanted
from armor_tui.analysis.proof.budget import Unknown
from armor_tui.analysis.proof.call_solver import Earlier, Question, Solver, atoms_of
from armor_tui.analysis.proof.tool_names import unnamed_tool
from armor_tui.base import regex
from armor_tui.policy.judging.reasons import PAST
from armor_tui.policy.rules.conditions import COMMAND, Condition, HasAct, HasData, HasText, Operator, Test
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.policy.tools import SHELL

# Where the rules in the way act alike, there is at most a note to be had.
_STEPS_FOR_A_NOTE = 4_000


def _hiders(audit: Audit, rule: Rule, tool: str) -> list[Rule]:
    at = COMMAND if tool == SHELL else None

    def atoms(earlier: Rule) -> list[Condition] | None:
        both_allow = tool == SHELL and earlier.effect is rule.effect is Effect.ALLOW
        falls_short = both_allow and (
            not shell_facts.can_stand_in(earlier, rule) or shell_facts.names_a_compound_line(rule)
        )
        return None if earlier.error or (falls_short and earlier.conditions) else atoms_of(earlier, at)

    wanted = atoms_of(rule, at)
    if rule.data_class == "PCI" and rule.effect is Effect.ALLOW:
        wanted.append(HasData("PAYMENT"))
    question = Question(tool, wanted, [Earlier(audit.rules, audit.rules.positions[rule] - 1)], atoms, at)
    for budget in (audit.budget().part(_STEPS_FOR_A_NOTE), audit.budget()):
        solver = Solver(question, budget)
        with suppress(Unknown):
            is_hidden = solver.solve() is None
            return sorted(set(solver.catchers), key=audit.rules.positions.__getitem__) if is_hidden else []
        if solver.catchers and all(each.effect is rule.effect for each in solver.catchers):
            return []
    # No way to it was found in time, so a deny or hold cannot be counted on.
    looser = {each for each in solver.catchers if each.effect.strictness < rule.effect.strictness}
    return sorted(looser, key=audit.rules.positions.__getitem__) if budget.left < 0 else []


def hiders_of_acts(
    audit: Audit, rule: Rule, asked: HasAct, cells: Sequence[ActCell] = EVERY_CELL
) -> list[Rule]:
    above = audit.rules.entries[: audit.rules.positions[rule] - 1]
    # A plain act is one that the rule surely covers, as an allow must.
    solver = ActSolver(
        [Wanted(asked, is_allow=True)],
        [each for each in above if each.act],
        audit.budget(),
        is_plain=rule.effect is not Effect.ALLOW,
    )
    with suppress(Unknown):
        if not any(solver.sketches(cells)):
            return sorted(set(solver.catchers), key=audit.rules.positions.__getitem__)
    return [each for each in above if each.is_catch_all][:1] or _hiders_of_commands(audit, rule, asked)


def _hiders_of_commands(audit: Audit, rule: Rule, asked: HasAct) -> list[Rule]:
    """The ordinary rules that catch every line which starts with one of the rule's commands."""
    if not asked.commands or any("*" in text for text in asked.commands):
        return []
    starts = "|".join(regex.escape(text) for text in asked.commands)
    wanted = HasText(COMMAND, (Test(Operator.SEARCH, f"^({starts}) [ -~]+$"),))
    earlier = [Earlier(audit.rules, audit.rules.positions[rule] - 1)]
    question = Question(
        SHELL, [wanted], earlier, lambda each: None if each.error else atoms_of(each, COMMAND), COMMAND
    )
    solver = Solver(question, audit.budget())
    with suppress(Unknown):
        if solver.solve() is None:
            # An allow also sees the command past its flags and runners, so one that agrees does not hide it.
            hiders = {each for each in solver.catchers if each.effect is not rule.effect}
            return sorted(hiders, key=audit.rules.positions.__getitem__)
    return []


def find(audit: Audit) -> Iterator[Finding]:
    patterns = {rule.tool for rule in audit.each_rule()}
    tools = {pattern: unnamed_tool(pattern, patterns) for pattern in patterns}
    for rule in audit.each_rule():
        hiders = hiders_of_acts(audit, rule, rule.act) if rule.act else _hiders(audit, rule, tools[rule.tool])
        if not hiders:
            continue
        message = f"{audit.label(rule)} is hidden by {', '.join(map(audit.label, hiders))}"
        if otherwise := [hider for hider in hiders if hider.effect is not rule.effect]:
            outcome = f"calls that it would {rule.effect} are {PAST[otherwise[0].effect]}"
            # A hold that is denied instead lets nothing through.
            is_safe = rule.effect is Effect.HOLD and all(each.effect is Effect.DENY for each in otherwise)
            severity = Severity.NOTE if is_safe else Severity.RISK
            yield Finding(
                severity,
                f"{message}: {outcome}.",
                rule,
                audit.moving_above(rule, hiders[0]),
            )
        else:
            yield Finding(
                Severity.NOTE,
                f"{message}, to the same effect.",
                rule,
                in_common="rules add nothing to earlier ones",
            )
