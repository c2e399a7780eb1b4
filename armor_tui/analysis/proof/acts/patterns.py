"""How the texts in two act rules relate: whether one act could meet both, and whether one implies the other.

In doubt, each gives the answer that proves nothing: they may meet, and neither implies the other.
"""

from functools import lru_cache
from typing import NamedTuple

from armor_tui.acts.act import SECOND_PLACES, WHOLES, Kind, Place
from armor_tui.acts.homes import folded
from armor_tui.acts.path_patterns import (
    ANY_FOLDERS,
    PathPattern,
    is_wild,
    names_such_a_file,
    patterns_of,
    read_pattern,
)
from armor_tui.acts.runners import base_name
from armor_tui.policy.judging.act_matching import REMOTE_KINDS
from armor_tui.policy.rules.act_patterns import SUBCOMMANDS, CommandPattern, fits, host_name, host_places
from armor_tui.policy.rules.conditions import PLACE_NAMES


class Target(NamedTuple):
    """A path pattern or a host, which an allow must surely cover and a deny or hold need only reach."""

    text: str
    is_allow: bool

    @property
    def patterns(self) -> tuple[PathPattern, ...]:
        return patterns_of(self.text, is_allow=self.is_allow)


class Invoked(NamedTuple):
    pattern: CommandPattern
    is_allow: bool


@lru_cache(maxsize=16384)
def can_be_at(text: str, kind: Kind, place: Place | None, *, is_allow: bool) -> bool:
    """Whether a text under `in` could hold for an act of this kind and place."""
    if text in PLACE_NAMES or place is None:
        return WHOLES.get(text, text) == place
    if kind in REMOTE_KINDS:
        return place in host_places(text, is_allow=is_allow)
    if not is_allow:
        return True
    if place in SECOND_PLACES:
        return names_such_a_file(text, place)
    return place is Place.PROJECT if read_pattern(text).is_in_project else place is not Place.UNKNOWN


def _has_host(wide: str, narrow: str) -> bool:
    wide, narrow = host_name(wide), host_name(narrow)
    return narrow.endswith(wide[1:]) if wide.startswith("*.") else wide == narrow


def targets_may_meet(one: Target, other: Target, kind: Kind) -> bool:
    if kind in REMOTE_KINDS:
        return _has_host(one.text, other.text) or _has_host(other.text, one.text)
    # A deny or hold may find its path anywhere: through a glob, among the files that the act reaches by a
    # link, or in a work tree that lies under the other path.
    if not (one.is_allow and other.is_allow):
        return True
    return any(_patterns_may_meet(ours, theirs) for ours in one.patterns for theirs in other.patterns)


def _patterns_may_meet(ours: PathPattern, theirs: PathPattern) -> bool:
    # Outside the project a link can join any two paths.
    if not (ours.is_in_project and theirs.is_in_project):
        return True
    for left, right in zip(ours.segments, theirs.segments, strict=False):
        if is_wild(left) or is_wild(right) or folded(left) != folded(right):
            return is_wild(left) or is_wild(right)
    return True


@lru_cache(maxsize=16384)
def target_implies(known: Target, other: Target, kind: Kind, place: Place | None) -> bool:
    if other.is_allow and not known.is_allow:
        return False
    if known.text == other.text:
        return True
    if not can_be_at(other.text, kind, place, is_allow=other.is_allow):
        return False
    if kind in REMOTE_KINDS:
        return _has_host(other.text, known.text)
    return all(
        any(_pattern_implies(narrow, wide, is_allow=known.is_allow) for wide in other.patterns)
        for narrow in known.patterns
    )


def _pattern_implies(narrow: PathPattern, wide: PathPattern, *, is_allow: bool) -> bool:
    """`is_allow` tells of the rule that has the narrow one."""
    if narrow.base != wide.base or ".." in (*narrow.segments, *wide.segments):
        return False
    # A deny follows links that lie on its path, and those may lead out of the wider one.
    if not is_allow and not narrow.is_in_project:
        return False
    floats = wide.segments[:1] == (ANY_FOLDERS,) and len(wide.segments) == 2
    if floats and is_allow and wide.segments[1] in narrow.segments:
        return True
    return narrow.segments[: len(wide.segments)] == wide.segments


def commands_may_meet(one: Invoked, other: Invoked) -> bool:
    ours, theirs = one.pattern, other.pattern
    if ours.via and theirs.via and ours.via != theirs.via:
        return False
    if ours.is_script or theirs.is_script:
        return True
    left, right = ours.program.lower(), theirs.program.lower()
    if "*" not in left + right and left not in (right, base_name(right)) and right != base_name(left):
        return False
    certain = None if one.is_allow or other.is_allow else SUBCOMMANDS
    # Up to the first flag, a command's words and its operands are the same.
    for left, right in zip(ours.words[:certain], theirs.words, strict=False):
        if any("*" in word or word.startswith("-") for word in (left, right)):
            break
        if left != right:
            return False
    return True


def command_implies(known: Invoked, other: Invoked) -> bool:
    narrow, wide = known.pattern, other.pattern
    return (
        (known.is_allow or not other.is_allow)
        and wide.via in ("", narrow.via)
        and wide.program == narrow.program
        and len(wide.words) <= len(narrow.words)
        and all(
            wanted in (word, "*") or (known.is_allow and "*" not in word and fits(wanted, word))
            for wanted, word in zip(wide.words, narrow.words, strict=False)
        )
    )
