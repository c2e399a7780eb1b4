"""Single lines: tabs, status, labels and key hints."""

from collections.abc import Callable, Sequence

from textual import events
from textual.strip import Strip
from textual.widget import Widget

from armor_tui.ui.desk import AtDesk
from armor_tui.ui.keys import ACTIONS
from armor_tui.ui.layout import row_width
from armor_tui.ui.widgets.lines import draw
from armor_tui.workflow.views.table import Cell, Row

# An action, or an action and the label it has here.
Hint = str | tuple[str, str]


def badge(cell: Cell) -> Cell:
    return Cell(f" {cell.text.strip()} ", f"{cell.role} badge")


class Bar(Widget, AtDesk):
    def __init__(self, left: Row = (), *, id: str | None = None, classes: str = "") -> None:
        super().__init__(id=id, classes=classes)
        self.left: Row = left
        self.right: Row = ()
        self.on_pick: Callable[[str], object] = lambda _: None

    def show(self, left: Row, right: Row = ()) -> None:
        if (left, right) != (self.left, self.right):
            self.left, self.right = left, right
            self.refresh()

    def get_content_width(self, *_: object) -> int:
        return row_width(self.left)

    def cells(self, width: int) -> Row:
        right = list(self.right)
        while right and row_width(self.left) + row_width(right) >= width:
            right.pop(0)
        return [*self.left, Cell(" " * (width - row_width(self.left) - row_width(right))), *right]

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        return draw(self.cells(width) if y == 0 else [], width, self.desk.styles, self.rich_style)

    def on_click(self, event: events.Click) -> None:
        for at, cell in enumerate(self.left):
            if event.x < row_width(self.left[: at + 1]):
                self.on_pick(cell.text.strip())
                return


def label(text: str) -> Bar:
    return Bar([Cell(f" {text} ", "muted")], classes="label")


class KeyBar(Bar):
    """The keys that matter now. When they do not fit, those before the last two give way, from the right."""

    def __init__(self, hints: Sequence[Hint] = ()) -> None:
        super().__init__()
        self._hints = hints

    def offer(self, hints: Sequence[Hint]) -> None:
        if hints != self._hints:
            self._hints = hints
            self.refresh()

    def cells(self, width: int) -> Row:
        named = [(hint, ACTIONS[hint].label) if isinstance(hint, str) else hint for hint in self._hints]
        pairs = [
            [
                Cell(" " + "/".join(self.desk.keymap[name] for name in names.split()), "accent"),
                Cell(f" {text} ", "muted"),
            ]
            for names, text in named
        ]
        while len(pairs) > 2 and sum(map(row_width, pairs)) > width:
            del pairs[-3]
        return [cell for pair in pairs for cell in pair]
