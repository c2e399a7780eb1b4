"""Writes docs/keys.md from the key table."""

from pathlib import Path

from armor_tui.ui.keys import GROUPS, Action, Keymap

_HEADING = """\
# Keys

`make docs` generates this page from the key table. To rebind a key, use its action's name in
[the settings](editor.md#themes-and-keys).
"""


def key_reference() -> str:
    keymap, lines = Keymap({}), [_HEADING]
    for title in GROUPS:
        lines += [f"## {title}", "", "| Keys | Does | Action |", "|---|---|---|"]
        for action in (action for action in Action if action.group == title):
            keys = " ".join(f"`{key}`" for key in keymap.keys(action))
            lines.append(f"| {keys} | {action.purpose} | `{action.id}` |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    (Path(__file__).parent.parent / "docs" / "keys.md").write_text(key_reference(), encoding="utf-8")
