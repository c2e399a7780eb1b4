"""Finding an act that meets some act rules and that no earlier one catches.

It goes through every kind and place, and every choice among the wanted rules' lists. A choice is ruled
out only by a rule that must match whatever else is true of the act, so no catalogue can upset a proof.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, product
from typing import NamedTuple

from armor_tui.acts.act import SECOND_PLACES, WHOLES, Kind, Place, can_have_an_aim
from armor_tui.analysis.cells import ActCell, cells_of
from armor_tui.analysis.proof.acts import patterns, scoping
from armor_tui.analysis.proof.acts.patterns import Invoked, Target
from armor_tui.analysis.proof.acts.scoping import Aimed
from armor_tui.analysis.proof.budget import Budget
from armor_tui.policy.judging.act_matching import is_narrow, is_of_kind
from armor_tui.policy.rules.act_patterns import readings
from armor_tui.policy.rules.conditions import PLACE_NAMES, HasAct
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.policy.rules.scopes import may_allow_at, unnamed_forcing

EVERY_CELL = cells_of(Kind)


class Wanted(NamedTuple):
    condition: HasAct
    # Whether it is matched as an allow is.
    is_allow: bool
    # A hold in a question about denying, where an aim that is not known meets it and no deny.
    is_hold: bool = False


class Sketch(NamedTuple):
    """All that is known of an act."""

    kind: Kind
    place: Place | None
    targets: tuple[Target, ...] = ()
    commands: tuple[Invoked, ...] = ()
    # Each with whether it is written out exactly.
    flags: tuple[tuple[str, bool], ...] = ()
    # The parts of its place that it is known to be in. An act has one at most.
    parts: frozenset[str] = frozenset()
    aims: tuple[Aimed, ...] = ()


def wanted_by(*rules: Rule) -> list[Wanted]:
    has_a_deny = any(rule.effect is Effect.DENY for rule in rules)
    return [
        Wanted(rule.act, rule.effect is Effect.ALLOW, has_a_deny and rule.effect is Effect.HOLD)
        for rule in rules
        if rule.act
    ]


@lru_cache(maxsize=16384)
def _choices(wanted: Wanted, kind: Kind, place: Place | None) -> list[Sketch]:
    (wanted_kind, places, commands, flags, on, *_), is_allow, is_hold = wanted
    if not is_of_kind(wanted_kind, kind, is_allow=is_allow):
        return []
    if is_allow and wanted.condition.is_by_command and not places and place in SECOND_PLACES:
        return []
    if is_allow and not may_allow_at(wanted.condition, kind, place):
        return []
    named = (Aimed(text, is_allow, is_hold) for text in on)
    aims = [(each,) for each in named if can_have_an_aim(each.sort, kind, place)]
    wheres = [text for text in places if patterns.can_be_at(text, kind, place, is_allow=is_allow)]
    invoked: list[tuple[Invoked, ...]] = [
        (Invoked(each, is_allow),) for text in commands for each in readings(text)
    ]
    given: list[tuple[tuple[str, bool], ...]] = [((flag, is_allow),) for flag in flags]
    return [
        _sketch_in(where, Sketch(kind, place, (), command, flag, aims=aim), is_allow)
        for where, command, flag, aim in product(
            wheres if places else [""], invoked or [()], given or [()], aims if on else [()]
        )
    ]


def _sketch_in(text: str, sketch: Sketch, is_allow: bool) -> Sketch:
    """With what one text under `in` tells of the act, beyond its place."""
    if text in WHOLES:
        return sketch._replace(parts=frozenset([text]))
    if text and text not in PLACE_NAMES:
        return sketch._replace(targets=(Target(text, is_allow),))
    return sketch


class ActSolver:
    def __init__(
        self, wanted: Sequence[Wanted], earlier: Sequence[Rule], budget: Budget, *, is_plain: bool = False
    ) -> None:
        """With `is_plain`, the act is taken to be one that no flag has added."""
        self._wanted, self._budget, self._is_plain = wanted, budget, is_plain
        self._earlier, self._cost = _able_to_catch(wanted, earlier), 1 + len(earlier) // 20
        self._allows = [each.condition for each in wanted if each.is_allow]
        # The rules that ruled out a sketch. If there is none left, they are the reason.
        self.catchers: list[Rule] = []

    def sketches(self, cells: Iterable[ActCell] = EVERY_CELL) -> Iterator[Sketch]:
        """The acts that are possible. If it yields nothing, that proves that there is no such act."""
        if (wanted := _with_commands_that_may_meet(self._wanted)) is None:
            return
        for kind, place in cells:
            for chosen in product(*(_choices(each, kind, place) for each in wanted)):
                self._budget.spend(self._cost)
                sketch = Sketch(
                    kind,
                    place,
                    tuple(each for choice in chosen for each in choice.targets),
                    tuple(each for choice in chosen for each in choice.commands),
                    tuple(each for choice in chosen for each in choice.flags),
                    frozenset(each for choice in chosen for each in choice.parts),
                    tuple(each for choice in chosen for each in choice.aims),
                )
                if not _is_possible(sketch):
                    continue
                if catcher := next((rule for rule in self._earlier if self._must_match(rule, sketch)), None):
                    self.catchers.append(catcher)
                else:
                    yield sketch

    def _must_match(self, rule: Rule, sketch: Sketch) -> bool:
        asked, is_allow = rule.act, rule.effect is Effect.ALLOW
        if asked is None or not is_of_kind(asked.kind, sketch.kind, is_allow=is_allow):
            return False
        if is_allow and not self._can_be_allowed(asked, sketch):
            return False
        if asked.is_scoped and not self._must_be_in_scope(rule, asked, sketch):
            return False
        if asked.commands and not any(
            _implies_one(known, asked.commands, is_allow) for known in sketch.commands
        ):
            return False
        flags = (flag in asked.flags and (is_exact or not is_allow) for flag, is_exact in sketch.flags)
        if asked.flags and not any(flags):
            return False
        return not asked.places or any(
            text == sketch.place or text in sketch.parts
            if text in PLACE_NAMES
            else any(
                patterns.target_implies(known, Target(text, is_allow), sketch.kind, sketch.place)
                for known in sketch.targets
            )
            for text in asked.places
        )

    def _must_be_in_scope(self, rule: Rule, asked: HasAct, sketch: Sketch) -> bool:
        is_allow = rule.effect is Effect.ALLOW
        if is_allow and not may_allow_at(asked, sketch.kind, sketch.place):
            return False
        if asked.until and not any(each.until and each.until <= asked.until for each in self._allows):
            return False
        # Which folders are the same is up to the disk, so only the same texts say the same.
        if asked.projects and not any(
            each.projects and set(each.projects) <= set(asked.projects) and (by_an_allow or not is_allow)
            for each, by_an_allow, _ in self._wanted
        ):
            return False
        if not asked.on:
            return True
        # The push may be forced in any way that a wanted allow names.
        if is_allow and not any(
            each.on and not unnamed_forcing(asked, frozenset(each.flags)) for each in self._allows
        ):
            return False
        theirs = [Aimed(text, is_allow, rule.effect is Effect.HOLD) for text in asked.on]
        return any(scoping.aim_implies(known, other) for known in sketch.aims for other in theirs)

    def _can_be_allowed(self, allow: HasAct, sketch: Sketch) -> bool:
        """Unless a wanted allow says otherwise, the act might be unreadable, a redirect's, or added by a flag."""
        if not allow.is_by_command:
            return sketch.kind is not Kind.UNKNOWN or bool(self._allows)
        if sketch.place in SECOND_PLACES and not allow.places:
            return False
        return any(
            each.is_by_command and (self._is_plain or set(each.flags) <= set(allow.flags))
            for each in self._allows
        )


