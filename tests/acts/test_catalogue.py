"""The bundled entries are well formed, and do what their examples say."""

import tomllib
from collections import Counter
from itertools import product

import pytest

from armor_tui.acts.catalogue import FAMILIES, family_entries, family_text, with_likes_filled
from armor_tui.storage.catalogue import checked_entries
from tests.acts.reading import acts_of, listed


@pytest.mark.parametrize("family", FAMILIES)
def test_each_entry_is_well_formed_and_has_an_example(family):
    entries = checked_entries(family_text(family), is_bundled=True)
    assert entries
    assert [name for name, entry in entries.items() if not entry["examples"]] == []


@pytest.mark.parametrize("family", FAMILIES)
def test_entries_parsed_one_by_one_are_those_of_the_whole_file(family):
    whole = with_likes_filled(tomllib.loads(family_text(family)))
    assert list(family_entries(family).items()) == [
        (name, whole[name] | {"family": family}) for name in whole
    ]


@pytest.mark.parametrize("family", FAMILIES)
def test_the_examples(family):
    examples = [each for entry in family_entries(family).values() for each in entry["examples"].items()]
    wrong = [
        f"{line}: {sorted(acts_of(line))}, not {acts}"
        for line, acts in examples
        if acts_of(line) != listed(acts)
    ]
    assert not wrong, "\n".join(wrong)


def test_no_command_has_two_entries():
    names = (name for family in FAMILIES for name in family_entries(family))
    commands = Counter(
        words for name in names for words in product(*(word.split("|") for word in name.split()))
    )
    assert [" ".join(words) for words, times in commands.items() if times > 1] == []
