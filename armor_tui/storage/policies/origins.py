"""The version in which a rule came to be as it is."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from armor_tui.base import js
from armor_tui.base.js import Json
from armor_tui.policy.rules.from_json import read_rule
from armor_tui.policy.rules.rule import Rule, RuleSet
from armor_tui.storage.paths import Paths
from armor_tui.storage.policies.annotations import raw_rules
from armor_tui.storage.policies.formats import locate
from armor_tui.storage.policies.policy_file import Stored
from armor_tui.storage.policies.stamps import Version, read_version


class Origin(NamedTuple):
    version: Version
    # Whether the version before had another rule of this id.
    is_a_change: bool


class Origins:
    """Of one stored policy. A note, a move or a respelling does not make a rule new."""

    def __init__(self, paths: Paths, stored: Stored[RuleSet]) -> None:
        self.stored, self._archive = stored, locate(paths, stored.format).archive
        self._found: dict[Rule, Origin | None] = {}

    @cached_property
    def _archived(self) -> list[bytes]:
        with suppress(OSError):
            return self._archive.read_bytes().splitlines()
        return []

    def _newest_first(self) -> Iterator[Json]:
        yield from reversed(self.stored.envelope.history or [])
        yield from reversed(self._archived)

    def of(self, rule: Rule) -> Origin | None:
        """None for a rule that the latest version does not have."""
        if rule not in self._found:
            self._found[rule] = self._search(rule)
        return self._found[rule]

    def _search(self, rule: Rule) -> Origin | None:
        oldest, raw, is_a_change = None, rule.raw, False
        spelt = js.dumps(raw).encode()
        for entry in self._newest_first():
            # Parsing a long archive would take seconds, and most lines have the rule letter for letter.
            if not (isinstance(entry, bytes) and spelt in entry):
                if (parsed := _parsed(entry)) is None:
                    continue
                namesakes = [
                    each for each in raw_rules(parsed.get("policy")) if str(each.get("id")).strip() == rule.id
                ]
                if raw not in namesakes:
                    if (raw := next((each for each in namesakes if _is_same(each, rule)), None)) is None:
                        is_a_change = bool(namesakes)
                        break
                    spelt = js.dumps(raw).encode()
            oldest = entry
        version = read_version(_parsed(oldest))
        return Origin(version, is_a_change) if version else None


def _parsed(entry: Json) -> dict[str, Json] | None:
    with suppress(ValueError, RecursionError):
        value = json.loads(entry) if isinstance(entry, bytes) else entry
        return value if isinstance(value, dict) else None
    return None


def _is_same(raw: Json, rule: Rule) -> bool:
    other = read_rule(raw)
    return (other.effect, other.reach, other.error) == (rule.effect, rule.reach, rule.error)
