"""The rules that would let one call through: the narrowest, then wider ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from armor_tui.acts.act import Act, Aim, Kind, Place, Sort
from armor_tui.acts.location import Location
from armor_tui.analysis.allowing import naming
from armor_tui.analysis.allowing.blockers import (
    Allow,
    Blocker,
    add_allows,
    allow_rule,
    blockers_of,
    is_beyond_rules,
    passed_over,
    shared_blocker,
)
from armor_tui.analysis.allowing.harmless import harmless_prefix
from armor_tui.analysis.replay import example_text
from armor_tui.analysis.suggestions import PastCall, keep_example
from armor_tui.base.errors import Refusal
from armor_tui.policy.call import Call
from armor_tui.policy.judging.act_matching import REMOTE_KINDS
from armor_tui.policy.judging.deeds import aim_in_words
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.judging.reasons import PAST
from armor_tui.policy.judging.verdict import ARMOR, Verdict
from armor_tui.policy.masking.values import HIDDEN
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.conditions import COMMAND, HasText, Operator, Test
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.policy.rules.wording import in_words
from armor_tui.policy.tools import SHELL

_NAMES = ("Just this", "Calls like it", "All such work")
_AT_HAND = (Place.PROJECT, Place.TEMP)
_CAUTIONS: dict[str, str] = {
    Kind.SEND: "It changes something elsewhere, and flags such as --force may follow.",
    Kind.INSTALL: "It brings in other people's code.",
    Kind.ADMIN: "It administers this machine.",
    Kind.UNKNOWN: "armor does not know all that it does.",
    Place.SECRETS: "It touches a secret.",
    Place.CONTROLS: "It changes a file that makes other programs run code.",
}
_ANY_CODE = "Any code that lies there may run."
_NO_SCOPE = "A rule for a tool or a text holds in every project, and does not expire."
_AT_RUN_TIME = "What it runs or touches is only known at run time, so the same words can do anything."


class Choice(NamedTuple):
    name: str
    allows: tuple[Allow, ...]
    cautions: tuple[str, ...]
    # Such as "pushes to feat/*", if it is about an aim.
    aim: str = ""

    def in_scope(self, projects: tuple[str, ...], until: str) -> "Choice":
        allows = tuple(
            allow._replace(rule=naming.in_scope(allow.rule, projects, until)) for allow in self.allows
        )
        is_unscoped = (projects or until) and not all(allow.rule.act for allow in allows)
        return self._replace(
            allows=allows, cautions=(*self.cautions, _NO_SCOPE) if is_unscoped else self.cautions
        )


@dataclass
class Spared:
    """The past calls that a choice would have let through."""

    times: int = 0
    examples: list[tuple[int, str]] = field(default_factory=list)
    rejected: list[str] = field(default_factory=list)


def _act_rules(act: Act, location: Location) -> list[Rule | None]:
    """A rule for each width, the narrowest first. None where there is no wider rule than the one before."""

    def rule(where: str | None, by: tuple[str, ...] = ()) -> Rule | None:
        # With no place, only a command can narrow it.
        return naming.act_rule(act, location, where, by) if by or where else None

    words, target = naming.command_words(act, location), naming.target_of(act, location)
    whole = naming.with_operands(words, act.invocation) if words and act.invocation else ()
    if act.kind is Kind.HARMLESS:
        return [rule(None, words), None, naming.act_rule(act, location, None)]
    if act.on and act.place is Place.SERVICE:
        return _on_its_aim(act, act.on, location, words)
    if act.is_second:
        # Any program may be handed that file, but no other secret.
        return [rule(target, words), rule(target) if act.kind is Kind.USE else None, None]
    if act.place is None:
        return [rule(None, whole), None if act.kind is Kind.ADMIN else rule(None, words), None]
    is_by_name = act.kind is Kind.RUN or not target
    narrowest = (
        rule(target or act.place, whole if is_by_name and act.kind is not Kind.READ else words)
        if words or target
        else None
    )
    if act.kind in REMOTE_KINDS:
        where = target or act.place
        anyhow = rule(act.place if act.place is not Place.WEB else target) if act.kind is Kind.FETCH else None
        return [narrowest, rule(where, words) if words else None, anyhow]
    if act.part:
        return [narrowest, rule(act.part, words), rule(act.part)]
    folder = naming.folder_of(act, location)
    if act.place in _AT_HAND or (act.kind, act.place) == (Kind.READ, Place.SYSTEM):
        return [narrowest, rule(act.place, words) if words else rule(folder), rule(act.place)]
    return [narrowest, rule(folder, words), None]


def _on_its_aim(act: Act, aim: Aim, location: Location, words: tuple[str, ...]) -> list[Rule | None]:
    if not aim.name or "*" in aim.name:
        raise Refusal(
            f"The {aim.sort} is not known, so a rule for this call would open every one. Allow it once."
        )
    if aim.sort is not Sort.BRANCH:
        return [naming.act_rule(act, location, act.place, by, str(aim)) for by in (words, (), ())]
    family = f"{aim.sort}:{aim.name.partition('/')[0]}/*" if "/" in aim.name else str(aim)
    return [naming.act_rule(act, location, act.place, words, on) for on in (str(aim), family, family)]


def _caution(act: Act) -> str | None:
    if act.on and act.kind is Kind.SEND and act.on.sort is Sort.BRANCH:
        return None
    if act.place is Place.UNKNOWN:
        return _AT_RUN_TIME
    return _CAUTIONS.get(act.place if act.place and act.is_second else act.kind)


def _text_rule(blocker: Blocker, call: Call) -> Rule | None:
    """An allow of the exact text, for what no act rule can express."""
    if (text := blocker.command.text if blocker.command else call.line) is not None:
        if HIDDEN in text:
            raise Refusal(
                "Only a rule for this very text would allow it, and part of the text is masked. "
                "Allow the call once, or write the rule yourself."
            )
        return allow_rule(SHELL, HasText(COMMAND, (Test(Operator.EQUALS, text),)))
    if (
        blocker.act is None
        or blocker.act.kind in (Kind.UNKNOWN, Kind.HARMLESS)
        or blocker.act.place is Place.SERVICE
    ):
        return allow_rule(blocker.tool)
    return None


def _widening(blocker: Blocker, call: Call, location: Location) -> list[Rule]:
    if blocker.act:
        found = _act_rules(blocker.act, location)
    else:
        words = harmless_prefix(tuple((call.line or "").split()))
        found = [None, naming.lone_command_rule(words) if words else None, None]
    if not (last := found[0] or _text_rule(blocker, call) or next(filter(None, found), None)):
        raise Refusal("The call does not say where it acts, so a rule for it would open its whole tool.")
    return [last := rule or last for rule in found]


def _require_liftable(policies: Policies, verdict: Verdict, blockers: Sequence[Blocker]) -> None:
    rules = policies.rules
    if verdict.decision is Effect.ALLOW:
        raise Refusal("The rules in the editor allow it already.")
    if is_beyond_rules(verdict):
        why = verdict.cause or "A Command Policy stops it. Change that in the Commands tab."
        raise Refusal(f"{why[0].upper()}{why[1:].rstrip('.')}. No rule outranks that.")
    for blocker in blockers:
        if blocker.rule and blocker.rule.effect is Effect.DENY and blocker.rule is not rules.default_rule:
            raise Refusal(
                f"Rule {rules.label(blocker.rule)} denies it: {in_words(blocker.rule)}. "
                "A drafted rule never lifts a deny. If that one is too wide, change it in the Rules tab."
            )
    for blocker in blockers:
        if blocker.rule is None or (blocker.act and blocker.act.is_unreadable):
            why = (blocker.command and blocker.command.unreadable) or "what it runs is not certain"
            raise Refusal(f"The line cannot be read ({why}), so no rule can tell what it would let through.")


def _without_covered(allows: Iterable[Allow]) -> tuple[Allow, ...]:
    """A rule that names no command covers those that do."""
    found = dict.fromkeys(allows)
    plain = {(each.rule.act, each.above) for each in found if each.rule.act and not each.rule.act.commands}
    return tuple(
        each
        for each in found
        if not (act := each.rule.act)
        or not act.commands
        or (act._replace(commands=(), flags=()), each.above) not in plain
    )


def choices_for(policies: Policies, call: Call, enforcer: str = ARMOR) -> list[Choice]:
    """Each lets the whole call through. It refuses, with the reason, where no rule can."""
    verdict, rules = decide(policies, call, enforcer), policies.rules
    if shared := shared_blocker(policies, call, verdict):
        raise Refusal(f"It is {PAST[shared.decision]} by {shared.source}. No rule of yours outranks that.")
    blockers = [] if verdict.cause else blockers_of(policies, call, verdict, enforcer)
    blockers = [blocker for blocker in blockers if blocker.decision is not Effect.ALLOW]
    _require_liftable(policies, verdict, blockers)
    location = naming.location_for(policies, call)
    ladders = [_widening(blocker, call, location) for blocker in blockers]
    cautions = dict.fromkeys(filter(None, (_caution(blocker.act) for blocker in blockers if blocker.act)))
    choices: dict[tuple[Allow, ...], Choice] = {}
    obstacle = "No rule that could be drafted lets the whole line through."
    for width, name in enumerate(_NAMES):
        wanted = [(blocker, ladder[width]) for blocker, ladder in zip(blockers, ladders, strict=True)]
        exact = {
            (id(blocker.command), blocker.rule)
            for blocker, rule in wanted
            if blocker.command and not rule.act
        }
        allows = _without_covered(
            Allow(rule, blocker.rule)
            for blocker, rule in wanted
            if not (rule.act and (id(blocker.command), blocker.rule) in exact)
        )
        passed = [(allow.above, rule) for allow in allows for rule in passed_over(rules, allow)]
        if lifted := [(hold, rule) for hold, rule in passed if hold and rule.effect is Effect.DENY]:
            hold, deny = map(rules.label, lifted[0])
            obstacle = f"An allow above the hold {hold} could lift the deny {deny}. Move that deny up first."
        elif (
            decide(policies._replace(rules=add_allows(rules, allows)), call, enforcer).decision
            is Effect.ALLOW
        ):
            runs_all = any(
                rule.act and rule.act.kind is Kind.RUN and not rule.act.commands for rule, _ in allows
            )
            warnings = (*cautions, _ANY_CODE) if runs_all else tuple(cautions)
            choices.setdefault(allows, Choice(name, allows, warnings, _aim_in_words(wanted)))
    if not choices:
        raise Refusal(obstacle)
    return list(choices.values())


def _aim_in_words(wanted: Sequence[tuple[Blocker, Rule]]) -> str:
    for blocker, rule in wanted:
        if blocker.act and (aim := blocker.act.on) and rule.act and rule.act.on:
            words = aim_in_words(blocker.act.kind, Aim(aim.sort, rule.act.on[0].partition(":")[2]))
            return words.replace("pushes to branch", "pushes to")
    return ""


def spared_by(
    choices: Sequence[Choice], calls: Iterable[PastCall], policies: Policies, enforcer: str = ARMOR
) -> list[Spared]:
    found = [Spared() for _ in choices]
    changed = [policies._replace(rules=add_allows(policies.rules, choice.allows)) for choice in choices]
    for past in calls:
        if decide(policies, past.call, enforcer).decision is Effect.ALLOW:
            continue
        for spared, after in zip(found, changed, strict=True):
            if decide(after, past.call, enforcer).decision is not Effect.ALLOW:
                continue
            spared.times += past.times
            if past.rejected:
                spared.rejected[2:] = [example_text(past.call)]
            else:
                keep_example(spared.examples, past)
    return found
