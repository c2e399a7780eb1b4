"""Shells, and the builtins that set or print variables."""

import re

from armor_tui.acts.act import MADE, Act, Kind, Place
from armor_tui.acts.arguments import UNKNOWN
from armor_tui.acts.environment import may_be_passed, may_be_set
from armor_tui.acts.sensitive import is_secret_variable
from armor_tui.acts.use import Use


def script(use: Use) -> None:
    if use.has_script:
        use.does("harmless")
    elif use.has("-c", "-s") or not (file := next(iter(use.operands), use.input)):
        use.does("run unknown")
    else:
        use.role("read" if use.has("-n") else "script", file)
        for arg in use.operands[1:]:
            use.possible_read(arg)
        if use.operands[1:] and not use.has("-n"):
            use.named_like(use.operands[1].text)


def source(use: Use) -> None:
    for file in use.operands[:1] or [UNKNOWN]:
        use.role("read", file)
        use.role("script", file)


def declare(use: Use) -> None:
    if not use.operands or use.has("-p"):
        print_variables(use)
        return
    exports = use.name == "export" or use.has("-x")
    for arg in use.operands:
        name, equals, value = arg.text.partition("=")
        if not (may_be_passed if exports else may_be_set)(
            name.removesuffix("+"), arg.having(value if equals else MADE)
        ):
            use.unknown(f"{name}=", flag=name)
    use.does("harmless")


def fill(use: Use) -> None:
    """`read`, `unset` and the like, whose operands are variables."""
    for arg in (*use.operands, *use.values("-a")):
        if not may_be_set(arg.text, UNKNOWN):
            use.unknown(f"{arg.text}=", flag=arg.text)
    use.does("harmless")


def print_variables(use: Use) -> None:
    if not use.operands or any(arg.is_made or arg.is_glob for arg in use.operands):
        use.does("read unknown")
    use.add(*(Act(Kind.READ, Place.SECRETS) for arg in use.operands if is_secret_variable(arg.text)))
    use.does("harmless")


def set_options(use: Use) -> None:
    exports_all = any(
        arg.text == "allexport" or (arg.text[:1] == "-" and "a" in arg.text) for arg in use.args
    )
    use.does("read unknown" if not use.args else "unknown" if exports_all else "harmless")


def nothing(use: Use) -> None:
    """For a command that does what its entry says, whatever its arguments."""
    use.does(use.fields["does"])


def echo(use: Use) -> None:
    for arg in use.args:
        use.role("print", arg)
        # The shell lists a folder to expand a wildcard.
        if arg.is_glob and "/" in arg.text:
            use.role("read", arg)
    for name in use.values("-v"):
        if not may_be_set(name.text, UNKNOWN):
            use.unknown(f"{name.text}=", flag="-v")
    use.does("harmless")


def starter(use: Use) -> None:
    """`xargs` and `watch`. What they run is a command of its own, and `xargs -a` also reads a file."""
    for flag, file in zip(use.args, [*use.args[1:], UNKNOWN], strict=False):
        if found := re.fullmatch(r"(?:-[0oprtx]*a|--arg-file=?)(.*)", flag.text):
            use.role("read", flag.having(found[1]) if found[1] else file)
        if not flag.text.startswith("-") and not flag.text.isdigit() and "{" not in flag.text:
            break
    use.does("harmless")
