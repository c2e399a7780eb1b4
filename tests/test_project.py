"""The wheel, and the parts of the docs that must follow the code."""

import os
import subprocess
import sys
import zipfile

from armor_tui.analysis.checks import CHECKS
from armor_tui.policy.language.parser import FORMS
from armor_tui.policy.rules.guards import GUARDS
from scripts.key_reference import key_reference
from tests.support import ROOT


def doc(name):
    return (ROOT / "docs" / f"{name}.md").read_text()


def test_the_key_reference_is_current():
    assert doc("keys") == key_reference(), "run `make docs`"


def test_every_check_guard_and_command_is_documented():
    assert [name for name in CHECKS if f"`{name}`" not in doc("checks")] == []
    assert [name for name in GUARDS if f"`{name}`" not in doc("rules")] == []
    assert [form.keywords for form in FORMS if form.keywords not in doc("commands")] == []


def test_the_wheel_carries_themes_and_samples(home):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", home], cwd=ROOT, check=True
    )
    zipfile.ZipFile(next(home.glob("*.whl"))).extractall(home / "site")
    program = (
        "import armor_tui.ui.app as app, armor_tui.workflow.demo as demo, armor_tui.storage.settings as settings, pathlib;"
        "print(pathlib.Path(app.__file__).with_name('armor.tcss').exists(), demo.bundled('themes').parent.name,"
        " len(settings.read_palettes()[0]), len(demo.sample_names()))"
    )
    result = subprocess.run(
        [sys.executable, "-c", program],
        env=os.environ | {"PYTHONPATH": "site"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert result.stdout.split() == ["True", "_bundled", "3", "7"]
