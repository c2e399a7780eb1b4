import subprocess

import pytest

from tests.a_day import a_day, call
from tests.support import CASES, typed_rules, write_rules
from tests.ui.driver import SMALL, flow, opened


@pytest.fixture(autouse=True)
def day(home, paths, monkeypatch):
    subprocess.run(["bash", CASES / "made_up_home.sh", home], check=True)
    write_rules(paths, *(each.raw for each in typed_rules("policy template coding").entries))
    monkeypatch.chdir(home / "app")
    a_day(home)


@flow
async def test_the_three_questions_are_answered_at_80_by_24(context):
    async with opened(context, SMALL) as editor:
        assert "guard wipe" in editor.text and "everything else" in editor.text
        await editor.press("]")
        await editor.sees("Worst unasked: running in the project: pytest")
        assert editor.line_with("deleting ").split()[2:4] == ["SOME", "ALLOW*"]
        await editor.press("] ]")
        await editor.sees("wrote and ran dump.py, just after reading .env was denied")
        assert "you refused" in editor.line_with("origin/main")
        assert "you approved" in editor.line_with("pushes to origin/feat/cart")
        await editor.sees("npm install left-pad")
        await editor.press("space")
        assert "origin/main" not in editor.text


@pytest.mark.parametrize(
    ("typed", "shown", "hidden"),
    [
        ("codex", "prod-eu", "leaky"),
        ("refused", "origin/main", "reads .env"),
        ("util.py", "edits src/app.py", "npm test"),
    ],
)
@flow
async def test_the_filter(context, typed, shown, hidden):
    async with opened(context) as editor:
        await editor.press("[ [ /")
        await editor.type(typed)
        await editor.sees("1 session ")
        assert shown in editor.text and hidden not in editor.text


@flow
async def test_a_new_call_shows_counts_and_rings_if_it_is_held(context, home):
    async with opened(context) as editor:
        await editor.sees("hits at the right")
        rings = []
        editor.app.bell = lambda: rings.append(1)
        call(home, "rm notes.md")
        await editor.until(lambda: " 4 │" in editor.line_with("13  HOLD") and rings)
        await editor.press("[ [")
        await editor.sees("deletes notes.md")
        assert "waiting for you" in editor.line_with("deletes notes.md")


@flow
async def test_a_long_log_is_read_in_the_background(context, paths):
    log = paths.private / "activity.jsonl"
    log.write_text(log.read_text().splitlines(keepends=True)[0] * 3000)
    async with opened(context) as editor:
        await editor.press("[ [")
        await editor.sees("3,000 ran")


@flow
async def test_help_starts_with_the_keys_of_the_pane(context):
    async with opened(context, SMALL) as editor:
        await editor.press("[ [ ?")
        assert (
            editor.text.index("In this pane") < editor.text.index("Fold") < editor.text.index("Edits change")
        )
