"""A rule, and an ordered set of them."""

import json
import re
from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property

from armor_tui.base.js import Json
from armor_tui.base.record import Record
from armor_tui.policy.rules.conditions import Condition, HasAct, HasData, HasText, as_text
from armor_tui.policy.tools import ANY_TOOL, SHELL, covers

DATA_CLASSES = ("PCI", "PAYMENT", "PII", "PHI")
# Release 0.1.0 imported a justification as the second.
NOTE_KEYS = ("note", "comment")
# Marks a rule that an import made. See `policy/fences.py`.
FENCE_KEY = "fence"
MAX_NOTE = 300
_sorted_json = json.JSONEncoder(sort_keys=True).encode


class Effect(StrEnum):
    ALLOW = "allow"
    HOLD = "hold"
    DENY = "deny"

    @property
    def strictness(self) -> int:
        return _STRICTNESS[self]

    @property
    def action(self) -> str:
        """How a file spells it."""
        return "require_approval" if self is Effect.HOLD else self.value


_STRICTNESS = {Effect.ALLOW: 0, Effect.HOLD: 1, Effect.DENY: 2}


class Rule(Record):
    """What a rule means, with the JSON it was read from so that nothing is lost on writing."""

    raw: Json
    id: str
    effect: Effect
    tool: str
    conditions: tuple[Condition, ...] = ()
    # Why it cannot be understood. The other fields are then only for display.
    error: str = ""

    @cached_property
    def source(self) -> str:
        return _sorted_json(self.raw)

    @cached_property
    def reach(self) -> tuple[str, frozenset[Condition]]:
        """Equal for two rules that match the same calls by the same conditions."""
        return self.tool, frozenset(self.conditions)

    @cached_property
    def texts(self) -> list[HasText]:
        """What its conditions look for, for examples and advice."""
        return list(filter(None, map(as_text, self.conditions)))

    @cached_property
    def act(self) -> HasAct | None:
        """What it asks of an act, if it is an act rule."""
        return next((each for each in self.conditions if isinstance(each, HasAct)), None)

    @property
    def note(self) -> str:
        fields = self.raw if isinstance(self.raw, dict) else {}
        return next((fields[key] for key in NOTE_KEYS if isinstance(fields.get(key), str)), "")

    @property
    def has_own_id(self) -> bool:
        """Whether a person chose its id, which may then say something."""
        return not re.fullmatch(r"policy\d+|r-[0-9a-f]{6}", self.id)

    @property
    def data_class(self) -> str | None:
        return next((each.data_class for each in self.conditions if isinstance(each, HasData)), None)

    @property
    def is_catch_all(self) -> bool:
        return self.tool == ANY_TOOL and not self.conditions and not self.error


class RuleSet(Record):
    entries: tuple[Rule, ...] = ()
    # Keys beside `rules` that we do not know.
    extra: dict[str, Json] = {}
    # Why the whole file cannot be understood.
    fault: str = ""
    # The rules that the plugin finds in the file, where those are not `entries`.
    plugin_source: tuple[Json, ...] | None = None
    # Keys that we do not know at the top of its file. They belong to the file, and outlive any change.
    outer_keys: tuple[str, ...] = ()
    # For a shared file: the fault, told without any of the file's own words.
    wordless_fault: str = ""

    def to_json(self) -> dict[str, Json]:
        return {"rules": [rule.raw for rule in self.entries], **self.extra}

    def with_entries(self, entries: Iterable[Rule]) -> "RuleSet":
        return RuleSet(tuple(entries), self.extra, outer_keys=self.outer_keys)

    @cached_property
    def errors(self) -> list[str]:
        if self.fault:
            return [self.fault]
        return [f"rule {self.label(rule)}: {rule.error}" for rule in self.entries if rule.error]

    @cached_property
    def positions(self) -> dict[Rule, int]:
        """Each rule's place, from 1."""
        return dict(zip(self.entries, range(1, len(self.entries) + 1), strict=True))

    @cached_property
    def act_rules(self) -> list[Rule]:
        return [rule for rule in self.entries if rule.tool.startswith("@") and rule.act]

    @cached_property
    def restricts_acts(self) -> bool:
        return any(rule.effect is not Effect.ALLOW for rule in self.act_rules)

    @cached_property
    def restricts_the_shell(self) -> bool:
        """Whether a command that cannot be read might be slipping past a rule."""
        return any(
            rule.effect is not Effect.ALLOW and rule.conditions and (covers(rule.tool, SHELL) or rule.act)
            for rule in self.entries
        )

    def label(self, rule: Rule) -> str:
        """Its number, with its id if a person chose that."""
        is_telling = rule.id and rule.has_own_id and not (rule is self.default_rule and rule.id == "default")
        return f"#{self.positions[rule]}" + (f" ({rule.id})" if is_telling else "")

    def handle(self, rule: Rule) -> str:
        """How a command names it: by the id that a person chose, or else by its number."""
        number = str(self.positions[rule])
        return rule.id if rule.has_own_id or any(each.id == number for each in self.entries) else number

    @property
    def default_rule(self) -> Rule | None:
        return self.entries[-1] if self.entries and self.entries[-1].is_catch_all else None

    @cached_property
    def without_lenient_default(self) -> "RuleSet":
        """The rules that have a say beside a shared policy."""
        # Below another rule for everything it is never reached, and that rule must not become the default.
        is_reached = not any(rule.is_catch_all for rule in self.entries[:-1])
        is_left_out = self.default_rule and self.default is not Effect.DENY and is_reached
        return self.with_entries(self.entries[:-1]) if is_left_out else self

    @property
    def default(self) -> Effect:
        return self.default_rule.effect if self.default_rule else Effect.ALLOW
