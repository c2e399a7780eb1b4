import json

import pytest

from tests.support import armor, typed_rules, write_rules


@pytest.mark.parametrize(
    ("target", "has_config", "decision"),
    [
        ("pythons/python3.12", True, "allow"),
        ("pythons/python3.12", False, "hold"),
        ("bin/deploy", True, "hold"),
    ],
)
def test_only_an_environments_python_is_its_own_though_a_link(
    home, paths, monkeypatch, target, has_config, decision
):
    write_rules(paths, *(each.raw for each in typed_rules("policy template coding").entries))
    for folder in ("app/.git", "app/.venv/bin", "pythons", "bin"):
        (home / folder).mkdir(parents=True)
    (home / target).touch()
    (home / "app/.venv/bin/python").symlink_to(home / target)
    if has_config:
        (home / "app/.venv/pyvenv.cfg").touch()
    monkeypatch.chdir(home / "app")
    assert json.loads(armor("test", "--json", ".venv/bin/python -m pytest").stdout)["decision"] == decision
    assert json.loads(armor("test", "--json", ".venv/bin/python ~/bin/x.py").stdout)["decision"] == "hold"
