import json
import sys

import pytest

from armor_tui.storage.settings import settings_path
from armor_tui.ui.keys import Action, Keymap
from tests.support import AGENT, command_rule, ids_on_disk, on_disk, rule, write_rules
from tests.ui.driver import SMALL, flow, opened, use_sample
from tests.workflow.test_lifecycle import stage

THREE = (rule("a", "deny", "x"), rule("b", "deny", "y"), rule("c", "deny", "z"))


@pytest.mark.parametrize("size", [(120, 36), (80, 24)])
@flow
async def test_add_a_rule_watch_a_test_flip_and_apply(context, paths, size):
    use_sample(paths)
    async with opened(context, size) as editor:
        await editor.press("a b a tab left tab s tab")
        await editor.type("npm install")
        await editor.sees("Catches 1 of")
        await editor.press("enter")
        await editor.sees("1 failing")
        await editor.press("c enter A enter")
        assert "policy1" not in ids_on_disk(paths)
        await editor.press("A y e s enter")
        await editor.sees("v1, as on disk")
    assert on_disk(paths)["policy"]["rules"][0] == command_rule(
        "policy1", "allow", "startsWith", "npm install"
    )


@flow
async def test_reorder_delete_cycle_undo_and_default(context, paths):
    write_rules(paths, *THREE)
    async with opened(context) as editor:
        await editor.press("J J g d u u ctrl+r / z enter space escape s enter")
        await editor.apply()
    assert [(entry["id"], entry["action"]) for entry in on_disk(paths)["policy"]["rules"]] == [
        ("b", "deny"),
        ("c", "allow"),
        ("a", "deny"),
        ("policy1", "allow"),
    ]


@flow
async def test_the_form_keeps_all_that_a_rule_holds(context, paths):
    params = {
        "a.b": {"c": {"$contains": "", "$endsWith": "\n"}},
        "any": 1,
        "labels": ["x"],
        "n": "5",
        "s": "hi",
    }
    held = rule("a", "deny", "t", dataClass="PCI", params=params, anyParam={"$equals": "[b]"}, comment="mine")
    write_rules(paths, held)
    async with opened(context) as editor:
        await editor.press("e down right enter")
        await editor.apply()
    assert on_disk(paths)["policy"]["rules"] == [held | {"action": "require_approval"}]


@flow
async def test_a_tried_call_is_saved_as_a_test(context, paths):
    write_rules(paths, rule("a", "hold"))
    async with opened(context) as editor:
        await editor.press("t")
        await editor.type("ls [/tmp]")
        await editor.sees("rule #1")
        await editor.press("enter p space")
        await editor.sees("FAIL")
    assert on_disk(paths, "policy-tests.jsonl") == {
        "tool": "Bash",
        "input": {"command": "ls [/tmp]"},
        "expect": "deny",
    }


@flow
async def test_an_outside_edit_appears_and_the_draft_survives(context, paths):
    write_rules(paths, *THREE)
    async with opened(context) as editor:
        await editor.press("j space")
        write_rules(paths, rule("outside", "deny"), *THREE)
        await editor.sees("edited by hand")
        assert editor.app.screen.rules.selected.id == "b"
        write_rules(paths, rule("outside", "deny"), THREE[0], rule("b", "hold", "y"))
        await editor.sees("CONFLICT")
        await editor.press("c enter A y e s enter")
    assert on_disk(paths)["policy"]["rules"] == [rule("outside", "deny"), THREE[0], rule("b", "allow", "y")]


@flow
async def test_a_proposal_swapped_during_review_is_not_applied(context, paths):
    agent = context._replace(actor=AGENT)
    write_rules(paths, rule("a", "allow", "x"))
    async with opened(context) as editor:
        stage(agent, "first")
        await editor.sees("PROPOSAL")
        await editor.press("c")
        stage(agent, "second")
        await editor.sees("CHANGED")
        await editor.press("A enter")
    assert ids_on_disk(paths) == ["a"]


