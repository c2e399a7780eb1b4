"""The `permissions` of Claude Code's settings."""

import re
from pathlib import Path

from armor_tui.agents.imported import Imported
from armor_tui.base import js
from armor_tui.base.errors import ArmorError
from armor_tui.policy.language.commands import Caveat
from armor_tui.policy.rules.conditions import COMMAND, HasText, Operator, Test
from armor_tui.policy.rules.editing import make_rule
from armor_tui.policy.rules.from_json import respell_keys
from armor_tui.policy.rules.mcp_servers import spellings
from armor_tui.policy.rules.patterns import Glob, Host, Starred
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.policy.tools import SHELL, canonical

_LISTS = {"deny": Effect.DENY, "ask": Effect.HOLD, "allow": Effect.ALLOW}
_PATH_KEYS = {"notebookedit": "notebook_path", "notebookread": "notebook_path"} | dict.fromkeys(
    ("grep", "glob", "ls"), "path"
)
_PATH_KEYS |= dict.fromkeys(("read", "edit", "write", "multiedit"), "file_path")
# An Edit entry is for every tool that changes files.
_WRITERS = {"edit": ("edit", "write", "notebookedit"), "write": ("write",), "multiedit": ("multiedit",)}


def read(settings: js.Json, path: Path) -> Imported:
    permissions = (
        respell_keys(settings, ("permissions",)).get("permissions") if isinstance(settings, dict) else None
    )
    if not isinstance(permissions, dict):
        raise ArmorError(
            'it has no "permissions". Import takes Claude Code\'s settings.json, or a .rules file of Codex.'
        )
    imported = Imported()
    for key, entries in respell_keys(permissions, tuple(_LISTS)).items():
        if key not in _LISTS:
            imported.caveats.append(
                Caveat("note", f'Not imported: "{key}": only allow, ask and deny become rules.')
            )
            continue
        for entry in entries if isinstance(entries, list) else filter(None, [entries]):
            try:
                imported.rules += _rules(_LISTS[key], entry, path, imported)
            except ArmorError as error:
                imported.lose(_LISTS[key], entry if isinstance(entry, str) else js.dumps(entry), str(error))
    return imported


def _matching(effect: Effect, tool: str, key: str, pattern: str) -> Rule:
    return make_rule(effect, tool, [HasText((key,), (Test(Operator.MATCHES, pattern),))])


def _rules(effect: Effect, entry: js.Json, path: Path, imported: Imported) -> list[Rule]:
    parts = (
        re.fullmatch(r"(?s)([\w.-]+\*?|\*)(?:\((.+)\))?", entry.strip()) if isinstance(entry, str) else None
    )
    if not parts:
        raise ArmorError(
            "it is malformed. An entry is Tool or Tool(specifier), with nothing after the bracket."
        )
    tool, specifier = canonical(parts[1]), (parts[2] or "*").strip()
    if specifier in ("*", "domain:*") or (
        specifier == "**" and (tool not in _WRITERS or effect is not Effect.ALLOW)
    ):
        is_server = tool.startswith("mcp__") and tool.count("__") == 1 and not tool.endswith("*")
        tools = (
            (*_WRITERS[tool], "apply_patch")
            if tool in _WRITERS
            else spellings(effect, tool + "__*" * is_server)
        )
        return [make_rule(effect, name) for name in tools]
    if tool == SHELL:
        test = _shell_test(specifier)
        if effect is Effect.ALLOW and test.operator == Operator.MATCHES:
            imported.mind_case(entry, specifier.removesuffix(":*"))
        return [make_rule(effect, SHELL, [HasText(COMMAND, (test,))])]
    if tool == "webfetch" and specifier.startswith("domain:"):
        host = Host(specifier.removeprefix("domain:"), guards=effect is not Effect.ALLOW)
        return [_matching(effect, tool, "url", host.regex)]
    if tool not in _PATH_KEYS:
        raise ArmorError(f"what {parts[1]} does with a specifier cannot be said in a rule.")
    glob = _glob(effect, specifier, path)
    tools = _WRITERS.get(tool, (tool,))
    if tool == "read" and effect is not Effect.ALLOW:
        tools = ("read", "grep", "glob")
        imported.caveats.append(
            Caveat(
                "note",
                "A guarded Read path covers Read, Grep and Glob, but no search of a folder above it and no shell command.",
            )
        )
    rules = [_matching(effect, name, _PATH_KEYS[name], glob.regex) for name in tools]
    if tool in _WRITERS and effect is Effect.ALLOW:
        imported.caveats.append(
            Caveat("note", "Allowed edit paths do not cover apply_patch: one patch can change many files.")
        )
    elif tool in _WRITERS:
        rules.append(_matching(effect, "apply_patch", "command", glob._replace(in_patch=True).regex))
    return rules


def _shell_test(specifier: str) -> Test:
    if "*" not in specifier:
        return Test(Operator.EQUALS, specifier)
    prefix = re.sub(r"[: ]\*$", "", specifier)
    return Test(Operator.MATCHES, Starred(prefix, is_prefix=prefix != specifier).regex)


def _glob(effect: Effect, text: str, settings: Path) -> Glob:
    """An allow may match less than Claude Code's does, and a deny or hold more, but never the reverse."""
    glob = Glob(text, guards=effect is not Effect.ALLOW)
    if not glob.can_be_written:
        raise ArmorError("its path depends on the folder that the agent works in, which a rule cannot see.")
    folders = {"~/": str(Path.home()), "/": str(settings.parent.parent).rstrip("/")}
    return glob._replace(folder=folders.get(glob.anchor, ""))
