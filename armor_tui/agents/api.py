"""The public Python calls. They sit here because self-protection must know the agents' files."""

import os

from armor_tui.agents.context import full_context
from armor_tui.base.errors import ArmorError
from armor_tui.policy.judging.evaluator import Policies
from armor_tui.storage.paths import find_paths
from armor_tui.workflow.actor import current_actor
from armor_tui.workflow.api import Judgement, judge

__all__ = ["ArmorError", "Judgement", "judge", "load_policy"]


def load_policy(path: str | os.PathLike[str] | None = None) -> Policies:
    """Load a policy file and its side files, by default the active ones, to pass to `judge`.

    Raises ArmorError if one cannot be understood.
    """
    return full_context(find_paths(path), current_actor()).policies()
