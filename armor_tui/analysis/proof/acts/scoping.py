"""How the aims in two act rules relate. In doubt they may meet, and neither implies the other.

A deny only holds an act whose aim is not known. So a call is denied as if such an act met no deny, and allowed as
if it met every one. A pair with a deny is put under both readings, and any other under the second.
"""

from armor_tui.acts.act import Sort
from armor_tui.acts.aims import PROGRAMS_ON
from armor_tui.acts.runners import TASK_RUNNERS
from armor_tui.base.named_tuple import NamedTuple
from armor_tui.policy.rules.act_patterns import CommandPattern, fits
from armor_tui.policy.rules.conditions import DEFAULT_BRANCH


class Aimed(NamedTuple):
    # As it stands under `on`.
    text: str
    is_allow: bool
    is_hold: bool = False

    @property
    def sort(self) -> Sort:
        return Sort(self.text.partition(":")[0])

    @property
    def pattern(self) -> str:
        return self.text.partition(":")[2]


def may_aim(command: CommandPattern, sort: Sort) -> bool:
    """Only these programs' acts get an aim, whatever the catalogue says. A task gets those of its recipe."""
    programs = (*PROGRAMS_ON[sort], *TASK_RUNNERS)
    return command.is_script or any(fits(command.program.lower(), each) for each in programs)


def aims_may_meet(one: Aimed, other: Aimed) -> bool:
    if one.sort != other.sort:
        return False
    # An aim that is not known meets every deny and hold.
    if not (one.is_allow or other.is_allow) or DEFAULT_BRANCH in (one.text, other.text):
        return True
    ours, theirs = one.pattern.lower(), other.pattern.lower()
    if "*" not in ours or "*" not in theirs:
        return fits(ours, theirs) or fits(theirs, ours)
    (our_start, *_, our_end), (their_start, *_, their_end) = ours.split("*"), theirs.split("*")
    starts_alike = our_start.startswith(their_start) or their_start.startswith(our_start)
    return starts_alike and (our_end.endswith(their_end) or their_end.endswith(our_end))


def aim_implies(known: Aimed, other: Aimed) -> bool:
    if (
        known.sort != other.sort
        or (other.is_allow and not known.is_allow)
        or (known.is_hold and not other.is_hold)
    ):
        return False
    if DEFAULT_BRANCH in (known.text, other.text):
        return known.text == other.text or other.pattern == "*"
    # Only a wildcard of the other can take a wildcard of the known one.
    fold = str if other.is_allow else str.lower
    return fits(fold(other.pattern), fold(known.pattern))
