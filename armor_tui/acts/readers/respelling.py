"""For a program whose arguments must be put in the usual form before its entry can sort them."""

from armor_tui.acts.arguments import Arg
from armor_tui.acts.use import Use


def read_as(use: Use, args: list[Arg]) -> None:
    """Take the acts of these arguments in place of those found so far."""
    again = Use(use.name, args, use.folders, use.ground)
    again.read()
    use.acts[:] = again.acts
    use.sorted.written = again.sorted.written | use.sorted.written
    use.flags[:] = again.flags
