"""What an import found."""

from dataclasses import dataclass, field
from functools import partial

from armor_tui.analysis.placement import add_by_strictness
from armor_tui.policy.call import SavedTest
from armor_tui.policy.language.commands import Attached, Caveat, Edit
from armor_tui.policy.rules.rule import Effect, Rule

_LOST = {Effect.DENY: "risk", Effect.HOLD: "warning", Effect.ALLOW: "note"}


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
        # In an agent's own permissions the strictest match wins, and in a policy the first does.
        attached = Attached(tuple(dict.fromkeys(self.caveats)), tuple(self.tests))
        return Edit(partial(add_by_strictness, self.rules), attached=attached)
