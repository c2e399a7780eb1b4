"""Which cells of the grid a rule applies to.

A rule with no condition, or one about kinds and places, is placed exactly. One about a command is placed by
the acts of the calls that it is found to match. One that could match any command is not placed.
"""

import posixpath
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import takewhile
from typing import NamedTuple

from armor_tui.acts.act import FOLDERS, KINDS_IN_PART, SECOND_PLACES, WHOLES, WITH_PATHS, Kind, Place
from armor_tui.acts.calls import POSSIBLE_ACTS
from armor_tui.acts.location import is_within, location_of
from armor_tui.acts.machine import Machine
from armor_tui.acts.path_patterns import is_wild, names_such_a_file, read_pattern
from armor_tui.acts.places import folder_place
from armor_tui.analysis.access.probing import acts_under
from armor_tui.analysis.cells import ACTING_TOOLS, GRID_CELLS, KNOWN_TOOLS, OTHER_TOOLS, OWN_TOOLS, ActCell
from armor_tui.analysis.examples.at_cell import PLAIN_LINE, calls_at, tool_call, tool_call_at
from armor_tui.analysis.examples.for_rule import typical_calls
from armor_tui.analysis.examples.real_lines import real_lines
from armor_tui.analysis.examples.targets import (
    PATH_WORDS,
    PATHS_IN_PARTS,
    URL_WORDS,
    example_host,
    example_path,
)
from armor_tui.analysis.examples.texts import LONGEST_EXAMPLE, samples
from armor_tui.base.regex_syntax import Anchor, Either, Node, Sequence
from armor_tui.policy.call import Call, shell_call
from armor_tui.policy.judging.act_matching import REMOTE_KINDS, is_of_kind
from armor_tui.policy.judging.command_matching import command_tests
from armor_tui.policy.judging.matching import Matching
from armor_tui.policy.judging.subject import Subject
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.act_patterns import host_places
from armor_tui.policy.rules.conditions import PLACE_NAMES, Condition, HasAct, Operator, Test
from armor_tui.policy.rules.guards import GUARDS
from armor_tui.policy.rules.literals import UNKNOWN, spelled_out, tree_of
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.rules.scopes import may_allow_at
from armor_tui.policy.rules.wording import guard_of
from armor_tui.policy.tools import ANY_TOOL, OTHER_SHELLS, SHELL, covers

_MOST_STARTS = 64
_MOST_REAL_LINES = 60
_EVERY_WAY = frozenset((SHELL, *(tool for cell in GRID_CELLS for tool in cell.tools)))


class Placing(NamedTuple):
    # No cell at all means that the rule cannot be placed.
    cells: frozenset[ActCell] = frozenset()
    # The shell and the tools that it applies to.
    ways: frozenset[str] = _EVERY_WAY
    # The cells at which it catches every act that comes by one of `whole_ways`.
    whole: frozenset[ActCell] = frozenset()
    whole_ways: frozenset[str] = _EVERY_WAY
    # For as many cells as possible, a call that it catches there.
    examples: tuple[tuple[ActCell, Call], ...] = ()


class Starts(NamedTuple):
    """How the commands that a rule names begin."""

    commands: list[str]
    flags: list[str] = []
    # The paths or hosts that it names.
    targets: list[str] = []

    def every(self) -> list[str]:
        plain = [f"{each} {flag}" for each in self.commands for flag in self.flags] or self.commands
        return [*plain, *(f"{start} {target}" for start in plain for target in self.targets)]


def placing_of(rule: Rule, model: Machine) -> Placing:
    return _placing(rule.effect, rule.tool, rule.conditions, model)


@lru_cache(maxsize=16384)
def _placing(effect: Effect, tool: str, conditions: tuple[Condition, ...], model: Machine) -> Placing:
    rule = Rule({}, "", effect, tool, conditions)
    if rule.act and rule.act.is_scoped:
        return _in_scope(rule, rule.act, model)
    if rule.act:
        return _by_command(rule, rule.act, model) if rule.act.is_by_command else _by_place(rule, model)
    ways, whole_ways = _ways(tool)
    usual_ways, acts = ways - {ACTING_TOOLS}, _acts_of_own_tools(tool)
    cells = frozenset(
        cell
        for cell in GRID_CELLS
        if SHELL in ways or usual_ways.intersection(cell.tools) or cell.written in acts
    )
    if not conditions:
        return Placing(cells, ways, cells, whole_ways, _tool_examples(tool, cells))
    if guard := guard_of(rule):
        if tool == ANY_TOOL:
            return Placing(frozenset(cell for cell in GRID_CELLS if cell.place is Place.SECRETS), ways)
        return _from_examples(_cells_of_guard(rule, GUARDS[guard].catches, model), ways)
    if tool == SHELL:
        return _by_starts(rule, _starts(rule), model)
    if SHELL in ways:
        return Placing(ways=ways)
    found = _caught(rule, _tool_probes(rule, model), model) if "*" not in tool else {}
    return Placing(frozenset(found) or cells, ways, examples=tuple(found.items()))


