"""What a call does, in a person's words."""

import re
from collections.abc import Sequence

from armor_tui.acts.act import MADE, Act, Aim, Kind, Place, Sort
from armor_tui.acts.danger import danger
from armor_tui.acts.location import Location, is_within
from armor_tui.base.named_tuple import NamedTuple
from armor_tui.base.text import first_few, visible
from armor_tui.policy.call import Call
from armor_tui.policy.judging.rulings import ActRuling
from armor_tui.policy.masking import shown_text, without_words_hidden_in
from armor_tui.policy.rules.rule import Effect

_MOST_DEEDS, _MOST_NAMED, _LONGEST_THING = 100, 3, 80
_ON_A_SERVICE = {
    Kind.FETCH: "reads from",
    Kind.READ: "reads secrets of",
    Kind.SEND: "changes",
    Kind.ADMIN: "administers",
}
_VERBS = {
    Kind.READ: "reads",
    Kind.USE: "uses",
    Kind.WRITE: "edits",
    Kind.DELETE: "deletes",
    Kind.RUN: "runs",
    Kind.FETCH: "fetches from",
    Kind.SEND: "sends to",
}
# For an act with no path or host to name. `{}` is its command.
_BY_COMMAND = {
    Kind.READ: "reads with {}",
    Kind.USE: "uses a secret",
    Kind.DELETE: "discards work with {}",
    Kind.FETCH: "fetches with {}",
    Kind.SEND: "sends with {}",
    Kind.INSTALL: "installs with {}",
    Kind.ADMIN: "administers with {}",
}


class Deed(NamedTuple):
    """An act as the log keeps it."""

    kind: str
    # The path, host, branch or cluster that it is done to. Empty if there is none.
    thing: str
    words: str
    decision: str = Effect.ALLOW


def aim_in_words(kind: Kind, aim: Aim, command: str = "") -> str:
    """Such as "pushes to origin/main"."""
    name = visible(shown_text(aim.name, _LONGEST_THING))
    named = f"{aim.sort} {name}" if name else f"an unknown {aim.sort}"
    if aim.sort is not Sort.BRANCH:
        return f"{_ON_A_SERVICE.get(kind, 'works on')} {named}"
    if kind is Kind.SEND:
        return f"pushes to {aim.remote}/{name}" if aim.remote and name else f"pushes to {named}"
    if command == "git commit":
        return f"commits to {name or named}"
    return f"{'discards work on' if kind is Kind.DELETE else 'moves'} {named}"


def short_target(act: Act, location: Location) -> str:
    """From the project's root, or from the home folder. Empty for the root itself."""
    target = "" if act.target == MADE else act.shown_target
    for folder, name in ((location.root, ""), (location.machine.home, "~/")):
        if folder and is_within(target, folder):
            return name + target[len(folder) + 1 :]
    return target


def _command(act: Act, tool: str) -> str:
    """Its program, with a subcommand or task. Any other word might be a secret."""
    if act.invocation is None:
        return re.sub(r"^mcp__(.+?)__", r"\1: ", tool)
    program, operands = act.invocation.program, act.invocation.operands
    has_a_verb = (
        act.kind not in (Kind.UNKNOWN, Kind.HARMLESS)
        and operands
        and re.fullmatch(r"[a-z][a-z:-]{1,20}", operands[0])
    )
    return shown_text(f"{program} {operands[0]}" if has_a_verb else program, 40).replace(MADE, "…")


def _deed(act: Act, location: Location, tool: str) -> Deed:
    command = _command(act, tool)
    if act.is_unreadable:
        return Deed(act.kind, "", "runs a line that cannot be read")
    if act.on:
        thing = (
            f"{act.on.remote}/{act.on.name}"
            if act.on.remote and act.on.name
            else f"{act.on.sort} {act.on.name or '?'}"
        )
        return Deed(
            act.kind, visible(shown_text(thing, _LONGEST_THING)), aim_in_words(act.kind, act.on, command)
        )
    if act.kind is Kind.UNKNOWN and act.target.endswith("="):
        return Deed(act.kind, "", f"sets {shown_text(act.shown_target[:-1], 40)}")
    if act.kind in _VERBS and (thing := shown_text(short_target(act, location), _LONGEST_THING)):
        if thing == "**":
            return Deed(
                act.kind,
                "",
                f"{_VERBS[act.kind]} what {act.invocation.program if act.invocation else tool} finds",
            )
        return Deed(act.kind, thing, f"{_VERBS[act.kind]} {thing}")
    if (act.kind, act.place) == (Kind.RUN, Place.UNKNOWN):
        return Deed(act.kind, "", f"runs inline code with {command}")
    if (act.kind, act.place) == (Kind.READ, Place.SECRETS):
        return Deed(act.kind, "", f"reads a secret with {command}")
    return Deed(
        act.kind, "", _BY_COMMAND.get(act.kind, "runs {}" if act.invocation else "calls {}").format(command)
    )


def deeds_of(rulings: Sequence[ActRuling], location: Location, call: Call) -> list[Deed]:
    """The one that decides the call first, and then the gravest."""

    def weight(ruling: ActRuling) -> tuple[int, bool, int, bool]:
        act = ruling.act
        # A flag that is not known says less than what the command is known to do.
        is_a_doubt = act.kind is Kind.UNKNOWN and bool(act.flag or act.is_apart)
        return ruling.decision.strictness, not is_a_doubt, danger(act.kind, act.place, act.part), bool(act.on)

    def told(ruling: ActRuling) -> Deed:
        kind, thing, words, _ = _deed(ruling.act, location, call.tool)
        return Deed(
            kind,
            without_words_hidden_in(call.line, thing),
            without_words_hidden_in(call.line, words),
            ruling.decision,
        )

    ranked = sorted(rulings, key=weight, reverse=True)
    telling = [each for each in ranked[1:] if each.act.kind is not Kind.HARMLESS]
    # A secret or a control is two acts, and one deed.
    deeds: dict[str, Deed] = {}
    for deed in map(told, (*ranked[:1], *telling[:_MOST_DEEDS])):
        deeds.setdefault(deed.words, deed)
    return list(deeds.values())


def in_short(deeds: Sequence[Deed]) -> str:
    """Such as "edits src/cart.py +2". Nothing that is asked about or denied goes unmentioned."""
    alike: dict[object, list[Deed]] = {}
    for at, deed in enumerate(deeds):
        key = deed.kind if deed.thing else deed.words
        # An unknown flag of a command that is named already adds nothing.
        is_a_doubt = deed.kind == Kind.UNKNOWN and any(
            deed.words.removeprefix("runs ") in each.words for each in deeds[:at]
        )
        if at == 0 or key in alike or (deed.decision != Effect.ALLOW and not is_a_doubt):
            alike.setdefault(key, []).append(deed)
    or_more = " or more" if len(deeds) > _MOST_DEEDS else ""
    parts = [
        f"{first.words} +{len(rest)}{or_more}" if rest else first.words for first, *rest in alike.values()
    ]
    return first_few(parts, _MOST_NAMED)
