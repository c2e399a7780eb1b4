"""Policies and commands in the shape of real ones, made from the catalogue's examples."""

import json
import random
import re
import subprocess
from itertools import count, cycle, islice
from pathlib import Path

from armor_tui.acts.catalogue import bundled_examples
from armor_tui.agents.importers import read_import
from armor_tui.policy.language.parser import parse
from armor_tui.policy.rules.guards import GUARDS
from armor_tui.policy.rules.rule import RuleSet
from benchmarks.common import ARMOR

# This many entries import as about 400 rules.
ENTRIES = 350
_EVERYDAY = (
    'grep -rn "{word}" src/{word}/ --include="*.py"',
    "sed -n '{number},{number}9p' src/{word}.py",
    "git diff HEAD~{number} -- src/{word}.py",
    "git log --oneline -{number}",
    'git add -A && git commit -m "Mend {word}, case {number}"',
    "ls -la {word}{number}/ 2>/dev/null || echo missing",
    "npm run test -- {word}{number} 2>&1",
    "go test ./{word}/... -run Test{number} 2>&1",
    'find . -name "*{word}{number}*" -not -path "./node_modules/*"',
    "cat docs/{word}-{number}.md",
    "gh pr view {number} --json title,body",
    "cat > /tmp/{word}.txt <<'END'\nline {number}\nEND",
)
_WORDS = ("session", "parser", "cart", "billing", "render", "queue")


def _prefixes() -> list[str]:
    starts = (line.split()[:2] for line, _ in bundled_examples())
    return sorted(
        {" ".join(word for word in start if word.isalpha()) for start in starts if start[0].isalpha()}
    )


def write_settings(entries: int = ENTRIES) -> Path:
    """Claude Code's settings: three in four entries allow a command, and the rest stop one or name a folder."""
    known = _prefixes()
    random.Random(1).shuffle(known)
    commands = iter([*known, *(f"task{at} run" for at in range(entries))])
    folders = (f"{word}{at}" for at, word in zip(count(), cycle(_WORDS)))

    def some(share: float, form: str, names) -> list[str]:
        return [form.format(name) for name in islice(names, round(entries * share))]

    permissions = {
        "deny": [*some(0.1, "Bash({}:*)", commands), *some(0.05, "Edit(//srv/{}/**)", folders)],
        "ask": some(0.03, "Edit(**/{}/**)", folders),
        "allow": [
            *some(0.7, "Bash({}:*)", commands),
            *some(0.05, "Bash({} --verbose)", commands),
            *some(0.03, "Edit(~/{}/**)", folders),
            *some(0.02, "WebFetch(domain:{}.example.com)", folders),
            *some(0.02, "mcp__{}__search", folders),
        ],
    }
    path = Path.home() / f"settings-{entries}.json"
    path.write_text(json.dumps({"permissions": permissions}))
    return path


def write_codex_rules(entries: int) -> Path:
    """As Codex's own file grows: longer forms of earlier prefixes, alternatives, and whole lines for a shell."""
    chance, lines = random.Random(2), []
    examples = sorted(
        line.split() for line, _ in bundled_examples() if re.fullmatch(r"[a-z]+( [\w./-]+)+", line)
    )
    for at in range(entries):
        words = chance.choice(examples[:: len(examples) * 3 // entries or 1])
        pattern: list[str | list[str]] = [*words[: chance.randint(1, 4)]]
        if at % 4 == 0:
            pattern.append(chance.sample(("list", "view", "status", "--json", "--all", "-n", *_WORDS), 4))
        elif at % 10 == 1:
            pattern = ["/bin/zsh", "-lc", f"cd {chance.choice(_WORDS)} && {' '.join(words)}"]
        elif at % 10 == 3:
            pattern[0] = [words[0], f"bin/{words[0]}", f"./bin/{words[0]}"]
        decision = chance.choices(("allow", "prompt", "forbidden"), (7, 2, 1))[0]
        lines.append(f"prefix_rule(pattern={json.dumps(pattern)}, decision={json.dumps(decision)})\n")
    path = Path.home() / f"default-{entries}.rules"
    path.write_text("".join(lines))
    return path


def _typed(rules: RuleSet, *commands: str) -> RuleSet:
    for command in commands:
        rules = parse(f"policy {command}").action.apply(rules)
    return rules


def coding(*more: str) -> RuleSet:
    return _typed(RuleSet(), "template coding", *more)


def imported(entries: int = ENTRIES) -> RuleSet:
    """Every guard, on top of an import from Claude Code and one from Codex, with the rest held."""
    rules = RuleSet()
    for path in (write_settings(entries // 2), write_codex_rules(entries // 2)):
        rules = read_import(path).apply(rules)
    return _typed(rules, "default hold", *(f"guard {name}" for name in GUARDS))


def write_rules(name: str, rules: RuleSet) -> Path:
    path = Path.home() / name / "policy.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"version": 1, "policy": rules.to_json()}, indent=2))
    return path


def with_a_log(calls: int) -> Path:
    """`coding`, with a log of sessions of 500 calls. The real hook logs 200, which are then repeated."""
    policy = write_rules(f"logged-{calls}", coding())
    for line in agent_lines(min(calls, 200)):
        payload = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": line}}
        payload |= {"session_id": "SESSION", "cwd": str(project())}
        command = [ARMOR, "hook", "codex", "--policy", policy]
        subprocess.run(command, input=json.dumps(payload), text=True, capture_output=True, check=True)
    if calls:
        log = policy.parent / ".armor" / "activity.jsonl"
        lines = zip(range(calls), cycle(log.read_text().splitlines(keepends=True)[:200]), strict=False)
        log.write_text("".join(line.replace("SESSION", f"s{at // 500}") for at, line in lines))
    return policy


def project() -> Path:
    (Path.home() / "app" / ".git").mkdir(parents=True, exist_ok=True)
    return Path.home() / "app"


def agent_lines(number: int) -> list[str]:
    """Distinct lines. A third begin with `cd`, and a third end in a pipe."""
    chance, lines = random.Random(1), []
    for at in range(number):
        line = chance.choice(_EVERYDAY).format(word=chance.choice(_WORDS), number=at + 1)
        is_piped = chance.random() < 1 / 3 and "\n" not in line
        lines.append(f"cd {project()} && " * (chance.random() < 1 / 3) + line + " | tail -20" * is_piped)
    return lines
