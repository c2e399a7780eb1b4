"""Changes that take their content from a file: the history, a profile, or an import; and tidying."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from armor_tui.analysis.settling import settled
from armor_tui.base.errors import ArmorError
from armor_tui.policy.command_policies import editing as command_editing
from armor_tui.policy.document import Doc
from armor_tui.policy.language.commands import Attached, Caveat, Edit, Request, TidyCaveat, TypedCommand
from armor_tui.policy.rules.from_json import fold
from armor_tui.policy.rules.rule import RuleSet
from armor_tui.policy.rules.twins import twins_of
from armor_tui.storage.catalogue import user_entries
from armor_tui.storage.decoding import decode, parse_json
from armor_tui.storage.files import read_required, writing
from armor_tui.storage.machine import this_machine
from armor_tui.storage.policies.formats import COMMANDS, RULES, PolicyFormat
from armor_tui.storage.policies.history import all_versions
from armor_tui.storage.policies.pending import read_proposal
from armor_tui.storage.policies.policy_file import from_bytes
from armor_tui.storage.policies.profiles import read_profile
from armor_tui.storage.policies.stamps import Version
from armor_tui.typed_commands.accepting import acceptance_edit
from armor_tui.workflow.context import Context
from armor_tui.workflow.importing import add_in_order

_IMPLIED = Attached(
    (
        TidyCaveat(
            "warning",
            "Now allowed, as the agent does with no entry: harmless calls, and reading in the project.",
        ),
    )
)


def replacement(policy_format: PolicyFormat[Doc], policy: Doc) -> Edit:
    return Edit(lambda current: current.with_entries(policy.entries), policy_format.name)


def policy_of(policy_format: PolicyFormat[Doc], version: Version) -> Doc:
    try:
        return policy_format.read(version.policy)
    except ArmorError as error:
        raise ArmorError(f"Version {version.version} in the history cannot be understood: {error}") from error


def _restore(context: Context, number: str, policy_format: PolicyFormat[Any] = RULES) -> Edit:
    if context.paths.is_shared:
        raise ArmorError(
            "git keeps the history of a shared file. Restore it with `git restore --source REF`."
        )
    if (stored := context.load(policy_format)).protected:
        stored.require_sound()
    versions = all_versions(context.paths, stored)
    for version in reversed(versions):
        if str(version.version) == number.lower().removeprefix("v"):
            return replacement(policy_format, policy_of(policy_format, version))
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


def _is_a_policy(data: bytes) -> bool:
    try:
        content = parse_json(decode(data))
    except ArmorError:
        return False
    keys = set(map(fold, content)) if isinstance(content, dict) else set()
    return "rules" in keys or (bool(keys & {"policy", "schemaversion"}) and "permissions" not in keys)


def _import_policy(imported: RuleSet, path: Path) -> Edit:
    from armor_tui.analysis.checks.unknown_key import unread_keys

    if imported.errors:
        raise ArmorError(f"{path}: {imported.errors[0]}")
    caveats = (
        Caveat("warning", f'Not imported: the key "{key}", which no enforcer reads.')
        for key in unread_keys(imported)
    )
    return Edit(partial(add_in_order, imported), attached=Attached(tuple(caveats)))


def less_what_is_needless(context: Context, edit: Edit) -> Edit:
    from armor_tui.analysis.tidy.absorbing import without_absorbed

    machine, keeps_text = this_machine(user_entries()), context.has_plugin(context.paths)

    def apply(rules: RuleSet) -> RuleSet:
        imported = edit.apply(rules)
        twins = {} if keeps_text else twins_of(imported)
        needed = (rule for rule in imported.entries if rule not in twins or rule in rules.positions)
        return without_absorbed(rules, imported.with_entries(needed), machine, keeps_text=keeps_text)

    return edit._replace(apply=apply)


def _import_rules(context: Context, file: str) -> Edit:
    assert context.read_import
    path = Path(os.path.expanduser(file))
    data = read_required(path)
    if _is_a_policy(data):
        return _import_policy(from_bytes(RULES, path, data).policy, path)
    if path.is_file():
        return less_what_is_needless(context, context.read_import(path))
    # A pipe can be read only once.
    with writing(path), TemporaryDirectory() as folder:
        copy = Path(folder, path.name)
        copy.write_bytes(data)
        try:
            return less_what_is_needless(context, context.read_import(copy))
        except ArmorError as error:
            raise ArmorError(str(error).replace(str(copy), str(path))) from error


_SOURCES: dict[str, Callable[[Context, str], Edit]] = {
    "policy import": _import_rules,
    "command-policy import": _import_commands,
    "command-policy restore": partial(_restore, policy_format=COMMANDS),
    "policy restore": _restore,
    "profile switch": lambda context, name: replacement(RULES, read_profile(context.paths, name)),
}


def _staged_or_active(context: Context) -> RuleSet:
    base = context.load(RULES)
    with suppress(ArmorError):
        waiting = read_proposal(context.paths, RULES)
        if waiting and not waiting.obstacle(base, context.clock()):
            return waiting.policy
    return base.policy


def tidying(context: Context, draft: RuleSet | None, imports: Sequence[Edit] = ()) -> Edit:
    """Tidies rules that have these imports already, and adds what their agents allow with no entry."""
    return _then_tidied(context, Edit(lambda rules: rules), draft, imports)


def _then_tidied(context: Context, first: Edit, draft: RuleSet | None, imports: Sequence[Edit]) -> Edit:
    from armor_tui.analysis.tidy import tidy

    machine, keeps_text = this_machine(user_entries()), context.has_plugin(context.paths)

    @lru_cache(maxsize=1)
    def outcome(rules: RuleSet) -> tuple[RuleSet, Attached]:
        changed = first.apply(rules)
        if changed.errors:
            raise ArmorError(f"{changed.errors[0]} Mend that first, in `armor edit`.")
        fuller = changed
        for edit in () if keeps_text else imports:
            fuller = edit.implied(fuller) if edit.implied else fuller
        tidied, attached = tidy(fuller, machine, keeps_text=keeps_text)
        return tidied, attached if fuller.entries == changed.entries else _IMPLIED.joined(attached)

    _, attached = outcome(draft or _staged_or_active(context))
    return Edit(lambda rules: outcome(rules)[0], attached=first.attached.joined(attached))


def resolve(context: Context, command: TypedCommand, draft: RuleSet | None = None) -> Edit | Request:
    """The command's change, or its request if it changes no policy.

    What tidying reports depends on the rules: `draft`, or else those that a change would be staged on.
    """
    action = command.action
    if isinstance(action, Request) and action.verb == "policy tidy":
        return tidying(context, draft)
    if isinstance(action, Request) and action.verb in ("policy accept", "policy unaccept"):
        return acceptance_edit(context, action)
    if isinstance(action, Request) and action.verb in _SOURCES:
        edit = _SOURCES[action.verb](context, action.argument or "")
        return _then_tidied(context, edit, draft, [edit]) if "--tidy" in action.flags else edit
    return settled(action) if isinstance(action, Edit) else action
