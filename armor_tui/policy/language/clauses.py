"""The words for rules.

clauses    = clause { ("," | "and" | ", and") clause }
clause     = effect ( acts { ("," | "and") acts } | "everything else" | calls ) [ "because" TEXT ]
calls      = ( "access to" TEXT | tool { ("," | "and") tool } ) { ["and"] condition }
condition  = [ "where" FIELD | "anywhere" ] ( operator TEXT | QUOTED ) | "for" class
"""

from armor_tui.base.errors import ArmorError
from armor_tui.base.text import nearest
from armor_tui.policy.language.act_clauses import KINDS, read_acts, sees_acts
from armor_tui.policy.language.scope_clauses import ONLY_FOR_ACTS, sees_a_scope
from armor_tui.policy.language.tokens import Cursor
from armor_tui.policy.rules.conditions import HasData, Operator, Path
from armor_tui.policy.rules.editing import make_rule, with_note
from armor_tui.policy.rules.mcp_servers import spellings
from armor_tui.policy.rules.rule import DATA_CLASSES, Effect, Rule
from armor_tui.policy.rules.wording import OPERATOR_WORDS, TypedTest, read_field, read_tests, usual_path
from armor_tui.policy.tools import ANY_TOOL, COMMON_TOOLS, PROGRAMS, canonical, is_for_any_server

EFFECTS = {
    **dict.fromkeys(("deny", "block", "forbid", "disallow", "do not allow", "don't allow"), Effect.DENY),
    **dict.fromkeys(("hold", "ask", "require approval", "require_approval"), Effect.HOLD),
    **dict.fromkeys(("allow", "permit"), Effect.ALLOW),
}
_EVERY_TOOL = ("all tools", "any tool", "everything")
_OPERATORS = {words: operator for operator, words in OPERATOR_WORDS.items()} | {
    "access to": Operator.PATH_CONTAINS
}
# The plugin's PAYMENT misses a bare card number, and its PCI misses a payment tool.
_KINDS_OF_DATA = {"payment": ("PAYMENT", "PCI"), "card": ("PCI",), "health": ("PHI",), "personal": ("PII",)}
_CLASSES = {
    **{f"{name.lower()} data": (name,) for name in DATA_CLASSES},
    **{f"{kind} data": classes for kind, classes in _KINDS_OF_DATA.items()},
    **{name.lower(): (name,) for name in DATA_CLASSES},
}
_CONDITION_STARTS = (*_OPERATORS, "for", "where", "anywhere")
# Words of the language, and of the prose around it, which would otherwise become a rule for no real tool.
_NO_TOOLS = {word for phrase in (*EFFECTS, *_EVERY_TOOL, *_CONDITION_STARTS) for word in phrase.split()}
_NO_TOOLS |= {
    "because",
    "a",
    "and",
    "anything",
    "but",
    "except",
    "it",
    "nothing",
    "only",
    "or",
    "that",
    "the",
    "this",
}
_TOOL = r"\*|(?i:mcp)__\*__(?:\*|[\w.:-]*[\w-]\*?)|[\w.:-]*\w\*?"
_USUAL = ("", "")
# The id of the rule that `everything else` makes. Its place is the last, wherever it was written.
DEFAULT_ID = "default"
AT_THE_TOP = "at the top"


def tool_or_act_hint(tool: str) -> str:
    """For a tool whose name is easily taken for an act. Empty for any other."""
    act = {"read": "reading", "write": "writing", "edit": "writing"}.get(tool)
    hint = f'"{tool}" is only the tool {tool.capitalize()}. For {act} by any tool or command, say "{act}".'
    return hint if act else ""


def read_clauses(cursor: Cursor) -> list[Rule]:
    """The rules in the order they were written."""
    rules = _clause(cursor)
    while cursor.next and not cursor.is_at([AT_THE_TOP]):
        if not _separator(cursor):
            raise cursor.failure("a condition, or a comma and another rule")
        rules += _clause(cursor)
    return rules


def _separator(cursor: Cursor) -> bool:
    return cursor.takes(", and", ",", "and")


def _continues(cursor: Cursor, *, unless: tuple[str, ...]) -> bool:
    """Step over a separator, unless one of these phrases follows it."""
    start = cursor.at
    if _separator(cursor) and not cursor.sees(unless):
        return True
    cursor.at = start
    return False


