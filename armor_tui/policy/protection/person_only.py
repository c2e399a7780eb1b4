"""Commands that only a person may give: some of armor's own, and those that take armor away."""

import re
from collections.abc import Mapping, Sequence

from armor_tui.acts.act import Kind
from armor_tui.acts.runners import RUNNER_PROGRAMS, base_name
from armor_tui.policy.protection.commands import LineCommand
from armor_tui.shell.command import Command

_PERSON_ONLY = (
    r"(yes|say|approve|reject|away|back|install|uninstall|recover|hook|policy\W+confirm|shared\W+(trust|add|remove))(?![\w-])"
    r"|ticket\b.*--(allow|block|clear)|sandbox\W+run\b"
)
_UNINSTALL = r"(pip[\d.x]*|uv|python[\d.]*) (.* )?uninstall (.* )?armor[-_.]tui( |$)"
_CLEARS_THE_ENVIRONMENT = r"\benv (-i?|--ignore-environment) "
_VALUED_OPTIONS = ("--from", "--spec", "--with", "--python", "-X", "-W")
_OURS = ("armor", "armor-tui", "armor_tui")
# Besides the commands that only read, these take prose among their arguments.
_TAKE_PROSE = ("gh", "git", "glab", "sed")


def _only_quotes(each: LineCommand) -> bool:
    """Whether it runs no command that is quoted in its arguments."""
    if each.program in _TAKE_PROSE:
        return not any(act.kind in (Kind.RUN, Kind.UNKNOWN, Kind.ADMIN) for act in each.own_acts)
    return each.program == "apply_patch" or (not each.passes_on() and each.only_reads())


def arguments_of_armor(command: Command) -> list[str] | None:
    """None if the command is not armor."""
    values = [word.value for word in command.words]
    names = [value.rpartition("/")[2] for value in values]
    at = 0
    if names and re.fullmatch(r"python[\d.]*|uvx?|pipx|poetry|pdm|hatch", names[0]):
        # What a launcher starts is its first word that is neither an option nor an option's value.
        skipped = r"-.*|run|tool|python[\d.]*"
        rest = (
            at
            for at in range(1, len(names))
            if not re.fullmatch(skipped, names[at]) and names[at - 1] not in _VALUED_OPTIONS
        )
        at = next(rest, 0)
    return values[at + 1 :] if names and names[at] in _OURS else None


def acts_as_a_person(each: LineCommand, agent_variables: Sequence[str]) -> bool:
    command = each.command
    if "armor" not in "".join(command.forms).lower():
        return False
    if (arguments := arguments_of_armor(command)) is None:
        mentions = re.search(
            rf"(?i)(?<![\w-])armor([-_]tui)?[\s\"',]+({_PERSON_ONLY})",
            " ".join([command.text, *command.bodies]),
        )
        return bool(mentions) and not _only_quotes(each)
    words = [
        word
        for word, before in zip(arguments, ["", *arguments], strict=False)
        if before != "--policy" and not word.startswith(("--policy", "--json"))
    ]
    verb = " ".join(words).strip().lower().removeprefix("armor ")
    if words[:1] == ["shared"] and words[2:] == ["--help"] and words[1] in ("trust", "add", "remove"):
        return False
    if {"--help", "-h", "--version"} & set(words[:2]) or words == ["policy", "confirm", "--help"]:
        return False
    hiding = [_CLEARS_THE_ENVIRONMENT, *(rf"{name}\b" for name in agent_variables)]
    hides_itself = re.search("|".join(hiding), each.line)
    return bool(
        re.match(rf"{_PERSON_ONLY}|edit\b|$|((policy|shared|sandbox)\s+)?\S*[$`]", verb, re.DOTALL)
        or hides_itself
    )


def removes_armor(command: Command, removals: Mapping[str, str]) -> bool:
    names = [word.value.rpartition("/")[2].lower() for word in command.words]
    # A runner may start the command at any of its words.
    starts = len(names[:20]) if names and base_name(names[0]) in RUNNER_PROGRAMS else 1
    return any(_removes_armor(names[at:], removals) for at in range(starts))


def _removes_armor(names: list[str], removals: Mapping[str, str]) -> bool:
    if names and names[0] in removals:
        return bool(re.match(removals[names[0]], " ".join(names[1:50])))
    # The regex is compiled only if it has a chance, to keep the hook quick.
    return "uninstall" in names and bool(re.match(_UNINSTALL, " ".join(names[:50])))
