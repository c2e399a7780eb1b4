"""The command lines that the bundled catalogue gives as examples."""

from functools import lru_cache

from armor_tui.acts.catalogue import examples_of


@lru_cache(maxsize=4096)
def real_lines(start: str) -> list[tuple[str, str]]:
    """The catalogue's examples that start with these words, each with its acts."""
    words = start.split()
    return [each for each in examples_of("".join(words[:1])) if each[0].split()[: len(words)] == words]
