import pytest

from armor_tui.analysis.checks import run_checks
from armor_tui.policy.language.templates import TEMPLATES
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.editing import add_guard
from armor_tui.policy.rules.guards import GUARDS
from armor_tui.storage.calls.calls_file import read_tests
from armor_tui.storage.paths import find_paths
from armor_tui.workflow.demo import sample_names
from tests.analysis.test_change import GIT, PUSH, layered
from tests.support import ROOT, command_rule, policies, rule, rule_set
from tests.support import command_rule as on


def found(under, check):
    return [finding for finding in run_checks(under) if finding.check == check]


@pytest.mark.parametrize(
    ("check", "severity", "rules", "says", "has_fix"),
    [
        ("hidden-rule", "risk", [GIT, PUSH], ") is hidden by #1 (", True),
        (
            "hidden-rule",
            "risk",
            [rule("a", "deny", "*"), rule("b", "allow", "mcp__x__*")],
            "hidden by #1",
            True,
        ),
        (
            "hidden-rule",
            "risk",
            [
                on("a", "allow", "startsWith", "ls"),
                on("b", "allow", "contains", "cat"),
                on("c", "hold", "matches", "^(ls|cat) "),
            ],
            "), #2 (",
            True,
        ),
        ("hidden-rule", "note", [PUSH, on("c", "deny", "equals", "git push -f")], "same effect", False),
        ("duplicate-rule", "note", [PUSH, PUSH | {"id": "c"}], "duplicate of #1", True),
        ("duplicate-id", "warning", [PUSH, GIT | {"id": "b"}], "same id", True),
        ("never-matches", "risk", [rule("a", "deny", "* for payment data")], "not one name", False),
        ("never-matches", "risk", [rule("a", "deny", "mcp__*drop")], "only at the end", False),
        ("plugin-differs", "warning", [rule("a", "deny", "mcp__*__drop")], "cannot enforce", False),
        ("never-matches", "risk", [rule("a", "deny", "mcp__my-db__*")], "mcp__my_db__*", True),
        ("never-matches", "risk", [rule("a", "deny", "bsah")], "slip for bash", True),
        ("never-matches", "risk", [rule("a", "deny", "mcp__github")], "mcp__github__*", True),
        (
            "never-matches",
            "warning",
            [on("a", "allow", "startsWith", "cd app && npm test")],
            "by itself",
            False,
        ),
        ("literal-syntax", "warning", [on("a", "deny", "matches", "/curl/i")], "slashes", True),
        ("literal-syntax", "warning", [on("a", "deny", "matches", r"/rm\s+-rf/")], "slashes", True),
        ("literal-syntax", "warning", [on("a", "deny", "pathContains", "**/*.pem")], "wildcard", False),
        ("literal-syntax", "warning", [on("a", "deny", "pathContains", "*.pem")], "wildcard", True),
        ("literal-syntax", "warning", [on("a", "deny", "startsWith", "rm *")], "wildcard", True),
        ("wide-allow", "warning", [on("a", "allow", "startsWith", "find ")], "find . -delete", True),
        (
            "never-matches",
            "risk",
            [rule("a", "deny", params={"cmd": {"$contains": "x"}})],
            "sends no cmd",
            True,
        ),
        ("never-matches", "risk", [on("a", "deny", "contains", ["a", "b"])], "one text", False),
        ("never-matches", "warning", [on("a", "allow", "matches", "a^b")], "no text", False),
        ("slow-regex", "risk", [on("a", "deny", "matches", r"^git (\w+\s?)+$")], "runs out of time", False),
        ("slow-regex", "risk", [on("a", "deny", "matches", r"(a|aa)+$")], "runs out of time", False),
        ("broad-allow", "risk", [rule("a", "allow")], "every shell command", True),
        ("broad-allow", "risk", [rule("a", "allow", "apply_patch")], "every file write", True),
        ("broad-allow", "risk", [on("a", "allow", "matches", ".*")], "every shell command", True),
        (
            "wide-allow",
            "warning",
            [on("a", "allow", "contains", "git status")],
            "rm -rf src git status",
            True,
        ),
        ("wide-allow", "warning", [on("a", "allow", "matches", "^ls|cat")], "rm -rf src cat", True),
        ("wide-allow", "warning", [on("a", "allow", "startsWith", "python")], "python -c", False),
        ("wide-allow", "warning", [rule("a", "allow", "mcp__db__*", anyParam="dev")], "anyParam", False),
        ("avoidable-deny", "warning", [on("a", "deny", "contains", "rm -rf")], "`rm -fr` is allowed", False),
        (
            "avoidable-deny",
            "warning",
            [on("a", "deny", "contains", "git push --force")],
            "`git push -f`",
            True,
        ),
        *(
            (
                "avoidable-deny",
                "warning",
                [rule("a", "deny", "@*", params={"command": [command], "with": [flag]})],
                says,
                True,
            )
            for command, flag, says in (
                ("git push", "--force", "`git push -f` is allowed"),
                ("git push", "-f", "`git push --force` is allowed"),
                ("rm", "-r", "`rm -R` is allowed"),
            )
        ),
        ("plugin-differs", "risk", [rule("a", "Deny")], "drops this rule", True),
        ("plugin-differs", "warning", [rule("a", "deny", "read")], "never checks read", False),
        ("invisible-characters", "risk", [on("a", "deny", "contains", "cu\u200brl")], "U+200B", True),
        ("unknown-key", "risk", [rule("a", "allow", "x", enabled=False)], '"enabled"', False),
        ("unreadable", "risk", [rule("a", "allow", anyParam={"$regex": "x"})], "every call of bash", False),
        ("open-default", "warning", [], "No fail-closed default", True),
    ],
)
def test_a_check_finds_it_and_its_fix_clears_it(check, severity, rules, says, has_fix):
    (finding,) = found(policies(*rules), check)
    assert (finding.severity, bool(finding.fix)) == (severity, has_fix)
    assert says in finding.message
    assert not has_fix or not found(Policies(finding.fix.build()), check)


