"""Programs that either show the machine's state or change it, by the shape of their operands."""

import re
from itertools import pairwise

from armor_tui.acts.arguments import Arg
from armor_tui.acts.use import Use


def processes(use: Use) -> None:
    """`ps`. Among BSD's letters, an `e` shows each process's environment."""
    use.does("read system")
    for before, arg in pairwise([Arg(""), *use.args]):
        is_value = re.fullmatch(r"-[a-zA-Z]*[oOuUCGgt]|[a-zA-Z]*[oOkU]|--\w+", before.text)
        letters = r"w*ew*" if is_value and before.text not in ("--forest", "--headers") else r"[a-zA-Z]*e.*"
        if re.fullmatch(letters, arg.text) or "environ" in arg.text:
            use.does("read unknown", arg.text)
    # Linux takes a bundle with an `x` for BSD's letters, even after a dash.
    if use.has("-e") and use.has("-x"):
        use.does("read unknown", "-e")


def date(use: Use) -> None:
    for operand in use.operands:
        # macOS parses a date without setting the clock if it is given `-j`.
        if operand.text.startswith("+") or use.has("-j"):
            use.role("print", operand)
        else:
            use.does("admin", operand.text)
    use.does("harmless")


def settings(use: Use) -> None:
    """`sysctl`."""
    is_setting = any("=" in operand.text or operand.is_made for operand in use.operands)
    use.does("admin", "-w") if is_setting else use.does("read system")


def service(use: Use) -> None:
    words = " ".join(operand.text for operand in use.operands)
    use.does("read system" if re.fullmatch(r"(\w[\w@.-]* status)?", words) else "admin")


def manual(use: Use) -> None:
    use.does("read system")
    for operand in use.operands:
        if "/" in operand.text or operand.is_made:
            use.role("read", operand)


def tmux_listing(use: Use) -> None:
    """A format may run a command, as in `#(date)`, and may show a variable of the environment."""
    use.by_entry()
    for value in use.values("-F"):
        if not re.fullmatch(r"(?:#\{[a-z_]+\}|#[A-Z]|[^#;\0])*", value.text):
            use.unknown(value.text, "-F")


def pacman(use: Use) -> None:
    if use.has("-R", "--remove", "-c"):
        use.does("admin")
    elif use.has("-U", "--upgrade", "-y"):
        use.does("install")
    elif use.has("-S", "--sync"):
        use.does("read system" if use.has("-s", "-i", "-l") and not use.has("-u") else "install")
    elif use.has("-Q", "--query"):
        use.does("read system")
