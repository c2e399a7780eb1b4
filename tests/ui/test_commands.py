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
        await editor.press("T j j j enter")
        await editor.apply()
        assert on_disk(paths)["policy"]["rules"] == [rule("policy1", "hold", "*")]
        await editor.press("left_square_bracket")
        await editor.sees("policy template lockdown")
        await editor.press("j enter A y e s enter")
    assert (ids_on_disk(paths), on_disk(paths)["history"][-1]["reason"]) == (["a"], "restored version 0")


@flow
async def test_a_layered_policy_is_built_and_explained(context, paths):
    async with opened(context) as editor:
        await editor.press("right_square_bracket right_square_bracket a enter b a s e tab tab")
        await editor.type("^ls(")
        await editor.sees("Allow, line 1")
        await editor.press("backspace ctrl+s a j enter m tab tab tab w tab p r o d enter")
        await editor.press("a j enter n tab tab tab w tab p r o d")
        await editor.sees("already active for Workspace prod")
        await editor.press("escape o p r o d enter t")
        await editor.type("ls && make")
        await editor.sees("Workspace prod (base)")
        await editor.sees("`make`")
        await editor.press("escape")
        await editor.apply()
        await editor.press("a j j enter T tab tab r m ctrl+s")
    content = on_disk(paths, "command-policies.json")["policy"]
    assert (content["definitions"][0]["allowList"], content["mappings"][0]["targetIds"]) == (
        ["^ls"],
        ["prod"],
    )
    assert on_disk(paths, "ticket-permissions.json") == {
        "T": {"approvedCmdRegEx": [], "rejectedCmdRegEx": ["rm"]}
    }


@flow
async def test_a_guard_is_picked_and_shown_by_name(context, paths):
    async with opened(context) as editor:
        await editor.press("b enter")
        await editor.sees("guard force-push")
        await editor.apply()
    assert ids_on_disk(paths) == ["force-push"]
