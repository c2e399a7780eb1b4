"""Changes that take their content from a file: the history, a profile, or an import."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from armor_tui.policy import command_editing
from armor_tui.policy.entries import Document
from armor_tui.policy.errors import ArmorError
from armor_tui.policy.language.commands import Command, Edit, Request
from armor_tui.storage.decoding import decode, parse_json
from armor_tui.storage.files import read_required
from armor_tui.storage.history import Version, all_versions
from armor_tui.storage.kinds import COMMANDS, RULES, Kind
from armor_tui.storage.profiles import read_profile
from armor_tui.workflow.context import Context


def replacement(kind: Kind, policy: Document) -> Edit:
    return Edit(lambda current: current.with_entries(policy.entries), kind.name)


def policy_of(kind: Kind, version: Version) -> Document:
    try:
        policy: Document = kind.read(version.policy)
    except ArmorError as error:
        raise ArmorError(f"Version {version.version} in the history cannot be understood: {error}") from error
    return policy


def _restore(context: Context, number: str, kind: Kind = RULES) -> Edit:
    versions = all_versions(context.paths, context.load(kind))
    for version in reversed(versions):
        if str(version.version) == number.lower().removeprefix("v"):
            return replacement(kind, policy_of(kind, version))
    known = (
        f"It has versions {versions[0].version} to {versions[-1].version}." if versions else "It is empty."
    )
    raise ArmorError(f"The history has no version {number}. {known}")


def _import_commands(_context: Context, file: str) -> Edit:
    data = read_required(Path(os.path.expanduser(file)))
    try:
        entries = command_editing.read_export(parse_json(decode(data)))
    except ArmorError as error:
        raise ArmorError(f"{file}: {error}") from error
    if not entries:
        raise ArmorError(
            f"{file}: it holds no definition (allowList, blockList) and no mapping (policyId, level)."
        )
    return Edit(partial(command_editing.merge, imported=entries), COMMANDS.name)


def _import_rules(context: Context, file: str) -> Edit:
    assert context.read_import
    return context.read_import(Path(os.path.expanduser(file)))


_SOURCES: dict[str, Callable[[Context, str], Edit]] = {
    "policy import": _import_rules,
    "command-policy import": _import_commands,
    "command-policy restore": partial(_restore, kind=COMMANDS),
    "policy restore": _restore,
    "profile switch": lambda context, name: replacement(RULES, read_profile(context.paths, name)),
}


def resolve(context: Context, command: Command) -> Edit | Request:
    """The command's change, or its request if it changes no policy."""
    action = command.action
    if isinstance(action, Request) and action.verb in _SOURCES:
        return _SOURCES[action.verb](context, action.argument or "")
    return action
