"""Calls that one rule is likely to match."""

import re
import shlex
from collections.abc import Iterator
from itertools import islice

from armor_tui.acts.act import Kind, Place
from armor_tui.acts.location import location_of
from armor_tui.acts.machine import Machine
from armor_tui.analysis.examples.at_cell import LINES
from armor_tui.analysis.examples.in_scope import in_its_project, lines_on
from armor_tui.analysis.examples.real_lines import real_lines
from armor_tui.analysis.examples.targets import HOSTS, PATHS, PATHS_IN_PARTS, example_host
from armor_tui.analysis.examples.texts import samples
from armor_tui.policy.call import Call, Scope, shell_call
from armor_tui.policy.judging.evaluator import matches_alone
from armor_tui.policy.language.typed_call import example_text, read_call
from armor_tui.policy.rules.conditions import COMMAND, PLACE_NAMES, HasAct, Operator, Test
from armor_tui.policy.rules.patterns import Glob, Host, Prefix, Starred, read_back
from armor_tui.policy.rules.rule import Rule
from armor_tui.policy.tools import ANY_TOOL, SHELL

_ON_A_PATH = ("cat {}", "sed -i s/a/b/ {}", "rm {}", "python3 {}")
_BY_A_TOOL = ("read {}", "edit {}", "patch {}")
_ON_A_HOST = ("curl https://{}/", "webfetch https://{}/", "curl -d x=1 https://{}/")
_OTHERS = (
    *("pwd", "npm test", "git fetch", "git push", "pip install requests", "npm install left-pad"),
    *("kill 4242", "sudo reboot", "frobnicate --all", "mcp__github__get_issue"),
)
# Each guess costs a verdict, and a key press waits for them.
_MOST_GUESSES = 60


def caught_calls(rule: Rule, machine: Machine, most: int) -> list[Call]:
    """Guesses that the rule was found to catch, so that it can be shown at work even with no saved tests."""
    if rule.error or not rule.conditions:
        return []
    # The editor may have been opened in the home folder, which is no project.
    scope = Scope() if location_of(machine).root else Scope(root="~/project")
    guesses = _guesses(rule.act, machine) if rule.act else _text_guesses(rule, machine)
    placed = (
        in_its_project(call._replace(scope=scope), filter(None, [rule.act]), machine) for call in guesses
    )
    distinct = {example_text(call): call for call in islice(placed, _MOST_GUESSES)}
    return list(islice((call for call in distinct.values() if matches_alone(rule, call, machine)), most))


def typical_calls(rule: Rule) -> Iterator[Call]:
    """A few plain calls, which are cheap to make. They have not been judged."""
    if rule.act and rule.act.on:
        yield from _on_its_aims(rule.act)
    elif rule.act:
        for command in rule.act.commands:
            yield shell_call(" ".join((command.replace("*", "all"), *rule.act.flags[:1])))
            yield from (shell_call(line) for line, _ in real_lines(command)[:1])
    elif rule.tool == SHELL:
        yield from (shell_call(line) for _, tests in rule.texts[:1] for line in samples(tests[0]))
    elif not rule.conditions and "*" not in rule.tool:
        yield Call(rule.tool, {})


def _from_catalogue(start: str, machine: Machine) -> Iterator[str]:
    """The examples that begin so, the shortest first."""
    entries = machine.entries_of(start.split()[0]) if start.strip() else None
    lines = (line for entry in (entries or {}).values() for line in entry.get("examples", ()))
    return islice(sorted((line for line in lines if line.startswith(start)), key=len), 6)


def _text_guesses(rule: Rule, machine: Machine) -> Iterator[Call]:
    for path, tests in rule.texts:
        is_a_line = rule.tool in (SHELL, ANY_TOOL) and path in (COMMAND, None)
        for text in (text for test in tests for text in _passing(test)):
            if is_a_line:
                yield from map(shell_call, [text, *_from_catalogue(text, machine)])
            elif not path or len(path) == 1:
                yield Call(rule.tool.replace("*", "x"), {path[0] if path else "text": text})


def _passing(test: Test) -> Iterator[str]:
    patterns = read_back(test.operand) if test.operator is Operator.MATCHES else ()
    for pattern in patterns:
        if isinstance(pattern, Prefix):
            yield from islice(pattern.texts, 3)
        elif isinstance(pattern, Starred):
            yield re.sub(r"\*+", "x", pattern.text)
        elif isinstance(pattern, Host):
            yield f"https://{example_host(pattern.text)}/"
        elif isinstance(pattern, Glob):
            body = pattern.text.removeprefix("/").replace("**/", "src/").replace("**", "notes.txt")
            path = re.sub(r"[*?]", "x", body)
            yield f"*** Begin Patch\n*** Update File: {path}\n*** End Patch" if pattern.in_patch else path
    if not patterns:
        yield from samples(test)[:3]


def _on_its_aims(act: HasAct) -> Iterator[Call]:
    starts = [" ".join((command.replace("*", "x"), *act.flags[:1])) for command in act.commands[:3]]
    return map(shell_call, lines_on(act.on[:3], [act.kind] if act.kind else Kind, starts))


def _guesses(act: HasAct, machine: Machine) -> Iterator[Call]:
    yield from _on_its_aims(act)
    own = [place for place in act.places[:3] if place not in PLACE_NAMES]
    paths = [
        *map(_path_like, own),
        *(PATHS[Place(place)] for place in act.places or ["project"] if place in PATHS),
        *(PATHS_IN_PARTS[place] for place in act.places if place in PATHS_IN_PARTS),
    ]
    words = [path if re.fullmatch(r"[\w./~$-]+", path) else shlex.quote(path) for path in paths]
    for command in act.commands[:3]:
        yield from map(shell_call, _from_catalogue(command, machine))
        start = " ".join([command.replace("*", "x"), *act.flags[:1]])
        yield from (shell_call(f"{start} {word}".strip()) for word in (words if act.places else [""]))
    for path, word in zip(paths, words, strict=True):
        if act.kind is Kind.USE:
            yield from (shell_call(line.format(word)) for line in LINES[Kind.USE])
        yield from (shell_call(line.format(word)) for line in _ON_A_PATH)
        yield from (read_call(line.format(path)) for line in _BY_A_TOOL if path == word and "$" not in path)
    for host in [*map(example_host, own), *HOSTS.values()]:
        yield from (read_call(line.format(host)) for line in _ON_A_HOST)
    yield from map(read_call, _OTHERS)


def _path_like(pattern: str) -> str:
    path = re.sub(r"[*?]+", "a", pattern)
    return path if "." in path.rpartition("/")[2][1:] else f"{path.rstrip('/')}/a.txt"
