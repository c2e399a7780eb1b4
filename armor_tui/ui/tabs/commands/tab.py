"""The Commands tab's list: definitions, mappings and tickets."""

from functools import partial
from typing import NamedTuple

from armor_tui.base.errors import Refusal
from armor_tui.policy.command_policies import editing as command_editing
from armor_tui.policy.command_policies.model import CommandPolicies, Definition, Mapping, Ticket
from armor_tui.ui.actions.editing import edit_as_text
from armor_tui.ui.keys import Action, Handlers
from armor_tui.ui.layout import GAP, fit
from armor_tui.ui.tabs.tab_list import PolicyList
from armor_tui.ui.widgets.lines import set_titles
from armor_tui.views.command_policies import command_rows, ticket_rows
from armor_tui.views.findings import findings_table
from armor_tui.views.table import Cell, Row, Table, say
from armor_tui.workflow.open_policy import OpenPolicy


class NamedTicket(NamedTuple):
    id: str
    lists: Ticket


Item = Definition | Mapping | NamedTicket


class CommandList(PolicyList[Item]):
    NAME = "Commands"
    HINTS = (
        Action.ADD,
        Action.EDIT,
        Action.DELETE,
        (Action.CYCLE, "On/off"),
        Action.TRY,
        Action.SCOPE,
        Action.REVIEW,
        Action.UNDO,
    )
    _listed: object = None

    @property
    def open_policy(self) -> OpenPolicy[CommandPolicies]:
        return self.session.commands

    @property
    def commands(self) -> CommandPolicies:
        return self.open_policy.draft.policy

    def redraw(self) -> None:
        tickets = self.session.active.tickets
        if self._listed != (self.commands, tickets):
            self._listed = self.commands, tickets
            self.show([*self.commands.entries, *(NamedTicket(*item) for item in tickets.items())])
        self.refresh()
        set_titles(self, "1 Command Policies · a block anywhere denies", self.place)

    def identity(self, item: Item) -> object:
        return type(item), item.id

    def _rows(self, item: Item) -> list[Row]:
        return ticket_rows(*item) if isinstance(item, NamedTicket) else command_rows(item, self.commands)

    def text_of(self, item: Item) -> str:
        return " ".join(cell.text for row in self._rows(item) for cell in row if cell.text)

    def row(self, item: Item, index: int, width: int) -> Row:
        sort, name, gist = self._rows(item)[0]
        return [*self.flags(item), Cell(" "), fit(sort, 12), fit(name, 16), GAP, fit(gist, width - 33)]

    def when_empty(self) -> list[Table]:
        if self.commands.fault:
            return [
                say("This file cannot be understood.", "deny"),
                say(self.commands.fault),
                self.steps((Action.EDIT, "Mend it here")),
            ]
        return [
            say("For teams that keep DuploCloud-style lists of allowed and blocked commands.", "strong"),
            self.steps((Action.ADD, "Add one. If you have none, the Rules tab is all that you need.")),
        ]

    def detail(self) -> list[Table]:
        if (item := self.selected) is None:
            return []
        heading, *rest = self._rows(item)
        tables = [Table("", [heading]), Table("", [[cell for cell in row if cell.text] for row in rest])]
        if isinstance(item, Definition):
            mappings = self.commands.mappings
            users = [each.name for each in mappings if each.definition_id == item.id and each.is_active]
            unused = "No active mapping uses it, so it has no say."
            tables.append(say(f"Mapped by {', '.join(users)}." if users else unused, "muted"))
        return [*tables, findings_table(self.assessment.by_entry.get(item, ()))]

    def actions(self) -> Handlers:
        return super().actions() | {
            Action.EDIT: self._edit,
            Action.ACCEPT: self._edit,
            Action.DELETE: lambda: self.open_policy.edit(
                command_editing.remove(self.commands, self._entry())
            ),
            Action.CYCLE: self._switch,
        }

    async def _open(self, item: Item | type[Definition | Mapping]) -> None:
        """Open the form for an item, or for a new one of that type."""
        from armor_tui.ui.tabs.commands.forms import DefinitionForm, MappingForm, TicketForm

        if isinstance(item, NamedTicket):
            self.session.context.actor.require_person("change a ticket's patterns")
            await TicketForm(*item).open()
            return
        self.open_policy.require_editable()
        before = self.commands

        def save(commands: CommandPolicies) -> None:
            self.open_policy.edit(commands, since=before)
            self.redraw()
            for entry in set(commands.entries) - set(before.entries):
                self.select(entry)

        if item is Definition or isinstance(item, Definition):
            await DefinitionForm(before, item if isinstance(item, Definition) else None).open(save)
        elif before.definitions:
            await MappingForm(before, item if isinstance(item, Mapping) else None).open(save)
        else:
            raise Refusal("Add a definition first: a mapping applies one.")

    async def add(self) -> None:
        from armor_tui.ui.dialogs.picker import Option, Picker

        sorts: tuple[tuple[str, str, Item | type[Definition | Mapping]], ...] = (
            ("Definition", "Commands to allow and to block", Definition),
            ("Mapping", "Apply a definition to the system, workspaces or projects", Mapping),
            ("Ticket", "Patterns for one ticket, in force at once", NamedTicket("", Ticket())),
        )
        await Picker(
            "Add", [Option(name, about, partial(self._open, new)) for name, about, new in sorts]
        ).pick()

    async def _edit(self) -> None:
        item = self.selected
        is_broken = self.commands.fault or (isinstance(item, Definition | Mapping) and item.error)
        await (edit_as_text(self.open_policy) if is_broken else self._open(self.chosen()))

    def _entry(self) -> Definition | Mapping:
        if isinstance(item := self.chosen(), NamedTicket):
            raise Refusal("A ticket has no draft. Edit it, and empty its lists to remove it.")
        return item

    def _switch(self) -> None:
        entry = self._entry()
        self.open_policy.edit(
            command_editing.put(self.commands, entry, type(entry), isActive=not entry.is_active)
        )
