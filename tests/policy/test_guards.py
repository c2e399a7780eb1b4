import pytest

from armor_tui.policy.call import Call
from armor_tui.policy.judging.evaluator import Policies, judge
from armor_tui.policy.rules.editing import add_guard, with_effect
from armor_tui.policy.rules.guards import GUARDS
from armor_tui.policy.rules.rule import Effect
from armor_tui.policy.rules.wording import summary
from tests.support import cases, decide, rule_set

BOTH = pytest.mark.parametrize("enforcer", ["armor", "armorcodex"])


def guarded(name):
    return Policies(add_guard(rule_set(), name))


@BOTH
@pytest.mark.parametrize("case", cases("guards"), ids=lambda case: case["guard"])
def test_cases(case, enforcer):
    for call in case["calls"]:
        assert decide(guarded(case["guard"]), call["input"]["command"], enforcer) == call["expect"], call


@BOTH
@pytest.mark.parametrize("name", GUARDS)
def test_each_guards_own_examples(name, enforcer):
    guard, under = GUARDS[name], guarded(name)
    assert [line for line in guard.catches if decide(under, line, enforcer) != guard.effect] == []
    assert [
        line for line in guard.spares if judge(under, Call("Bash", {"command": line}), enforcer).rule
    ] == []


@pytest.mark.parametrize("name", GUARDS)
def test_a_guard_sees_through_wrappers_and_spares_text(name):
    under, line = guarded(name), GUARDS[name].catches[0]
    for wrapped in (
        f"bash -c '{line}'",
        f"ls && ({line})",
        f"A=1 timeout 5 {line}",
        f"if ls; then {line}; fi",
        f"# first\n{line}",
        f"cat <<E\na\nE\n{line}",
    ):
        assert decide(under, wrapped) == GUARDS[name].effect, wrapped
    for text in (
        f"git commit -m 'not; {line} here'",
        f"cat <<'E'\n{line}\nE",
        f"ls # {line}",
        "echo " + "a -b " * 10_000,
    ):
        assert decide(under, text) == "allow", text[:50]


@pytest.mark.parametrize(
    ("call", "decision"),
    [
        (Call("Read", {"file_path": "/srv/my app/.env"}), "deny"),
        (Call("mcp__files__read", {"path": "~/.ssh/id_ed25519"}), "deny"),
        (Call("apply_patch", {"command": "*** Begin Patch\n*** Update File: api/.env\n+A=1"}), "deny"),
        (Call("apply_patch", {"command": "*** Begin Patch\n*** Update File: .gitignore\n+.env\n"}), "allow"),
    ],
)
def test_secrets_covers_other_tools(call, decision):
    assert judge(guarded("secrets"), call).decision == decision


@BOTH
@pytest.mark.parametrize(
    ("name", "line", "decision"),
    [
        ("secrets", "cat <<E > .env\nA=1\nE", "deny"),
        ("secrets", 'cat "/home/a/My App/.env"', "deny"),
        ("secrets", "cat > notes <<E\n.env\nE", "allow"),
        ("secrets", 'echo ".env" >> .gitignore && git add .gitignore', "allow"),
        ("force-push", 'bash -lc "git push -f"', "deny"),
        ("force-push", "# now\nif git push -f; then ls; fi", "deny"),
        ("wipe", 'sudo -u root rm -rf "${HOME:?}"/*', "deny"),
        ("discard-work", "git checkout main -- .", "deny"),
        ("discard-work", "git clean -fd --dry-run", "allow"),
        ("interactive-shell", "ssh -p 22 host", "hold"),
        ("sudo", "command -v sudo", "allow"),
    ],
)
def test_other_spellings(name, line, decision, enforcer):
    assert decide(guarded(name), line, enforcer) == decision


def test_a_guard_is_named_by_its_content_and_added_once():
    rules = add_guard(rule_set(), "wipe")
    assert (summary(rules.entries[0]), add_guard(rules, "wipe")) == ("guard wipe", rules)
    assert "guard" not in summary(with_effect(rules.entries[0], Effect.ALLOW))
