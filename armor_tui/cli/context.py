"""The context that a command line asks for."""

from argparse import Namespace

from armor_tui.agents.context import full_context
from armor_tui.storage.paths import find_paths
from armor_tui.workflow.actor import current_actor
from armor_tui.workflow.context import Context


def context_for(arguments: Namespace) -> Context:
    return full_context(find_paths(arguments.policy), current_actor())
