from armor_tui.policy.rules.patterns import Glob, Prefix
from tests.support import command_rule, ids_on_disk, on_disk, rule, write_rules
from tests.ui.driver import flow, opened

RULES = (
    rule("policy1", "deny", "read", params={"file_path": {"$matches": Glob(".env.*", True).regex}}),
    command_rule("policy2", "allow", "matches", Prefix.of("git log").regex),
    command_rule("policy3", "allow", "matches", Prefix.of("ls").regex),
    command_rule("policy4", "allow", "matches", Prefix.of("git diff").regex),
)


@flow
async def test_the_filter_finds_the_rules_that_catch_a_path_or_a_call(context):
    write_rules(context.paths, *RULES)
    async with opened(context, (80, 24)) as editor:
        await editor.press("/")
        await editor.type(".env.local")
        await editor.sees("1 of 1")
        assert "**/.env.*" in editor.text and "policy1" not in editor.text
        await editor.press("escape /")
        await editor.type("git diff --stat")
        await editor.sees("1 of 1")
        assert "git log" not in editor.text


@flow
async def test_marked_rules_change_together_and_are_undone_together(context):
    write_rules(context.paths, *RULES)
    async with opened(context) as editor:
        await editor.press("/")
        await editor.type("git")
        await editor.press("enter M escape")
        await editor.sees("2 marked")
        await editor.press("K space d u")
        await editor.apply()
    assert ids_on_disk(context.paths) == ["policy2", "policy1", "policy4", "policy3"]
    actions = [each["action"] for each in on_disk(context.paths)["policy"]["rules"]]
    assert actions == ["require_approval", "deny", "require_approval", "allow"]


@flow
async def test_the_form_edits_a_note(context):
    write_rules(context.paths, *RULES)
    async with opened(context, (80, 24)) as editor:
        await editor.press("e shift+tab")
        await editor.type("[b]keys stay local")
        await editor.press("enter")
        await editor.sees("[b]keys stay local")
        await editor.apply()
    assert on_disk(context.paths)["policy"]["rules"][0] == RULES[0] | {"note": "[b]keys stay local"}
