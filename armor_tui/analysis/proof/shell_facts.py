"""What the way shell lines are judged lets a proof assume."""

import re
from collections.abc import Sequence

from armor_tui.acts.runners import base_name
from armor_tui.analysis.proof.stalling import stalling_text
from armor_tui.analysis.proof.texts.prefixes import Lead, leads, may_overlap
from armor_tui.base.record import kept_with_it
from armor_tui.policy.judging.command_matching import tests_the_command, whole_line, written_texts
from armor_tui.policy.judging.reading import words_after
from armor_tui.policy.rules.conditions import COMMAND, HasText
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.shell.wrappers import LEADING_WORDS, RUNS_OTHERS


@kept_with_it
def _spelled(rule: Rule) -> frozenset[str]:
    """Each text of an allow, from the first assignment or redirect into a file that it spells out."""
    texts = (re.sub(r">&\d(?![^\s\0])|>\s*/dev/null(?![^\s\0])", " ", text) for text in written_texts(rule))
    found = (re.search(r"(?s)(?<![^\s\0])[A-Za-z_]\w*(\[.*\])?\+?=.*|[&<]?>.*", text) for text in texts)
    return frozenset(match[0] for match in found if match)


def can_stand_in(earlier: Rule, allow: Rule) -> bool:
    """Whether an earlier allow matches a command that `allow` matches, given only that its conditions hold."""
    return not earlier.conditions or (tests_the_command(earlier) and _spelled(allow) <= _spelled(earlier))


def names_a_compound_line(rule: Rule) -> bool:
    line = whole_line(rule) if rule.effect is Effect.ALLOW else None
    return line is not None and not (
        re.fullmatch(r"[\w./:+-]+( [\w./:=+-]+)*", line)
        and line.split()[0].rpartition("/")[2].lower() not in RUNS_OTHERS
    )


@kept_with_it
def _plain_leads(rule: Rule) -> list[Lead] | None:
    if stalling_text(rule.conditions):
        return None
    tests = (
        test
        for each in rule.conditions
        if isinstance(each, HasText) and each.path == COMMAND
        for test in each.tests
    )
    found = next(filter(None, map(leads, tests)), None)
    for words, first_is_whole, _ in found or ():
        first = words.split()[0]
        could_lead = (
            first in LEADING_WORDS
            if first_is_whole
            else any(name.startswith(first) for name in LEADING_WORDS)
        )
        # Digits before a redirect are part of it, and go with it when a command is peeled.
        if could_lead or words.split()[-1].isdigit():
            return None
    return found


def _may_be_a_runner(start: str) -> bool:
    """A deny or hold also matches what such a command runs."""
    program, *rest = start.split()
    return any(
        not rest or rest[0].startswith("-") or may_overlap(rest[0], each) for each in words_after(program)
    )


def are_for_other_programs(strict: Rule, allow: Rule) -> bool:
    """Whether a text rule and a rule by `command` name plain programs that differ, so that no example has both."""
    commands = [text.lower() for text in allow.act.commands] if allow.act else []
    if not (commands and (own := _plain_leads(strict))):
        return False
    starts = [*commands, *(lead.words for lead in own)]
    programs = {base_name(text.split()[0]) for text in commands}
    return (
        all(lead.first_is_whole and base_name(lead.words.split()[0]) not in programs for lead in own)
        and all(re.fullmatch(r"[\w.+-]+", program) and program not in RUNS_OTHERS for program in programs)
        and not any(map(_may_be_a_runner, starts))
    )


def cannot_be_passed(strict: Rule, rules: Sequence[Rule], twin: int | None) -> bool:
    """Whether `rules` give a line at least this deny's or hold's verdict whenever it matches anything in the line.

    If `strict` is anchored to plain words, some command then starts with them or is a runner: where it matches the whole
    line, that is the first. So it holds if every looser rule that this command could reach is for commands
    that start otherwise. `twin` is the place in `rules` of one with the same condition.
    """
    own = _plain_leads(strict)
    if not own:
        return False
    asks_no_more = (
        all(lead.is_all for lead in own) and len(strict.conditions) == len(strict.texts[0].tests) == 1
    )
    stops_at_twin = (
        asks_no_more and twin is not None and rules[twin].effect.strictness >= strict.effect.strictness
    )
    for rule in rules[:twin] if stops_at_twin else rules:
        if rule.effect.strictness >= strict.effect.strictness:
            continue
        others = _plain_leads(rule)
        if not others or names_a_compound_line(rule) or not all(lead.first_is_whole for lead in others):
            return False
        # A hold sees through runners too, and one `ssh` can run both its command and the stricter rule's.
        if rule.effect is Effect.HOLD or any(_may_be_a_runner(lead.words) for lead in others):
            return False
        if any(may_overlap(ours.words, theirs.words) for ours in own for theirs in others):
            return False
    return True
