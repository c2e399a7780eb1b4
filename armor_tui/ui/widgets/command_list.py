"""The Commands tab's list: definitions, mappings and tickets."""

from functools import partial
from typing import NamedTuple

from armor_tui.base.errors import Refusal
from armor_tui.policy.command_policies import editing as command_editing
from armor_tui.policy.command_policies.model import CommandPolicies, Definition, Mapping, Ticket
from armor_tui.ui.flows import editing as flows
from armor_tui.ui.layout import GAP, fit
from armor_tui.ui.screens.picker import Option, Picker
from armor_tui.ui.widgets.lead_list import LeadList
from armor_tui.ui.widgets.lines import set_titles
from armor_tui.workflow.views.command_policies import command_rows, ticket_rows
from armor_tui.workflow.views.rules import findings_table
from armor_tui.workflow.views.table import Cell, Row, Table, say


class NamedTicket(NamedTuple):
    id: str
    lists: Ticket


Item = Definition | Mapping | NamedTicket


class CommandList(LeadList[Item]):
    HINTS = ("add", "edit", "delete", ("cycle", "On/off"), "try", "scope", "review", "undo")

    def __init__(self) -> None:
        super().__init__()
        self._listed: object = None

    @property
    def commands(self) -> CommandPolicies:
        commands: CommandPolicies = self.desk.session.commands.draft.policy
        return commands

    def redraw(self) -> None:
        tickets = self.desk.session.active.tickets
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
                self.steps(("edit", "Mend it here")),
            ]
        return [
            say("No Command Policies yet.", "strong"),
            say(
                "A definition lists commands to allow and to block. A mapping applies it to the system, a workspace or a project."
            ),
            self.steps(
                ("add", "Add a definition, then map it"),
                ("command", "command-policy import FILE takes DuploCloud's JSON"),
            ),
        ]

    def detail(self) -> list[Table]:
        if (item := self.selected) is None:
            return []
        heading, *rest = self._rows(item)
        tables = [Table("", [heading]), Table("", [[cell for cell in row if cell.text] for row in rest])]
        if isinstance(item, Definition):
            users = [
                mapping.name
                for mapping in self.commands.mappings
                if mapping.definition_id == item.id and mapping.is_active
            ]
            tables.append(
                say(
                    f"Mapped by {', '.join(users)}."
                    if users
                    else "No active mapping uses it, so it has no say.",
                    "muted",
                )
            )
        return [*tables, findings_table(self.desk.assessment.by_entry.get(item, ()))]

    async def _open(self, sort: type[Item], item: Item | None) -> None:
        from armor_tui.ui.screens import command_forms

        open_policy, before = self.desk.session.commands, self.commands
        if sort is NamedTicket:
            self.desk.session.context.actor.require_person("change a ticket's patterns")
            await command_forms.TicketForm(*item if isinstance(item, NamedTicket) else ("", Ticket())).open(
                lambda _: self.desk.reload()
            )
            return
        open_policy.require_editable()
        if sort is Mapping and not before.definitions:
            raise Refusal("Add a definition first: a mapping applies one.")

        def save(commands: CommandPolicies) -> None:
            self.desk.edit(open_policy, commands, since=before)
            for entry in set(commands.entries) - set(before.entries):
                self.select(entry)

        form = command_forms.DefinitionForm if sort is Definition else command_forms.MappingForm
        await form(before, item).open(save)  # type: ignore[arg-type]

    async def do_add(self) -> None:
        sorts: tuple[tuple[str, str, type[Item]], ...] = (
            ("Definition", "Commands to allow and to block", Definition),
            ("Mapping", "Apply a definition to the system, workspaces or projects", Mapping),
            ("Ticket", "Patterns for one ticket, in force at once", NamedTicket),
        )
        await Picker(
            "Add",
            [
                Option(Cell(name, "strong"), about, partial(self._open, sort, None))
                for name, about, sort in sorts
            ],
        ).pick()

    async def do_edit(self) -> None:
        item = self.selected
        if self.commands.fault or (isinstance(item, Definition | Mapping) and item.error):
            await flows.edit_as_text(self.desk, self.desk.session.commands)
        else:
            await self._open(type(self.chosen()), item)

    do_accept = do_edit

    def _entry(self) -> Definition | Mapping:
        if isinstance(item := self.chosen(), NamedTicket):
            raise Refusal("A ticket has no draft. Edit it, and empty its lists to remove it.")
        return item

    def do_delete(self) -> None:
        self.desk.edit(self.desk.session.commands, command_editing.remove(self.commands, self._entry()))

    def do_cycle(self) -> None:
        entry = self._entry()
        self.desk.edit(
            self.desk.session.commands,
            command_editing.put(self.commands, entry, type(entry), isActive=not entry.is_active),
        )
