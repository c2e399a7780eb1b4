import gc
import json
import weakref

import pytest

from armor_tui.analysis.checks import run_checks
from armor_tui.analysis.review.change import review
from armor_tui.analysis.review.diff import diff
from armor_tui.policy.fences import is_fence
from armor_tui.policy.phrases import phrase
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import RuleSet
from armor_tui.policy.rules.twins import twins_of
from armor_tui.ui.actions.first_run import first_policy, read_imports
from tests.support import armor, decide, ids_on_disk, typed_rules, write_rules
from tests.ui.driver import flow, opened

ALLOWED = "terraform gh pip kill cat pytest frob dig".split()
PERMISSIONS = {
    "allow": [
        *(f"Bash({name}:*)" for name in ALLOWED),
        "Bash(git status:*)",
        "Edit(~/work/**)",
        "WebFetch(domain:a.org)",
    ],
    "ask": ["Edit(**/dist/**)", "Edit(**/vendor/**)"],
    "deny": ["Bash(sudo:*)"],
}


@pytest.fixture
def settings(home):
    (home / "settings.json").write_text(json.dumps({"permissions": PERMISSIONS}))
    return home / "settings.json"


def test_the_defaults_keep_denies_and_asks_and_open_nothing_grave(context, settings):
    imports = read_imports(context, RuleSet(), [settings], coding=True)
    worst = {group.name: (group.examples[0].line, group.starts_ticked) for group in imports.groups}
    assert worst["Sending"] == ("terraform destroy -auto-approve", False)
    assert [name for name, (_, is_ticked) in worst.items() if is_ticked] == ["Fetching from the web"]
    rules, _ = first_policy(
        context, imports, [each for each in imports.groups if each.starts_ticked], tidy=True
    )
    lines = (
        "terraform destroy",
        "pip install x",
        "kill 1",
        "frob",
        "touch dist/a",
        "sudo ls",
        "git status",
        "pytest",
    )
    assert [decide(Policies(rules), line) for line in lines] == ["hold"] * 5 + ["deny", "allow", "allow"]
    assert not twins_of(rules) and not any(is_fence(rule) and rule.act for rule in rules.entries)
    everything, _ = first_policy(context, imports, imports.groups, tidy=False)
    (warning, *_) = (each for each in run_checks(Policies(everything)) if each.check == "destructive-call")
    assert "`terraform destroy -auto-approve` run unasked" in warning.message


def test_a_first_policy_is_not_called_stricter():
    shown = armor("policy", "template", "coding", terminal=True).stdout
    assert "STRICTER" not in shown
    assert shown.index("Runs unasked") < shown.index("pytest") < shown.index("Asks") < shown.index("Stopped")


@flow
async def test_the_plugins_copies_share_their_rules_row(context, paths, settings):
    settings.write_text(json.dumps({"permissions": {"ask": PERMISSIONS["ask"]}}))
    imported = context.read_import(settings).apply(
        typed_rules("policy add allow installing", "policy add deny sending")
    )
    assert len(twins_of(imported)) == 8
    write_rules(paths, *(rule.raw for rule in imported.entries))
    async with opened(context) as editor:
        assert "(tool)" not in editor.text
        await editor.press("j J")
        assert len(twins_of(editor.app.session.drafted.rules)) == 8
        await editor.press("d")
        await editor.apply()
        assert len(ids_on_disk(paths)) == 2


def test_a_widened_rule_is_shown_by_what_is_new():
    before, after = (
        typed_rules("policy default hold", f'policy add allow bash matching "^kubectl --context {names} get"')
        for names in ("dev", "(dev|prod-ro)")
    )
    change = review(diff(before, after), Policies(before), Policies(after), [])
    assert "prod-ro" in next(each for each in change.calls if each.is_loosened).call.line


def test_a_tool_that_is_named_like_an_act_gets_a_hint():
    assert 'say "reading"' in " ".join(armor("policy", "add", "allow", "read", terminal=True).stdout.split())


def test_no_cache_keeps_an_old_version_alive():
    before, after = typed_rules("policy add deny bash starting with x"), typed_rules("policy template coding")
    review(diff(before, after), Policies(before), Policies(after), [])
    phrase(before.entries[0])
    old = weakref.ref(before.entries[0])
    del before
    gc.collect()
    assert old() is None
