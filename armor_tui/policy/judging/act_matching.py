"""How act rules meet one act. A change here must keep `analysis/proof/acts/solver.py` true."""

from collections.abc import Iterable, Iterator

from armor_tui.acts.act import MADE, WHOLES, Act, CommandActs, Kind, Place, Sort
from armor_tui.acts.location import Location
from armor_tui.policy.rules.act_patterns import has_flag, is_invoked, is_the_host, patterns_for
from armor_tui.policy.rules.conditions import PLACE_NAMES, HasAct
from armor_tui.policy.rules.rule import Effect, Rule

REMOTE_KINDS = (Kind.FETCH, Kind.SEND)


def is_of_kind(wanted: Kind | None, kind: Kind, *, is_allow: bool) -> bool:
    """Any rule about reading covers using. Only a deny or hold of writing covers deleting."""
    if wanted is None or wanted == kind or (wanted, kind) == (Kind.READ, Kind.USE):
        return True
    return not is_allow and (wanted, kind) == (Kind.WRITE, Kind.DELETE)


_KINDS_THAT_MAY_MEET = {
    kind: {wanted for wanted in (None, *Kind) if is_of_kind(wanted, kind, is_allow=False)} for kind in Kind
}


class ActSubject:
    def __init__(self, act: Act, location: Location) -> None:
        self.act, self._location = act, location

    def matches(self, rule: Rule) -> bool:
        return rule.act is not None and not self._lack(rule.act, rule.effect is Effect.ALLOW)

    def why_skipped(self, rule: Rule) -> str:
        return self._lack(rule.act, rule.effect is Effect.ALLOW) if rule.act else ""

    def first_match(self, rules: Iterable[Rule]) -> Rule | None:
        # Most rules are for another kind, which is quicker to see here.
        kinds = _KINDS_THAT_MAY_MEET[self.act.kind]
        for rule in rules:
            if (
                (wanted := rule.act)
                and wanted.kind in kinds
                and not self._lack(wanted, rule.effect is Effect.ALLOW)
            ):
                return rule
        return None

    def is_only_suspected_by(self, rule: Rule) -> bool:
        """Whether a deny that matches does so because the act's aim is not known. It then only holds."""
        return rule.effect is Effect.DENY and bool(
            rule.act and rule.act.on and self.act.on and not self.act.on.name
        )

    def as_stopped_by(self, rule: Rule) -> Act:
        """With the file that a deny or hold finds among those that the act reaches, as its target."""
        from armor_tui.acts.path_patterns import reached_path

        act = self.act
        patterns = (text for text in rule.act.places if text not in PLACE_NAMES) if rule.act else ()
        path = next(filter(None, (reached_path(text, act, self._location) for text in patterns)), act.target)
        return act if path == act.target else act._replace(target=path, is_glob=False, way_round="")

    def is_named_by(self, rule: Rule | None) -> bool:
        """Whether a tentative act counts, given its first match."""
        if rule is None or rule.act is None or rule.effect is Effect.ALLOW:
            return False
        if self.act.kind is Kind.HARMLESS:
            return bool(rule.act.commands)
        return any(is_narrow(text) and self._is_in(text, False) for text in rule.act.places)

    def _lack(self, wanted: HasAct, is_allow: bool) -> str:
        """What keeps the act from meeting the condition, if anything."""
        act = self.act
        if not is_of_kind(wanted.kind, act.kind, is_allow=is_allow):
            return "another kind of act"
        if is_allow and act.is_unreadable:
            return "the command cannot be read"
        if (wanted.commands or wanted.flags) and (lack := self._command_lack(wanted, is_allow)):
            return lack
        if wanted.places and not self._is_in_any(wanted.places, is_allow):
            return f"another place ({act.place})" if act.place else "the act has no place"
        return self._scope_lack(wanted, is_allow) if wanted.is_scoped else ""

    def _scope_lack(self, wanted: HasAct, is_allow: bool) -> str:
        act = self.act
        if wanted.on and act.on is None:
            return "not on a branch, cluster or account"
        from armor_tui.policy.rules import scopes

        if (
            act.on
            and wanted.on
            and not any(scopes.is_on(text, act.on, is_allow=is_allow) for text in wanted.on)
        ):
            return f"another target ({act.on.sort} {act.on.name or 'unknown'})"
        if not scopes.is_in_force(wanted, self._location, is_allow=is_allow):
            return (
                "it has expired"
                if scopes.is_expired(wanted, self._location.machine.now())
                else "another project"
            )
        if not is_allow:
            return ""
        if not scopes.may_allow_at(wanted, act.kind, act.place):
            return f"another place ({act.place})" if act.place else f"it does not name {act.kind}"
        if wanted.projects and act.is_beyond_the_project:
            return "it installs outside the project"
        is_a_push = wanted.on and act.on and act.on.sort is Sort.BRANCH and act.kind is Kind.SEND
        forcing = scopes.unnamed_forcing(wanted, act.invocation.flags) if is_a_push and act.invocation else []
        return f"it does not name {forcing[0]}" if forcing else ""

    def _command_lack(self, wanted: HasAct, is_allow: bool) -> str:
        act, invocation = self.act, self.act.invocation
        if invocation is None:
            return "only for commands"
        patterns = patterns_for(wanted.commands, invocation.program)
        if wanted.commands and not (
            patterns
            and any(
                is_invoked(pattern, invocation, self._location, is_allow=is_allow) for pattern in patterns
            )
        ):
            return "another command"
        if wanted.flags and not any(has_flag(flag, invocation, is_allow=is_allow) for flag in wanted.flags):
            return f"not with {' or '.join(wanted.flags)}"
        if not is_allow:
            return ""
        if act.is_apart:
            return "a redirect or an assignment is no part of the command's work"
        if act.flag and act.flag not in wanted.flags:
            return f"it does not name {act.flag.replace(MADE, '…')}"
        return f"it does not name {act.place}" if act.is_second and not wanted.places else ""

    def _is_in_any(self, texts: tuple[str, ...], is_allow: bool) -> bool:
        if self.act.part is None and PLACE_NAMES.issuperset(texts):
            return self.act.place in texts
        return any(self._is_in(text, is_allow) for text in texts)

    def _is_in(self, text: str, is_allow: bool) -> bool:
        if text in WHOLES:
            return text == self.act.part and WHOLES[text] is self.act.place
        if text in PLACE_NAMES or self.act.place is None or not self.act.target:
            return text == self.act.place
        if self.act.kind in REMOTE_KINDS:
            return is_the_host(text, self.act, is_allow=is_allow)
        from armor_tui.acts.path_patterns import could_reach, covers

        return (covers if is_allow else could_reach)(text, self.act, self._location)


def is_narrow(text: str) -> bool:
    """Whether this text under `in` names what a possible read aims at."""
    return text == Place.SECRETS or text not in PLACE_NAMES


def acts_to_judge(command_acts: CommandActs, *, is_unreadable: bool) -> Iterator[Act]:
    """Proofs rely on what this makes sure of, whatever a user's catalogue says."""
    for act in command_acts.acts:
        if not act.is_tentative and (is_unreadable or act.is_unreadable):
            yield act._replace(kind=Kind.UNKNOWN, place=None, is_unreadable=True, on=None)
        elif act.is_tentative:
            certain = (each.invocation for each in command_acts.acts if not each.is_tentative)
            is_stray = act.kind is not Kind.HARMLESS and act.invocation not in certain
            yield act._replace(invocation=None if is_stray else act.invocation, is_unreadable=False, on=None)
        else:
            yield act