def _in_scope(rule: Rule, act: HasAct, model: Machine) -> Placing:
    """As it applies in its project, and until it expires."""
    if act.on:
        timeless = Rule({}, "", rule.effect, rule.tool, (act._replace(projects=(), until=""),))
        found = _caught(timeless, typical_calls(timeless), model)
        return Placing(frozenset(found), frozenset([SHELL]), examples=tuple(found.items()))
    wide = _placing(rule.effect, rule.tool, (act._replace(projects=(), until=""),), model)
    closed = {cell for cell in wide.cells if rule.effect is Effect.ALLOW and not may_allow_at(act, *cell)}
    return wide._replace(cells=wide.cells - closed, whole=wide.whole - closed)


def _cells_of_guard(guard: Rule, lines: tuple[str, ...], model: Machine) -> dict[ActCell, Call]:
    """The cells that a guard is meant for. Its examples have incidental acts too, so only common kinds count."""
    each = [_caught(guard, [shell_call(line)], model) for line in lines]
    times = Counter(kind for found in each for kind in {cell.kind for cell in found})
    common = {kind for kind in times if 2 * times[kind] >= max(times.values())}
    return {cell: call for found in reversed(each) for cell, call in found.items() if cell.kind in common}


def _acts_of_own_tools(tool: str) -> set[str]:
    return {act for each, acts in POSSIBLE_ACTS.items() if covers(tool, each) for act in acts}


def _ways(tool: str) -> tuple[frozenset[str], frozenset[str]]:
    """The ways that a rule for this tool has a say on, and those that it covers whole."""
    if tool == ANY_TOOL:
        return _EVERY_WAY, _EVERY_WAY
    whole = frozenset(way for way in _EVERY_WAY - {OTHER_TOOLS, OWN_TOOLS, ACTING_TOOLS} if covers(tool, way))
    acts = _acts_of_own_tools(tool)
    partly = {
        SHELL: any(covers(tool, each) for each in OTHER_SHELLS),
        OWN_TOOLS: "harmless" in acts,
        ACTING_TOOLS: bool(acts - {"harmless"}),
        # A `sql` that takes other keys than Copilot's is unknown.
        OTHER_TOOLS: tool == "sql" or tool not in (SHELL, *OTHER_SHELLS, *KNOWN_TOOLS),
    }
    return whole.union(way for way, applies in partly.items() if applies), whole


def _tool_examples(tool: str, cells: frozenset[ActCell]) -> tuple[tuple[ActCell, Call], ...]:
    if tool in (SHELL, ANY_TOOL):
        return ()
    name = tool.replace("*", "anything")
    if tool in OTHER_SHELLS:
        return tuple((cell, calls_at(cell)[0]._replace(tool=name)) for cell in GRID_CELLS)
    return tuple((cell, tool_call_at(name, cell)) for cell in GRID_CELLS if cell in cells)


def _of_its_kind(rule: Rule) -> list[ActCell]:
    assert rule.act
    is_allow = rule.effect is Effect.ALLOW
    return [cell for cell in GRID_CELLS if is_of_kind(rule.act.kind, cell.kind, is_allow=is_allow)]


def _by_place(rule: Rule, model: Machine) -> Placing:
    assert rule.act
    places, cells = rule.act.places, _of_its_kind(rule)
    whole = frozenset(cell for cell in cells if not places or cell.place in places)
    named = [text for text in places if text not in PLACE_NAMES]
    partly = {cell for cell in cells for text in named if _holds(text, cell, model)}
    kinds = dict.fromkeys(cell.kind for cell in cells if cell in partly)
    calls = (
        shell_call(PLAIN_LINE[kind].format(_target(text, kind, rule.effect)))
        for kind in kinds
        for text in named
    )
    in_parts = {
        ActCell(kind, WHOLES[part]): shell_call(PLAIN_LINE[kind].format(PATHS_IN_PARTS[part]))
        for part, kinds_there in KINDS_IN_PART.items()
        for kind in kinds_there
        if part in places and ActCell(kind, WHOLES[part]) in cells
    }
    examples = _caught(rule, (*calls, *in_parts.values()), model)
    return Placing(whole.union(partly, in_parts), whole=whole, examples=tuple(examples.items()))


