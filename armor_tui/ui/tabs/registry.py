"""The tabs, in the order of the top bar."""

from collections.abc import Callable
from typing import Any

from armor_tui.ui.tabs.access.tab import AccessGrid
from armor_tui.ui.tabs.activity.tab import ActivityList
from armor_tui.ui.tabs.commands.tab import CommandList
from armor_tui.ui.tabs.history.tab import HistoryList
from armor_tui.ui.tabs.rules.with_shared import RulesWithShared
from armor_tui.ui.tabs.tab_list import TabList

TABS: tuple[Callable[[], TabList[Any]], ...] = (
    RulesWithShared,
    AccessGrid,
    CommandList,
    ActivityList,
    HistoryList,
)
