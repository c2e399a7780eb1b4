"""The kinds of policy file. Each goes through the same draft, stage, confirm and history."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from armor_tui.base.js import Json, fingerprint
from armor_tui.policy.command_policies.model import CommandPolicies, read_command_policies
from armor_tui.policy.judging import plugin
from armor_tui.policy.rules.from_json import read_rules
from armor_tui.policy.rules.rule import RuleSet
from armor_tui.storage import paths as names
from armor_tui.storage.paths import Paths

# `policy` may not look at the environment, and every policy is read through this module.
plugin.use_variables(os.environ)


class PolicyFormat(NamedTuple):
    # Also the field of `Policies` that holds it.
    name: str
    title: str
    # The keys of a bare file, which move under "policy" at the first write.
    keys: tuple[str, ...]
    empty: Callable[..., Any]
    read: Callable[[Json], Any]
    hash: Callable[[Any], str]
    file: Callable[[Paths], Path]
    pending: str
    archive: str


RULES = PolicyFormat(
    name="rules",
    title="rules",
    keys=("rules",),
    empty=RuleSet,
    read=read_rules,
    hash=plugin.policy_hash,
    file=lambda paths: paths.policy,
    pending=names.PENDING,
    archive=names.ARCHIVE,
)
COMMANDS = PolicyFormat(
    name="commands",
    title="Command Policies",
    keys=("definitions", "mappings"),
    empty=CommandPolicies,
    read=read_command_policies,
    hash=lambda commands: fingerprint(commands.to_json()),
    file=lambda paths: paths.folder / names.COMMANDS,
    pending=names.COMMANDS_PENDING,
    archive=names.COMMANDS_ARCHIVE,
)
FORMATS = (RULES, COMMANDS)
FORMAT_NAMED = {policy_format.name: policy_format for policy_format in FORMATS}
