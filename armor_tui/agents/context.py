"""A context that can also read the agents' own files, which the layers below know nothing of."""

from armor_tui.agents.importers import read_import
from armor_tui.storage.paths import Paths
from armor_tui.workflow.actor import Actor
from armor_tui.workflow.context import Context


def full_context(paths: Paths, actor: Actor) -> Context:
    return Context(paths, actor, read_import=read_import)
