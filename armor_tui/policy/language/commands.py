"""What a command asks for."""

from collections.abc import Callable
from typing import Any, NamedTuple

from armor_tui.policy.call import SavedTest
from armor_tui.policy.language.tokens import Cursor


class Caveat(NamedTuple):
    # That of a finding: risk, warning or note.
    severity: str
    message: str

    @property
    def check(self) -> str:
        return "import"


class TidyCaveat(Caveat):
    @property
    def check(self) -> str:
        return "tidy"


class Dropped(NamedTuple):
    """An entry that tidying took out."""

    rule: str
    entry: str
    why: str


class Attached(NamedTuple):
    """What goes with a change through its review: what an import or tidying lost, and tests to save with it."""

    caveats: tuple[Caveat, ...] = ()
    tests: tuple[SavedTest, ...] = ()
    # In full, where the caveats only count them.
    dropped: tuple[Dropped, ...] = ()

    def joined(self, other: "Attached") -> "Attached":
        tests = (test for test in other.tests if test not in self.tests)
        caveats = tuple(dict.fromkeys((*self.caveats, *other.caveats)))
        return Attached(caveats, (*self.tests, *tests), tuple(dict.fromkeys((*self.dropped, *other.dropped))))


NOTHING_ATTACHED = Attached()


class Edit(NamedTuple):
    """A change that needs nothing but the policy it applies to."""

    apply: Callable[[Any], Any]
    format: str = "rules"
    attached: Attached = NOTHING_ATTACHED
    # For an import: adds what the agent allows with no entry.
    implied: Callable[[Any], Any] | None = None
    # The act rules that it adds at the top are yet to find their places, which takes `analysis/settling.py`.
    is_to_settle: bool = False


class Request(NamedTuple):
    """Anything that needs the files: a read, a confirm, or a change that takes its rules from elsewhere."""

    verb: str
    argument: str | None = None
    flags: dict[str, list[str]] = {}


class TypedCommand(NamedTuple):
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
