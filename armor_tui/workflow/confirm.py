"""The confirm step: the only way to a written policy."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from armor_tui.base.errors import ArmorError, Refusal
from armor_tui.policy.document import Doc, same_content
from armor_tui.storage.calls.calls_file import as_saved, new_tests, read_tests, update_tests
from armor_tui.storage.locking import locked
from armor_tui.storage.policies import own_place, pending
from armor_tui.storage.policies.formats import RULES, PolicyFormat
from armor_tui.storage.policies.policy_file import Stored, Written, load
from armor_tui.storage.policies.policy_writer import write_policy
from armor_tui.storage.shared.trust import read_trusted, trust_key, write_trusted
from armor_tui.workflow import unconfirmed
from armor_tui.workflow.actor import who
from armor_tui.workflow.context import Context
from armor_tui.workflow.recovery.finding import Recovery, find_recovery
from armor_tui.workflow.staging import (
    Staged,
    require_applicable,
    require_place,
    with_fit_ids,
    without_expired,
)


class NotProvenSafe(Refusal):
    pass


def require_authority(context: Context) -> None:
    if not context.actor.may_tighten:
        context.actor.require_person("apply a change")


def _why_it_needs_a_person(context: Context, base: Stored[Doc], policy: Doc) -> str | None:
    from armor_tui.analysis.proof.change import compare
    from armor_tui.analysis.review.objections import Objection, to_applying

    if base.is_shared:
        return "Only a person can change a shared policy"
    before = base.format.put(context.policies(sound=False), base.policy)
    after = base.format.put(before, policy)
    proof = compare(before, after)
    objections = to_applying(before, after, proof)
    if not objections:
        return None
    if Objection.ACCEPTS_A_RISK in objections:
        return "Only a person can accept a risk"
    if Objection.NEW_ACCESS in objections:
        return "This is not proven to be no looser"
    if Objection.AUTO_APPROVES in objections:
        return "With --auto-approve, this lets commands on the new allow list skip the agent's prompt"
    return "This may let more calls skip the agent's prompt"


def create_if_missing(context: Context, policy_format: PolicyFormat[Any]) -> bool:
    """Write the empty policy that a missing file stands for, so that the hook can tell when the file is lost."""
    context.actor.require_person("create a policy")
    with locked(context.paths):
        if missing := (base := context.load(policy_format)).data is None:
            _write(context, base, base.policy, "created", context.actor.name)
        return missing


def confirm(context: Context, shown: Staged[Doc], mended: Stored[Doc] | None = None) -> Written:
    """Apply exactly what a person was shown, or nothing."""
    require_authority(context)
    policy_format = shown.proposal.format
    with locked(context.paths):
        base, proposal = context.load(policy_format), pending.read_proposal(context.paths, policy_format)
        if proposal is None:
            raise Refusal(f"Proposal {shown.proposal.id} is no longer waiting, so nothing was applied.")
        if Staged(proposal, base).fingerprint != shown.fingerprint:
            raise Refusal("The proposal or the policy changed after it was shown, so nothing was applied.")
        require_fresh(context, shown)
        reason = proposal.slot.reason or "confirmed"
        written = _write(context, base, proposal.policy, reason, proposal.staged_by, mended)
        # The policy is applied, and a proposal left behind is stale and harmless.
        with suppress(ArmorError):
            pending.clear_proposal(context.paths, policy_format)
        if base.is_shared and proposal.staged_by == context.actor.name:
            _keep_trusted(context, base, proposal.policy)
    if offered := [
        test._replace(call=as_saved(context.paths, test.call)) for test in proposal.attached.tests
    ]:
        try:
            update_tests(context.paths, save=new_tests(read_tests(context.paths), offered))
        except ArmorError as error:
            raise ArmorError(f"The policy is applied, but its tests were not saved. {error}") from error
    return written


def _keep_trusted(context: Context, base: Stored[Doc], policy: Doc) -> None:
    """Keep trusting a file after the person's own reviewed change. If this fails, they are asked again."""
    key = trust_key(base.path)
    with suppress(ArmorError), locked(context.paths.personal):
        trusted = read_trusted(context.paths)
        if key in trusted and not base.policy.errors and trusted[key].rules == base.policy.to_json()["rules"]:
            kept = trusted[key]._replace(rules=policy.to_json()["rules"])
            write_trusted(context.paths, trusted | {key: kept})


def apply_at_once(
    context: Context, policy_format: PolicyFormat[Doc], change: Callable[[Doc], Doc], reason: str
) -> tuple[Stored[Doc], Doc]:
    """Apply a person's own change, leaving any waiting proposal out of it. Returns the base and the new policy."""
    require_authority(context)
    with locked(context.paths):
        base = context.load(policy_format)
        if base.policy.fault:
            base.require_sound()
        policy = with_fit_ids(base, change(base.policy))
        if not same_content(policy, base.policy):
            policy = without_expired(context, policy)
            _write(context, base, policy, reason, context.actor.name)
        return base, policy


def put_back(context: Context, shown: Recovery) -> Written:
    """Write the rules that a person was shown to armor's own file. The plugin's is only read."""
    context.actor.require_person("recover the rules")
    paths = context.paths
    with locked(paths):
        found = find_recovery(context)
        if not same_content(found.rules, shown.rules):
            raise Refusal(
                "The files changed after the rules were shown, so nothing was changed. Run it again."
            )
        base = load(RULES, own_place.own_file(paths))
        require_applicable(base, found.rules)
        # With no earlier file, the history must not begin with an empty policy that nobody had.
        earlier = found.earlier or replace(base, policy=found.rules)
        written = write_policy(
            paths,
            base,
            found.rules,
            by=context.actor.name,
            reason=f"recovered after the plugin rewrote {paths.policy.name}",
            now=context.clock(),
            mended=earlier,
        )
        # Only now, so that a failed write leaves the same denial and the same cure.
        own_place.mark_as_moved(paths)
        unconfirmed.accept(paths, RULES, written.version, found.rules)
    return written


def require_fresh(context: Context, staged: Staged[Any]) -> None:
    if obstacle := staged.proposal.obstacle(staged.base, context.clock()):
        raise Refusal(f"Proposal {staged.proposal.id} was not applied: {obstacle}. Stage the change again.")


def _write(
    context: Context,
    base: Stored[Doc],
    policy: Doc,
    reason: str,
    author: str,
    mended: Stored[Doc] | None = None,
) -> Written:
    require_place(context, base)
    require_applicable(base, policy)
    if not context.actor.is_person and (why := _why_it_needs_a_person(context, base, policy)):
        raise NotProvenSafe(
            f"{why}, and {context.actor.doubt}. It stays staged: "
            "apply it in the armor editor, or with `armor yes` in your own terminal."
        )
    if author != context.actor.name:
        reason += f"; staged by {who(author)}"
    written = write_policy(
        context.paths, base, policy, by=context.actor.name, reason=reason, now=context.clock(), mended=mended
    )
    if not base.is_shared:
        unconfirmed.accept(context.paths, base.format, written.version, policy)
    return written
