"""The answer for a call."""

from typing import TYPE_CHECKING

from armor_tui.base.named_tuple import NamedTuple
from armor_tui.policy.call import Call
from armor_tui.policy.judging.rulings import ActRuling, CommandRuling, ListRuling, Outcome, strictest_act
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.tools import canonical, codex_spelling
from armor_tui.shell.command import Command

if TYPE_CHECKING:
    from armor_tui.policy.judging.deeds import Deed

ARMOR = "armor"
ARMORCODEX = "armorcodex"
ENFORCERS = (ARMOR, ARMORCODEX)


class LayerRuling(NamedTuple):
    """What one layer of the Command Policies says."""

    name: str
    # Whether a command must match its allow list.
    takes_part: bool
    ruling: ListRuling

    @property
    def decision(self) -> Effect:
        return self.ruling.decision

    @property
    def why(self) -> str:
        from armor_tui.policy.judging import reasons

        return reasons.within_a_layer(self.ruling, takes_part=self.takes_part)


class Verdict(NamedTuple):
    decision: Effect
    rule: Rule | None
    # The reason, where it is neither the rules nor a layer that decide.
    cause: str = ""
    # The shared file that decides.
    source: str = ""
    # What the rules say, whatever decides. None where they could not be asked.
    outcome: Outcome | None = None
    # Where a shared file has changed since it was trusted: the outcome that did not stand.
    overruled: Outcome | None = None
    layers: tuple[LayerRuling, ...] = ()

    @property
    def rules(self) -> RuleSet | None:
        """The list that has its rule, as the enforcer reads it."""
        return self.outcome.deciding_list.rule_list.shown if self.outcome else None

    @property
    def acts(self) -> tuple[ActRuling, ...]:
        """Every act that counts, in the order of the line. The plugin knows of none."""
        return self.outcome.acts if self.outcome else ()

    @property
    def commands(self) -> list[CommandRuling]:
        """Of a shell line, as the deciding list rules on them."""
        return [each for each in self.outcome.deciding_list.commands if each.command] if self.outcome else []

    @property
    def lists(self) -> tuple[ListRuling, ...]:
        """Where shared files apply: what each says by itself, after the person's rules without their default."""
        return self.outcome.lists if self.outcome else ()

    @property
    def deciding_layer(self) -> LayerRuling | None:
        if self.cause or (self.outcome and self.outcome.decision is self.decision):
            return None
        return next((layer for layer in self.layers if layer.decision is self.decision), None)

    @property
    def deciding_command(self) -> Command | None:
        if layer := self.deciding_layer:
            return layer.ruling.deciding.command
        return self.outcome.deciding_command.command if self.outcome and not self.cause else None

    @property
    def matched_rules(self) -> list[Rule]:
        """Those that decide the call, or one of its commands or acts."""
        rules = [self.rule, *(each.rule for each in self.commands)]
        if self.lists or (self.rules and self.rules.act_rules):
            rules += (each.rule for each in self.acts)
        return list(filter(None, rules))

    @property
    def own_rules(self) -> set[Rule | None]:
        """Those of the person's rules that decide the call, or a command of it. None stands for no rule."""
        if self.cause:
            return set() if self.source else {None}
        if not self.lists:
            return {self.rule, *(each.rule for each in self.commands)}
        by_command: dict[int, list[ActRuling]] = {}
        for each in self.acts:
            by_command.setdefault(id(each.command), []).append(each)
        return {each.rule for each in map(strictest_act, by_command.values()) if not each.source}

    def list_from(self, source: str) -> ListRuling | None:
        """What one shared file says by itself or, for an empty `source`, the person's rules."""
        lists = self.lists or ([self.outcome.deciding_list] if self.outcome else [])
        return next((each for each in lists if each.source == source), None)

    @property
    def auto_approved(self) -> bool:
        return self.decision is Effect.ALLOW and any(layer.takes_part for layer in self.layers)

    @property
    def deeds(self) -> "list[Deed]":
        from armor_tui.policy.judging.deeds import deeds_of

        reading = self.outcome and self.outcome.deciding_list.reading
        return deeds_of(self.acts, reading.location, reading.call) if reading else []

    @property
    def prompt(self) -> str:
        """What a person is asked about a held call: what it does, and then why it is asked."""
        from armor_tui.policy.judging import reasons
        from armor_tui.policy.judging.deeds import in_short

        is_by_the_rules = self.outcome and not (self.cause or self.deciding_layer)
        why = reasons.why_asked(self.outcome) if self.outcome and is_by_the_rules else self.reason
        return " · ".join(filter(None, (in_short(self.deeds), why)))

    @property
    def reason(self) -> str:
        from armor_tui.policy.judging import reasons

        if self.cause or self.outcome is None:
            return self.cause
        if layer := self.deciding_layer:
            return reasons.by_a_layer(layer.name, layer.ruling)
        return reasons.by_the_rules(self.outcome, is_auto_approved=self.auto_approved)


def denial(cause: str, source: str = "") -> Verdict:
    return Verdict(Effect.DENY, None, cause, source)


def within_plan(verdict: Verdict, call: Call) -> Verdict:
    """A plan never loosens a verdict, and denies a tool that it does not list."""
    if call.plan is None or verdict.decision is Effect.DENY:
        return verdict
    if codex_spelling(canonical(call.tool)) in {codex_spelling(canonical(tool)) for tool in call.plan}:
        return verdict
    cause = f"denied: {canonical(call.tool)} is not in the intent plan"
    return verdict._replace(decision=Effect.DENY, rule=None, source="", cause=cause)
