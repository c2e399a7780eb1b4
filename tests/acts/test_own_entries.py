"""Entries that a user adds to the catalogue."""

import json
import time

import pytest

from tests.agents.hooking import hook, payload, said
from tests.support import armor, rule, write_rules

ENTRY = '["frob list"]\ndoes = "read here"\nflags = "-a"\n'


@pytest.fixture
def own(paths, home, monkeypatch):
    write_rules(paths, rule("r", "allow", "@read"), rule("z", "hold", "*"))
    (folder := home / ".config/armor-tui/catalogue").mkdir(parents=True)
    return folder / "mine.toml"


def decisions(line):
    return json.loads(armor("test", line, "--json").stdout)["decision"], said(
        hook(payload(line), agent="claude")
    )[0]


@pytest.mark.parametrize(("ending", "encoding"), [("\n", "utf-8"), ("\r", "utf-8-sig"), ("\r\n", "utf-16")])
def test_an_entry_counts_until_it_is_removed(own, ending, encoding):
    own.write_bytes(ENTRY.replace("\n", ending).encode(encoding))
    time.sleep(0.1)
    assert [decisions(line) for line in ("frob list -a", "frob list -a", "frob list -b")] == [
        ("allow", "pass")
    ] * 2 + [("hold", "ask")]
    own.unlink()
    assert decisions("frob list -a") == ("hold", "ask")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ENTRY.replace("read here", "look"), "line 2: [frob list]: look is no kind of act"),
        (
            ENTRY.replace("flags", "flag"),
            "line 3: [frob list]: flag is no key of an entry. Did you mean flags?",
        ),
        (ENTRY + 'operands = "command"', "only a bundled entry"),
        (ENTRY + 'with."-o" = "write"', "line 4"),
        (ENTRY + "any_flag = yes", "line 4"),
    ],
)
def test_a_wrong_entry_names_its_place_and_loosens_nothing(own, text, cause):
    own.write_text(text)
    result = armor("test", "frob list")
    assert (result.returncode, "mine.toml" in result.stderr, cause in result.stderr) == (2, True, True), (
        result.stderr
    )
    assert said(hook(payload("frob list")))[0] == "deny"
