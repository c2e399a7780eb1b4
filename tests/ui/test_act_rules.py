import pytest

from tests.support import on_disk, rule, write_rules
from tests.ui.driver import flow, opened, use_sample


@pytest.mark.parametrize(
    ("fields", "words", "caught"),
    [
        (["writi", "", "migrations"], "deny writing in migrations", "patch migrations/a.txt"),
        (["del", "h", "outside the project"], "hold deleting outside the project", "rm /tmp/notes.txt"),
        (
            ["", "", "", "git push, git pull", "-f"],
            "deny git  push, pull  with -f",
            "git pull -f",
        ),
        (["adm", "a", "kill"], "allow administering  by kill", "kill 4242"),
    ],
)
@flow
async def test_the_form_says_the_rule_and_what_it_catches(context, paths, fields, words, caught):
    write_rules(paths, rule("z", "hold", "*"))
    async with opened(context, (80, 24)) as editor:
        await editor.press("a")
        for text in fields:
            await editor.type(text)
            await editor.press("tab")
        await editor.sees(words)
        await editor.sees(caught)
        await editor.press("enter")
        await editor.sees(words.partition(" ")[2])


@flow
async def test_the_form_keeps_all_that_an_act_rule_holds(context, paths):
    params = {"in": ["secrets", "a b", "or", "x,y"], "command": ["git push", "or"], "with": ["-f"]}
    held = rule("a", "deny", "@write", params=params, comment="mine")
    write_rules(paths, held)
    async with opened(context) as editor:
        await editor.press("e down right enter")
        await editor.apply()
    assert on_disk(paths)["policy"]["rules"] == [held | {"action": "require_approval"}]


@flow
async def test_a_long_condition_is_shown_whole(context, paths):
    pattern = "^(npm|pnpm|yarn) (run )?(test|lint|build|typecheck|format)( |$)"
    write_rules(paths, rule("a", "allow", params={"command": {"$matches": pattern}}))
    async with opened(context, (80, 24)) as editor:
        await editor.press("e")
        assert f"│ {pattern} " in editor.text


@flow
async def test_one_rule_denies_a_command_an_edit_and_a_patch(context, paths):
    use_sample(paths, "coding")
    async with opened(context, (80, 24)) as editor:
        await editor.sees("guard wipe")
        await editor.sees("everything else")
        await editor.type(":policy add deny writing in migrations")
        await editor.press("enter")
        for how in ("sed -i s/a/b/", "edit", "patch"):
            await editor.type(f"t@root=/srv/app {how} migrations/1.sql")
            await editor.sees("ALLOW → DENY       try")
            await editor.sees("writing in the project: migrations/1.sql")
            await editor.press("escape")
        await editor.press("c")
        await editor.sees("STRICTER")
