import subprocess
import sys

import pytest

from armor_tui.base.errors import ArmorError
from armor_tui.storage.policies.stamps import read_envelope, read_version
from tests.support import rule, write_rules


@pytest.mark.parametrize(
    ("written", "version"), [(3, 3), (3.0, 3), ("3", 3), (" 3.0 ", 3), (True, 1), (10**400, 10**400)]
)
def test_a_version_is_read_however_it_is_typed(written, version):
    read = read_envelope({"version": written}).version
    assert (read, type(read)) == (version, int)


@pytest.mark.parametrize(
    "fields",
    [
        *({"version": each} for each in (-1, 1.5, "v1", "nan", "inf", None, [])),
        {"updatedAt": 1},
        {"updatedBy": {}},
        {"history": {}},
    ],
)
def test_a_bad_stamp_names_its_key(fields):
    with pytest.raises(ArmorError, match=f'^"{next(iter(fields))}" must be'):
        read_envelope(fields)


@pytest.mark.parametrize("entry", [None, [], {"version": 1}, {"policy": {}, "reason": 1}])
def test_a_history_entry_that_cannot_be_shown_is_passed_over(entry):
    assert read_version(entry) is None


def test_the_editor_opens_a_policy_without_pydantic(paths):
    write_rules(paths, rule("a", "deny", "bash"))
    program = (
        "import sys; from armor_tui.agents.context import context_for; from armor_tui.ui.app import ArmorApp, Session;"
        "app = ArmorApp(Session(context_for(None))); print(app.session.active.rules.entries[0].id, 'pydantic' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "a False\n"
