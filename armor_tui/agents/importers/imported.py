"""What an import found, and where it goes in a policy."""

from dataclasses import dataclass, field

from armor_tui.policy import editing
from armor_tui.policy.call import SavedTest
from armor_tui.policy.language.commands import Attached, Caveat, Edit
from armor_tui.policy.rule import Effect, Rule, RuleSet

_LOST = {Effect.DENY: "risk", Effect.HOLD: "warning", Effect.ALLOW: "note"}
WORD_END = r"(\s|$)"


@dataclass
class Imported:
    rules: list[Rule] = field(default_factory=list)
    tests: list[SavedTest] = field(default_factory=list)
    caveats: list[Caveat] = field(default_factory=list)

    def lose(self, effect: Effect, entry: str, reason: str) -> None:
        self.caveats.append(Caveat(_LOST[effect], f"Not imported: {effect} {entry}: {reason}"))

    def mind_case(self, entry: str, words: str) -> None:
        """A rule's regex ignores letter case, and a one-letter flag often does not."""
        if any(len(word) == 2 and word[0] == "-" and word[1].isalpha() for word in words.split()):
            self.caveats.append(
                Caveat("note", f"allow {entry} also allows its one-letter flags in the other case.")
            )

    def as_edit(self) -> Edit:
        return Edit(self._add_to, attached=Attached(tuple(dict.fromkeys(self.caveats)), tuple(self.tests)))

    def _add_to(self, rules: RuleSet) -> RuleSet:
        """In both agents the strictest match wins, so the order is denies, holds, allows."""
        new = {(rule.effect, rule.reach): rule for rule in self.rules}
        for rule in rules.entries:
            new.pop((rule.effect, rule.reach), None)
        denies, holds, allows = (
            [rule for rule in new.values() if rule.effect is effect] for effect in reversed(Effect)
        )
        # Holds go under the denies that were there, and allows under every rule, so that neither lifts a guard.
        below_denies = len(denies) + editing.leading_denies(rules.entries)
        return editing.insert_above_default(
            editing.insert(editing.insert(rules, denies), holds, below_denies), allows
        )
