"""One tool call: judge it, log it, and turn the verdict into the agent's answer.

The judging itself is `decide`. Read on in `policy/judging/`: `reading.py`, `rulings.py`, then `evaluator.py`.
What only some calls need is imported where it is used, since the hook starts anew for every call.
"""

from contextlib import suppress
from functools import cache

from armor_tui.acts.location import location_of
from armor_tui.acts.machine import Machine, Walk
from armor_tui.agents.dialect import PERMISSION, Launch
from armor_tui.agents.protected import agent_files
from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.base.named_tuple import NamedTuple
from armor_tui.hook.checked_copy import read_checked
from armor_tui.hook.request import Request
from armor_tui.hook.sandboxing import Sandboxing, launch_of, sandboxing_of, with_obstacle
from armor_tui.hook.time_limit import time_limit
from armor_tui.policy.call import Call
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.judging.subject import by_literals
from armor_tui.policy.judging.verdict import Verdict
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import Effect
from armor_tui.policy.shared.model import PROJECT_FILE
from armor_tui.storage.calls import presence
from armor_tui.storage.calls.activity import log_decision
from armor_tui.storage.paths import Paths
from armor_tui.storage.policies.required import require_commands_present, require_rules_present
from armor_tui.storage.shared.finding import load_sharing
from armor_tui.workflow.loader import Parsed, load_policies

_JUDGING_SECONDS, _READING_SECONDS = 20, 3


class Answer(NamedTuple):
    # None leaves the call to the agent's own permissions.
    decision: str | None = None
    reason: str = ""
    launch: Launch | None = None
    # A person has approved this very call, which answers whatever the agent would have asked.
    is_approved: bool = False


def answer_call(request: Request) -> Answer:
    agent, event = request.agent, request.event
    if not (event.tool and event.tool.strip()) or event.tool_input is None:
        raise ArmorError("the hook's input has no tool_name and tool_input.")
    call = Call(event.tool, event.tool_input, request.scope())
    try:
        verdict, sandboxing = _judge(request, call)
    except ArmorError as error:
        verdict, sandboxing = Verdict(Effect.DENY, None, f"denied, because {error}"), Sandboxing()
    if event.kind == PERMISSION:
        # The agent is about to show its own prompt. Answer only where no person is needed.
        is_approved = verdict.auto_approved and request.auto_approve and not sandboxing.is_unbound
        if verdict.decision is Effect.DENY or is_approved:
            return Answer(verdict.decision, verdict.reason)
        return Answer()
    is_held = verdict.decision is Effect.HOLD
    is_asked = (
        is_held and agent.can_ask and not (request.is_unattended or _is_answered(request, call, verdict))
    )
    _log(request, call, verdict, is_asked_by_the_agent=is_asked)
    if is_held:
        if is_asked:
            return Answer("ask", verdict.prompt, launch_of(request, sandboxing, is_held=True))
        verdict, sandboxing = _wait_for_a_person(request, call, verdict)
    if verdict.decision is not Effect.ALLOW:
        return Answer("deny", _denial(verdict))
    launch = launch_of(request, sandboxing, is_held=False)
    if is_held and verdict.cause and agent.can_skip_prompt:
        return Answer("allow", verdict.reason, launch, is_approved=True)
    if not sandboxing.is_unbound and _may_vouch(request, verdict, call):
        return Answer("allow", verdict.reason, launch)
    return Answer(launch=launch)


def _judge(request: Request, call: Call) -> tuple[Verdict, Sandboxing]:
    policies, verdict = _verdict(request, call)
    return _with_sandboxing(request, policies, verdict)


def _with_sandboxing(request: Request, policies: Policies, verdict: Verdict) -> tuple[Verdict, Sandboxing]:
    with time_limit(_JUDGING_SECONDS, "working out its sandbox", "Run it from a smaller folder."):
        sandboxing = sandboxing_of(request, policies, verdict)
    return with_obstacle(verdict, sandboxing), sandboxing


def _verdict(request: Request, call: Call) -> tuple[Policies, Verdict]:
    """Load the policies and the project's shared files, and judge the call. Each step has a time limit."""
    with time_limit(_JUDGING_SECONDS):
        # Done for every call: the checked copy vouches only for what the files contain.
        if request.is_pinned:
            require_rules_present(request.paths)
            require_commands_present(request.paths)
        parsed, literals = read_checked(request.paths, lambda: _parse_policies(request))
        session, scope = request.event.session, call.scope
        sharing = load_sharing(request.paths, session)
        peeks = session is not None and not presence.has_found_a_secret(request.paths, session)
        policies = load_policies(request.paths, parsed, agent_files(), sharing, peeks_at_secrets=peeks)
        policies = policies._replace(machine=_for_one_call(policies.machine, request.paths))
        root = location_of(policies.machine, scope.cwd, scope.root, scope.session_folder).root
    step = "reading the shared policy that was added,"
    if root:
        step = f"reading the shared policy {root}/{PROJECT_FILE}, or one that was added,"
    with time_limit(_READING_SECONDS, step, "Ask the user to simplify it."):
        files = " and ".join(file.path for file in sharing.at(root))
    cure = f"Split it up, or ask the user to simplify {files}." if files else "Split it up."
    with time_limit(_JUDGING_SECONDS, cure=cure):
        verdict = decide(policies, call, select=by_literals(literals))
    # From now on a search reaches a secret whatever its words, or verdicts could be used to guess a value.
    if session and _is_stopped_by_its_words(verdict):
        presence.record_found_a_secret(request.paths, session)
    return policies, verdict


