import json

from armor_tui.policy.rules.wording import in_words
from tests.agents.hooking import hook, payload
from tests.support import armor, command_rule, rule, write_rules
from tests.ui.driver import flow, opened, use_sample

HOLD_THE_REST = rule("z", "hold", "*")


@flow
async def test_space_drafts_a_cell_and_going_round_leaves_no_trace(context, paths):
    use_sample(paths, "coding")
    async with opened(context, (80, 24)) as editor:
        draft = editor.app.session.rules.draft
        await editor.press("right_square_bracket")
        await editor.sees("writing outside the project: allowed in part, by 1 rule")
        await editor.press("k k l l right right left space")
        assert "deny writing in system" in map(in_words, draft.policy.entries)
        await editor.press("space space")
        assert not draft.is_dirty
        await editor.press("k enter")
        assert in_words(editor.app.main.rules.selected).startswith("allow reading in the project")


@flow
async def test_a_cell_counts_the_logged_calls(context, paths):
    write_rules(paths, rule("z", "deny", "*"))
    hook(payload("touch ~/a"))
    async with opened(context, (80, 24)) as editor:
        await editor.press("right_square_bracket")
        await editor.sees("Writing in home · in 1 past call")


@flow
async def test_why_is_short_in_the_tests_and_in_activity_and_full_on_a_key(context, paths):
    write_rules(
        paths,
        command_rule("a", "allow", "startsWith", "git status -s"),
        rule("b", "deny", "x"),
        HOLD_THE_REST,
    )
    hook(payload("git status"))
    async with opened(context, (80, 24)) as editor:
        for keys in ("2", "1 left_square_bracket left_square_bracket j"):
            await editor.press(keys)
            await editor.sees("Nearly matched")
            assert "only for x" not in editor.text
            assert "the plugin" not in editor.text
            await editor.press("F")
            await editor.sees("only for x")
            await editor.press("escape")


def test_the_command_prints_the_grid_and_its_json(paths):
    write_rules(paths, rule("e", "allow", "edit"), HOLD_THE_REST)
    assert "Writing outside the project: allowed in part, by 1 rule." in armor("access").stdout
    armor("policy", "add", "allow", "installing")
    cells = {
        (cell["does"], cell["in"]): cell
        for cell in json.loads(armor("access", "--json", "--pending").stdout)["cells"]
    }
    assert (cells["install", None]["decision"], cells["write", "home"]["exceptions"]) == ("allow", ["e"])
