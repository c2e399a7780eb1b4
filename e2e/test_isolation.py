import os

import pytest

from e2e.isolation import OUTER_NETWORK, NotIsolated, current_network, start


@pytest.mark.parametrize("unshared", ["never", "in vain"])
def test_nothing_starts_outside_the_namespace(home, monkeypatch, unshared):
    if unshared == "never":
        monkeypatch.delenv(OUTER_NETWORK)
    else:
        monkeypatch.setenv(OUTER_NETWORK, current_network())
    with pytest.raises(NotIsolated), start(["touch", "started"], home, home) as process:
        process.wait()
    assert not (home / "started").exists()


def test_a_program_starts_in_another_network_and_inherits_no_variable(home):
    with start(["readlink", "/proc/self/ns/net"], home, home) as process:
        assert process.stdout.read().strip() == current_network() != os.environ[OUTER_NETWORK]
    with start(["env"], home, home) as process:
        assert {line.partition("=")[0] for line in process.stdout} == {"HOME", "PATH", "SHELL", "TMPDIR"}
