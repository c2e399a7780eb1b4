import os
import time

from armor_tui.storage.policies import checked_copy
from tests.support import policies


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
