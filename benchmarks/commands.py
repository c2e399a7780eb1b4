"""`armor check`, and staging one rule with its review, as a person runs them."""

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

    def best(*words: str) -> list[float]:
        rounds = ([_milliseconds(policy, *words) for policy in policies] for _ in range(9))
        return list(map(min, zip(*rounds, strict=True)))

    yield Ratio("armor check: the imported policy / an empty one", *best("check"), 3)
    staged = zip(*(best("policy", "add", words) for words in _NEW_RULES), strict=True)
    yield Ratio("Staging one rule: the imported policy / an empty one", *map(mean, staged), 2.5)
