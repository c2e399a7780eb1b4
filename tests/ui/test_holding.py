import json

from tests.agents.hooking import hook, outcome, payload, start_hook
from tests.agents.test_install import trust_every_hook
from tests.support import command_rule, on_disk, rule, rule_set, write_rules
from tests.ui.driver import SMALL, flow, opened

MANY = [command_rule(f"r{number}", "deny", "startsWith", f"tool{number} ") for number in range(40)]


@flow
async def test_a_held_call_waits_for_the_open_editor_and_steals_no_key(context, paths):
    write_rules(paths, rule("a", "hold"))
    async with opened(context) as editor:
        await editor.sees("NOT ENFORCED")
        await editor.press("t")
        waiting = start_hook(payload("make deploy"))
        await editor.sees("HELD  make deploy")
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
        await editor.sees("1 denied")
        await editor.press("j a")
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
        await editor.sees("HELD  git push origin main · pushes to origin/main · w to answer")
        await editor.press("w a")
        await editor.sees("git push  to branch main")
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
        paths.policy.write_text("{")
        await editor.sees("The plugin finds no rules there, so it allows everything.")
        (home / ".codex" / "hooks.json").unlink()
        await editor.sees("NOT ENFORCED")


@flow
async def test_a_held_call_is_seen_however_long_its_reason(context, paths):
    write_rules(paths, rule("a", "hold", note="Ask whoever is on call before anything of this kind. " * 3))
    async with opened(context, SMALL) as editor:
        await editor.sees("NOT ENFORCED")
        waiting = start_hook(payload("make deploy " + "one " * 60))
        await editor.sees("to answer")
        await editor.press("w")
        assert editor.text.index("make deploy") < editor.text.index("rule #1")
        await editor.press("enter")
        await editor.sees("Allowed once.")
        assert outcome(waiting)[0] == "pass"


@flow
async def test_the_full_trace_names_each_rule_and_can_hide_the_skipped(context, paths):
    write_rules(
        paths,
        rule("w", "deny", "webfetch"),
        *MANY,
        command_rule("b", "allow", "startsWith", "build"),
        rule("z", "hold", "*"),
    )
    async with opened(context, SMALL) as editor:
        await editor.type("tbuild")
        await editor.press("enter escape 2 F")
        assert "only for webfetch · deny webfetch" in editor.text and "MATCH" not in editor.text
        await editor.press("space")
        assert "#42" in editor.line_with("MATCH") and "skip " not in editor.text
        assert "not reached · everything else" in editor.text
        await editor.press("space")
        assert "only for webfetch" in editor.text


@flow
async def test_a_review_leads_with_the_calls_that_it_would_have_stopped(context, paths):
    write_rules(paths, rule("z", "allow", "*"))
    for line in ("make docs", "make docs -j2"):
        hook(payload(line))
    async with opened(context, SMALL) as editor:
        rules = rule_set(*MANY, command_rule("m", "hold", "startsWith", "make docs"))
        editor.app.session.rules.edit(rules)
        await editor.press("c")
        lines = editor.text.split("\n")
        first = lines[lines.index(editor.line_with("Stricter")) + 1]
        assert "make docs" in first and "2 such calls so far" in first and "@" not in first