def _target(text: str, kind: Kind | None, effect: Effect) -> str:
    """A word of a shell line for something that a rule's path pattern or host names."""
    if kind in REMOTE_KINDS:
        return f"https://{example_host(text)}/"
    path = example_path(text, is_allow=effect is Effect.ALLOW)
    return "~/" + shlex.quote(path[2:] or ".") if path.startswith("~/") else shlex.quote(path)


def _holds(text: str, cell: ActCell, model: Machine) -> bool:
    """Whether a path pattern or a host names something at this cell."""
    if cell.place is None:
        return False
    if cell.kind in REMOTE_KINDS:
        return "/" not in text and cell.place in host_places(text, is_allow=True)
    if cell.place in SECOND_PLACES:
        return names_such_a_file(text, cell.place)
    pattern = read_pattern(text)
    if pattern.is_in_project:
        return cell.place is Place.PROJECT
    if not pattern.base:
        return cell.place in FOLDERS
    plain = takewhile(lambda segment: not is_wild(segment), pattern.segments)
    folder = posixpath.normpath(posixpath.join(model.home if pattern.base == "~" else "/", *plain))
    inside = {Place.PROJECT: (model.cwd,), Place.HOME: (model.home,), Place.TEMP: model.temp}
    return cell.place is folder_place(folder, location_of(model)) or any(
        is_within(each, folder) for each in inside.get(cell.place, ())
    )


def starts_of(rule: Rule) -> Starts:
    if (act := rule.act) is None:
        return Starts(_starts(rule) if rule.tool == SHELL and not guard_of(rule) else [])
    if act.on or any("*" in command.split()[0] for command in act.commands):
        return Starts([])
    named = [_target(text, act.kind, rule.effect) for text in act.places if text not in PLACE_NAMES]
    return Starts([command.replace("*", "all") for command in act.commands], list(act.flags), named)


def _by_command(rule: Rule, act: HasAct, model: Machine) -> Placing:
    if not (starts := starts_of(rule).every()):
        possible = _by_place(rule, model).cells if act.kind or act.places else frozenset()
        return Placing(possible, frozenset([SHELL]))
    found = _by_starts(rule, starts, model)
    possible = _by_place(rule, model).cells
    return found._replace(cells=found.cells & possible or (possible if act.kind else frozenset()))


def _is_anchored(node: Node | None) -> bool:
    if isinstance(node, Either):
        return all(map(_is_anchored, node.items))
    if isinstance(node, Sequence):
        return bool(node.items) and _is_anchored(node.items[0])
    return node == Anchor("^")


def _fixes_the_start(test: Test) -> bool:
    return test.operator in (Operator.STARTS_WITH, Operator.EQUALS) or _is_anchored(tree_of(test))


def _starts(rule: Rule) -> list[str]:
    """How the commands of a text rule begin. None, if they could be any program's."""
    for test in filter(_fixes_the_start, command_tests(rule)):
        written = [text.partition(UNKNOWN) for text in spelled_out(test)]
        if all(start.strip() and (not gap or " " in start) for start, gap, _ in written):
            starts = [start.strip() for start, gap, _ in written if not gap]
            is_plain = len(starts) == len(written)
            return list(dict.fromkeys(starts if is_plain else [*starts, *samples(test)[:2]]))
    return []


def _by_starts(rule: Rule, starts: list[str], model: Machine) -> Placing:
    in_shell = frozenset([SHELL])
    if len(starts) > _MOST_STARTS and not rule.act:
        return Placing(ways=in_shell)
    found: dict[ActCell, Call] = {}
    for start in starts:
        if not rule.act and _runs_anything(rule, start, model):
            return Placing(ways=in_shell)
        found = caught_from(rule, start, model) | found
    return _from_examples(found, in_shell, is_allow=rule.effect is Effect.ALLOW and not rule.act)


def _runs_anything(rule: Rule, start: str, model: Machine) -> bool:
    """A text rule for a runner or a wrapper is one for whatever that is given."""
    return len(start) <= LONGEST_EXAMPLE and all(
        ActCell(kind) in _caught(rule, [shell_call(f"{start} {PLAIN_LINE[kind]}")], model)
        for kind in (Kind.INSTALL, Kind.ADMIN)
    )


