"""Rules that reach further than they seem."""

import pytest

from armor_tui.analysis.checks import run_checks
from armor_tui.policy.judging.evaluator import Policies
from tests.support import command_rule as on
from tests.support import decide, policies, rule

HOLD_THE_REST = rule("z", "hold", "*")


def found(under, check):
    return [finding for finding in run_checks(under) if finding.check == check]


@pytest.mark.parametrize("enforcer", ["armor", "armorcodex"])
@pytest.mark.parametrize(
    ("pattern", "example", "still_denied"),
    [
        (r"^rm( \S+)* -r", "rm x && echo -r", ["rm a -r", "rm 'a;b' a\\&b $(a|b) 2>&1 -r"]),
        (
            r"\bterraform\b.*\bdestroy\b",
            "terraform x && echo destroy",
            [
                *("terraform -var 'a|b' destroy", 'terraform "destroy"', "ls && terraform 2>&1 destroy"),
                *(
                    "terraform $(a $(b) | c) destroy",
                    "terraform ${x:-a;b} destroy",
                    'terraform "a\\";" destroy',
                ),
            ],
        ),
        (r"^.*git .+ main$|^zap", "git x && echo main", ["git push main", "ls; git push main", "zap"]),
    ],
)
def test_a_regex_that_runs_into_the_next_command(pattern, example, still_denied, enforcer):
    before = policies(on("a", "deny", "matches", pattern))
    (finding,) = found(before, "crossing-regex")
    after = Policies(finding.fix.build())
    assert f"`{example}`" in finding.message
    assert (decide(before, example, enforcer), decide(after, example, enforcer)) == ("deny", "allow")
    assert [line for line in still_denied if decide(after, line, enforcer) != "deny"] == []
    assert found(after, "crossing-regex") + found(after, "slow-regex") == []


@pytest.mark.parametrize(
    "pattern", [r"curl.*\|\s*sh", r"^rm .*", r".*sudo", r"^rm [^;&|]* -r", r"^git \w+ -f"]
)
def test_a_regex_for_one_command_or_for_a_pipeline_is_left_alone(pattern):
    assert found(policies(on("a", "deny", "matches", pattern)), "crossing-regex") == []


@pytest.mark.parametrize(
    ("operator", "operand"),
    [
        *(("matches", "^cd( |$)"), ("equals", "cat src/"), ("startsWith", "curl https://example.com/")),
        *(
            ("startsWith", "git push origin feature/"),
            ("matches", r"^cat src/\w+$"),
            ("matches", r"^npm run test\S*$"),
        ),
        *(("startsWith", "docker exec web ls "), ("matches", "^(ls|lsx)$")),
    ],
)
def test_a_narrow_allow_is_left_alone(operator, operand):
    assert found(policies(on("a", "allow", operator, operand)), "wide-allow") == []
