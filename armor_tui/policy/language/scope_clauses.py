"""The words for an act rule's aims, projects and time.

aims    = ( "on" | "to" | "from" | "in" ) aim { "or" ( aim | NAME ) }
aim     = "the default branch" | sort { "or" sort } NAME
project = "in this project" | "for this project" | "for project" FOLDER { "or" FOLDER }
time    = "for" NUMBER ( "minutes" | "hours" | "days" ) | "until" TIME
"""

import re

from armor_tui.acts.act import Sort
from armor_tui.base.errors import ArmorError
from armor_tui.policy.language.tokens import Cursor
from armor_tui.policy.rules.act_wording import KEYWORDS, KIND_WORDS
from armor_tui.policy.rules.conditions import DEFAULT_BRANCH
from armor_tui.policy.rules.moment import UNITS

_SORTS = {
    word: sort for sort in Sort for word in (sort.value, f"{sort}es" if sort is Sort.BRANCH else f"{sort}s")
}
_THE_DEFAULT = ("the default branch", "default branch")
_HERE = ("in this project", "here", "in this repo", "in this repository")
_SHORT_UNITS = {"d": "day", "h": "hour", "hr": "hour", "m": "minute", "min": "minute"}
_DURATION = r"(?i)(\d{1,6}(?:\.\d+)?|an?|one|half an) ?([a-z]+?)s?,?"
_LONGEST = 366 * UNITS["day"]
ONLY_FOR_ACTS = (
    'Name an act or a command, as in: allow installing for 1 hour, or allow command "git push" to branch dev. '
    "A rule about a tool or a text cannot have a branch, cluster, account, project or time: the plugin would widen it."
)


def sees_aims(cursor: Cursor) -> bool:
    start = cursor.at
    cursor.sees(["on"])
    if not cursor.takes_unoffered("on", "to", "from", "in"):
        return False
    is_on = cursor.tokens[start].text.lower() == "on"
    # `in account` alone names a folder.
    has_a_name = any(
        token.quoted or token.text.lower() not in (*KEYWORDS - {"or"}, ",")
        for token in cursor.tokens[cursor.at + 1 : cursor.at + 2]
    )
    if cursor.tokens[start].text.lower() == "to":
        cursor.sees(["branch", _THE_DEFAULT[0]])
    found = is_on or cursor.is_at(_THE_DEFAULT) or (cursor.is_at(_SORTS) and has_a_name)
    cursor.at = start
    return found


def read_aims(cursor: Cursor) -> tuple[str, ...]:
    """What follows the preposition."""
    aims: list[str] = []
    sorts: list[Sort] = []
    while True:
        cursor.sees([*Sort, _THE_DEFAULT[0]])
        if cursor.takes_unoffered(*_THE_DEFAULT):
            aims.append(DEFAULT_BRANCH)
        else:
            sorts = _sorts(cursor) or sorts
            if not sorts:
                raise cursor.failure("branch, cluster, account or the default branch")
            cursor.split_commas()
            name = cursor.value(f'the name of a {sorts[-1]}, such as main or "*prod*"', r"\S(.*\S)?")
            aims += (f"{sort}:{name}" for sort in sorts)
        if not (cursor.takes(", or", "or") or takes_listing_comma(cursor)):
            return tuple(dict.fromkeys(aims))


def _sorts(cursor: Cursor) -> list[Sort]:
    sorts = []
    while cursor.is_at(_SORTS):
        sorts.append(cursor.need(_SORTS))
        if not cursor.is_at([f"or {word}" for word in _SORTS]):
            cursor.sees(["or"])
            break
        cursor.takes("or")
    return sorts


def takes_listing_comma(cursor: Cursor) -> bool:
    """A comma before a word of the language ends the list."""
    start = cursor.at
    if (
        cursor.takes(",")
        and cursor.next
        and not cursor.is_at([*KEYWORDS - {"the"}, "don't", *KIND_WORDS.values()])
    ):
        return True
    cursor.at = start
    return False


def takes_here(cursor: Cursor) -> bool:
    return cursor.takes(_HERE[0]) or cursor.takes_unoffered(*_HERE)


def this_project(cursor: Cursor) -> tuple[str, ...]:
    if not cursor.moment.project:
        raise ArmorError("This folder is no project. Go into one, or name it: for project ~/app.")
    return (cursor.moment.project,)


def read_projects(cursor: Cursor) -> tuple[str, ...]:
    """Empty if none come next."""
    if cursor.takes_unoffered("for this project"):
        return this_project(cursor)
    if not (cursor.takes("for project") or cursor.takes_unoffered("for projects", "for the project")):
        return ()
    folders: list[str] = []
    while not folders or cursor.takes(", or", "or") or takes_listing_comma(cursor):
        cursor.split_commas()
        folders.append(cursor.value('a folder from / or ~/, such as "~/downloads/*"', r"~?/.*"))
    return tuple(dict.fromkeys(folders))


def seconds_in(text: str) -> float | None:
    """For "2 hours", "an hour" or "30m"."""
    if not (found := re.fullmatch(_DURATION, text.strip())):
        return None
    unit = _SHORT_UNITS.get(found[2].lower(), found[2].lower())
    number = {"a": 1.0, "an": 1.0, "one": 1.0, "half an": 0.5}.get(found[1].lower()) or float(found[1])
    seconds = number * (7 * UNITS["day"] if unit == "week" else UNITS.get(unit, 0))
    if seconds > _LONGEST:
        raise ArmorError(f"{text} is longer than the limit of a year. Leave the time out instead.")
    return seconds or None


def read_until(cursor: Cursor) -> str:
    """Empty if no time comes next."""
    if cursor.takes_unoffered("until"):
        cursor.split_comma()
        return cursor.value("a time in UTC, such as 2030-01-31T18:00:00Z", r"\d{4}-.*")
    start = cursor.at
    cursor.sees(["for 1 hour"])
    if cursor.takes_unoffered("for"):
        for length in (3, 2, 1):
            words = cursor.tokens[cursor.at : cursor.at + length]
            if len(words) == length and (seconds := seconds_in(" ".join(each.text for each in words))):
                cursor.at += length - 1
                cursor.split_comma()
                cursor.at += 1
                return cursor.moment.after(seconds)
    cursor.at = start
    return ""


def sees_a_scope(cursor: Cursor) -> bool:
    """Without offering any."""
    ahead = Cursor(cursor.tokens[cursor.at :], cursor.moment)
    is_a_project = ahead.is_at((*_HERE, "for this project", "for project"))
    return is_a_project or sees_aims(ahead) or bool(read_until(ahead))
