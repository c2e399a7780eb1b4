"""The tabs, in the order of the top bar. Those outside the workbench are imported when first shown."""

from collections.abc import Callable
from typing import Any

from armor_tui.ui.tabs.commands.tab import CommandList
from armor_tui.ui.tabs.rules.with_shared import RulesWithShared
from armor_tui.ui.tabs.tab_list import TabList


def _access() -> TabList[Any]:
    from armor_tui.ui.tabs.access.tab import AccessGrid

    return AccessGrid()


def _activity() -> TabList[Any]:
    from armor_tui.ui.tabs.activity.tab import ActivityList

    return ActivityList()


def _history() -> TabList[Any]:
    from armor_tui.ui.tabs.history.tab import HistoryList

    return HistoryList()


TABS: dict[str, Callable[[], TabList[Any]]] = {
    "Rules": RulesWithShared,
    "Access": _access,
    "Commands": CommandList,
    "Activity": _activity,
    "History": _history,
}