@pytest.mark.parametrize(
    "rules",
    [
        [PUSH, GIT],
        [on("a", "allow", "startsWith", "date"), on("b", "allow", "equals", "date > stamp")],
        [rule("a", "allow", "mcp__a__b"), rule("b", "deny", "mcp__a__*")],
        [rule("a", "allow", "t", params={"x": 1, "y": 2}), rule("b", "deny", "t", params={"x": 1})],
    ],
)
def test_a_reachable_rule_is_not_hidden(rules):
    assert found(policies(*rules), "hidden-rule") == []


@pytest.mark.parametrize(
    "meant",
    [
        on("a", "deny", "matches", "/etc/"),
        on("a", "deny", "contains", "rm -rf *"),
        on("a", "allow", "startsWith", "grep 'a|b'"),
        on("a", "allow", "equals", "cd app && npm test"),
    ],
)
def test_what_is_meant_literally_raises_nothing(meant):
    assert found(policies(meant), "literal-syntax") + found(policies(meant), "never-matches") == []


@pytest.mark.parametrize(
    ("layers", "says"),
    [
        ([(["^git push"], ["^git"])], "its own block list blocks ^git"),
        ([(["^ls"], []), (["^make"], [])], "System (0) allows none"),
        ([(["^git"], ["push"]), (["^git push"], [])], "System (0) blocks push"),
    ],
)
def test_a_cancelled_allow_pattern(layers, says):
    (finding,) = found(layered(*layers), "cancelled-allow")
    assert says in finding.message


def test_what_we_ship_raises_no_needless_alarm(context):
    shipped = [(Policies(template.applied_to(rule_set())), []) for template in TEMPLATES.values()]
    every_guard = rule_set()
    for name in GUARDS:
        every_guard = add_guard(every_guard, name)
    shipped.append((Policies(every_guard), []))
    for name in sample_names():
        paths = find_paths(ROOT / "sample_policies" / name)
        shipped.append((context._replace(paths=paths).policies(), read_tests(paths)))
    for under, tests in shipped:
        alarms = [finding for finding in run_checks(under, tests) if finding.severity != "note"]
        assert [
            alarm.message
            for alarm in alarms
            if alarm.check not in ("open-default", "plugin-differs") or alarm.severity == "risk"
            # Where no rule decides, that is what `open-default` says already.
            if alarm.entry or alarm.check != "destructive-call"
        ] == []


@pytest.mark.parametrize("programs", [10, 25])
def test_a_deny_under_many_allows_is_found_to_be_hidden(programs):
    names = [f"{chr(97 + at)}amctl" for at in range(programs)]
    allows = (command_rule(name, "allow", "matches", rf"^{name}(\s|$)") for name in names)
    deny = command_rule("no", "deny", "matches", rf"^({'|'.join(names)}) (delete|destroy|drop)\b")
    found = run_checks(Policies(rule_set(*allows, deny)))
    assert [each.severity for each in found if each.check == "hidden-rule"] == ["risk"]
