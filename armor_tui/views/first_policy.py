"""The review of a first policy. Compared with no rules at all, anything would look safe."""

from collections.abc import Sequence

from armor_tui.acts.act import WHOLES, Kind, Place
from armor_tui.acts.danger import danger
from armor_tui.analysis.access.grid import verdicts_of
from armor_tui.analysis.access.unasked import Unasked
from armor_tui.base.text import shorten
from armor_tui.policy.language.typed_call import example_text
from armor_tui.policy.phrases import phrase
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.act_wording import KIND_WORDS
from armor_tui.policy.rules.conditions import HasAct
from armor_tui.policy.rules.guards import GUARDS
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.rules.twins import twins_of
from armor_tui.policy.rules.wording import guard_of
from armor_tui.views.rules import words_of
from armor_tui.views.table import Cell, Row, Table

_LONGEST_RULE = 140


def _in_words(rule: Rule) -> str:
    guard = guard_of(rule)
    words = GUARDS[guard].about.partition(" ")[2] if guard else words_of(rule).within(_LONGEST_RULE)
    return shorten(words.replace("  ", " "), _LONGEST_RULE)


def _closed(policies: Policies, effect: Effect, running: Sequence[Unasked]) -> list[Row]:
    """The rules with this effect, and what is left to a default that has it."""
    rules, twins = policies.rules, twins_of(policies.rules)
    own = (
        rule
        for rule in rules.entries
        if rule.effect is effect and rule is not rules.default_rule and rule not in twins
    )
    texts = list(dict.fromkeys(map(_in_words, own)))
    if rules.default is effect:
        closed = [cell for cell, verdict in verdicts_of(policies).items() if verdict is effect]
        in_part = {each.cell.kind for each in running}
        kinds = dict.fromkeys(cell.kind for cell in sorted(closed, key=lambda cell: -danger(*cell)))
        names = [KIND_WORDS[kind] for kind in kinds if kind not in in_part and kind is not Kind.USE]
        texts.insert(
            0, f"{', '.join(names)}, and all else that is not allowed" if names else "all that is not allowed"
        )
    return [[Cell(effect.upper(), effect), Cell(text)] for text in texts]


def _kind_in_words(alike: Sequence[Unasked], rules: RuleSet) -> str:
    """Such as "running in project, temp: pytest", with the worst of them as its example."""
    places = dict.fromkeys(str(place) for each in alike if (place := each.part or each.cell.place))
    # No sample is in a part that only the disk can tell, such as disposable files.
    allows = (rule.act for rule in rules.act_rules if rule.effect is Effect.ALLOW and rule.act)
    places |= {
        text: None
        for act in allows
        if act.kind is alike[0].cell.kind
        for text in act.places
        if text in WHOLES
    }
    act = HasAct(alike[0].cell.kind, tuple(places))
    words = phrase(Rule({}, "", Effect.ALLOW, act.tool, (act,))).text()
    return f"{words}: {example_text(alike[0].call, 60)}"


def three_lists(policies: Policies, running: Sequence[Unasked]) -> list[Table]:
    by_kind: dict[Kind, list[Unasked]] = {}
    for each in running:
        # A rule about reading covers using.
        if each.cell.kind is not Kind.USE or each.cell.place is Place.SECRETS:
            by_kind.setdefault(each.cell.kind, []).append(each)
    runs: list[Row] = [
        [Cell("RUNS", "allow"), Cell(_kind_in_words(alike, policies.rules))] for alike in by_kind.values()
    ]
    return [
        Table("Runs unasked, the most dangerous first", runs or [[Cell("Nothing that was tried.", "muted")]]),
        Table("Asks", _closed(policies, Effect.HOLD, running) or [[Cell("Nothing.", "deny")]]),
        Table("Stopped", _closed(policies, Effect.DENY, running) or [[Cell("Nothing.", "muted")]]),
    ]
