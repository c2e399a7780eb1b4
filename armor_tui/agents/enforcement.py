"""What is really enforcing a policy. A hook that is untrusted, or switched off in the current folder, counts as nothing."""

import os
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

from armor_tui.agents.agent import CALL, PLUGIN, Agent, Status
from armor_tui.agents.hook.request import SWITCHES, read_flags
from armor_tui.agents.registry import AGENTS
from armor_tui.agents.settings import Hook
from armor_tui.base.errors import ArmorError
from armor_tui.storage.paths import Paths, find_paths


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


def _obstacle(agent: Agent, hook: Hook, paths: Paths) -> str | None:
    if not _is_same(pinned := _pinned(hook), paths):
        return f"enforces another policy: {pinned.policy}"
    if not shutil.which(hook.words[0]):
        return f"runs {hook.words[0]}, which is gone. Run `armor install {agent.name}` again"
    if hook.group.get("matcher", "*") not in ("*", "", ".*"):
        return f"sees only some tools. Run `armor install {agent.name}` again"
    return agent.distrust(hook)


def has_flag(agent: Agent, paths: Paths, flag: str) -> bool:
    """Whether our hook was installed with that flag, for this very policy."""
    ours = (hook for hook in agent.installed_hooks() if hook.our_flags is not None)
    return any(flag in hook.words and _is_same(_pinned(hook), paths) for hook in ours)


def _hook_status(agent: Agent, paths: Paths) -> Status:
    title = f"armor's hook for {agent.title}"
    ours = [hook for hook in agent.installed_hooks() if hook.our_flags is not None]
    if not (hook := next((hook for hook in ours if hook.event == agent.events[CALL]), None)):
        detail = f"{title} is not installed. `armor install {agent.name}` adds it."
        return Status(agent.name, False, detail, is_installed=False)
    if obstacle := agent.switched_off() or _obstacle(agent, hook, paths):
        return Status(agent.name, False, f"{title} {obstacle}.")
    switches = [flag for flag in SWITCHES if flag in hook.words]
    detail = f"{title} enforces this policy{', with ' * bool(switches)}{' and '.join(switches)}."
    if not agent.fail_closed.items() <= hook.handler.items():
        elsewhere = "" if _is_same(find_paths(), paths) else f" --policy {shlex.quote(str(paths.policy))}"
        again = f"armor install {' '.join([agent.name, *switches])}{elsewhere}"
        detail += (
            f" It is an older install: if the hook crashes or is missing, the call runs. Run `{again}` again."
        )
    return Status(agent.name, True, detail)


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
