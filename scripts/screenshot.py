"""Writes the README's screenshot: the demo, with an allow drafted above the deny of forced pushes."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from armor_tui.policy.language.parser import parse
from armor_tui.ui.app import ArmorApp
from armor_tui.workflow.actor import Actor
from armor_tui.workflow.context import Context
from armor_tui.workflow.demo import scratch_sample
from armor_tui.workflow.session import Session


async def screenshot() -> str:
    with scratch_sample("coding") as paths:
        session = Session(Context(paths, Actor("person:demo")))
        edit = parse('policy add allow command "git push"').action
        session.rules.edit(edit.apply(session.rules.draft.policy))
        app = ArmorApp(session, "coding")
        async with app.run_test(size=(120, 34)) as pilot:
            await pilot.press("2", "j", "j", "j", "1")
            while app.state.is_assessing:
                await pilot.pause(0.05)
            await pilot.pause()
            return app.export_screenshot()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as config:
        os.environ["XDG_CONFIG_HOME"] = config
        os.environ.pop("NO_COLOR", None)
        # A README's picture cannot load fonts from elsewhere.
        picture = re.sub(r"\s*@font-face \{.*?\}", "", asyncio.run(screenshot()), flags=re.DOTALL)
    (Path(__file__).parent.parent / "docs" / "editor.svg").write_text(picture, encoding="utf-8")
