"""Wildcards for a regex that end where a shell command ends."""

# Within these, a separator ends no command.
_PROTECTED = r"""\\[^]|[<>]&|&>|'[^']*'|"(?:\\[^]|[^"\\])*\""""
_IN_A_WORD = rf"""(?:[^\s;&|'"\\(`]|{_PROTECTED}|\([^)]*\)|`[^`]*`)"""
_IN_A_COMMAND = rf"""(?:[^;&|\n'"\\]|{_PROTECTED})"""
# What follows may start inside quotes. Past a substitution, where the command ends is not known.
_LOOSE_END = r"""(?:'[^']*|"[^"]*)?(?:(?:[$<]\(|\$\{\w*[^\w}]|\$'|`).*)?"""


def any_in_a_command(quantifier: str = "*") -> str:
    """In the place of `.*`."""
    return _IN_A_COMMAND + quantifier + _LOOSE_END


def any_in_a_word(quantifier: str) -> str:
    """In the place of `\\S+`."""
    return _IN_A_WORD + quantifier
