"""How many ordinary one-rule edits get no answer. Run `python -m benchmarks.proofs`, with `-v` to list them."""

import sys
import time
from collections import Counter
from collections.abc import Iterator

from armor_tui.analysis.proof.change import Direction, compare
from armor_tui.analysis.settling import settled
from armor_tui.policy.language.parser import parse
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.rule import Effect, RuleSet
from armor_tui.policy.rules.wording import headline

TYPICAL = (
    "deny writing in migrations",
    'hold writing in .github/workflows or "*.lock"',
    "deny writing outside the project",
    "allow reading in ~/notes",
    "allow deleting in the project",
    "allow fetching from docs.python.org",
    "deny sending",
    "hold installing",
    "deny administering",
    'allow command "git push"',
    'allow command "npm install" or "uv sync"',
    'deny command "terraform destroy"',
    'hold command "git commit"',
    "allow command rm in the project",
    'deny bash containing "DROP TABLE"',
    'deny bash starting with "kubectl delete"',
    'allow bash matching "^make (test|lint)( |$)"',
    "hold bash containing prod",
    "allow mcp__github__*",
    "deny webfetch",
)
# What each policy adds to `coding`.
_POLICIES = ((), TYPICAL[0::4], TYPICAL[1::4], TYPICAL[2::4], TYPICAL[3::4])


def _typed(rules: RuleSet, command: str) -> RuleSet:
    edited: RuleSet = settled(parse(f"policy {command}").action).apply(rules)
    return edited


def _edits(rules: RuleSet, has: tuple[str, ...]) -> Iterator[tuple[str, str, RuleSet]]:
    for words in TYPICAL:
        if words not in has:
            yield "add", words, _typed(rules, f"add {words}")
    last = len(rules.entries) - 1
    for at, rule in enumerate(rules.entries):
        words = f"{rule.effect} {headline(rule)}"
        yield "remove", words, editing.replace(rules, at)
        for effect in Effect:
            if effect is not rule.effect:
                yield (
                    "effect",
                    f"{words} → {effect}",
                    editing.replace(rules, at, editing.with_effect(rule, effect)),
                )
        for to in sorted({0, at - 1, at + 1, last - 1} - {-1, at, last}) if at < last else ():
            yield "move", f"{words} from #{at + 1} to #{to + 1}", editing.move(rules, at, to)


def main() -> None:
    edits: Counter[str] = Counter()
    unproven: Counter[str] = Counter()
    times = []
    for added in _POLICIES:
        rules = _typed(RuleSet(), "template coding")
        for words in added:
            rules = _typed(rules, f"add {words}")
        for kind, words, edited in _edits(rules, added):
            started = time.process_time()
            change = compare(Policies(rules), Policies(edited))
            times.append(time.process_time() - started)
            edits[kind] += 1
            unproven[kind] += change.direction is Direction.UNPROVEN
            if "-v" in sys.argv:
                shown = [example.call.line or example.call[:2] for example in change.examples[:3]]
                print(f"{change.direction:8} {kind} {words}: {change.why or shown}")
    for kind, number in edits.items():
        print(f"{kind}: {unproven[kind]} of {number} unproven")
    print(f"all: {unproven.total() / edits.total():.1%} of {edits.total()}")
    print(f"median {sorted(times)[len(times) // 2] * 1000:.0f} ms, slowest {max(times) * 1000:.0f} ms")


if __name__ == "__main__":
    main()
