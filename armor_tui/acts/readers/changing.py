"""Programs that copy, move, link or change files."""

import posixpath
import re
from collections.abc import Iterator

from armor_tui.acts.act import Kind
from armor_tui.acts.arguments import Arg
from armor_tui.acts.ground import is_within
from armor_tui.acts.places import path_acts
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


def copy(use: Use) -> None:
    is_tree = bool(use.has("-r", "-R", "-a", "--recursive", "--archive"))
    for source, landings in _journeys(use, copies_contents=is_tree):
        use.path(Kind.READ, source)
        if flag := use.has("-l", "-s", "--link", "--symbolic-link"):
            use.path(Kind.WRITE, source, flag, is_tree=True)
        for landing in landings:
            _land(use, landing, is_tree=is_tree)


def move(use: Use) -> None:
    for source, landings in _journeys(use):
        stays = all(use.places(landing) == use.places(source) for landing in landings)
        _read_if_secret(use, source)
        use.role(
            "replace" if stays else "delete", source.having(source.text if source.text != "-" else "./-")
        )
        for landing in landings:
            _land(use, landing, is_tree=True)


def link(use: Use) -> None:
    is_from_link = use.has("-s", "--symbolic") and not use.has("-r", "--relative")
    for source, landings in _journeys(use, default=Arg(".")):
        for landing in landings:
            use.path(Kind.WRITE, landing, is_tree=True)
            target = source
            if is_from_link and not source.text.startswith(("/", "~")):
                target = source.having(posixpath.join(posixpath.dirname(landing.text), source.text))
            # Whatever is written to the link later is written to its target.
            use.path(Kind.WRITE, target, is_tree=True)
            _read_if_secret(use, target)


def install(use: Use) -> None:
    for mode in use.values("-m", "--mode"):
        add_mode(use, mode)
    if use.has("-d", "--directory"):
        for folder in use.operands:
            use.path(Kind.WRITE, folder)
    else:
        copy(use)


def _journeys(
    use: Use, *, copies_contents: bool = False, default: Arg | None = None
) -> Iterator[tuple[Arg, list[Arg]]]:
    """Each source, with the paths at which it may land."""
    sources, named = use.operands, use.values("-t", "--target-directory")
    if named:
        destinations = named
    elif len(sources) > 1:
        sources, destinations = sources[:-1], sources[-1:]
    else:
        # One wildcard may stand for both a source and the destination.
        destinations = [default] if default else [source for source in sources if source.is_glob]
    if not destinations or any(each.is_glob for each in destinations):
        use.unknown(use.name, use.name)
    for destination in destinations:
        is_folder = bool(named or sources[1:]) or _is_a_folder(use, destination)
        for source in sources:
            # macOS copies what is in `src/`, and GNU the folder itself.
            is_contents = copies_contents and source.text.endswith(("/", "/*"))
            if use.has("-T", "--no-target-directory") or destination.text == "/dev/null":
                yield source, [destination]
            else:
                itself = [destination] if is_contents or not is_folder else []
                yield source, [*itself, *_inside(use, destination, source)]


def _is_a_folder(use: Use, arg: Arg) -> bool:
    known = (use.ground.root or use.ground.cwd, use.ground.machine.home, *use.ground.machine.temp)
    return posixpath.basename(arg.text) in (".", "..") or all(
        any(is_within(folder, path) for folder in known) for path in use.paths(arg)
    )


def _inside(use: Use, folder: Arg, source: Arg) -> list[Arg]:
    if use.has("--parents"):
        names = use.paths(source) if source.text.startswith("~") else [source.text]
    elif posixpath.basename(source.text.rstrip("/")) in (".", ".."):
        names = ["."]
    else:
        names = [posixpath.basename(path) for path in use.paths(source)]
    return [Arg(f"{folder.text.rstrip('/')}/{name}", source.is_glob or folder.is_glob) for name in names]


def _land(use: Use, landing: Arg, *, is_tree: bool) -> None:
    use.path(Kind.WRITE, landing, is_tree=is_tree)
    root, resolve = use.ground.root, use.ground.machine.resolve
    paths = () if landing.is_made else use.paths(landing)
    if is_tree and root and any(is_within(resolve(root), resolve(path)) for path in paths if path[0] == "/"):
        # The tree could hold a `.git`.
        use.does("write unknown")


def _read_if_secret(use: Use, source: Arg) -> None:
    """Under another name, a secret could be read freely."""
    use.add(*(act for act in path_acts(Kind.READ, source, use.folders, use.ground) if act.is_second))
