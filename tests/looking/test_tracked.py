"""What git tracks is found in every form of its index."""

import subprocess

import pytest

from armor_tui.acts.location import location_of
from armor_tui.acts.repository import tracked
from armor_tui.storage.machine import this_machine

FILES = (".env.example", "config/a.key", "config/b.key", "café/x.key")


@pytest.fixture
def app(home):
    subprocess.run(["git", "init", "-q", home / "app"], check=True)
    for name in FILES:
        (home / "app" / name).parent.mkdir(exist_ok=True)
        (home / "app" / name).touch()
    subprocess.run(["git", "-C", home / "app", "add", "-A"], check=True)
    return home / "app"


@pytest.mark.parametrize("form", ["--index-version=2", "--index-version=4", "--split-index"])
def test_a_tracked_file_is_found(app, form):
    subprocess.run(["git", "-C", app, "update-index", *form.split("=")], check=True)
    location = location_of(this_machine(), str(app))
    for name in FILES:
        assert tracked([f"{app}/{name}"], location) == {f"{app}/{name}"}
    assert tracked([f"{app}/config"], location) == {f"{app}/config/a.key", f"{app}/config/b.key"}
    assert tracked([f"{app}/.env"], location) == set()


def test_git_is_not_started_for_a_name_that_the_index_lacks(app):
    machine = this_machine()._replace(git=lambda *words: pytest.fail(f"git was started: {words}"))
    assert tracked([f"{app}/.env"], location_of(machine, str(app))) == set()
