"""A rule as a list shows it. `rules/wording.py` has the exact words, which can be typed back."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, assert_never

from armor_tui.acts.act import WITH_PATHS, Place
from armor_tui.base import js
from armor_tui.base.record import kept_with_it
from armor_tui.base.text import shorten
from armor_tui.policy.fences import ANY_COMMAND, NESTING, NESTING_IN_WORDS
from armor_tui.policy.rules.act_wording import (
    KIND_WORDS,
    aims_in_words,
    is_direct_object,
    place_in_words,
    preposition,
    where_in_words,
)
from armor_tui.policy.rules.conditions import COMMAND, HasAct, HasText, Operator, Path
from armor_tui.policy.rules.moment import NO_MOMENT, Moment
from armor_tui.policy.rules.patterns import Glob, Host, Pattern, Prefix, Starred, read_back
from armor_tui.policy.rules.quoting import in_quotes
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.policy.rules.wording import conditions_in_words, guard_of, headline
from armor_tui.policy.tools import ANY_TOOL, SHELL

_PATH_FIELDS = (("file_path",), ("path",), ("notebook_path",))
_MOST_SPELT_OUT = 12
# So much of the text that tells a row from its neighbours must show.
_TELLING = 8
# So that a row fits in 80 columns. A path of such a name would stand in quotes.
_SHORTER = {"dependency caches": "dep. caches", "agent's own files": "agent files"}


class Phrase(NamedTuple):
    subject: str
    # What stands between the subject and the items.
    joint: str = "  "
    # The rule is about any of these.
    items: tuple[str, ...] = ()
    # What narrows them all.
    tail: str = ""
    # How long it has left.
    time: str = ""

    def text(self, most: int | None = None) -> str:
        """With only the `most` first items, the rest are counted."""
        listed = ", ".join(self.items[:most])
        left_out = len(self.items) - len(self.items[:most])
        head = self.joint.join(filter(None, (self.subject, listed)))
        if left_out:
            head += f" +{left_out}"
        return "  ".join(filter(None, (head, self.tail, self.time)))

    def within(self, width: int, neighbours: Iterable["Phrase"] = ()) -> str:
        """Shortened so that its first `width` characters tell it from its neighbours. It may still be longer."""
        if len(whole := self.text()) <= width:
            return whole
        others = [text for other in neighbours if (text := other.text()) != whole]
        shared = max((_alike(whole, other) for other in others), default=0)
        for most in range(min(len(self.items) - 1, width // 3), 0, -1):
            if len(text := self.text(most)) <= width and _alike(whole, text) > shared:
                return text
        if shared + _TELLING < width:
            return whole
        head = width // 3
        word = max(whole.rfind(" ", 0, shared) + 1, shared - head)
        return f"{whole[:head]}…{whole[max(min(word, len(whole) - (width - head - 1)), head) :]}"


def _alike(one: str, other: str) -> int:
    """The length of the start that the texts have in common."""
    unlike = (at for at, (ours, theirs) in enumerate(zip(one, other, strict=False)) if ours != theirs)
    return next(unlike, min(len(one), len(other)))


def short_words(rule: Rule) -> str:
    """Its effect and a few words, for naming it in a sentence."""
    return f"{rule.effect} {shorten(phrase(rule).text().replace('  ', ' '), 40)}"


def phrase(rule: Rule, home: str = "", moment: Moment = NO_MOMENT) -> Phrase:
    """`home` is the folder that may be shown as `~`."""
    return _scoped(rule.act, moment) if rule.act and rule.act.is_scoped else _timeless(rule, home)


@kept_with_it
def _timeless(rule: Rule, home: str) -> Phrase:
    if rule.error:
        return Phrase("", tail=js.dumps(rule.raw))
    if rule.is_catch_all:
        return Phrase("", tail="everything else")
    if name := guard_of(rule):
        return Phrase(f"guard {name}", tail="" if rule.tool == SHELL else f"for {_tool(rule.tool).text()}")
    if rule.act:
        return _act(rule.act)
    if not rule.conditions:
        return Phrase("any shell command") if rule.tool == SHELL else _tool(rule.tool)
    return _by_patterns(rule, home) or _by_conditions(rule)


def sentence(rule: Rule) -> str:
    """For a verdict's reason: the exact words, unless they hold a regex that armor wrote."""
    is_a_regex = any(test.operator is Operator.MATCHES for each in rule.texts for test in each.tests)
    found = _by_patterns(rule) if is_a_regex and not guard_of(rule) else None
    return found.text(_MOST_SPELT_OUT).replace("  ", " ") if found else headline(rule)


def _tool(tool: str) -> Phrase:
    if mcp := re.fullmatch(r"mcp__([^*]+?)__(.+)", tool):
        return Phrase(f"{mcp[1]} (MCP)", items=("every tool" if mcp[2] == "*" else mcp[2],))
    return Phrase("any tool" if tool == ANY_TOOL else f"{tool} (tool)")


def _by_conditions(rule: Rule) -> Phrase:
    if rule.tool == SHELL:
        return Phrase("commands", " ", (conditions_in_words(rule),))
    return _tool(rule.tool)._replace(tail=conditions_in_words(rule))


