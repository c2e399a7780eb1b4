"""`armor check`, and staging one rule or a tidy with its review, as a person runs them."""

import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from armor_tui.policy.rules.rule import RuleSet
from benchmarks import realistic
from benchmarks.common import ARMOR, Ratio

_NEW_RULES = ('allow bash starting with "make docs"', "deny writing in migrations", 'allow command "uv sync"')


def _milliseconds(policy: Path, *words: str) -> float:
    if "pending" not in words:
        shutil.rmtree(policy.with_name(".armor"), ignore_errors=True)
        policy.with_name("policy-pending.json").unlink(missing_ok=True)
    started = time.perf_counter()
    result = subprocess.run([ARMOR, *words, "--policy", policy], capture_output=True, cwd=realistic.project())
    assert result.returncode < 2, result.stderr
    return (time.perf_counter() - started) * 1000


def measure() -> Iterator[Ratio]:
    policies = (
        realistic.write_rules("imported", realistic.imported()),
        realistic.write_rules("empty", RuleSet()),
    )

    def best(*words: str, tries: int = 9) -> list[float]:
        rounds = ([_milliseconds(policy, *words) for policy in policies] for _ in range(tries))
        return list(map(min, zip(*rounds, strict=True)))

    yield Ratio("armor check: the imported policy / an empty one", *best("check"), 3)
    staged = zip(*(best("policy", "add", words, tries=5) for words in _NEW_RULES), strict=True)
    one_rule, on_an_empty_one = map(mean, staged)
    yield Ratio("Staging one rule: the imported policy / an empty one", one_rule, on_an_empty_one, 2.5)
    tidy, again = (
        min(_milliseconds(policies[0], "policy", verb) for _ in range(3)) for verb in ("tidy", "pending")
    )
    yield Ratio("Tidying the imported policy / staging on an empty one", tidy, on_an_empty_one, 9)
    yield Ratio("Showing that again / tidying", again, tidy, 0.7)
