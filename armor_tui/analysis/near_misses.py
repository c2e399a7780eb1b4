"""The rules that nearly matched a call, and would have given it another verdict."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from operator import eq
from typing import NamedTuple

from armor_tui.acts.act import WHOLES, Act
from armor_tui.analysis.explaining import Explanation, explain
from armor_tui.policy.judging.act_matching import is_of_kind
from armor_tui.policy.judging.command_matching import CommandSubject, written_texts
from armor_tui.policy.judging.verdict import Verdict
from armor_tui.policy.rules.conditions import PLACE_NAMES
from armor_tui.policy.rules.mcp_servers import server_of
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.shell.wrappers import program_name

_MOST_SHOWN, _MOST_TRIED = 3, 100
_MATCHES = 1000


class NearMiss(NamedTuple):
    rule: Rule
    why: str


def near_misses(verdict: Verdict) -> list[NearMiss]:
    """The nearest first."""
    if verdict.outcome is None or verdict.cause or verdict.deciding_layer:
        return []
    explanation, is_trusted = explain(verdict.outcome), verdict.outcome.deciding_list.rule_list.is_trusted
    found = []
    for rule, nearness in islice(_related(verdict, explanation), _MOST_TRIED):
        if not is_trusted and rule.effect is Effect.ALLOW:
            continue
        if explanation.matches(rule):
            found.append((_MATCHES, NearMiss(rule, "it matches too, but comes later")))
        elif nearness:
            found.append((nearness, NearMiss(rule, _why(rule, explanation))))
    return [miss for _, miss in sorted(found, key=lambda each: -each[0])[:_MOST_SHOWN]]


def _why(rule: Rule, explanation: Explanation) -> str:
    why = explanation.why_skipped(rule)
    # The rule's words stand beside this, so its condition need not be said again.
    return "the text differs" if "matching " in why else why


def _related(verdict: Verdict, explanation: Explanation) -> Iterator[tuple[Rule, int]]:
    """Cheap to tell, since a policy may be long. A nearness of 0 counts only if the rule matches."""
    assert verdict.rules
    subject, act = explanation.subject, explanation.act.act if explanation.act else None
    words = subject.command.words if isinstance(subject, CommandSubject) else ()
    program = program_name(words[0]) if words else ""
    line = " ".join((program, *(word.source for word in words[1:])))
    server = server_of(subject.tool)
    for rule in verdict.rules.entries:
        if rule.effect is verdict.decision or rule.is_catch_all or rule.error:
            continue
        if rule.act:
            if act and (nearness := _act_nearness(rule, act, program, line)):
                yield rule, nearness
        elif not subject.is_covered_by(rule):
            if server and server_of(rule.tool) == server:
                yield rule, _alike(rule.tool, subject.tool)
        elif not (program and rule.conditions):
            yield rule, 0
        elif program in rule.source:
            yield rule, _shared(written_texts(rule), program, line)


def _shared(texts: list[str], program: str, line: str) -> int:
    """How much of the line's start one of the texts has, if it is for the same program."""
    same = (text for text in texts if text.split()[:1] == [program] and not _is_another_verb(text, line))
    return max((_alike(text, line) + 1 for text in same), default=0)


def _is_another_verb(text: str, line: str) -> bool:
    """`git push` is not near `git status`, but a flag or an operand away is."""
    verb = "".join(text.split()[1:2])
    return verb.isalpha() and not "".join(line.split()[1:2]).startswith(verb)


def _act_nearness(rule: Rule, act: Act, program: str, line: str) -> int:
    assert rule.act
    if not is_of_kind(rule.act.kind, act.kind, is_allow=rule.effect is Effect.ALLOW):
        return 0
    if rule.act.commands:
        return _shared(list(rule.act.commands), program, line)
    if rule.act.on:
        return int(any(act.on and text.startswith(act.on.sort) for text in rule.act.on))
    # One that matches comes later. Otherwise it is near only if it is for a part of the same place.
    near = (WHOLES.get(text, text) == act.place or _is_beside(text, act) for text in rule.act.places)
    return int(not rule.act.places or any(near))


def _is_beside(pattern: str, act: Act) -> bool:
    """Whether a path or host shares a name with the act's."""
    names = set(re.split(r"[/.*]", pattern)) - {"", "~", "com", "org"}
    return pattern not in PLACE_NAMES and not names.isdisjoint(re.split(r"[/.]", act.target)[-3:])


def _alike(one: str, other: str) -> int:
    """The length of the start that they share."""
    return len(list(takewhile(bool, map(eq, one, other))))
