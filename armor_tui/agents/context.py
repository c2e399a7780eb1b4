"""A context that can also read and protect the agents' own files, which the layers below know nothing of."""

import os

from armor_tui.agents.agent import PLUGIN
from armor_tui.agents.hook.request import SKIP_PROMPTS
from armor_tui.agents.importers import read_import
from armor_tui.agents.protected import agent_files
from armor_tui.agents.registry import AGENTS
from armor_tui.base.errors import ArmorError
from armor_tui.policy.judging.evaluator import Policies
from armor_tui.storage.paths import Paths, find_paths
from armor_tui.workflow.actor import Actor, current_actor
from armor_tui.workflow.context import Context


def _has_plugin(paths: Paths) -> bool:
    from armor_tui.agents.enforcement import survey

    # Settings that cannot be read count as an install, so that no allow is lost to the plugin.
    return any(status.name == PLUGIN and status.is_installed for status in survey(paths).statuses)


def _has_skip_prompts(paths: Paths) -> bool:
    from armor_tui.agents.enforcement import has_flag

    try:
        return any(
            agent.can_skip_prompt and has_flag(agent, paths, SKIP_PROMPTS) for agent in AGENTS.values()
        )
    except ArmorError:
        # Settings that cannot be read may have it, and will count again once they are mended.
        return True


def full_context(paths: Paths, actor: Actor) -> Context:
    return Context(
        paths,
        actor,
        read_import=read_import,
        agent_files=agent_files(),
        has_plugin=_has_plugin,
        has_skip_prompts=_has_skip_prompts,
    )


def load_policy(path: str | os.PathLike[str] | None = None) -> Policies:
    """Load a policy file and its side files, by default the active ones, to pass to `judge`.

    Raises ArmorError if one cannot be understood.
    """
    return context_for(path).policies()


def context_for(policy: str | os.PathLike[str] | None) -> Context:
    """For whoever runs this process, on the named policy or else the active one."""
    return full_context(find_paths(policy), current_actor())