def _with_commands_that_may_meet(wanted: Sequence[Wanted]) -> Sequence[Wanted] | None:
    """Two long lists of commands have few in common, which is found once and not at each cell. None if they have none."""
    if len(wanted) != 2 or not all(each.condition.commands for each in wanted):
        return wanted
    ours, theirs = (
        [(text, Invoked(reading, is_allow)) for text in condition.commands for reading in readings(text)]
        for condition, is_allow, _ in wanted
    )
    meeting = [
        (one, other)
        for (one, left), (other, right) in product(ours, theirs)
        if patterns.commands_may_meet(left, right)
    ]
    if not meeting:
        return None
    kept = (tuple(dict.fromkeys(texts)) for texts in zip(*meeting, strict=True))
    return [
        each._replace(condition=each.condition._replace(commands=texts))
        for each, texts in zip(wanted, kept, strict=True)
    ]


def _able_to_catch(wanted: Sequence[Wanted], rules: Sequence[Rule]) -> list[Rule]:
    """A rule that asks for a command, a flag or a path is never sure to match an act of which none is known."""
    asked = [each.condition for each in wanted]
    has_commands, has_flags = any(each.commands for each in asked), any(each.flags for each in asked)
    has_targets = any(text not in PLACE_NAMES for each in asked for text in each.places)
    return [
        rule
        for rule in rules
        if (act := rule.act)
        and (has_commands or not act.commands)
        and (has_flags or not act.flags)
        and (has_targets or not act.places or any(text in PLACE_NAMES for text in act.places))
    ]


@lru_cache(maxsize=65536)
def _implies_one(known: Invoked, commands: tuple[str, ...], is_allow: bool) -> bool:
    return any(
        patterns.command_implies(known, Invoked(pattern, is_allow))
        for text in commands
        for pattern in readings(text)
    )


def _is_possible(sketch: Sketch) -> bool:
    if len(sketch.parts) > 1 or not all(
        scoping.aims_may_meet(*pair) for pair in combinations(sketch.aims, 2)
    ):
        return False
    if not all(scoping.may_aim(each.pattern, aim.sort) for each in sketch.commands for aim in sketch.aims):
        return False
    return all(
        patterns.targets_may_meet(*pair, sketch.kind) for pair in combinations(sketch.targets, 2)
    ) and all(patterns.commands_may_meet(*pair) for pair in combinations(sketch.commands, 2))


def tentative_cells(rule: Rule) -> list[ActCell]:
    """The cells of the tentative acts that this rule could make count."""
    if rule.act is None or rule.effect is Effect.ALLOW or rule.act.on:
        return []
    narrow = rule.act._replace(places=tuple(filter(is_narrow, rule.act.places)))
    cells = []
    if narrow.places:
        cells += [cell for cell in cells_of([Kind.READ, Kind.USE]) if _choices(Wanted(narrow, False), *cell)]
    if narrow.commands:
        cells += [cell for cell in cells_of([Kind.HARMLESS]) if _choices(Wanted(rule.act, False), *cell)]
    return cells


def may_not_name(rule: Rule, cell: ActCell) -> bool:
    """Whether a tentative act there might not count although this deny or hold is its first match."""
    if rule.act is None:
        return True
    kind, place = cell
    if kind is Kind.HARMLESS:
        return not rule.act.commands
    wholes = [WHOLES.get(text, text) for text in rule.act.places]
    return not wholes or (place is not Place.SECRETS and place in wholes)
