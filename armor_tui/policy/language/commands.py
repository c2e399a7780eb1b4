"""What a command asks for."""

from collections.abc import Callable
from typing import Any, NamedTuple

from armor_tui.policy.language.tokens import Cursor


class Edit(NamedTuple):
    """A change that needs nothing but the policy it applies to."""

    apply: Callable[[Any], Any]
    kind: str = "rules"
    # What the person should know about how it was carried out.
    notes: tuple[str, ...] = ()


class Request(NamedTuple):
    """Anything that needs the files: a read, a confirm, or a change that takes its rules from elsewhere."""

    verb: str
    argument: str | None = None
    flags: dict[str, list[str]] = {}


class Command(NamedTuple):
    action: Edit | Request
    text: str
    # An older sentence, which a person's change skips the proposal for.
    at_once: bool = False


class Form(NamedTuple):
    keywords: str
    arguments: str
    purpose: str
    read: Callable[[Cursor], Edit | Request]

    @property
    def usage(self) -> str:
        return f"{self.keywords} {self.arguments}".rstrip()


def request(keywords: str, argument: str, purpose: str, verb: str = "") -> Form:
    """A form with at most one argument, which is optional if it is written in brackets."""

    def read(cursor: Cursor) -> Request:
        wanted = argument and (cursor.next or not argument.startswith("["))
        return Request(verb or keywords, cursor.value(argument.strip("[]")) if wanted else None)

    return Form(keywords, argument, purpose, read)
