"""Every rule's part in one call's verdict."""

from functools import partial

from armor_tui.policy.call import Call
from armor_tui.policy.judging.evaluator import Policies, decide
from armor_tui.ui.dialogs.dialog import Reader
from armor_tui.workflow.session import Session
from armor_tui.workflow.views.table import say
from armor_tui.workflow.views.trace import trace_row, trace_title, traced_rules, verdict_tables


async def show_full_trace(session: Session, policies: Policies, call: Call, enforcer: str) -> None:
    verdict = decide(policies, call, enforcer)
    tables = verdict_tables(
        policies, call, verdict, enforcer, always_acts=True, with_plugin=session.has_plugin
    )
    rules = traced_rules(verdict)
    reader = Reader("Full trace", [])
    await reader.open()
    heading = [say(trace_title(verdict), "accent")] * bool(rules)
    reader.pane.show([*tables, *heading], len(rules), partial(trace_row, verdict))
