from tests.support import ids_on_disk, on_disk, rule, write_rules
from tests.ui.driver import flow, opened


@flow
async def test_the_prompt_completes_previews_and_edits_the_draft(context, paths):
    write_rules(paths, rule("a", "deny", "x"))
    async with opened(context) as editor:
        await editor.press("colon p o tab a tab h o tab b tab")
        await editor.type("containing curl")
        await editor.sees("Tests that would change")
        await editor.press("enter")
        assert ids_on_disk(paths) == ["a"]
        await editor.press("u colon up enter")
        await editor.apply()
    assert on_disk(paths)["policy"]["rules"][0] == rule(
        "policy1", "hold", params={"command": {"$contains": "curl"}}
    )


@flow
async def test_a_template_is_applied_and_the_old_version_restored(context, paths):
    write_rules(paths, rule("a", "deny", "x"))
    async with opened(context) as editor:
        await editor.press("T j j enter")
        await editor.apply()
        assert on_disk(paths)["policy"]["rules"] == [rule("policy1", "hold", "*")]
        await editor.press("left_square_bracket")
        await editor.sees("policy template lockdown")
        await editor.press("j enter A y e s enter")
    assert (ids_on_disk(paths), on_disk(paths)["history"][-1]["reason"]) == (["a"], "restored version 0")
