import json

from armor_tui.storage.policies.profiles import read_profiles
from armor_tui.ui.dialogs import command_prompt
from tests.support import ids_on_disk, on_disk, rule, write_rules
from tests.ui.driver import SMALL, flow, opened
from tests.ui.test_editing import THREE
from tests.ui.test_holding import MANY


@flow
async def test_the_palette_runs_an_action_of_the_list_and_one_of_the_screen(context, paths):
    write_rules(paths, *THREE)
    async with opened(context) as editor:
        for words in ("delete the selected", "stage the draft"):
            await editor.press("ctrl+p")
            await editor.type(words)
            await editor.press("enter")
        await editor.sees("staged by you")
        await editor.press("A y e s enter")
    assert ids_on_disk(paths) == ["b", "c"]


@flow
async def test_a_profile_is_saved_and_switched_back_to(context, paths):
    write_rules(paths, *THREE)
    async with opened(context) as editor:
        await editor.press("P enter w o r k enter d")
        assert [entry.id for entry in read_profiles(paths)["work"].entries] == ["a", "b", "c"]
        await editor.apply()
        await editor.press("P enter")
        assert ids_on_disk(paths) == ["b", "c"]
        await editor.apply()
    assert on_disk(paths)["policy"]["rules"] == list(THREE)


@flow
async def test_the_import_picker_takes_a_found_file_or_a_typed_one(context, paths, home):
    (home / ".claude").mkdir(exist_ok=True)
    (home / ".claude" / "settings.json").write_text(json.dumps({"permissions": {"deny": ["Bash(rm:*)"]}}))
    (home / "other.json").write_text(json.dumps({"rules": [rule("other", "deny", "x")]}))
    write_rules(paths, rule("z", "hold", "*"))
    async with opened(context) as editor:
        await editor.press("i enter j enter")
        assert ids_on_disk(paths) == ["z"]
        await editor.apply()
        first = on_disk(paths)["policy"]["rules"][0]
        assert (first["action"], "rm" in json.dumps(first["params"])) == ("deny", True)
        await editor.press("i G enter")
        await editor.type("other.json")
        await editor.press("enter escape")
        await editor.apply()
    assert "other" in ids_on_disk(paths)


@flow
async def test_the_guard_picker_tells_an_older_form_from_the_present_one(context, paths, monkeypatch):
    async with opened(context) as editor:
        await editor.press("b enter b")
        await editor.sees("(added)")
        monkeypatch.setattr("armor_tui.ui.actions.commands.outdated_guard_of", lambda rule: rule.id)
        await editor.press("escape b")
        assert ("(older form)" in editor.text, "(added)" in editor.text) == (True, False)


@flow
async def test_a_typed_command_is_worked_out_once_and_its_preview_pages(context, paths, monkeypatch):
    previews, preview = [], command_prompt.preview_edit
    monkeypatch.setattr(command_prompt, "preview_edit", lambda *given: previews.append(1) or preview(*given))
    write_rules(paths, *MANY)
    async with opened(context, SMALL) as editor:
        await editor.type(":policy template coding")
        await editor.press("pagedown")
        assert editor.app.screen.preview.scroll_y > 0
        await editor.press("enter")
        assert len(previews) == 1 and editor.app.session.rules.draft.is_dirty
