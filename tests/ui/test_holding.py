import json

from tests.agents.hooking import hook, outcome, payload, start_hook
from tests.agents.test_install import trust_every_hook
from tests.support import on_disk, rule, write_rules
from tests.ui.driver import flow, opened


@flow
async def test_a_held_call_waits_for_the_open_editor_and_steals_no_key(context, paths):
    write_rules(paths, rule("a", "hold"))
    async with opened(context) as editor:
        await editor.sees("NOT ENFORCED")
        await editor.press("t")
        waiting = start_hook(payload("make deploy"))
        await editor.sees("HELD  bash make deploy")
        await editor.type("w")
        assert editor.app.main.bench.tests.input.text == "w"
        await editor.press("escape w enter")
        assert outcome(waiting)[0] == "pass"


@flow
async def test_a_rule_is_drafted_from_the_activity(context, paths):
    write_rules(paths, rule("a", "deny", "x"), rule("z", "deny", "*"))
    async with opened(context) as editor:
        hook(payload("make docs"))
        await editor.until(lambda: editor.app.state.hits["z"] == 1)
        await editor.press("right_square_bracket right_square_bracket right_square_bracket")
        await editor.sees("bash make docs")
        await editor.press("a")
        await editor.sees("spares 1 past call")
        await editor.press("enter escape")
        await editor.apply()
    assert on_disk(paths)["policy"]["rules"][1] == rule(
        "policy1", "allow", "@run", params={"in": ["home"], "command": ["make docs"]}
    )


@flow
async def test_one_key_leads_from_a_held_call_to_its_rule(context, paths):
    write_rules(paths, rule("z", "hold", "*"))
    async with opened(context, (80, 24)) as editor:
        await editor.sees("NOT ENFORCED")
        waiting = start_hook(payload("git push origin main"))
        await editor.sees("HELD  bash git push")
        await editor.press("w a")
        await editor.sees("by git push origin main")
        await editor.press("enter escape")
        await editor.apply()
        assert outcome(waiting)[0] == "pass"


@flow
async def test_where_only_the_plugin_enforces_its_verdicts_lead(context, paths, home):
    write_rules(paths, rule("a", "Deny"))
    hooks = {
        "hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "node armorcodex/hook.mjs"}]}]}
    }
    (home / ".codex" / "hooks.json").write_text(json.dumps(hooks))
    trust_every_hook(home)
    async with opened(context) as editor:
        await editor.sees("plugin only")
        await editor.sees("ALLOW   ALLOW  –          bash git status")
        (home / ".codex" / "hooks.json").unlink()
        await editor.sees("NOT ENFORCED")
