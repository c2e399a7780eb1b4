"""The wheel, and the parts of the docs that must follow the code."""

import json
import os
import re
import shlex
import subprocess
import sys
import zipfile

from armor_tui.analysis.checks import CHECKS
from armor_tui.policy.language.parser import FORMS
from armor_tui.policy.rules.guards import GUARDS
from scripts.key_reference import key_reference
from tests.support import CASES, ROOT, armor


def doc(name):
    return (ROOT / "docs" / f"{name}.md").read_text()


def test_the_key_reference_is_current():
    assert doc("keys") == key_reference(), "run `make docs`"


def test_every_check_guard_and_command_is_documented():
    assert [name for name in CHECKS if f"`{name}`" not in doc("checks")] == []
    assert [name for name in GUARDS if f"`{name}`" not in doc("rules")] == []
    assert [form.keywords for form in FORMS if form.keywords not in doc("commands")] == []


def test_every_link_in_the_docs_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.+)", page.read_text())
        return {"", *(re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings)}

    broken = []
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        for name, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
            target = page.parent / name if name else page
            if not target.exists() or (target.suffix == ".md" and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []


def test_every_command_in_the_guide_works(home, monkeypatch):
    subprocess.run(["bash", CASES / "made_up_home.sh", home], check=True)
    monkeypatch.chdir(home / "app")
    verdicts = []
    for line in re.findall(r"(?m)^    armor (.+)", doc("guide")):
        result = armor(*shlex.split(line), terminal=True, stdin="y\n")
        assert result.returncode == 0, f"{line}: {result.stdout}{result.stderr}"
        if line.startswith("test "):
            verdicts.append(json.loads(armor(*shlex.split(line), "--json").stdout)["decision"])
    assert verdicts == ["hold", "allow", "deny", "deny"]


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
