"""The commands about Command Policies and tickets."""

from functools import partial

from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.policy.command_policies import editing
from armor_tui.policy.command_policies.model import LEVELS, CommandPolicies, Definition, Mapping, one_a_line
from armor_tui.policy.language.commands import Edit, Form, Request, request
from armor_tui.policy.language.tokens import Cursor

_FORMAT = "commands"
_NAME = r"(?s)(?!--)\S.*"
_ONCE = ("--description", "--definition", "--level")
_OF_PATTERNS = ("--allow", "--block", "--drop")


def _flags(cursor: Cursor, *names: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {name: [] for name in names}
    while cursor.sees(names) or cursor.next:
        name = cursor.need({name: name for name in names})
        if name in _ONCE and found[name]:
            raise ArmorError(f"{name} is given twice. Keep one.")
        if name == "--level":
            found[name].append(cursor.need({level.lower(): level for level in LEVELS}, " or ".join(LEVELS)))
        else:
            found[name].append(
                ""
                if name == "--clear"
                else cursor.value(f"a value for {name}", r"(?s).*" if name in _ONCE else r"(?s).*\S.*")
            )
    return found | {name: list(one_a_line(found[name])) for name in _OF_PATTERNS if name in found}


def _description(flags: dict[str, list[str]]) -> dict[str, Json]:
    return {"description": flags["--description"][0]} if flags["--description"] else {}


def _add(cursor: Cursor) -> Edit:
    name = cursor.value("a name", _NAME)
    flags = _flags(cursor, "--allow", "--block", "--description")
    fields = {
        "name": name,
        **_description(flags),
        "allowList": flags["--allow"],
        "blockList": flags["--block"],
    }
    return Edit(partial(editing.put, old=None, sort=Definition, **fields), _FORMAT)


def _edit(cursor: Cursor) -> Edit:
    name = cursor.value("a definition's name", _NAME)
    flags = _flags(cursor, "--allow", "--block", "--drop", "--description")

    def apply(commands: CommandPolicies) -> CommandPolicies:
        old = editing.find(commands.definitions, name, "definition")
        assert isinstance(old, Definition)
        if old.error:
            raise ArmorError(f'Definition "{name}": {old.error} Mend it in `armor edit`.')
        for pattern in flags["--drop"]:
            if pattern not in old.allow + old.block:
                raise ArmorError(
                    f'Definition "{name}" has no pattern {pattern}. `armor command-policy list` shows them.'
                )
        lists = {
            key: list(
                dict.fromkeys([*(each for each in patterns if each not in flags["--drop"]), *flags[flag]])
            )
            for key, patterns, flag in (
                ("allowList", old.allow, "--allow"),
                ("blockList", old.block, "--block"),
            )
        }
        return editing.put(commands, old, Definition, **_description(flags), **lists)

    return Edit(apply, _FORMAT)


def _map(cursor: Cursor) -> Edit:
    name = cursor.value("a name for the mapping", _NAME)
    flags = _flags(cursor, "--definition", "--level", "--target", "--description")
    for flag in ("--definition", "--level"):
        if not flags[flag]:
            raise cursor.failure(flag)

    def apply(commands: CommandPolicies) -> CommandPolicies:
        definition = editing.find(commands.definitions, flags["--definition"][0], "definition")
        fields = {"policyId": definition.id, "level": flags["--level"][0], "targetIds": flags["--target"]}
        return editing.put(commands, None, Mapping, name=name, **_description(flags), **fields)

    return Edit(apply, _FORMAT)


def _switch(active: bool, cursor: Cursor) -> Edit:
    name = cursor.value("a mapping's name")
    return Edit(
        lambda commands: editing.put(
            commands, editing.find(commands.mappings, name, "mapping"), Mapping, isActive=active
        ),
        _FORMAT,
    )


def _remove(what: str, cursor: Cursor) -> Edit:
    name = cursor.value(f"a {what}'s name")
    return Edit(
        lambda commands: editing.remove(commands, editing.find(getattr(commands, f"{what}s"), name, what)),
        _FORMAT,
    )


def _ticket(cursor: Cursor) -> Request:
    if not cursor.next:
        return Request("ticket")
    return Request(
        "ticket", cursor.value("a ticket's id", _NAME), _flags(cursor, "--allow", "--block", "--clear")
    )


_PATTERNS = "[--allow REGEX]… [--block REGEX]…"
COMMAND_FORMS = (
    request("command-policy list", "", "show definitions, mappings and tickets"),
    Form("command-policy add", f"NAME [--description TEXT] {_PATTERNS}", "add a definition", _add),
    Form(
        "command-policy edit",
        f"NAME [--description TEXT] {_PATTERNS} [--drop REGEX]…",
        "change a definition",
        _edit,
    ),
    Form(
        "command-policy map",
        f"NAME --definition NAME --level {'|'.join(LEVELS)} [--target T]… [--description TEXT]",
        "apply a definition to a scope",
        _map,
    ),
    Form("command-policy enable", "MAPPING", "make a mapping active", partial(_switch, True)),
    Form("command-policy disable", "MAPPING", "make a mapping inactive", partial(_switch, False)),
    Form("command-policy unmap", "MAPPING", "remove a mapping", partial(_remove, "mapping")),
    Form(
        "command-policy remove",
        "NAME",
        "remove a definition that nothing maps",
        partial(_remove, "definition"),
    ),
    request("command-policy import", "FILE", "add DuploCloud's definitions and mappings"),
    request("command-policy history", "", "show past versions"),
    request("command-policy restore", "VERSION", "go back to a version from the history"),
    Form(
        "ticket",
        f"ID {_PATTERNS} [--clear]",
        "set a ticket's patterns at once (a person only), or list them",
        _ticket,
    ),
)
