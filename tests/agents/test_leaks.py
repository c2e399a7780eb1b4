"""Made-up secrets through the real hook and commands. None may be stored or printed."""

import json
import os

import pytest

from armor_tui.hook.denial import advised
from armor_tui.policy.call import Call, Scope
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import Effect
from armor_tui.storage.calls import held_calls
from armor_tui.storage.calls.activity import log_files
from armor_tui.storage.calls.decided import ActivityLog
from armor_tui.storage.files import private_folder
from tests.agents.hooking import hook, payload, said
from tests.made_up_secrets import CALLS, MARK
from tests.support import armor, rule, typed_rules, write_rules


def leaks(text):
    return [line for line in text.splitlines() if MARK in line]


def shown_by_commands(*logs):
    commands = [
        ("approvals",),
        ("approvals", "--json"),
        ("suggest", *logs),
        ("suggest", "--json", *logs),
        ("policy", "add", "allow", "*"),
        ("replay", *logs),
        ("replay", "--json", *logs),
    ]
    results = [armor(*words) for words in commands]
    assert [result.stderr for result in results if result.returncode == 2] == []
    return "".join(result.stdout + result.stderr for result in results)


def test_the_hook_stores_and_prints_no_secret(paths):
    write_rules(paths, rule("rest", "hold", "*"))
    answers = [hook(payload(fields, tool)) for tool, fields in CALLS]
    assert len(held_calls.waiting(paths)) == len(CALLS) == len(log_files(paths)[-1].read_text().splitlines())
    assert leaks("".join(answers) + shown_by_commands()) == []
    stored = [path.read_text(errors="replace") for path in paths.folder.rglob("*") if path.is_file()]
    assert leaks("\n".join(stored)) == []


def test_what_an_earlier_release_stored_is_masked_when_shown(paths):
    write_rules(paths, rule("rest", "hold", "*"))
    folder, lines = private_folder(paths, "approvals"), []
    for number, (tool, fields) in enumerate(CALLS):
        call = {"tool": tool, "input": fields, "reason": f"held, at `docker login -p {MARK}`"}
        request = call | {"key": f"{number:08}", "scope": [None] * 6}
        (folder / f"{number:08}.json").write_text(json.dumps(request))
        entry = call | {"time": "2026-01-01T00:00:00Z", "decision": "hold", "cwd": os.getcwd()}
        lines += [json.dumps(entry), json.dumps(entry | {"decision": "allow", "outcome": "hold"})] * 3
    log_files(paths)[-1].write_text("\n".join(lines) + "\n")
    log = ActivityLog(paths)
    log.catch_up()
    assert (log.lines, len(held_calls.waiting(paths))) == (len(lines), len(CALLS))
    shown = [f"{each.call} {each.reason}" for each in log.made]
    session = armor("log", "--since", "10000d", "--json").stdout
    assert (len(shown), leaks("\n".join(shown) + session + shown_by_commands())) == (3 * len(CALLS), [])


def test_a_denial_names_the_file_of_secrets(paths):
    (deny,) = typed_rules("policy add deny reading secrets").entries
    write_rules(paths, json.loads(deny.source))
    decision, reason = said(hook(payload("cat .env")))
    assert (decision, f"read in secrets: {os.getcwd()}/.env" in reason) == ("deny", True)
    assert f"read in secrets: {os.getcwd()}/.env" in log_files(paths)[-1].read_text()


def test_the_log_has_every_path_of_a_long_patch(paths):
    files = "".join(f"*** Add File: src/file{number}.py\n+{'x' * 3000}\n" for number in range(200))
    hook(payload(f"*** Begin Patch\n{files}*** End Patch", "apply_patch"))
    logged = json.loads(log_files(paths)[-1].read_text())["input"]["command"]
    assert (logged.count("*** Add File: src/"), "xxx" in logged) == (200, False)


@pytest.mark.parametrize("denied", ["*", "writing", "reading", "unknown calls"])
def test_no_denial_quotes_a_secret(denied):
    rules = Policies(typed_rules(f"policy add deny {denied}"))
    scope = Scope(cwd=os.getcwd())
    verdicts = [decide(rules, Call(tool, fields, scope)) for tool, fields in CALLS]
    reasons = [advised(verdict) for verdict in verdicts if verdict.decision is Effect.DENY]
    assert reasons
    assert leaks("\n".join(reasons)) == []
