"""`armor log`."""

from argparse import Namespace

from armor_tui.agents.context import context_for
from armor_tui.agents.journal import Journal
from armor_tui.base.errors import ArmorError
from armor_tui.base.text import count, shorten
from armor_tui.cli.output import show, show_json
from armor_tui.policy.language.scope_clauses import seconds_in
from armor_tui.storage.calls.decided import ActivityLog, Decided, Ending
from armor_tui.storage.machine import this_moment
from armor_tui.views import activity
from armor_tui.views.activity import Told
from armor_tui.views.table import Cell, Row, Table, say
from armor_tui.workflow.concerns import Concern

_MOST_SESSIONS, _MOST_ROWS = 20, 10
_SHORT_ID, _LONGEST_LINE = 8, 40


def _since(sessions: list[Told], typed: str) -> list[Told]:
    if not (seconds := seconds_in(typed)):
        raise ArmorError(f'--since: "{typed}" is no length of time. Write it as 30m, 8h or 2d.')
    start = this_moment().after(-seconds)
    recent = (told.with_only(lambda each: each.time >= start) for told in sessions)
    return [told for told in recent if told.calls]


def _named(sessions: list[Told], name: str) -> list[Told]:
    found = [told for told in sessions if told.session.id == name]
    found = found or [told for told in sessions if told.session.id.startswith(name)]
    if len({told.session.id for told in found}) != 1:
        cause = "Several sessions start with" if found else "The log has no session"
        raise ArmorError(f"{cause} {name}. `armor log --json` lists their ids.")
    return found


def _row(item: Concern | Decided) -> Row:
    if isinstance(item, Concern):
        decided, ending, words = item.decided, Cell("! worth a look", "deny"), item.words
    else:
        decided, ending, words = item, activity.ending_cell(item), activity.summary_of(item)
    line = shorten(decided.call.line or "", _LONGEST_LINE)
    return [
        Cell(activity.clock_time(decided.time), "muted"),
        ending,
        Cell(words if line in words else f"{words} · {line}"),
    ]


def _tables(told: Told, *, is_whole: bool) -> list[Table]:
    counts = ", ".join(cell.text for cell in activity.count_cells(told))
    title = " · ".join(
        filter(None, (told.name, told.agent, activity.when(told), counts, told.session.id[:_SHORT_ID]))
    )
    items = told.in_order()
    if is_whole:
        return [Table(title, activity.sums_table(told).rows), Table("", list(map(_row, items)))]
    items = [each for each in items if isinstance(each, Concern) or each.ending is not Ending.RAN]
    rows = list(map(_row, items[:_MOST_ROWS])) or [[Cell("Nothing was asked or denied.", "muted")]]
    more = [[Cell(f"⋯ {len(items) - _MOST_ROWS:,} more", "muted")]] if len(items) > _MOST_ROWS else []
    return [Table(title, [*rows, *more])]


def log(arguments: Namespace) -> int:
    paths = context_for(arguments.policy).paths.personal
    (read := ActivityLog(paths)).catch_up()
    sessions = Journal(paths).sessions(read)
    sessions = _named(sessions, arguments.session) if arguments.session else sessions
    sessions = _since(sessions, arguments.since) if arguments.since else sessions
    if arguments.json:
        listed = [activity.session_json(told, with_calls=bool(arguments.session)) for told in sessions]
        show_json({"sessions": listed})
        return 0
    tables = [
        table
        for told in sessions[:_MOST_SESSIONS]
        for table in _tables(told, is_whole=bool(arguments.session))
    ]
    older = (
        f"⋯ {count(len(sessions) - _MOST_SESSIONS, 'older session')}. " if sessions[_MOST_SESSIONS:] else ""
    )
    if not sessions:
        cure = "in that time." if read.lines else "yet. `armor install` adds the hook that logs them."
        tables.append(say(f"No call was logged {cure}"))
    elif not arguments.session:
        tables.append(say(f"{older}`armor log --session ID` shows all of one.", "muted"))
    show(tables)
    return 0
