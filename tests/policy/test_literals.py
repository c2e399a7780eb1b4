"""A rule is passed over where a call lacks its literals, so a wrong one would lose a deny."""

from itertools import product

import pytest

from armor_tui.base import regex
from armor_tui.policy.rules import conditions
from armor_tui.policy.rules.guards import GUARDS
from armor_tui.policy.rules.literals import required

PIECES = (
    "",
    "[ b]",
    "[ b]*",
    " +",
    "(?: b)*?",
    "(?=b)",
    "(?!b)",
    r"\b",
    "(?:b+| ?)",
    "(?:B+|$)",
    ".",
    "b{0}",
    "[^b]",
)
TEXTS = ["".join(letters) for length in range(5) for letters in product("aAb ", repeat=length)]


def literals_of(pattern):
    return required(conditions.Test(conditions.Operator.MATCHES, pattern))


@pytest.mark.parametrize("second", PIECES)
def test_every_match_holds_a_text_of_each_set(second):
    for pattern in (f"a{second}{third}{end}" for third in PIECES for end in ("", "a")):
        matched = [text.lower() for text in TEXTS if regex.search(pattern, text)]
        for literals in literals_of(pattern):
            assert [text for text in matched if not any(each in text for each in literals)] == [], pattern


def test_a_short_word_is_looked_for_with_what_follows_it():
    assert {"rm ", "rm\t"} in literals_of(r"rm[ \t]+-r")


@pytest.mark.parametrize("line", ["cd app && make", "terraform-docs .", "cat format.py"])
def test_everyday_lines_are_spared_the_wipe_guard(line):
    (literals,) = literals_of(GUARDS["wipe"].command)
    assert not any(each in line for each in literals)
