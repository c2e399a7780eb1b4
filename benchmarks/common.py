"""Generated policies and commands, and how a ratio is reported."""

import json
import random
import sys
from pathlib import Path
from typing import NamedTuple

ARMOR = str(Path(sys.executable).with_name("armor"))
_VERBS = ("status", "build", "deploy", "list", "delete", "sync", "test", "push")


class Ratio(NamedTuple):
    measure: str
    measured: float
    baseline: float
    target: float
    unit: str = "ms"
    at_least: bool = False

    def __str__(self) -> str:
        ratio = self.measured / self.baseline
        holds = ratio >= self.target if self.at_least else ratio <= self.target
        target = f"{'≥' if self.at_least else '≤'} {self.target:g}"
        figures = f"{self.measured:.5g} / {self.baseline:.4g} {self.unit}"
        return f"{self.measure:62}{ratio:7.2f}  {target:7}  {figures}{'' if holds else '  MISSED'}"


def mixed_rules(number: int) -> list[dict]:
    """Every operator and effect, for the shell, MCP servers and any tool, ending in a default."""
    rules = []
    for at in range(number - 1):
        program, verb = f"prog{at}x", _VERBS[at % len(_VERBS)]
        shapes = (
            ("allow", "bash", {"params": {"command": {"$startsWith": f"{program} {verb}"}}}),
            ("allow", "bash", {"params": {"command": {"$matches": rf"^{program} ({verb}|info)\b"}}}),
            ("deny", "bash", {"params": {"command": {"$contains": f"{program} --purge"}}}),
            (
                "require_approval",
                "bash",
                {"params": {"command": {"$matches": rf"\b{program}\s+{verb}\b.*--prod"}}},
            ),
            ("allow", "bash", {"params": {"command": {"$equals": f"{program} {verb}"}}}),
            ("deny", "*", {"anyParam": {"$pathContains": f"~/.{program}/keys"}}),
            ("allow", "bash", {"params": {"command": {"$startsWith": f"{program} "}}}),
            ("deny", "bash", {"params": {"command": {"$endsWith": f".{program}"}}}),
            ("allow", f"mcp__{program}__*", {}),
            ("require_approval", f"mcp__{program}__{verb}", {"params": {"repo": {"$contains": "prod"}}}),
        )
        action, tool, condition = shapes[at % len(shapes)]
        rules.append({"id": f"policy{at + 1}", "action": action, "tool": tool, **condition})
    return [*rules, {"id": "default", "action": "require_approval", "tool": "*"}]


def shell_lines(number: int, programs: int) -> list[str]:
    """Distinct lines: half name a program that has a rule, and a third are chained."""
    chance = random.Random(1)

    def command(at: int) -> str:
        program = (
            f"prog{chance.randrange(programs)}x"
            if chance.random() < 0.5
            else chance.choice(("git", "npm", "cargo"))
        )
        return f"{program} {chance.choice(_VERBS)} src/file{at}.py"

    return [f"cd app && {command(at)} | tail -5" if at % 3 == 0 else command(at) for at in range(number)]


def write_policy(rules: int, versions: int = 0) -> Path:
    path = Path.home() / f"{rules}-{versions}" / "policy.json"
    path.parent.mkdir(exist_ok=True)
    policy = {"rules": mixed_rules(rules)}
    history = [{"version": at + 1, "policy": policy} for at in range(versions)]
    path.write_text(json.dumps({"version": versions, "policy": policy, "history": history}, indent=2))
    return path
