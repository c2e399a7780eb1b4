"""An order-aware diff of two versions of a policy."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

from armor_tui.policy.document import Document, PolicyEntry, keyed, same_entry
from armor_tui.policy.judging import plugin
from armor_tui.policy.phrases import short_words
from armor_tui.policy.rules.editing import unknown_keys
from armor_tui.policy.rules.rule import Rule

ADDED, REMOVED, EDITED, MOVED, SAME = "+", "-", "~", "↕", " "
MARK_VERBS = {ADDED: "added", REMOVED: "removed", EDITED: "edited", MOVED: "moved"}


class Difference(NamedTuple):
    mark: str
    old: Any
    new: Any
    # Positions from 1, or 0 where the entry is absent.
    was: int
    now: int


def diff(before: Document, after: Document) -> list[Difference]:
    """Every entry of either version in the new order, with removed ones where they stood."""
    old, new = keyed(before.entries), keyed(after.entries)
    was = {key: position for position, key in enumerate(old, 1)}
    unmoved = longest_rising([was[key] for key in new if key in old])
    removed = [Difference(REMOVED, old[key], None, was[key], 0) for key in reversed(old) if key not in new]
    rows = []
    for now, (key, entry) in enumerate(new.items(), 1):
        if key not in old:
            rows.append(Difference(ADDED, None, entry, 0, now))
            continue
        while removed and was[key] in unmoved and removed[-1].was < was[key]:
            rows.append(removed.pop())
        is_same = same_entry(old[key], entry) or _is_respelt(old[key], entry)
        mark = EDITED if not is_same else SAME if was[key] in unmoved else MOVED
        rows.append(Difference(mark, old[key], entry, was[key], now))
    return rows + removed[::-1]


def _is_respelt(old: PolicyEntry, new: PolicyEntry) -> bool:
    """Whether both enforcers read them alike and nothing is lost, as when the plugin writes a rule back."""
    return (
        isinstance(old, Rule)
        and isinstance(new, Rule)
        and old.reach == new.reach
        and not (old.error or new.error or plugin.misreading(old) or plugin.misreading(new))
        and plugin.normalise(old.raw) == plugin.normalise(new.raw)
        and unknown_keys(old) == unknown_keys(new)
    )


def longest_rising(numbers: Sequence[int]) -> set[int]:
    """The most numbers that are already in order: the others are the ones that moved."""
    tails: list[int] = []
    previous: dict[int, int | None] = {}
    for number in numbers:
        length = bisect_left(tails, number)
        previous[number] = tails[length - 1] if length else None
        tails[length : length + 1] = [number]
    kept, last = set(), tails[-1] if tails else None
    while last is not None:
        kept.add(last)
        last = previous[last]
    return kept


def changes(rows: Sequence[Difference]) -> list[Difference]:
    return [row for row in rows if row.mark != SAME]


def summarise(rows: Sequence[Difference]) -> str:
    parts = []
    for mark, verb in MARK_VERBS.items():
        if ids := [_name(row) for row in rows if row.mark == mark]:
            parts.append(f"{verb} {', '.join(ids) if len(ids) <= 3 else len(ids)}")
    return "; ".join(parts) or "rewrote the file"


def _name(row: Difference) -> str:
    entry = row.new or row.old
    if not isinstance(entry, Rule) or entry.has_own_id:
        return str(entry.id)
    return f"#{row.now or row.was} ({short_words(entry)})"
