"""Programs that change files, and whose operands are more than plain paths."""

import re

from armor_tui.acts.act import Kind
from armor_tui.acts.arguments import Arg
from armor_tui.acts.use import Use

_PLAIN_MODE = r"0*[01]?[0-7]{1,3}|(?:[ugoa]*(?:[+=][rwxXtugo]*|-[rwxXstugo]*)+(?:,|$))+"
_BLOCK_SETTINGS = "bs ibs obs cbs count skip seek iseek oseek conv iflag oflag status".split()


def add_mode(use: Use, mode: Arg) -> None:
    """A file that is setuid or setgid runs with its owner's rights."""
    if re.fullmatch(_PLAIN_MODE, mode.text):
        return
    if re.fullmatch(r"[0-7]+|[ugoarwxXst,+=-]+", mode.text):
        use.does("admin", mode.text)
    else:
        use.unknown(mode.text, mode.text)


def mode(use: Use) -> None:
    files = use.operands
    # In `chmod -x FILE`, the flag is the mode.
    if files and not use.has("-x", "-w", "-r"):
        add_mode(use, files[0])
        files = files[1:]
    for file in files:
        use.role("replace" if use.has("-R", "--recursive") else "write", file)


def blocks(use: Use) -> None:
    """`dd`."""
    for operand in use.operands:
        name, _, value = operand.text.partition("=")
        if name in ("if", "of"):
            use.path(Kind.READ if name == "if" else Kind.WRITE, operand.having(value))
        elif name not in _BLOCK_SETTINGS:
            use.unknown(operand.text, operand.text)
    if not use.acts:
        use.does("harmless")


def temporary(use: Use) -> None:
    """`mktemp`."""
    folders = use.values("-p", "--tmpdir")
    for template in use.operands or [Arg("tmp.XXXXXX")]:
        for folder in folders:
            use.path(Kind.WRITE, folder.having(f"{folder.text or '/tmp'}/{template.text}"))
        if not folders:
            is_in_temp = not use.operands or (use.has("-t", "--tmpdir") and template is use.operands[0])
            use.path(Kind.WRITE, template.having("/tmp/" * bool(is_in_temp) + template.text))


def pieces(use: Use) -> None:
    """`split`, whose second operand starts the names of the files that it writes."""
    for file in use.operands[:1]:
        use.role("read", file)
    for prefix in use.operands[1:] or [Arg("x")]:
        use.path(Kind.WRITE, Arg(f"{prefix.text}*", is_glob=True))


def converted(use: Use) -> None:
    """`pdftotext`, which writes beside its input unless it is told where."""
    use.by_entry()
    if len(use.operands) == 1 and (file := use.operands[0]).text != "-":
        use.role("write", file.having(file.text.removesuffix(".pdf") + ".txt"))
