import os
import time

from armor_tui.storage.policies import checked_copy
from tests.support import command_rule, policies


def test_the_copy_does_not_outlive_a_change_of_our_code(paths, tmp_path, monkeypatch):
    module = tmp_path / "package" / "policy" / "reading.py"
    module.parent.mkdir(parents=True)
    monkeypatch.setattr(checked_copy, "PACKAGE_FOLDER", str(tmp_path / "package"))
    checks = []
    for text in ("a = 1", "a = 2"):
        module.write_text(text)
        os.utime(module, (0, 0))
        time.sleep(0.1)
        for _ in range(2):
            checked_copy.load_policies(paths, lambda text=text: checks.append(text) or policies())
    assert checks == ["a = 1", "a = 2"]


def test_a_damaged_copy_is_made_again(paths):
    checked = policies(command_rule("a", "deny", "matches", "^rm "))
    time.sleep(0.1)
    checked_copy.load_policies(paths, lambda: checked)
    copy = paths.private / "checked" / "policy.json"
    whole = copy.read_bytes()
    assert checked_copy.load_policies(paths, lambda: checked) is not checked
    copy.write_bytes(whole.replace(b"$matches", b"$matchez"))
    assert checked_copy.load_policies(paths, lambda: checked) is checked
    assert copy.read_bytes() == whole
