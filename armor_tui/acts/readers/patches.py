"""Codex's patches, whether they come through its tool or as a shell command."""

import re

from armor_tui.acts.act import MADE, Kind, Place
from armor_tui.acts.arguments import UNKNOWN, Arg
from armor_tui.acts.use import Use


def add_patch(use: Use, patch: str) -> None:
    headers = re.findall(r"(?m)^\s*\*\*\* (\w+ File|Move to):[ \t]*(.*?)\s*$", patch)
    source = UNKNOWN
    for verb, name in headers or [("Update File", MADE)]:
        path = Arg(name) if name and MADE not in name else UNKNOWN
        use.path(Kind.DELETE if verb == "Delete File" else Kind.WRITE, path)
        if verb == "Move to" and Place.PROJECT in use.places(source) and use.places(path) != {Place.PROJECT}:
            use.path(Kind.DELETE, source)
        source = path


def read(use: Use) -> None:
    patch = "\n".join([*(arg.text for arg in use.args), *use.bodies])
    add_patch(use, re.sub(r"(?m)^(\s*\*\*\* [\w ]+:).*[$`].*", rf"\1 {MADE}", patch))
    # An expansion in an unquoted here-document could bring further files.
    if MADE in patch or use.has_made_input:
        use.does("write unknown")