@flow
async def test_the_agents_proposal_can_be_set_aside_for_the_draft(context, paths):
    write_rules(paths, *THREE)
    stage(context._replace(actor=AGENT))
    async with opened(context) as editor:
        await editor.press("d c")
        await editor.sees("Set aside")
        await editor.press("D A y e s enter")
    assert ids_on_disk(paths) == ["b", "c"]


@flow
async def test_an_agent_cannot_apply_in_the_editor(context, paths):
    write_rules(paths, *THREE)
    async with opened(context._replace(actor=AGENT)) as editor:
        await editor.press("d c A y e s enter")
        await editor.sees("Only a person")
    assert ids_on_disk(paths) == ["a", "b", "c"]


@flow
async def test_a_broken_file_is_mended_in_the_editor(context, paths):
    paths.policy.write_text('{"rules": [\n' + json.dumps(THREE[0]) + ",\n]}")
    async with opened(context) as editor:
        await editor.sees("trailing comma")
        await editor.press("e delete ctrl+s")
        await editor.apply()
    assert ids_on_disk(paths) == ["a"]
    assert len(list(paths.folder.glob("policy.json.*.bak"))) == 1


@flow
async def test_the_draft_goes_through_the_external_editor(context, paths, monkeypatch, home):
    write_rules(paths, *THREE)
    (home / "ed.py").write_text(
        "import sys, pathlib; p = pathlib.Path(sys.argv[1]); p.write_text(p.read_text().replace('\"b\"', '\"q\"'))"
    )
    monkeypatch.setenv("EDITOR", f"{sys.executable} ed.py")
    async with opened(context) as editor:
        monkeypatch.setattr(editor.app, "suspend", editor.app.batch_update)
        await editor.press("E")
        await editor.apply()
    assert ids_on_disk(paths) == ["a", "q", "c"]


@flow
async def test_a_draft_left_open_is_offered_back(context, paths):
    write_rules(paths, *THREE)
    async with opened(context) as editor:
        await editor.press("d")
    async with opened(context) as editor:
        await editor.sees("A draft was left")
        await editor.press("enter")
        await editor.apply()
    assert ids_on_disk(paths) == ["b", "c"]


@flow
async def test_own_themes_and_keys(context, paths):
    write_rules(paths, *THREE)
    (settings_path().parent / "themes").mkdir(parents=True)
    (settings_path().parent / "themes" / "bad.toml").write_text('dark = true\nbackground = "red"')
    settings_path().write_text('# mine\n[keys]\ndelete = "x"\ndelte = "z"\n')
    async with opened(context) as editor:
        await editor.sees("Theme skipped")
        await editor.sees("delete?")
        await editor.press("d x ctrl+t G enter")
        await editor.apply()
    assert ids_on_disk(paths) == ["b", "c"]
    assert "# mine" in settings_path().read_text()
    async with opened(context) as editor:
        assert editor.app.palette_name == "light"


@pytest.mark.parametrize("key", ["ctrl+nope", "control+g", "ctrl-g", "ctrl+", "x y"])
def test_a_key_that_does_not_exist_is_reported_and_takes_none_away(key):
    keymap = Keymap({"add": key})
    assert keymap[Action.ADD] == "a" and [f'no key "{key}"' in each for each in keymap.problems] == [True]


@pytest.mark.parametrize("key", ["+", "é", "f2", "Ctrl+G", "alt+left", "backspace", "ctrl+shift+up", "comma"])
def test_a_real_key_is_bound(key):
    keymap = Keymap({"add": key})
    assert (keymap[Action.ADD], keymap.problems) == (key.lower(), [])


def test_every_usual_key_may_be_written_in_the_settings():
    assert Keymap({action.id: action.keys for action in Action}).problems == []


@flow
async def test_a_theme_that_cannot_be_remembered_says_so(context, paths):
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    settings_path().write_text("theme = light\n")
    async with opened(context, SMALL) as editor:
        await editor.sees("~/.config/armor-tui/settings.toml")
        await editor.press("ctrl+t G enter")
        await editor.sees("The theme lasts only until you quit")
    assert settings_path().read_text() == "theme = light\n"
