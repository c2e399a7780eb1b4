import json

from armor_tui.policy.rules.wording import summary
from armor_tui.storage.policies.formats import RULES
from tests.agents.test_logs import HOLD, write_transcript
from tests.support import write_rules
from tests.ui.driver import flow, opened


@flow
async def test_the_first_run_ends_in_the_usual_review(context, home):
    write_transcript(home, ["make test", "make test", "ls", "git status"])
    (home / ".claude" / "settings.json").write_text(
        json.dumps({"permissions": {"allow": ["Bash(git:*)"], "deny": ["Bash(x)*"]}})
    )
    async with opened(context) as editor:
        await editor.sees("1 log to learn from")
        await editor.press("enter enter")
        await editor.sees("Allow what is asked for most")
        await editor.press("j space enter")
        await editor.sees("Not imported: deny")
        await editor.sees("1 that was allowed would now be held")
        await editor.press("A")
    words = [summary(rule) for rule in context.load(RULES).policy.entries]
    assert (words[0], words[-3:]) == (
        "guard force-push",
        [r'matching "^git(\s|$)"', 'matching "^make test( |$)"', ""],
    )


@flow
async def test_a_replay_shows_hits_and_what_a_change_would_have_done(context, paths, home):
    write_rules(paths, HOLD)
    write_transcript(home, ["ls"] * 3)
    async with opened(context) as editor:
        await editor.press("R")
        await editor.sees("3×")
        await editor.press("space c")
        await editor.sees("Of your last 3 calls, 3 that were held would now be denied.")
