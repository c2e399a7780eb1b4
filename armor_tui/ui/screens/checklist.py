"""Choosing any number of things."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from armor_tui.ui.screens.picker import Option, Picker
from armor_tui.workflow.views.table import Cell


class Checklist(Picker):
    HINTS = (("cycle", "Tick or untick"), ("accept", "Draft the ticked, and review"), ("back", "Cancel"))

    def __init__(
        self,
        title: str,
        options: Sequence[Option],
        ticked: Iterable[int],
        then: Callable[[list[Option]], Any],
    ) -> None:
        self._plain, self._ticked, self._on_done = options, set(ticked), then
        super().__init__(title, self._marked())

    def _marked(self) -> list[Option]:
        return [
            option._replace(
                name=Cell(
                    f"[{'x' if at in self._ticked else ' '}] {option.name.text}",
                    "strong" if at in self._ticked else "muted",
                )
            )
            for at, option in enumerate(self._plain)
        ]

    def do_cycle(self) -> None:
        self._ticked ^= {self.options.cursor}
        self.options.show(self._marked(), self.options.cursor)

    async def do_accept(self) -> None:
        ticked = [self._plain[at] for at in sorted(self._ticked)]
        await self.finish(Option(Cell(""), "", lambda: self._on_done(ticked)))
