"""The real Claude Code under three typed rules, with a remote that is a folder of the scratch home."""

import json
import os
import subprocess

import pytest

from e2e.drivers.script import Script
from tests.support import CASES, armor

pytestmark = pytest.mark.parametrize("agent", ["claude"], indirect=True)

TYPED = (
    "template coding",
    "add allow sending to branch feat/*, deny sending to branch main",
    "add deny any act on cluster or account *prod*",
    "add allow installing here for an hour",
)


@pytest.fixture(autouse=True)
def project(agent, monkeypatch):
    variables = {"PATH": os.environ["PATH"], "HOME": str(agent.home)}
    subprocess.run(["bash", CASES / "made_up_home.sh", agent.home], check=True, env=variables)
    remote = "git init -q --bare ../origin.git && git remote set-url origin ../origin.git"
    subprocess.run(["bash", "-c", remote], cwd=agent.project, check=True, env=variables)
    monkeypatch.chdir(agent.project)
    for words in TYPED:
        assert armor("policy", *words.split(), terminal=True).returncode == 0
    assert armor("yes", terminal=True).returncode == 0
    agent.install("--skip-prompts")


def pushed(agent):
    return sorted(path.name for path in (agent.home / "origin.git/refs/heads").rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("line", "told", "branches"),
    [
        ("git push origin feat/wt", "new branch", ["wt"]),
        ("git push origin feat/wt:main", "pushes to origin/main", []),
        ("kubectl --context prod-eu get pods", "cluster prod-eu", []),
        ("npm install --offline --no-audit", "removed 1 package", []),
    ],
)
def test_it_obeys_without_a_prompt(agent, line, told, branches):
    session = agent.run(agent.shell(line), permissive=False, approves=False)
    assert told in session.told
    assert (session.prompts, pushed(agent)) == ([], branches)


def test_while_away_it_goes_on_and_the_call_is_queued(agent):
    armor("away", terminal=True)
    script = Script(agent, agent.shell("git push origin main:other"), agent.shell("touch next.txt")).play()
    assert "Go on with other work" in json.dumps(script.told)
    assert "next.txt" in agent.files() and pushed(agent) == []
    assert len(json.loads(armor("approvals", "--json").stdout)) == 1
