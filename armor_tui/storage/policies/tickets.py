"""Each ticket's own patterns, in `ticket-permissions.json`."""

from collections.abc import Callable

from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.policy.command_policies.model import TICKET_KEYS, Ticket, read_tickets
from armor_tui.policy.rules.from_json import respell_keys
from armor_tui.storage.files import read_json, write_json
from armor_tui.storage.locking import locked
from armor_tui.storage.paths import TICKETS, Paths


def _checked(paths: Paths, content: Json) -> dict[str, Ticket]:
    try:
        return read_tickets(content)
    except ArmorError as error:
        raise ArmorError(f"{paths.folder / TICKETS}: {error}") from error


def load_tickets(paths: Paths) -> dict[str, Ticket]:
    return _checked(paths, read_json(paths.folder / TICKETS, {}))


def update_ticket(paths: Paths, name: str, change: Callable[[Ticket], Ticket]) -> Ticket:
    """A ticket left with no pattern and nothing else is removed."""
    if paths.is_shared:
        raise ArmorError(f"{paths.policy.name} holds only rules and tests. Keep tickets in your own policy.")
    with locked(paths):
        content = read_json(paths.folder / TICKETS, {})
        ticket = change(_checked(paths, content).get(name, Ticket()))
        content[name] = respell_keys(content.get(name, {}), TICKET_KEYS) | ticket.to_json()
        if not any(content[name].values()):
            del content[name]
        read_tickets(content)
        write_json(paths.folder / TICKETS, content)
        return ticket
