"""A prefilter that passes over the rules that cannot match, so that a long policy costs little more than a short one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count
from typing import assert_never

from armor_tui.base.record import kept_with_it
from armor_tui.policy.judging.subject import haystack_of
from armor_tui.policy.rules.conditions import Condition, HasAct, HasData, HasText, HasValue, Operator, Test
from armor_tui.policy.rules.literals import required
from armor_tui.policy.rules.rule import Rule, RuleSet
from armor_tui.policy.tools import covers

_MOST_CACHED_TOOLS = 1024

# Four characters in a row.
_Key = tuple[str, str, str, str]


def _required_by(condition: Condition) -> list[frozenset[str]]:
    match condition:
        case HasText(_, tests):
            return [texts for test in tests for texts in required(test)]
        case HasValue():
            return (
                required(Test(Operator.EQUALS, condition.value)) if isinstance(condition.value, str) else []
            )
        case HasData() | HasAct():
            return []
        case _:
            assert_never(condition)


def telling_literals(rules: Sequence[Rule]) -> list[frozenset[str]]:
    """For each rule, texts of which any call that it matches has one. Empty if none are known."""
    options = [[texts for each in rule.conditions for texts in _required_by(each)] for rule in rules]
    uses = Counter(text for sets in options for texts in sets for text in texts)

    def weakness(texts: frozenset[str]) -> tuple[bool, int, int]:
        # A short text, or one that many rules share, filters badly.
        shortest = min(map(len, texts))
        return shortest < 3, max(uses[text] for text in texts), -shortest

    return [min(sets, key=weakness, default=frozenset()) for sets in options]


def _keys(text: str) -> Iterator[_Key]:
    return zip(text, text[1:], text[2:], text[3:], strict=False)


class _Finder:
    """Finds many literals in one pass over a text. Each is filed under its rarest key."""

    def __init__(self, literals: Iterable[str]) -> None:
        keys = {literal: list(_keys(literal)) for literal in literals}
        uses = Counter(key for own in keys.values() for key in own)
        self._short = [literal for literal, own in keys.items() if not own]
        # With each literal, the place of the key in it.
        self._by_key: dict[_Key, list[tuple[str, int]]] = {}
        for literal, own in keys.items():
            if own:
                key = min(own, key=uses.__getitem__)
                self._by_key.setdefault(key, []).append((literal, own.index(key)))

    def found_in(self, text: str) -> set[str]:
        found = {literal for literal in self._short if literal in text}
        has_key = map(self._by_key.__contains__, _keys(text))
        for at in compress(count(), has_key):
            for literal, offset in self._by_key[text[at], text[at + 1], text[at + 2], text[at + 3]]:
                if offset <= at and text.startswith(literal, at - offset):
                    found.add(literal)
        return found


class Index:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        by_literal: dict[str, list[int]] = {}
        self._unfiltered: dict[str, list[int]] = {}
        for at, literals in enumerate(telling_literals(rules)):
            if not literals:
                self._unfiltered.setdefault(rules[at].tool, []).append(at)
            for text in literals:
                by_literal.setdefault(text, []).append(at)
        self._finder, self._places = _Finder(by_literal), by_literal
        self._wide = [pattern for pattern in self._unfiltered if "*" in pattern]
        self._for_tool: dict[str, list[int]] = {}

    def places(self, tool: str, texts: Iterable[str]) -> list[int]:
        """The indexes, in order, of the rules that might match a call with these texts in it."""
        if (always := self._for_tool.get(tool)) is None:
            if len(self._for_tool) > _MOST_CACHED_TOOLS:
                self._for_tool = {}
            patterns = [tool, *(pattern for pattern in self._wide if covers(pattern, tool))]
            always = self._for_tool[tool] = [
                at for pattern in patterns for at in self._unfiltered.get(pattern, ())
            ]
        literals = self._finder.found_in(haystack_of(texts))
        found = {
            at for literal in literals for at in self._places[literal] if covers(self._rules[at].tool, tool)
        }
        return sorted(found.union(always))

    def candidates(self, tool: str, texts: Iterable[str]) -> list[Rule]:
        return [self._rules[at] for at in self.places(tool, texts)]


@kept_with_it
def index_of(rules: RuleSet) -> Index:
    return Index(rules.entries)
