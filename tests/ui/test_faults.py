import json
import os
import pty
import select
import shutil
import signal
import subprocess
import termios

import pytest

from armor_tui.storage.policies.formats import RULES
from armor_tui.workflow.session import Session
from tests.agents.hooking import hook, payload
from tests.support import AGENT, ARMOR, armor, command_rule, ids_on_disk, on_disk, rule, write_rules
from tests.ui.driver import SMALL, flow, opened
from tests.ui.test_editing import THREE
from tests.workflow.test_lifecycle import stage

HOSTILE = "[b]x[/i]\x1b[2J\u202e"


@flow
async def test_the_data_folder_is_deleted_and_then_replaced(context, paths):
    write_rules(paths, *THREE)
    async with opened(context) as editor:
        await editor.press("d")
        shutil.rmtree(paths.folder)
        await editor.sees("policy.json is gone")
        assert [entry.id for entry in editor.app.main.rules.items] == ["b", "c"]
        paths.folder.mkdir(exist_ok=True)
        write_rules(paths, *THREE, rule("back", "deny", "w"))
        await editor.sees("back")
        await editor.apply()
    assert ids_on_disk(paths) == ["b", "c", "back"]


@flow
async def test_a_burst_of_outside_writes(context, paths):
    write_rules(paths, *THREE)
    async with opened(context) as editor:
        await editor.press("d")
        for number in range(200):
            paths.policy.write_text("{")
            write_rules(paths, *THREE, rule(f"n{number}", "deny", "w"))
            if number % 40 == 0:
                await editor.pilot.pause()
        await editor.sees("n199")
        await editor.apply()
    assert ids_on_disk(paths) == ["b", "c", "n199"]


@flow
async def test_a_runaway_regex_is_reported_and_the_editor_goes_on(context, paths):
    write_rules(paths, command_rule("a", "deny", "matches", "^(a+)+$"))
    async with opened(context) as editor:
        await editor.sees("slow regex")
        await editor.press("t")
        editor.app.main.bench.tests.input.text = "a" * 50 + "!"
        await editor.sees("ran out")


def test_a_closed_terminal_keeps_the_draft(context, paths):
    write_rules(paths, *THREE)
    keyboard, screen = pty.openpty()
    termios.tcsetwinsize(screen, (24, 80))
    with subprocess.Popen(ARMOR, stdin=screen, stdout=screen, stderr=screen) as editor:
        try:
            for wanted, keys in ((b"ACTIVE", b"d"), (b"not enforced yet", b"")):
                output = b""
                while wanted not in output:
                    assert select.select([keyboard], [], [], 30)[0], output
                    output += os.read(keyboard, 65536)
                os.write(keyboard, keys)
            os.close(keyboard)
            editor.send_signal(signal.SIGHUP)
            editor.wait(30)
        finally:
            editor.kill()
            os.close(screen)
    assert [entry.id for entry in Session(context).left_draft().policy.entries] == ["b", "c"]


def write_hostile_files(context):
    paths = context.paths
    hostile = rule(HOSTILE, "hold", "*", anyParam=HOSTILE, **{HOSTILE: HOSTILE})
    past = {
        "version": 1,
        "updatedBy": HOSTILE,
        "updatedAt": HOSTILE,
        "reason": HOSTILE,
        "policy": {"rules": [hostile]},
    }
    write_rules(paths, hostile, version=1, updatedBy=HOSTILE, history=[past])
    (paths.folder / "policy-tests.jsonl").write_text(
        json.dumps({"tool": "Bash", "input": {"command": HOSTILE}, "expect": "deny"})
    )
    (paths.folder / "command-policies.json").write_text(
        json.dumps({"definitions": [{"name": HOSTILE, "description": HOSTILE}]})
    )
    hook(payload(f"echo '{HOSTILE}'"))
    stage(context._replace(actor=AGENT._replace(name=HOSTILE)))
    assert not context.load(RULES).policy.errors


@flow
async def test_hostile_text_stays_text_on_every_screen(context):
    write_hostile_files(context)
    async with opened(context, (160, 40)) as editor:
        for keys in (
            "",
            "e",
            "escape c",
            "r",
            "escape w",
            "escape 2 e",
            "escape right_square_bracket",
            *["right_square_bracket"] * 3,
        ):
            await editor.press(keys)
            assert ("[b]x[/i]" in editor.text, "\x1b" in editor.text, "\u202e" in editor.text) == (
                True,
                False,
                False,
            ), keys


@pytest.mark.parametrize(
    "command",
    [
        "policy list",
        "policy view",
        "policy pending",
        "policy history",
        "command-policy list",
        "test",
        "check",
        "diff",
        "approvals",
        "replay",
    ],
)
def test_hostile_text_stays_text_in_the_shell(context, command):
    write_hostile_files(context)
    for flags in ([], ["--json"]):
        output = armor(*command.split(), *flags).stdout
        assert ("[b]x[/i]" in output, "\x1b" in output, "\u202e" in output) == (True, False, False)


@flow
async def test_a_broken_policy_claims_no_plugin_no_version_and_no_empty_history(context, paths):
    write_rules(paths, *THREE)
    paths.policy.write_text(json.dumps(on_disk(paths) | {"version": "x"}))
    async with opened(context, SMALL) as editor:
        await editor.sees("Mend it here")
        assert "plugin" not in editor.text and "v0" not in editor.text
        await editor.press("left_square_bracket")
        assert "show once that is mended" in editor.text
