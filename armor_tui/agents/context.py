"""A context that can also read and protect the agents' own files, which the layers below know nothing of."""

from armor_tui.agents.importers import read_import
from armor_tui.agents.protected import agent_files
from armor_tui.storage.paths import Paths
from armor_tui.workflow.actor import Actor
from armor_tui.workflow.context import Context


def full_context(paths: Paths, actor: Actor) -> Context:
    return Context(paths, actor, read_import=read_import, agent_files=agent_files())