def _for_one_call(machine: Machine, paths: Paths) -> Machine:
    """It follows each link once, and lists only the folders that have changed since an earlier call."""

    def sift(folder: str, skipped: frozenset[str], texts: tuple[str, ...]) -> Walk | None:
        from armor_tui.storage import sifting

        return sifting.sift(paths, folder, skipped, texts)

    return machine._replace(resolve=cache(machine.resolve), sift=sift)


def _is_stopped_by_its_words(verdict: Verdict) -> bool:
    if verdict.decision is Effect.ALLOW or not (verdict.outcome and verdict.outcome.deciding_act):
        return False
    return any(each.act.is_by_words and each.decision is not Effect.ALLOW for each in verdict.acts)


def _parse_policies(request: Request) -> Parsed:
    """The slow way, for when the checked copy is missing or out of date."""
    from armor_tui.workflow.actor import Actor
    from armor_tui.workflow.context import Context

    return Context(request.paths, Actor("hook", "this is the hook")).parse()


def _is_answered(request: Request, call: Call, verdict: Verdict) -> bool:
    """A call that was queued may have been answered since."""
    if not (request.paths.private / "approvals").is_dir():
        return False
    from armor_tui.storage.calls import held_calls

    return held_calls.has_answer(request.paths, held_calls.key_of(call, verdict))


def _wait_for_a_person(request: Request, call: Call, held: Verdict) -> tuple[Verdict, Sandboxing]:
    from armor_tui.hook.waiting import wait_for_a_person

    latest: tuple[Policies, Verdict] | None = None

    def judge_again() -> Verdict:
        nonlocal latest
        latest = _verdict(request, call)
        return latest[1]

    verdict, sandboxing = wait_for_a_person(request, call, held, judge_again), Sandboxing()
    if latest and verdict.decision is Effect.ALLOW:
        # Files may have changed during the wait. The rules' own verdict says what an approval opens.
        _, sandboxing = _with_sandboxing(request, *latest)
    if verdict.decision is not Effect.HOLD:
        _log(request, call, verdict, is_outcome=True)
    return verdict, sandboxing


def _may_vouch(request: Request, verdict: Verdict, call: Call) -> bool:
    if not request.agent.can_skip_prompt:
        return False
    if request.auto_approve and verdict.auto_approved:
        return True
    if not request.skip_prompts:
        return False
    from armor_tui.policy.judging.skipping import skips_prompt

    return skips_prompt(verdict, call)


def _denial(verdict: Verdict) -> str:
    """The reason for the agent, with advice where the policies deny the call."""
    if verdict.decision is Effect.DENY and not verdict.cause:
        # The acts may not have been worked out yet. If that fails, the plain reason will do.
        with suppress(Exception), time_limit(_JUDGING_SECONDS):
            from armor_tui.hook.denial import advised

            return advised(verdict)
    return verdict.reason


def _log(
    request: Request,
    call: Call,
    verdict: Verdict,
    *,
    is_outcome: bool = False,
    is_asked_by_the_agent: bool = False,
) -> None:
    # Whatever goes wrong with the log, the verdict stands.
    with suppress(Exception):
        rule = verdict.rule.id if verdict.rule and not is_outcome else None
        caller = {"agent": request.agent.name, "session": request.event.session, "id": request.event.call_id}
        facts: dict[str, Json] = {"rule": rule, "reason": verdict.reason}
        facts["outcome"] = "hold" if is_outcome else None
        if verdict.source:
            facts["source"] = verdict.source
        # Where no rule needed the acts, working them out would slow the call down.
        if not is_outcome and verdict.outcome and verdict.outcome.deciding_act:
            facts["deeds"] = verdict.deeds
        if is_asked_by_the_agent:
            facts["transcript"] = request.event.transcript
        elif verdict.decision is Effect.HOLD or is_outcome:
            from armor_tui.storage.calls import held_calls

            facts["held"] = held_calls.id_of(held_calls.key_of(call, verdict))
        log_decision(request.paths, call, verdict.decision, **facts, **caller)
