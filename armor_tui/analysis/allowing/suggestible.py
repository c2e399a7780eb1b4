"""The allow that may be suggested for a part of a call. What is not listed here never is."""

import re
from typing import NamedTuple

from armor_tui.acts.act import Act, Kind, Place, Sort
from armor_tui.acts.disk import plain_start
from armor_tui.acts.location import Location
from armor_tui.analysis.allowing import naming
from armor_tui.analysis.allowing.blockers import ANY_BRANCH, Blocker, allow_rule
from armor_tui.analysis.allowing.harmless import CHECKS, ONLY_ADD, harmless_prefix, is_harmless_tool
from armor_tui.policy.call import Call
from armor_tui.policy.rules.conditions import HasAct
from armor_tui.policy.rules.moment import moment_at
from armor_tui.policy.rules.rule import Rule
from armor_tui.policy.tools import SHELL

_BY_ANY_COMMAND = {
    (Kind.HARMLESS, None),
    (Kind.READ, Place.PROJECT),
    (Kind.READ, Place.TEMP),
    (Kind.WRITE, Place.TEMP),
}
_BY_NAMED_COMMAND = {(Kind.READ, Place.SYSTEM), (Kind.FETCH, Place.SERVICE)}
_HABIT = 3
# None of these takes a package's name, as `npm install` and `pnpm install` do.
_FROM_A_LOCKFILE = (
    "npm ci",
    "bun ci",
    "yarn install",
    "uv sync",
    "poetry install",
    "poetry sync",
    "pdm sync",
    "pipenv sync",
    "bundle install",
    "composer install",
    "cargo fetch",
)
_TASK_RUNNERS = (
    "make",
    "just",
    "task",
    "rake",
    "npm run",
    "pnpm",
    "yarn",
    "bun run",
    "mise run",
    "deno task",
)


class Offer(NamedTuple):
    rule: Rule
    # How often a person must have approved such a call. For looking and checking, never.
    approvals: int = 0


def _by_habit(rule: Rule | None, location: Location) -> Offer | None:
    """What reaches beyond the project is offered for that project alone."""
    project = moment_at(location).project
    return Offer(naming.in_scope(rule, (project,)), _HABIT) if rule and project else None


def _locked_install(act: Act) -> Rule | None:
    invocation = act.invocation
    if invocation is None or act.flag:
        return None
    command = " ".join((invocation.program, *invocation.operands))
    return (
        allow_rule("@install", HasAct(Kind.INSTALL, (), (command,))) if command in _FROM_A_LOCKFILE else None
    )


def _neighbour(act: Act, location: Location) -> str:
    """The repository that a file in the home folder belongs to, as a pattern."""
    root = location.machine.work_tree_of(plain_start(act.target))
    is_a_repository = root.startswith(f"{location.machine.home}/") and location.machine.exists(f"{root}/.git")
    return (
        naming.path_pattern(root, location)
        if is_a_repository and "/." not in root[len(location.machine.home) :]
        else ""
    )


def _beyond_the_project(act: Act, location: Location) -> Rule | None:
    if act.kind is Kind.SEND and act.on and act.on.sort is Sort.BRANCH and not act.on.is_default:
        return naming.act_rule(act, location, act.place, ("git", "push"), ANY_BRANCH)
    if act.kind is Kind.INSTALL:
        return _locked_install(act)
    if act.kind is Kind.FETCH:
        return naming.act_rule(act, location, act.target)
    is_in_home = (act.kind, act.place) == (Kind.READ, Place.HOME) and act.target.startswith("/")
    return naming.act_rule(act, location, _neighbour(act, location)) if is_in_home else None


def _is_a_task(words: tuple[str, ...]) -> bool:
    return " ".join(words[:-1]).replace("pnpm run", "pnpm").replace("yarn run", "yarn") in _TASK_RUNNERS


def _is_a_check(words: tuple[str, ...]) -> bool:
    if _is_a_task(words):
        return re.split("[:_-]", words[-1])[0] in CHECKS
    return harmless_prefix(words) == words


def _for_act(act: Act, location: Location) -> Offer | None:
    def offer(where: str | None, by: tuple[str, ...] = (), *, needs_approval: bool = False) -> Offer | None:
        rule = naming.act_rule(act, location, where, by)
        return Offer(rule, int(needs_approval)) if rule else None

    if act.part:
        return offer(act.part, needs_approval=act.kind is not Kind.READ)
    cell = act.kind, act.place
    if cell in _BY_ANY_COMMAND:
        return offer(act.place)
    words = naming.command_words(act, location)
    if words and cell in _BY_NAMED_COMMAND:
        return offer(act.place, words)
    if words and cell == (Kind.RUN, Place.PROJECT) and not act.flag:
        if _is_a_check(words):
            return offer(act.place, words)
        # One script or task is code that the person has seen. An interpreter is any code.
        is_named = "/" in words[0] or _is_a_task(words)
        return offer(act.place, words, needs_approval=True) if is_named else None
    if cell == (Kind.WRITE, Place.PROJECT):
        if words:
            return offer(act.place, words, needs_approval=words not in ONLY_ADD or bool(act.flag))
        return offer(naming.folder_of(act, location) or naming.target_of(act, location), needs_approval=True)
    if cell == (Kind.DELETE, Place.TEMP):
        return offer(naming.target_of(act, location), needs_approval=True)
    return _by_habit(_beyond_the_project(act, location), location)


def offer_for(blocker: Blocker, call: Call, location: Location) -> Offer | None:
    if blocker.act and (blocker.command or blocker.act.kind is not Kind.UNKNOWN):
        if not blocker.command and (blocker.act.kind, blocker.act.place) == (Kind.FETCH, Place.SERVICE):
            return Offer(allow_rule(blocker.tool), approvals=1) if "search" in blocker.tool else None
        return _for_act(blocker.act, location)
    if call.line is None:
        return Offer(allow_rule(blocker.tool)) if is_harmless_tool(blocker.tool) else None
    if blocker.tool != SHELL or re.search(r"[;&|<>$`()\n]", call.line):
        return None
    words = harmless_prefix(tuple(call.line.split(" ")))
    return Offer(naming.lone_command_rule(words)) if words else None