def _commands(texts: Sequence[str], tail: str) -> Phrase:
    """A phrase for these commands. If they are all of one program, it is named once."""
    texts = [in_quotes(text) if ", " in text or text != text.strip() else text for text in texts]
    programs, _, rests = zip(*(text.partition(" ") for text in texts), strict=True)
    if len(texts) == 1:
        return Phrase(programs[0], " ", tuple(filter(None, rests)), tail)
    if len(set(programs)) == 1 and all(rests):
        return Phrase(programs[0], items=rests, tail=tail)
    return Phrase("", items=tuple(texts), tail=tail)


def _scoped(act: HasAct, moment: Moment) -> Phrase:
    is_here = act.projects == (moment.project,)
    # "In this project" says that place too.
    is_said = is_here and act.kind and act.places == (Place.PROJECT,)
    plain = _act(act._replace(places=()) if is_said else act)
    project = f"for project {', '.join(act.projects)}" if act.projects else ""
    if is_here:
        project = f"{'in' if is_said or not (act.places or act.kind in WITH_PATHS) else 'for'} this project"
    tail = " ".join(filter(None, (plain.tail, aims_in_words(act, ", "), project)))
    return plain._replace(tail=tail, time=moment.time_left(act.until) if act.until else "")


def _act(act: HasAct) -> Phrase:
    flags = f"with {', '.join(act.flags)}" if act.flags else ""
    where = where_in_words(act)
    if act.kind is None and act.commands:
        return _commands(act.commands, " ".join(filter(None, (flags, where))))
    by = "any command" if act.commands == ANY_COMMAND else ", ".join(act.commands)
    tail = " ".join(filter(None, (f"by {by}" if by else "", flags)))
    if not where or where.startswith("outside "):
        return Phrase(KIND_WORDS[act.kind], " ", (where,) if where else (), tail)
    joint = " " if is_direct_object(act) else f" {preposition(act.kind)} "
    names = (place_in_words(place).removeprefix("the ") for place in act.places)
    places = tuple(_SHORTER.get(name, name) for name in names)
    return Phrase(KIND_WORDS[act.kind], joint, places, tail)


def _by_patterns(rule: Rule, home: str = "") -> Phrase | None:
    if (rule.tool, tuple(rule.conditions)) == (SHELL, (NESTING,)):
        return Phrase("lines with", " ", NESTING_IN_WORDS)
    condition = rule.conditions[0]
    if len(rule.conditions) > 1 or not isinstance(condition, HasText) or len(condition.tests) > 1:
        return None
    operator, operand = condition.tests[0]
    if operator is Operator.EQUALS and (rule.tool, condition.path) == (SHELL, COMMAND) and operand:
        return _commands([operand], "exactly")
    patterns = read_back(operand) if operator is Operator.MATCHES else ()
    if not patterns or not all(_belongs(each, rule.tool, condition.path) for each in patterns):
        return None
    texts = tuple(text for each in patterns for text in _texts(each, home))
    if not all(texts):
        return None
    if rule.tool != SHELL:
        in_project = any(isinstance(each, Glob) and each.anchor == "/" for each in patterns)
        return _tool(rule.tool)._replace(items=texts, tail="also in the project" if in_project else "")
    # A regex may ignore letter case, and a one-letter flag often does not.
    is_loose = rule.effect is Effect.ALLOW and not patterns[0].keeps_case
    is_wider = is_loose and any(re.search(r" -[A-Za-z]( |$)", text) for text in texts)
    return _commands(texts, "in either case" if is_wider else "")


def _belongs(pattern: Pattern, tool: str, field: Path | None) -> bool:
    """Whether the pattern is on the tool and field that armor writes it for. Elsewhere its words mislead."""
    match pattern:
        case Prefix() | Starred():
            return (tool, field) == (SHELL, COMMAND)
        case Glob() if pattern.in_patch:
            return (tool, field) == ("apply_patch", COMMAND)
        case Glob():
            return field in _PATH_FIELDS and tool != SHELL and not tool.startswith("mcp__")
        case Host():
            return (tool, field) == ("webfetch", ("url",))
        case _:
            assert_never(pattern)


def _texts(pattern: Pattern, home: str) -> Iterator[str]:
    match pattern:
        case Prefix() if len(few := list(islice(pattern.texts, _MOST_SPELT_OUT + 1))) <= _MOST_SPELT_OUT:
            yield from few
        case Prefix() if all(len(each) == 1 for each in pattern.words[:-1]):
            yield from pattern.texts
        case Prefix():
            yield " ".join(f"({'|'.join(each)})" if len(each) > 1 else each[0] for each in pattern.words)
        case Glob():
            yield _glob(pattern, home)
        case Starred() | Host():
            yield pattern.text
        case _:
            assert_never(pattern)


def _glob(glob: Glob, home: str) -> str:
    body = glob.text.removeprefix(glob.anchor)
    if glob.anchor == "~/":
        # An allow is for one folder, which a rule from elsewhere could call home.
        return f"{'~' if glob.restricts or glob.folder == home else glob.folder}/{body}"
    if glob.anchor in ("//", "/"):
        return f"/{body}"
    return body if body.startswith("**") else f"**/{body}"
