"""Programs that their entries describe, but for an operand of some special shape."""

import re

from armor_tui.acts.use import Use


def spilling(use: Use) -> None:
    """A wildcard in the first place may fill the second too: `uniq *.txt` writes a file."""
    use.by_entry()
    if use.operands and use.operands[0].is_glob:
        use.role(use.fields["operands"].split()[1].rstrip("."), use.operands[0])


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
