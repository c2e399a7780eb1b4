"""Pictures of the screens. `pytest --snapshot-update` accepts a change to them."""

import subprocess
from datetime import date

import pytest

from armor_tui.sandbox.calls import plan_for
from armor_tui.sandbox.profile import Access, Area, Profile
from armor_tui.ui.app import ArmorApp
from armor_tui.workflow.session import Session
from tests.a_day import a_day
from tests.support import AGENT, CASES
from tests.ui.driver import Editor, use_sample
from tests.workflow.test_lifecycle import stage

WIDE, SMALL = (110, 32), (80, 24)
SCREENS = {
    "rules": ("everyday", WIDE, ""),
    "small": ("everyday", SMALL, "j j j space"),
    "empty": (None, SMALL, ""),
    "set-up": (None, WIDE, "enter"),
    "form": ("everyday", SMALL, "j j j j j e"),
    "act-form": ("coding", SMALL, "a w r i t i tab tab m i g r a t i o n s"),
    "coding": ("coding", SMALL, ""),
    "access": ("coding", SMALL, "right_square_bracket"),
    "trying": ("everyday", SMALL, "t l s semicolon m a k e"),
    "review": ("everyday", WIDE, "j j j d c A"),
    "small-review": ("mcp-servers", SMALL, "J c"),
    "commands": ("layered", WIDE, "right_square_bracket right_square_bracket 2 j j j"),
    "guards": ("read-only", WIDE, "b j"),
    "history": ("payments", WIDE, "j space space c A y e s enter left_square_bracket"),
    "light": ("infrastructure", WIDE, "ctrl+t G enter"),
    "help": ("everyday", SMALL, "question_mark"),
}


def compare(snap_compare, context, size, keys):
    async def arrive(pilot):
        editor = Editor(pilot)
        await editor.settle()
        await editor.press(keys)
        pilot.app.clear_notifications()
        await editor.settle()

    return snap_compare(ArmorApp(Session(context)), terminal_size=size, run_before=arrive)


@pytest.fixture(autouse=True)
def fixed_proposal_id(monkeypatch):
    monkeypatch.setattr("armor_tui.storage.policies.pending.token_hex", lambda _: "3fa9c21e")


@pytest.fixture(autouse=True)
def fixed_profile(monkeypatch, home):
    """A real one lists the folders of the machine that runs the test."""
    areas = (
        Area("/", Access.READ_ONLY, "rule #1"),
        Area(f"{home}/.cache", Access.WRITABLE, "a package manager's cache"),
        Area(f"{home}/.ssh", Access.HIDDEN, "rule #2"),
    )

    def plan(*given):
        real = plan_for(*given)
        return real._replace(profile=Profile(areas)) if real and real.profile else real

    monkeypatch.setattr("armor_tui.views.sandbox.plan_for", plan)


@pytest.mark.parametrize("name", SCREENS)
def test_screen(snap_compare, context, name):
    sample, size, keys = SCREENS[name]
    if sample:
        use_sample(context.paths, sample)
    assert compare(snap_compare, context, size, keys)


def test_alerts(snap_compare, context):
    stage(context._replace(actor=AGENT))
    context.paths.policy.write_text('{"rules": [],}')
    assert compare(snap_compare, context, SMALL, "")


@pytest.mark.parametrize("size", [SMALL, WIDE], ids=["small", "wide"])
def test_activity(snap_compare, context, home, monkeypatch, size):
    subprocess.run(["bash", CASES / "made_up_home.sh", home], check=True)
    use_sample(context.paths, "coding")
    monkeypatch.chdir(home / "app")
    monkeypatch.setattr(
        "armor_tui.views.activity.local_time", lambda _, form: {"%F": f"{date.today()}"}.get(form, "09:12")
    )
    a_day(home)
    assert compare(snap_compare, context, size, "left_square_bracket left_square_bracket")
