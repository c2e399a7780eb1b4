"""Where a new act rule goes: as high as it can without taking calls from a stricter rule."""

from collections.abc import Sequence

from armor_tui.acts.act import SECOND_PLACES, Kind
from armor_tui.acts.machine import Machine
from armor_tui.analysis.cells import ActCell, cells_of
from armor_tui.analysis.checks.findings import Audit
from armor_tui.analysis.checks.hidden_rule import hiders_of_acts
from armor_tui.analysis.examples.for_rule import typical_calls
from armor_tui.analysis.placement import may_overlap
from armor_tui.analysis.proof.acts.patterns import can_be_at
from armor_tui.analysis.proof.acts.solver import EVERY_CELL
from armor_tui.analysis.proof.budget import never
from armor_tui.policy.judging.reading import Reading
from armor_tui.policy.language.commands import Edit
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.conditions import HasAct
from armor_tui.policy.rules.editing import is_about
from armor_tui.policy.rules.rule import Rule, RuleSet
from armor_tui.policy.tools import SHELL, covers

_ONLY_IN_A_SHELL = (Kind.RUN, Kind.USE, Kind.INSTALL, Kind.ADMIN)
# A command that does one of these is allowed or denied for that, and not for the files that it reads.
_WEIGHTY = {Kind.SEND, Kind.INSTALL, Kind.ADMIN}


def outranks(other: Rule, rule: Rule) -> bool:
    """Whether the other is stricter, and the rule could take calls from it."""
    if other.error or other.effect.strictness <= rule.effect.strictness:
        return False
    is_for_another_tool = not other.act and not covers(other.tool, SHELL)
    return not (is_for_another_tool and rule.act and _is_for_the_shell(rule.act)) and may_overlap(rule, other)


def _is_for_the_shell(act: HasAct) -> bool:
    return bool(act.is_by_command or act.on or act.kind in _ONLY_IN_A_SHELL)


def index_for(rule: Rule, rules: RuleSet) -> int:
    """A text rule goes to the top, as the plugin has it."""
    if rule.act is None:
        return 0
    others = rules.entries[:-1] if rules.default_rule else rules.entries
    below = next((at + 1 for at in reversed(range(len(others))) if outranks(others[at], rule)), 0)
    # Where it would do nothing, it is meant as an exception.
    hiders = _hiders(rule, rule.act, others[:below])
    return rules.positions[hiders[0]] - 1 if hiders else below


def _hiders(rule: Rule, act: HasAct, above: Sequence[Rule]) -> list[Rule]:
    audit = Audit(Policies(RuleSet((*above, rule))), (), never)
    if hiders := hiders_of_acts(audit, rule, act, _telling_cells(rule, act)):
        return hiders
    whole_shell = (each for each in above if not each.conditions and covers(each.tool, SHELL))
    return list(whole_shell) if _is_for_the_shell(act) else []


def _telling_cells(rule: Rule, act: HasAct) -> Sequence[ActCell]:
    """What the rule is really about. A proof must allow for any catalogue, and a place for a rule need not."""
    if act.commands and not act.kind:
        acts = (
            each
            for call in typical_calls(rule)
            for command in Reading(call, Machine()).acts
            for each in command.acts
        )
        kinds = {each.kind for each in acts if not each.is_tentative} - {Kind.UNKNOWN, Kind.HARMLESS}
        return cells_of(kinds & _WEIGHTY or kinds) or EVERY_CELL
    # `.env` is meant as a secret, though the file is in the project as well.
    second = [
        cell
        for cell in EVERY_CELL
        if cell.place in SECOND_PLACES and act.kind in (None, cell.kind)
        if all(can_be_at(text, *cell, is_allow=True) for text in act.places)
    ]
    return second if act.places and second else EVERY_CELL


def settled(edit: Edit) -> Edit:
    """The same edit, with each rule that it adds at the top put in its place, in the order they were written."""

    def apply(before: RuleSet) -> RuleSet:
        after: RuleSet = edit.apply(before)
        new = [
            rule for rule in after.entries if rule not in before.positions and rule is not after.default_rule
        ]
        rules = after.with_entries(after.entries[len(new) :])
        new.reverse()
        # A rule about using is an exception to one about reading, whichever was written first.
        new.sort(key=lambda each: is_about(each, Kind.USE))
        for rule in new:
            at = index_for(rule, rules)
            rules = rules.with_entries((*rules.entries[:at], rule, *rules.entries[at:]))
        return rules

    return edit._replace(apply=apply, is_to_settle=False) if edit.is_to_settle else edit
