"""What is really enforcing a policy. A hook that is untrusted, or switched off in the current folder, counts as nothing."""

import json
import os
import shlex
import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from armor_tui.acts.location import location_of
from armor_tui.agents.dialect import CALL
from armor_tui.agents.hook_flags import NO_SANDBOX, SANDBOX, SWITCHES, read_flags
from armor_tui.agents.registry import AGENTS
from armor_tui.agents.settings import Hook
from armor_tui.agents.setup import PLUGIN, Agent, Status
from armor_tui.base.errors import ArmorError
from armor_tui.engines.self_test import self_test
from armor_tui.policy.rules.rule import Effect
from armor_tui.storage.files import read_bytes
from armor_tui.storage.machine import this_machine
from armor_tui.storage.paths import Paths, find_paths, short_path
from armor_tui.workflow.actor import current_actor
from armor_tui.workflow.context import Context


class Enforcement(NamedTuple):
    statuses: tuple[Status, ...] = ()

    @property
    def by_hook(self) -> bool:
        return any(status.enforces and status.name != PLUGIN for status in self.statuses)

    @property
    def lapsed(self) -> list[str]:
        """The agents that have our hook, and yet are not held to this policy in the current folder."""
        hooks = (status for status in self.statuses if status.name != PLUGIN)
        return [status.name for status in hooks if status.is_installed and not status.enforces]

    @property
    def sandbox(self) -> dict[str, bool]:
        """For each agent, whether the rules bind the code that its calls run."""
        return {status.name: status.is_sandboxed for status in self.statuses if status.name != PLUGIN}

    @property
    def has_plugin(self) -> bool:
        return any(status.is_installed and status.name == PLUGIN for status in self.statuses)

    @property
    def summary(self) -> str:
        if any(status.enforces and status.name == PLUGIN for status in self.statuses):
            return "both" if self.by_hook else "plugin"
        return "hook" if self.by_hook else "nothing"


def _is_same(left: Paths, right: Paths) -> bool:
    return list(map(os.path.realpath, left)) == list(map(os.path.realpath, right))


def _pinned(hook: Hook) -> Paths:
    flags = read_flags(hook.our_flags or [])
    return find_paths(flags.get("--policy"), data=flags.get("--data"))


def can_decode(agent: Agent, path: Path, data: bytes | None) -> bool:
    """Whether the agent reads a file of its own in this encoding."""
    encoding = json.detect_encoding(data or b"")
    return encoding == "utf-8" or (encoding == "utf-8-sig" and (agent.reads_bom or path.suffix == ".toml"))


def _obstacle(agent: Agent, hook: Hook, paths: Paths) -> str | None:
    if not _is_same(pinned := _pinned(hook), paths):
        return f"enforces another policy: {pinned.policy}"
    if not can_decode(agent, agent.hooks_file, read_bytes(agent.hooks_file)):
        return (
            f"is skipped with all of {short_path(agent.hooks_file)}, which must be UTF-8 with no byte order "
            f"mark. Run `armor install {agent.name}` again"
        )
    if not shutil.which(hook.words[0]):
        return f"runs {hook.words[0]}, which is gone. Run `armor install {agent.name}` again"
    if hook.group.get("matcher", "*") not in ("*", "", ".*"):
        return f"sees only some tools. Run `armor install {agent.name}` again"
    return agent.distrust(hook) or agent.breaks_hook(hook, paths)


def has_flag(agent: Agent, paths: Paths, flag: str) -> bool:
    """Whether our hook was installed with that flag, for this very policy."""
    ours = (hook for hook in agent.installed_hooks() if hook.our_flags is not None)
    return any(flag in hook.words and _is_same(_pinned(hook), paths) for hook in ours)


def _install_again(agent: Agent, paths: Paths, flags: Sequence[str] = (*SWITCHES, NO_SANDBOX)) -> str:
    """The command that repeats the install, with those of these flags that it has."""
    words = ["armor", "install", agent.name, *(flag for flag in flags if has_flag(agent, paths, flag))]
    if not _is_same(find_paths(), paths):
        words += ["--policy", str(paths.policy)]
    return shlex.join(words)


