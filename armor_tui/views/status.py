"""The editor's lines about its state. `{name}` in a hint stands for the key of that action."""

from collections.abc import Iterator
from datetime import datetime
from math import ceil
from typing import Any, NamedTuple

from armor_tui.base.text import count, shorten
from armor_tui.policy.judging import plugin
from armor_tui.policy.language.typed_call import example_text
from armor_tui.policy.shared.model import Shared, TrustState
from armor_tui.storage.policies.formats import RULES
from armor_tui.storage.policies.pending import Proposal
from armor_tui.views.shared_rules import file_name
from armor_tui.views.table import Cell
from armor_tui.workflow.actor import who
from armor_tui.workflow.assessment import Assessment
from armor_tui.workflow.open_policy import OpenPolicy
from armor_tui.workflow.session import Session

_SHARED_NEWS = {
    TrustState.UNTRUSTED: "is new: its allows wait for you",
    TrustState.CHANGED: "changed: what it loosens waits",
    TrustState.GONE: "is gone: what it stopped stays stopped",
}


class Status(NamedTuple):
    badge: Cell
    text: str
    hint: str = ""
    verdict: Cell | None = None


def time_left(proposal: Proposal[Any], now: datetime) -> str:
    minutes = ceil((proposal.slot.expires_at - now).total_seconds() / 60)
    return f"expires in {minutes} min" if minutes > 0 else "expired"


def status(open_policy: OpenPolicy[Any], assessment: Assessment) -> Status:
    """Which of the three states holds: active, draft or proposal."""
    proof = assessment.proofs.get(open_policy.format.name)
    is_current = (
        assessment.of is not None and open_policy.format.of(assessment.of) is open_policy.draft.policy
    )
    verdict = Cell("proving…", "muted")
    is_first = open_policy.format is RULES and not (
        open_policy.active.policy.entries or open_policy.active.is_shared
    )
    if is_first and open_policy.draft.policy.entries[1:]:
        # Any first rules are stricter than none, which says nothing.
        verdict = Cell("", "muted")
    elif proof and is_current:
        # Here, so that the first frame does not wait for the analysis.
        from armor_tui.views.review import verdict_cell

        verdict = verdict_cell(proof)
    if open_policy.is_staged and open_policy.proposal:
        return Status(
            Cell("STAGED", "hold"),
            f"{open_policy.proposal.id}, not enforced yet",
            "{review} to review",
            verdict,
        )
    if open_policy.draft.is_dirty:
        size = count(len(assessment.changes.get(open_policy.format.name, ())) or 1, "change")
        return Status(Cell("DRAFT", "accent"), f"{size}, not enforced yet", "{review} to review", verdict)
    if open_policy.active.policy.errors:
        return Status(Cell("BROKEN", "deny"), f"{open_policy.active.path.name} cannot be fully understood")
    if open_policy.active.data is None:
        return Status(Cell("EMPTY", "muted"), f"there is no {open_policy.active.path.name} yet")
    if open_policy.active.is_shared:
        return Status(Cell("SHARED", "allow"), "as on disk; it adds to each person's own policy")
    by = open_policy.active.envelope.updated_by
    return Status(
        Cell("ACTIVE", "allow"),
        f"v{open_policy.active.version}, as on disk" + (f", set by {who(by)}" if by else ""),
    )


def sandbox_fact(binds: dict[str, bool]) -> Cell:
    """For the header, so it names at most two agents. `binds` has each agent that has our hook."""
    bound = [name for name, does in binds.items() if does]
    unbound = [name for name in binds if name not in bound]
    if not bound:
        return Cell("no sandbox", "hold")
    if not unbound:
        return Cell("sandbox on", "allow")
    if len(bound) < len(unbound):
        return Cell(f"sandbox: only {', '.join(bound)}", "hold")
    return Cell(f"no sandbox: {', '.join(unbound)}", "hold")


def _shared_alert(file: Shared, root: str | None) -> Status:
    name = file_name(file, root)
    if file.state is TrustState.BROKEN:
        text = f"{name} is not understood, so calls in its reach are denied: {shorten(file.error, 200)}"
        return Status(Cell("SHARED", "deny"), text)
    return Status(Cell("SHARED", "hold"), f"{name} {_SHARED_NEWS[file.state]}", "{trust} to review")


def alerts(session: Session, shown: OpenPolicy[Any]) -> Iterator[Status]:
    """What needs a person's eye, the most pressing first."""
    if session.away:
        yield Status(Cell("AWAY", "hold"), f"You are {session.away}, so held calls are queued", "armor back")
    for held in session.held[:1]:
        others = f" (and {len(session.held) - 1} more)" if len(session.held) > 1 else ""
        call = example_text(held.call, 100)
        # What it does. Why it is asked is one key away.
        text = f"{call}{others} · {shorten(held.reason.partition(' · ')[0], 60)}"
        yield Status(Cell("HELD", "hold"), text, "{waiting} to answer")
    for open_policy in session.open_policies.values():
        active, name = open_policy.active, open_policy.active.path.name
        if open_policy.draft.conflicts:
            text = f"Your draft and {name} both changed {count(len(open_policy.draft.conflicts), 'entry', 'entries')}"
            yield Status(Cell("CONFLICT", "deny"), text, "{review} to settle")
        if active.is_foreign and active.path == session.context.paths.policy:
            text = f"The plugin rewrote {name}, so armor's hook denies every call"
            yield Status(Cell("FILE", "deny"), text, "armor recover")
        elif active.policy.errors or active.is_misread:
            is_for_plugin = open_policy.format is RULES and not active.is_shared
            is_told = is_for_plugin and (session.has_plugin or not active.policy.errors)
            stances = [plugin.stance(active.policy)] if is_told else []
            if active.policy.errors:
                calls = "every call in its reach" if active.is_shared else "every call"
                stances.append(f"Where armor's hook is installed, it denies {calls}.")
            stance = " ".join(stances)
            what = active.policy.errors[0] if active.policy.errors else "The plugin cannot read it as we do."
            yield Status(Cell("FILE", "deny"), f"{name}: {what} {stance}")
        if open_policy.unconfirmed:
            yield Status(
                Cell("UNCONFIRMED", "deny"), open_policy.unconfirmed.what, "{unconfirmed} shows the diff"
            )
        if open_policy.proposal and open_policy.withdraw_error:
            text = f"{open_policy.proposal.id} lacks your last edit, and could not be withdrawn."
            yield Status(
                Cell("OUTDATED", "deny"),
                text if open_policy.keep_error else f"{text} {open_policy.withdraw_error}",
            )
        elif open_policy.proposal and not open_policy.is_staged:
            left = time_left(open_policy.proposal, session.context.clock())
            text = f"{who(open_policy.proposal.staged_by)} staged a change to the {open_policy.format.title}, {left}"
            yield Status(Cell("PROPOSAL", "hold"), text[0].upper() + text[1:], "{review} to review")
        elif open_policy.draft.is_dirty and open_policy is not shown:
            yield Status(
                Cell("DRAFT", "accent"), f"The {open_policy.format.title} have a draft too, not enforced yet"
            )
        if open_policy.keep_error and open_policy.draft.is_dirty:
            yield Status(Cell("NOT KEPT", "deny"), f"The draft has no safety copy. {open_policy.keep_error}")
        if open_policy.proposal_error:
            yield Status(Cell("FILE", "hold"), open_policy.proposal_error)
    for file in session.shared.unsettled if session.shared else ():
        yield _shared_alert(file, session.root)
    for error in session.side_errors:
        yield Status(Cell("FILE", "hold"), error)
