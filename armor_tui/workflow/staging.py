"""Putting a change into the proposal slot, and taking it out."""

from collections.abc import Callable
from secrets import token_hex
from typing import Any, Generic, NamedTuple, cast

from armor_tui.base import js
from armor_tui.base.errors import ArmorError, Refusal
from armor_tui.policy.document import Doc, same_content
from armor_tui.policy.language.commands import NOTHING_ATTACHED, Attached
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.editing import without_counted_ids
from armor_tui.policy.rules.moment import TIME_FORMAT
from armor_tui.policy.rules.rule import RuleSet
from armor_tui.storage.locking import locked
from armor_tui.storage.policies import pending
from armor_tui.storage.policies.formats import PolicyFormat
from armor_tui.storage.policies.pending import Proposal
from armor_tui.storage.policies.policy_file import Stored
from armor_tui.storage.shared.reading import require_no_projects
from armor_tui.workflow.actor import who
from armor_tui.workflow.context import Context


class Staged(NamedTuple, Generic[Doc]):
    """A proposal together with the policy it was shown against."""

    proposal: Proposal[Doc]
    base: Stored[Doc]

    @property
    def fingerprint(self) -> str:
        """Changes if anything that a person could have read about the proposal or its base does."""
        return js.fingerprint(
            [self.proposal.raw, self.base.version, self.base.content_hash, self.base.is_misread]
        )


class SlotTaken(Refusal):
    def __init__(self, staged: Staged[Doc]) -> None:
        super().__init__(
            f"Proposal {staged.proposal.id}, staged by {who(staged.proposal.staged_by)}, is waiting, so nothing "
            "was staged. A person can read it with `armor policy pending`, then run `armor yes` or `armor no`."
        )
        self.staged = staged


def _waiting(context: Context, base: Stored[Doc]) -> Proposal[Doc] | None:
    """The proposal in the slot, unless it could never be applied."""
    try:
        proposal = pending.read_proposal(context.paths, base.format)
    except ArmorError:
        pending.set_aside_unreadable(context.paths, base.format)
        return None
    return proposal if proposal and not proposal.obstacle(base, context.clock()) else None


def random_id() -> str:
    return f"r-{token_hex(3)}"


def with_fit_ids(base: Stored[Doc], policy: Doc) -> Doc:
    """In a shared file, a new rule gets an id that no other branch will pick."""
    if not (base.is_shared and isinstance(policy, RuleSet)):
        return policy
    return cast(Doc, without_counted_ids(policy, base.policy.entries, random_id))


def without_expired(context: Context, policy: Doc) -> Doc:
    if not isinstance(policy, RuleSet):
        return policy
    return cast(Doc, editing.without_expired(policy, context.clock().strftime(TIME_FORMAT)))


def require_place(context: Context, base: Stored[Any]) -> None:
    if context.paths.is_shared and not base.is_shared:
        raise Refusal(
            f"{context.paths.policy.name} is a shared policy, which holds only rules and tests. "
            f"Keep {base.format.title} in your own policy."
        )


def require_applicable(base: Stored[Doc], policy: Doc) -> None:
    if base.protected:
        base.require_sound()
    if base.is_shared and isinstance(policy, RuleSet):
        require_no_projects(policy)
    if policy.errors:
        raise ArmorError(f"{base.path}: {policy.errors[0]} Mend that first, in `armor edit`.")


def _put(context: Context, base: Stored[Doc], policy: Doc, reason: str, attached: Attached) -> Staged[Doc]:
    require_place(context, base)
    require_applicable(base, policy)
    policy = with_fit_ids(base, without_expired(context, policy))
    proposal = pending.new_proposal(
        base,
        policy,
        attached,
        by=context.actor.name,
        reason=reason,
        now=context.clock(),
    )
    pending.write_proposal(context.paths, proposal)
    return Staged(proposal, base)


def stage_change(
    context: Context,
    policy_format: PolicyFormat[Doc],
    change: Callable[[Doc], Doc],
    reason: str,
    attached: Attached = NOTHING_ATTACHED,
) -> Staged[Doc] | None:
    """Stage a change on top of the actor's own waiting proposal. None if the policy would stay as it is."""
    with locked(context.paths):
        base = context.load(policy_format)
        if base.policy.fault:
            base.require_sound()
        waiting = _waiting(context, base)
        if waiting and not context.actor.owns(waiting.staged_by):
            raise SlotTaken(Staged(waiting, base))
        policy = change(waiting.policy if waiting else base.policy)
        if same_content(policy, base.policy):
            if waiting:
                pending.clear_proposal(context.paths, policy_format)
            return None
        earlier = f"{waiting.slot.reason}; " if waiting and waiting.slot.reason else ""
        return _put(
            context,
            base,
            policy,
            earlier + reason,
            waiting.attached.joined(attached) if waiting else attached,
        )


def stage_draft(
    context: Context,
    base: Stored[Doc],
    policy: Doc,
    reason: str,
    attached: Attached,
    replacing: Proposal[Doc] | None,
) -> Staged[Doc]:
    """Stage a whole policy that was drafted on `base`. Only the proposal `replacing` gives way to it."""
    with locked(context.paths):
        current = context.load(base.format, base)
        if current.data != base.data:
            raise Refusal(
                "The policy changed just now, so nothing was staged. Look at it, then review again."
            )
        waiting = _waiting(context, base)
        if waiting and not is_same(waiting, replacing):
            raise SlotTaken(Staged(waiting, base))
        return _put(context, base, policy, reason, attached)


def is_same(left: Proposal[Doc] | None, right: Proposal[Doc] | None) -> bool:
    return js.fingerprint(left and left.raw) == js.fingerprint(right and right.raw)


def discard(context: Context, proposal: Proposal[Any]) -> None:
    if not context.actor.owns(proposal.staged_by):
        context.actor.require_person(f"discard {proposal.id}, which {who(proposal.staged_by)} staged")
    with locked(context.paths):
        if not is_same(pending.read_proposal(context.paths, proposal.format), proposal):
            raise Refusal(
                f"Proposal {proposal.id} was replaced or removed meanwhile, so nothing was discarded."
            )
        pending.clear_proposal(context.paths, proposal.format)
