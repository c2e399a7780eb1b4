"""The editor's lines about its state. `{name}` in a hint stands for the key of that action."""

from collections.abc import Iterator
from datetime import datetime
from math import ceil
from typing import NamedTuple

from armor_tui.policy import plugin
from armor_tui.policy.call import Scope
from armor_tui.policy.text import count, shorten
from armor_tui.policy.typed_call import shown_call
from armor_tui.storage.kinds import RULES
from armor_tui.storage.pending import Proposal
from armor_tui.workflow.actor import who
from armor_tui.workflow.assessment import Assessment
from armor_tui.workflow.lane import Lane
from armor_tui.workflow.session import Session
from armor_tui.workflow.views.review import verdict_cell
from armor_tui.workflow.views.table import Cell


class Status(NamedTuple):
    badge: Cell
    text: str
    hint: str = ""
    verdict: Cell | None = None


def time_left(proposal: Proposal, now: datetime) -> str:
    minutes = ceil((proposal.slot.expires_at - now).total_seconds() / 60)
    return f"expires in {minutes} min" if minutes > 0 else "expired"


def status(lane: Lane, assessment: Assessment) -> Status:
    """Which of the three states holds: active, draft or proposal."""
    proof = assessment.proofs.get(lane.kind.name)
    is_current = assessment.of is not None and getattr(assessment.of, lane.kind.name) is lane.draft.policy
    verdict = verdict_cell(proof) if proof and is_current else Cell("proving…", "muted")
    if lane.is_staged and lane.proposal:
        return Status(
            Cell("STAGED", "hold"), f"{lane.proposal.id}, not enforced yet", "{review} to review", verdict
        )
    if lane.draft.is_dirty:
        size = count(len(assessment.changes.get(lane.kind.name, ())) or 1, "change")
        return Status(Cell("DRAFT", "accent"), f"{size}, not enforced yet", "{review} to review", verdict)
    if lane.active.policy.errors:
        return Status(Cell("BROKEN", "deny"), f"{lane.active.path.name} cannot be fully understood")
    if lane.active.data is None:
        return Status(Cell("EMPTY", "muted"), f"there is no {lane.active.path.name} yet")
    by = lane.active.envelope.updated_by
    return Status(
        Cell("ACTIVE", "allow"), f"v{lane.active.version}, as on disk" + (f", set by {who(by)}" if by else "")
    )


def alerts(session: Session, shown: Lane) -> Iterator[Status]:
    """What needs a person's eye, the most pressing first."""
    for held in session.held[:1]:
        others = f" (and {len(session.held) - 1} more)" if len(session.held) > 1 else ""
        text = f"{shown_call(held.call._replace(scope=Scope()), 160)}{others} · {shorten(held.reason, 100)}"
        yield Status(Cell("HELD", "hold"), text, "{waiting} to answer")
    for lane in session.lanes.values():
        active, name = lane.active, lane.active.path.name
        if lane.draft.conflicts:
            text = (
                f"Your draft and {name} both changed {count(len(lane.draft.conflicts), 'entry', 'entries')}"
            )
            yield Status(Cell("CONFLICT", "deny"), text, "{review} to settle")
        if active.policy.errors or active.is_misread:
            stances = [plugin.stance(active.policy)] if lane.kind is RULES else []
            stance = " ".join(stances + ["armor's hook denies every call."] * bool(active.policy.errors))
            what = active.policy.errors[0] if active.policy.errors else "The plugin cannot read it as we do."
            yield Status(Cell("FILE", "deny"), f"{name}: {what} {stance}")
        if lane.unconfirmed:
            yield Status(Cell("UNCONFIRMED", "deny"), lane.unconfirmed.what, "{unconfirmed} shows the diff")
        if lane.proposal and lane.withdraw_error:
            text = f"{lane.proposal.id} lacks your last edit, and could not be withdrawn."
            yield Status(
                Cell("OUTDATED", "deny"), text if lane.keep_error else f"{text} {lane.withdraw_error}"
            )
        elif lane.proposal and not lane.is_staged:
            left = time_left(lane.proposal, session.context.clock())
            text = f"{who(lane.proposal.staged_by)} staged a change to the {lane.kind.title}, {left}"
            yield Status(Cell("PROPOSAL", "hold"), text[0].upper() + text[1:], "{review} to review")
        elif lane.draft.is_dirty and lane is not shown:
            yield Status(Cell("DRAFT", "accent"), f"The {lane.kind.title} have a draft too, not enforced yet")
        if lane.keep_error and lane.draft.is_dirty:
            yield Status(Cell("NOT KEPT", "deny"), f"The draft has no safety copy. {lane.keep_error}")
        if lane.proposal_error:
            yield Status(Cell("FILE", "hold"), lane.proposal_error)
    for error in session.side_errors:
        yield Status(Cell("FILE", "hold"), error)
