"""Operands that a role alone would misread, and arguments that must be respelled before they are sorted."""

import re

from armor_tui.acts.arguments import Arg
from armor_tui.acts.use import Use


def spilling(use: Use) -> None:
    """A wildcard as the first operand, or as a flag's value, may fill later places too: `uniq *.txt` writes."""
    use.by_entry()
    values = (flag.value for flag in use.flags if flag.value and flag.value in use.args)
    for arg in (*use.operands[:1], *values):
        if arg.is_glob:
            use.role(use.fields["operands"].split()[1].rstrip("."), arg)


def files_only(use: Use) -> None:
    """A URL is fetched, `@FILE` holds more arguments, and a pager's `+…` is a command."""
    for operand in list(use.operands):
        if re.match(r"[@+]|\w+://", operand.text):
            use.operands.remove(operand)
            if not re.fullmatch(r"\+(?:[GF]|\d+|/[\w .-]*)", operand.text):
                use.unknown(operand.text, operand.text)
    use.by_entry()


def names_only(use: Use) -> None:
    """A package that is named by a path, a URL or a macro can bring code that runs."""
    for operand in use.operands:
        if not re.fullmatch(r"[\w*][\w@+.*-]*(?<!\.rb)(?<!\.json)(?<!\.gz)", operand.text):
            use.unknown(operand.text, operand.text)
    use.by_entry()


def read_as(use: Use, args: list[Arg]) -> None:
    """Take the acts of these arguments in place of those found so far."""
    again = Use(use.name, args, use.folders, use.ground)
    again.read()
    use.acts[:] = again.acts
    use.sorted.written = again.sorted.written | use.sorted.written
    use.flags[:] = again.flags
