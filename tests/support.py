import json
import os
import pty
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

from armor_tui.analysis.settling import settled
from armor_tui.policy.call import shell_call
from armor_tui.policy.judging.evaluator import judge
from armor_tui.policy.language.parser import parse
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.from_json import read_rules
from armor_tui.policy.rules.moment import NO_MOMENT
from armor_tui.workflow.actor import Actor

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
NOW = datetime(2026, 3, 1, 12, 0, tzinfo=UTC)
PERSON = Actor("person:dev")
AGENT = Actor("agent:t1", "this is an agent's shell")
ARMOR = [sys.executable, "-m", "armor_tui"]


def cases(name):
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_bytes().split(b"\n") if line]


def rule(rule_id, action, tool="bash", **fields):
    return {"id": rule_id, "action": {"hold": "require_approval"}.get(action, action), "tool": tool, **fields}


def command_rule(rule_id, action, operator, operand):
    return rule(rule_id, action, params={"command": {f"${operator}": operand}})


def rule_set(*rules):
    return read_rules({"rules": list(rules)})


def policies(*rules):
    return Policies(rule_set(*rules))


def decide(under, line, enforcer="armor"):
    return judge(under, shell_call(line), enforcer).decision


def write_rules(paths, *rules, **envelope):
    body = {"rules": list(rules)}
    paths.policy.write_text(json.dumps({**envelope, "policy": body} if envelope else body))


def on_disk(paths, name="policy.json"):
    return json.loads((paths.folder / name).read_bytes())


def ids_on_disk(paths):
    content = on_disk(paths)
    return [entry["id"] for entry in content.get("policy", content)["rules"]]


def armor(*words, stdin="", terminal=False, **variables):
    """Run the real command. With `terminal`, standard input is one, and `stdin` is typed into it."""
    options = {"capture_output": True, "text": True, "env": os.environ | variables, "timeout": 120}
    if not terminal:
        return subprocess.run([*ARMOR, *map(str, words)], input=stdin, **options)
    keyboard, tty = pty.openpty()
    try:
        os.write(keyboard, (stdin or "\n").encode())
        return subprocess.run([*ARMOR, *map(str, words)], stdin=tty, **options)
    finally:
        os.close(keyboard)
        os.close(tty)


def typed_rules(*commands, moment=NO_MOMENT):
    """The rules that these commands make of an empty policy."""
    rules = rule_set()
    for command in commands:
        rules = settled(parse(command, moment).action).apply(rules)
    return rules