def caught_from(rule: Rule, start: str, model: Machine) -> dict[ActCell, Call]:
    """What the commands that begin so can do."""
    if len(start) > LONGEST_EXAMPLE:
        return _caught(rule, [shell_call(start)], model)

    def given(*endings: str) -> dict[ActCell, Call]:
        return _caught(rule, (shell_call(f"{start} {each}".strip()) for each in endings), model)

    # One example is enough for each different thing that the catalogue says the command does.
    real = list({acts: line for line, acts in reversed(real_lines(start))}.values())[::-1]
    found = _caught(rule, map(shell_call, real[:_MOST_REAL_LINES]), model) | given("")
    at_home: set[ActCell] = set()
    # A second path may be put to another use than the first, as by `cp`.
    for form in ("{}", "{0} {0}"):
        if (
            more := {cell for cell in given(form.format(PATH_WORDS[Place.HOME])) if cell.place is Place.HOME}
            - at_home
        ):
            at_home |= more
            found = given(*map(form.format, PATH_WORDS.values())) | found
    if any(cell.kind in REMOTE_KINDS for cell in found) or not found:
        found = {
            cell: call
            for cell, call in given(*URL_WORDS.values()).items()
            if cell.place is not Place.SERVICE and cell.kind not in WITH_PATHS
        } | found
    found = found or given("x")
    # Most commands are unknown with some flag, or with nothing after them. That says nothing of this one.
    telling = {cell: call for cell, call in found.items() if cell.kind is not Kind.UNKNOWN}
    is_known = len(start.split()) > 1 and telling and ActCell(Kind.UNKNOWN) not in given("", "x")
    return telling if is_known else found


def _from_examples(found: dict[ActCell, Call], ways: frozenset[str], *, is_allow: bool = False) -> Placing:
    cells = set(found)
    for kind, place in found:
        if kind in REMOTE_KINDS and place in (Place.WEB, Place.LOCAL):
            # A command that names one host can name any.
            cells.update(ActCell(kind, each) for each in URL_WORDS)
        # After a `cd`, the same words do the same in any folder.
        if place is Place.PROJECT:
            cells.update(ActCell(kind, each) for each in (*FOLDERS, Place.UNKNOWN))
            if is_allow and any(cell.place in SECOND_PLACES for cell in found):
                cells.update(cell for cell in GRID_CELLS if cell.kind is kind)
    return Placing(frozenset(cells), ways, examples=tuple(found.items()))


def _tool_probes(rule: Rule, model: Machine) -> Iterator[Call]:
    own = [text for each in rule.texts for test in each.tests for text in samples(test)[:2]]
    if rule.tool == "webfetch":
        urls = [*own, *(f"{url}{text}" for text in own for url in URL_WORDS.values() if "$" not in url)]
        yield from (tool_call(rule.tool, url) for url in urls)
    elif any(rule.tool in cell.tools for cell in GRID_CELLS if cell.kind in WITH_PATHS):
        folders = ("", f"{model.cwd}/", "/tmp/", f"{model.home}/", "/etc/")
        endings = ["", "/notes.txt"]
        if rule.effect is Effect.ALLOW:
            # A text rule cannot tell that `..` leaves its folder.
            ways_out = (f"{'/..' * 12}{folder}notes.txt" for folder in folders[1:])
            endings += ["/.env", "/.git/config", *ways_out]
        subject = partial(Subject, rule.tool, matching=Matching(lambda _: frozenset()))
        for text in own:
            # An absolute path says itself where it is.
            for folder in folders[: 1 if text.startswith(("/", "~")) else None]:
                calls = (tool_call(rule.tool, folder + text + ending) for ending in endings)
                yield from (call for call in calls if subject(call.input).matches(rule))


def _caught(rule: Rule, calls: Iterable[Call], model: Machine) -> dict[ActCell, Call]:
    """The cells of the acts that the rule catches in these calls, each with the first call to show it."""
    alone = Policies(RuleSet((rule,)), machine=model)
    found: dict[ActCell, Call] = {}
    for call in calls:
        acts = [each.act for each in acts_under(alone, call) if each.rule is rule]
        for act in [each for each in acts if each.kind is not Kind.HARMLESS] or acts:
            found.setdefault(ActCell(act.kind, act.place), call)
    return found
