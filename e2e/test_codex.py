"""What only Codex has: trust in a hook, and a checker for its own rules."""

import json
import shlex

import pytest

from armor_tui.agents.codex import importer as codex_rules
from e2e.isolation import start
from tests.agents.test_importers import RULES, rule_that_decides
from tests.agents.test_install import enforcing, trust_every_hook
from tests.support import rule, write_rules

pytestmark = pytest.mark.parametrize("agent", ["codex"], indirect=True)


def test_doctor_counts_the_hook_only_once_codex_runs_it(agent, home, paths):
    write_rules(paths, rule("no-shell", "deny"))
    agent.install(trusted=False)
    agent.run(agent.shell("touch before"))
    assert (enforcing(), agent.files()) == ("nothing", ["before"])
    trust_every_hook(home)
    agent.run(agent.shell("touch after"))
    assert (enforcing(), agent.files()) == ("hook", ["before"])


@pytest.mark.parametrize(
    "line",
    [
        "git status",
        "git statuses",
        "git log -1",
        "git push",
        "git push -f x",
        "git push x -f",
        "a.b 'two words'",
        "a.b two words",
        "ls",
    ],
)
def test_an_import_agrees_with_execpolicy(agent, home, line):
    (home / "a.rules").write_text(RULES)
    command = [agent.program, "execpolicy", "check", "--rules", "a.rules", "--", *shlex.split(line)]
    with start(command, home, home) as process:
        decision = json.load(process.stdout).get("decision")
    theirs = {"allow": "allow", "prompt": "hold", "forbidden": "deny", None: None}[decision]
    assert rule_that_decides(codex_rules.read(RULES), line) == theirs
