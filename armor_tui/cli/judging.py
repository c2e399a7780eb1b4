"""`armor test`."""

import os
import shutil
import sys
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from armor_tui.agents.context import context_for
from armor_tui.base.errors import MAX_FILE_BYTES, ArmorError
from armor_tui.base.text import count
from armor_tui.cli import progress
from armor_tui.cli.output import show, show_json
from armor_tui.policy.call import Implied, SavedTest
from armor_tui.policy.judging.enforcers import disagreement
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.judging.verdict import ARMOR
from armor_tui.policy.language.typed_call import shown_call
from armor_tui.policy.policies import Policies
from armor_tui.policy.tools import SHELL
from armor_tui.storage.calls.calls_file import read_call, read_calls, read_tests, tests_file
from armor_tui.storage.decoding import parse_json
from armor_tui.storage.files import read_required
from armor_tui.storage.paths import Paths
from armor_tui.views.calls import of_file
from armor_tui.views.table import Cell, Row, Table, effect_cell, say
from armor_tui.views.trace import trace_table, verdict_tables
from armor_tui.workflow.api import judgement


def test(arguments: Namespace) -> int:
    context = context_for(arguments.policy)
    policies = context.policies(sound=arguments.enforcer == ARMOR)
    if arguments.pending:
        policies = context.proposed(policies)
    single = _single_call(arguments)
    tests = [
        _in_scope(test, arguments) for test in ([single] if single else _many_calls(arguments, context.paths))
    ]
    if arguments.json:
        return _print_json(policies, tests, arguments.enforcer)
    with_plugin = arguments.all or arguments.enforcer != ARMOR or context.has_plugin(context.paths)
    if single:
        verdict = decide(policies, tests[0].call, arguments.enforcer)
        tables = verdict_tables(
            policies,
            tests[0].call,
            verdict,
            arguments.enforcer,
            always_acts=True,
            with_plugin=with_plugin,
            width=shutil.get_terminal_size().columns - 2,
        )
        show([*tables, trace_table(verdict) if arguments.all else say("--all shows every rule.", "muted")])
        return 0
    if not tests:
        show([say(f"There are no calls to judge. The editor saves tests in {tests_file(context.paths)}.")])
        return 0
    return _print_table(policies, tests, arguments.enforcer, with_plugin)


def _single_call(arguments: Namespace) -> SavedTest | None:
    named = arguments.tool is not None or arguments.input is not None
    if [arguments.line is not None, named, arguments.calls is not None].count(True) > 1:
        raise ArmorError("Give one of a shell line, --tool with --input, or --calls.")
    if arguments.line is not None:
        return read_call({"tool": SHELL, "input": {"command": arguments.line}})
    if not named:
        return None
    if arguments.tool is None:
        raise ArmorError("--input needs --tool NAME.")
    try:
        return read_call({"tool": arguments.tool, "input": parse_json(arguments.input or "{}")})
    except ArmorError as error:
        raise ArmorError(f"--tool and --input: {error}") from error


def _many_calls(arguments: Namespace, paths: Paths) -> list[SavedTest]:
    if arguments.calls is None:
        return read_tests(paths)
    if arguments.calls != "-":
        return read_calls(read_required(Path(arguments.calls)), arguments.calls)
    progress.stop()
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    progress.resume("Judging calls")
    if len(data) > MAX_FILE_BYTES:
        raise ArmorError(f"Standard input is larger than the limit of {MAX_FILE_BYTES >> 20} MiB. Split it.")
    return read_calls(data, "standard input")


def _in_scope(test: SavedTest, arguments: Namespace) -> SavedTest:
    """The flags fill in what a call does not say itself."""
    call = test.call
    scope = {key: value or getattr(arguments, key, None) for key, value in call.scope._asdict().items()}
    for key in ("cwd", "root"):
        if (folder := scope[key]) and not isinstance(folder, Implied):
            scope[key] = os.path.abspath(os.path.expanduser(folder))
    if call.plan is None and arguments.plan is not None:
        tools = (tool.strip("[]\"'") for tool in ",".join(arguments.plan).replace(",", " ").split())
        call = call._replace(plan=tuple(filter(None, tools)))
    return test._replace(call=call._replace(scope=call.scope._replace(**scope)))


def _print_json(policies: Policies, tests: list[SavedTest], enforcer: str) -> int:
    failed = False
    for call, expect in tests:
        result = asdict(judgement(policies, call, enforcer))
        if expect:
            result |= {"expect": expect, "ok": expect == result["decision"]}
            failed |= not result["ok"]
        if note := disagreement(policies, call):
            result["note"] = note
        show_json(result, indent=None)
    return int(failed)


def _print_table(policies: Policies, tests: list[SavedTest], enforcer: str, with_plugin: bool) -> int:
    rows: list[Row] = []
    failures = 0
    for call, expect in tests:
        verdict = decide(policies, call, enforcer)
        fails = expect not in (None, verdict.decision)
        failures += fails
        result = Cell("FAIL", "deny") if fails else Cell("ok" if expect else "", "muted")
        label = verdict.rules.label(verdict.rule) if verdict.rules and verdict.rule else "–"
        rule = Cell(label + of_file(verdict.source), "muted")
        rows.append(
            [
                result,
                effect_cell(verdict.decision),
                effect_cell(expect),
                rule,
                Cell(shown_call(call)),
            ]
        )
        notes = [verdict.reason if fails else None, disagreement(policies, call) if with_plugin else None]
        rows += [[*[Cell("")] * 4, Cell(note, "muted")] for note in notes if note]
    total = say(
        f"{count(len(tests), 'call')} judged, {failures or 'none'} failing.", "deny" if failures else "allow"
    )
    show([Table("", rows, ("", "VERDICT", "EXPECTED", "RULE", "CALL")), total])
    return 1 if failures else 0
