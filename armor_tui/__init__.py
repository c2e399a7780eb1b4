"""Edit and judge the policies that decide what an AI coding agent may run.

The names in `__all__` are the public Python interface. Every submodule is internal.
"""

from armor_tui.version import __version__

__all__ = ["ArmorError", "Judgement", "__version__", "judge", "load_policy"]

# Not taken from `typing`, which would double the time of Claude Code's shell wrapper.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from armor_tui.agents.context import load_policy
    from armor_tui.base.errors import ArmorError
    from armor_tui.workflow.api import Judgement, judge


def __getattr__(name: str) -> object:
    # Loaded on first use: the hook imports this package for every tool call.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from armor_tui.agents import context
    from armor_tui.workflow import api

    return getattr(context if name == "load_policy" else api, name)