def _clause(cursor: Cursor) -> list[Rule]:
    rules = _bare_clause(cursor)
    if not (cursor.takes("because") or cursor.takes_unoffered(", because")):
        return rules
    cursor.split_comma()
    note = cursor.value("a note, in quotes")
    if cursor.next and not cursor.is_at([",", "and", AT_THE_TOP]):
        raise ArmorError('A note of several words needs quotes, as in: because "use pnpm here".')
    return [with_note(rule, note) for rule in rules]


def _bare_clause(cursor: Cursor) -> list[Rule]:
    effect = cursor.need(EFFECTS, "an effect: allow, deny or hold")
    if effect is Effect.HOLD:
        cursor.takes("for")
    if cursor.takes_unoffered("everything else", "anything else"):
        return [make_rule(effect, ANY_TOOL, rule_id=DEFAULT_ID)]
    if sees_acts(cursor):
        return _act_rules(cursor, effect)
    cursor.offered.setdefault(cursor.at, []).append("everything else")
    tools = [ANY_TOOL] if cursor.sees(["access to"]) else [_tool(cursor)]
    while _continues(cursor, unless=(*EFFECTS, *_CONDITION_STARTS, "because")):
        tools.append(_tool(cursor))
    if effect is Effect.ALLOW and any(is_for_any_server(canonical(tool)) for tool in tools):
        raise ArmorError("Only a deny or hold can have * for the server. Name it, as in mcp__github__get_*.")
    tests, classes = _conditions(cursor)
    rules = []
    for tool in dict.fromkeys(name for typed in tools for name in spellings(effect, canonical(typed))):
        conditions = read_tests(
            [test._replace(path=usual_path(tool)) if test.path is _USUAL else test for test in tests]
        )
        rules += [make_rule(effect, tool, [*conditions, HasData(name)]) for name in classes] or [
            make_rule(effect, tool, conditions)
        ]
    return rules


def _act_rules(cursor: Cursor, effect: Effect) -> list[Rule]:
    rules = []
    while True:
        rules += [make_rule(effect, act.tool, [act]) for act in read_acts(cursor)]
        end = cursor.at
        if not (_separator(cursor) and sees_acts(cursor)):
            cursor.at = end
            return rules


def _is_meant_as_an_act(word: str) -> bool:
    """A slip in the name of a kind would otherwise become a rule for no real tool."""
    firsts = [words.split()[0] for words in KINDS]
    return word in firsts or (word.endswith("ng") and nearest(word, firsts, cutoff=0.85) is not None)


def _tool(cursor: Cursor) -> str:
    cursor.split_commas()
    if cursor.is_at(KINDS):
        raise ArmorError(
            "A clause is about tools or about acts. Repeat the effect, as in: hold bash, hold sending."
        )
    if cursor.takes(*_EVERY_TOOL):
        return ANY_TOOL
    cursor.offered.setdefault(cursor.at, []).extend(COMMON_TOOLS)
    if cursor.next and cursor.next.text.lower() in (*_NO_TOOLS, *PROGRAMS):
        raise cursor.failure("a tool's name, or * for any")
    if cursor.next and not cursor.next.quoted and _is_meant_as_an_act(cursor.next.text.lower()):
        raise cursor.failure("an act such as reading, or a tool's name")
    return cursor.value("a tool's name, or * for any", _TOOL)


def _conditions(cursor: Cursor) -> tuple[list[TypedTest], list[str]]:
    tests: list[TypedTest] = []
    classes: list[str] = []
    path: Path | None = _USUAL
    while True:
        start = cursor.at
        if sees_a_scope(cursor):
            raise ArmorError(ONLY_FOR_ACTS)
        _separator(cursor)
        if cursor.takes("for"):
            if classes:
                raise ArmorError("A rule has one data class. Write a clause for each.")
            classes += cursor.need(_CLASSES, "payment, card, health or personal data")
        elif cursor.takes("anywhere"):
            path = None
            tests.append(_test(cursor, path))
        elif cursor.takes("where"):
            path = read_field(cursor.value("a field of the input"))
            tests.append(_test(cursor, path))
        elif cursor.sees(_OPERATORS) or (cursor.next and cursor.next.quoted and cursor.at == start):
            tests.append(_test(cursor, path))
        else:
            cursor.at = start
            return tests, classes


def _test(cursor: Cursor, path: Path | None) -> TypedTest:
    bare = cursor.next is not None and cursor.next.quoted
    operator = Operator.CONTAINS if bare else _OPERATORS[cursor.need({words: words for words in _OPERATORS})]
    cursor.split_comma()
    return TypedTest(path, operator, cursor.value("a word or a quoted text"))