def stops_anything(paths: Paths) -> bool:
    """Whether the policy may deny or hold a call, here or in a project whose shared file is trusted."""
    try:
        policies = Context(paths, current_actor()).policies()
    except ArmorError:
        return True
    rules = list(policies.rules.entries)
    if sharing := policies.sharing:
        machine = this_machine()
        for root in (machine.work_tree_of(machine.cwd), *sharing.trusted_roots()):
            for file in sharing.at(root):
                rules += [rule for reading in file.readings for rule in reading.entries]
    has_command_policies = bool(policies.commands.mappings or policies.tickets)
    return has_command_policies or any(rule.effect is not Effect.ALLOW for rule in rules)


def _closes_any_file(paths: Paths) -> bool:
    from armor_tui.sandbox.building import needs_a_sandbox

    try:
        policies = Context(paths, current_actor()).policies()
    except ArmorError:
        return True
    return needs_a_sandbox(policies, location_of(policies.machine, None, None, None))


def open_route(status: Status, paths: Paths) -> str | None:
    """Sentences on a way round the hook that the agent's settings leave open. None if the policy stops nothing."""
    agent = AGENTS.get(status.name)
    if not (agent and agent.has_closable_route and status.is_installed):
        return None
    try:
        route = agent.open_route(_install_again(agent, paths))
    except ArmorError:
        return None  # The status says that the settings cannot be read.
    return route if route and stops_anything(paths) else None


@cache
def engine_fault(paths: Paths) -> str | None:
    """What the self-test misses. It starts processes, so it runs once however often the editor looks."""
    return self_test(paths)


def _why_no_sandbox(agent: Agent, hook: Hook, paths: Paths) -> str | None:
    if not agent.can_sandbox:
        return agent.prevents_sandbox(paths)
    again = f"Run `{_install_again(agent, paths, SWITCHES)}`"
    if SANDBOX not in hook.words and NO_SANDBOX in hook.words:
        return f"it was installed with {NO_SANDBOX}. {again} to turn it on"
    if fault := engine_fault(paths):
        then = (
            "Until then, a call that runs code is denied" if SANDBOX in hook.words else f"{again} after that"
        )
        return f"{fault.rstrip('.')}. {then}"
    if SANDBOX not in hook.words:
        return f"it was installed without one, so the hook vouches for no call that runs code. {again} again"
    if not _closes_any_file(paths):
        return "no rule denies or holds any reading or writing. `armor policy template coding` is a start"
    return agent.prevents_sandbox(paths)


def sandbox_sentence(status: Status) -> str:
    title = AGENTS[status.name].title
    if status.is_sandboxed:
        return f"The sandbox binds the code that {title}'s calls run."
    return f"The sandbox does not bind {title}: {status.why_no_sandbox}."


def _hook_status(agent: Agent, paths: Paths) -> Status:
    title = f"armor's hook for {agent.title}"
    ours = [hook for hook in agent.installed_hooks() if hook.our_flags is not None]
    if not (hook := next((hook for hook in ours if hook.event == agent.events[CALL]), None)):
        detail = f"{title} is not installed. `armor install {agent.name}` adds it."
        return Status(agent.name, False, detail, is_installed=False)
    if obstacle := agent.switched_off() or _obstacle(agent, hook, paths):
        return Status(agent.name, False, f"{title} {obstacle}.")
    switches = [flag for flag in SWITCHES if flag in hook.words]
    detail = f"{title} enforces this policy."
    if switches:
        detail = f"{title} enforces this policy, with {' and '.join(switches)}."
    if not agent.fail_closed.items() <= hook.handler.items():
        again = _install_again(agent, paths)
        detail += (
            f" It is an older install: if the hook crashes or is missing, the call runs. Run `{again}` again."
        )
    return Status(agent.name, True, detail, why_no_sandbox=_why_no_sandbox(agent, hook, paths))


def survey(paths: Paths) -> Enforcement:
    statuses = []
    for name, agent in [*AGENTS.items(), *((PLUGIN, agent) for agent in AGENTS.values())]:
        try:
            statuses.append(agent.plugin_status(paths) if name == PLUGIN else _hook_status(agent, paths))
        except ArmorError as error:
            statuses.append(Status(name, False, str(error)))
    return Enforcement(tuple(filter(None, statuses)))


def settings_files() -> list[Path]:
    """Every file that `survey` reads."""
    return [file for agent in AGENTS.values() for file in agent.doctor_files]
