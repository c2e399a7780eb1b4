"""`armor install`, `uninstall` and `doctor`."""

from argparse import Namespace

from armor_tui.agents import install as installer
from armor_tui.agents import using_secrets
from armor_tui.agents.context import context_for
from armor_tui.agents.dialect import MODEL, PERMISSION
from armor_tui.agents.enforcement import Enforcement, engine_fault, open_route, sandbox_sentence, survey
from armor_tui.agents.file_changes import carry_out
from armor_tui.agents.hook_flags import ALLOW_ACP, AUTO_APPROVE, NO_SANDBOX, SANDBOX, SKIP_PROMPTS
from armor_tui.agents.registry import AGENTS
from armor_tui.agents.settings import FileChange
from armor_tui.agents.setup import Agent
from armor_tui.base.errors import ArmorError
from armor_tui.cli.interrupting import finish_first
from armor_tui.cli.language import ask
from armor_tui.cli.output import show, show_json
from armor_tui.hook.main import main as answer_event
from armor_tui.storage.machine import this_machine
from armor_tui.storage.paths import short_path
from armor_tui.storage.policies.formats import RULES
from armor_tui.storage.policies.own_place import has_moved, rules_file
from armor_tui.storage.policies.required import require_commands_present, require_rules_present
from armor_tui.typed_commands import proposals
from armor_tui.typed_commands.runner import stage
from armor_tui.views.table import Cell, Row, Table, say
from armor_tui.workflow.context import Context

_AUTO_APPROVE_WARNING = (
    "--auto-approve answers the agent's prompt for every command that the Command Policies allow. "
    "That can also approve leaving the sandbox, and it answers the prompts that come from the agent's own "
    "`ask` and `prompt` entries."
)
_ALLOW_ACP_WARNING = "--allow-acp is on. When an editor starts Gemini CLI, no rule stops any call."
_SUMMARIES = {
    "both": "Enforcing: both armor's hook and the plugin. A call must pass each of them.",
    "hook": "Enforcing: armor's hook.",
    "plugin": "Enforcing: only the plugin. Its holds are denials, and it reads a shell line as one string.",
    "nothing": "Enforcing: nothing. The agent is not held to this policy.",
}


def _show_changes(arguments: Namespace, changes: list[FileChange]) -> bool:
    """False for a dry run, in which they are not to be made."""
    show(list(map(installer.change_table, changes)) or [say("The settings are like that already.")])
    if arguments.dry_run:
        show([say("Nothing was changed.")])
    return not arguments.dry_run


def _flag_notes(arguments: Namespace, agent: Agent) -> list[Table]:
    skipping = (
        f"--skip-prompts is on. {installer.SKIPPING_MEANS}"
        if agent.can_skip_prompt
        else f"--skip-prompts does nothing for {agent.title}, where no hook can safely skip a prompt."
    )
    notes = [skipping] if arguments.skip_prompts else []
    if arguments.auto_approve:
        is_heeded = PERMISSION in agent.events
        notes.append(
            _AUTO_APPROVE_WARNING if is_heeded else f"--auto-approve does nothing for {agent.title}."
        )
    if arguments.allow_acp:
        is_heeded = MODEL in agent.events
        notes.append(_ALLOW_ACP_WARNING if is_heeded else f"--allow-acp does nothing for {agent.title}.")
    return [say(note, "hold") for note in notes]


def _sandbox_notes(context: Context, agent: Agent) -> list[Table]:
    status = next(status for status in survey(context.paths).statuses if status.name == agent.name)
    # A hook may have to be trusted first, which its own note says.
    if not status.enforces:
        fault = engine_fault(context.paths)
        return [say(f"The sandbox is off: {fault}", "hold")] if fault else []
    return [say(sandbox_sentence(status), "allow" if status.is_sandboxed else "hold")]


def _offer_to_hold_using_secrets(context: Context, *, is_dry_run: bool) -> None:
    if not (edit := using_secrets.offer(context)):
        return
    if is_dry_run or context.proposals():
        show([say(f"{using_secrets.WHY} {using_secrets.HOW}", "hold")])
        return
    reply = stage(context, edit, using_secrets.RULE)
    proposal_id, is_agreed = reply.data["proposalId"], False
    try:
        is_agreed = ask([say(using_secrets.WHY, "hold"), *reply.tables[:-1]])
    finally:
        if not is_agreed:
            proposals.cancel(context, proposal_id)
    if is_agreed:
        show(proposals.confirm_proposal(context, proposal_id, lambda _: True).tables[-1:])


def install(arguments: Namespace) -> int:
    context, agent = context_for(arguments.policy), AGENTS[arguments.agent]
    installer.require_installable(context)
    if not arguments.no_sandbox and agent.can_sandbox and not engine_fault(context.paths):
        _offer_to_hold_using_secrets(context, is_dry_run=arguments.dry_run)
    changes = installer.plan(
        agent,
        context.paths,
        install=True,
        auto_approve=arguments.auto_approve,
        skip_prompts=arguments.skip_prompts,
        allow_acp=arguments.allow_acp,
        no_sandbox=arguments.no_sandbox,
    )
    if _show_changes(arguments, changes):
        finish_first()
        created = installer.install(context, changes)
        notes = [say(f"Installed for {agent.title}. `armor uninstall {agent.name}` undoes it.", "allow")]
        if created:
            policy = short_path(rules_file(context.paths))
            notes.append(say(f"{policy} was created with no rules. `armor` opens the editor."))
        notes += _sandbox_notes(context, agent)
        notes += _flag_notes(arguments, agent)
        if agent.install_note:
            notes.append(say(agent.install_note, "hold"))
        show([Table("", [[Cell("")]]), *notes])
    else:
        if not arguments.no_sandbox and (fault := engine_fault(context.paths)):
            show([say(f"The sandbox would stay off: {fault}", "hold")])
        show(_flag_notes(arguments, agent))
    return 0


def uninstall(arguments: Namespace) -> int:
    context, agent = context_for(arguments.policy), AGENTS[arguments.agent]
    context.actor.require_person("remove the hook")
    changes = installer.plan(agent, context.paths, install=False)
    if _show_changes(arguments, changes) and changes:
        finish_first()
        carry_out(changes, context.paths)
        done = f"Removed from {agent.title}. The policy files are untouched. {agent.uninstall_note}"
        show([say(done.rstrip(), "allow")])
    return 0


def hook(arguments: Namespace) -> int:
    """Reached only with flags before the agent's name; the usual order skips argparse."""
    given = {"--policy": arguments.policy, "--data": arguments.data, "--wait": arguments.wait}
    flags = [f"{name}={value}" for name, value in given.items() if value is not None]
    if arguments.auto_approve:
        flags.append(AUTO_APPROVE)
    if arguments.skip_prompts:
        flags.append(SKIP_PROMPTS)
    if arguments.allow_acp:
        flags.append(ALLOW_ACP)
    if arguments.sandbox:
        flags.append(SANDBOX)
    if arguments.no_sandbox:
        flags.append(NO_SANDBOX)
    return answer_event(AGENTS[arguments.agent], flags)


def _file_problems(context: Context) -> list[str]:
    problems = []
    for read in (context.policies, context.proposals, lambda: require_commands_present(context.paths)):
        try:
            read()
        except ArmorError as error:
            problems.append(str(error))
    stored = context.load(RULES)
    if has_moved(context.paths):
        if stored.data is None:
            problems.append(f"{stored.path} does not exist: an installed hook denies every call.")
    elif stored.data is None:
        problems.append(
            f"{stored.path} does not exist: the plugin allows every call, and an installed hook denies every call."
        )
    elif stored.is_misread:
        problems.append(
            f"The plugin cannot read {stored.path} as armor does. `armor edit` says what it is doing instead."
        )
    return problems


def _why_all_is_denied(context: Context) -> str | None:
    """What keeps the hook from judging any call, with the cure."""
    try:
        require_rules_present(context.paths)
        require_commands_present(context.paths)
        context.policies()
    except ArmorError as error:
        return str(error)
    return None


def _headline(enforcement: Enforcement, fault: str | None) -> Table:
    if enforcement.by_hook and fault:
        return say(f"Every call is denied by armor's hook: {fault}", "deny")
    if enforcement.by_hook and enforcement.lapsed:
        *others, last = (AGENTS[name].title for name in enforcement.lapsed)
        titles = f"{', '.join(others)} or {last}" if others else last
        return say(f"Enforcing: armor's hook, but not for {titles}.", "hold")
    return say(_SUMMARIES[enforcement.summary], "allow" if enforcement.by_hook else "hold")


def _status_rows(enforcement: Enforcement, fault: str | None) -> list[Row]:
    """Only for what this machine has."""
    rows: list[Row] = []
    for status in enforcement.statuses:
        if fault and status.enforces and status.name in AGENTS:
            detail = f"armor's hook for {AGENTS[status.name].title} denies every call."
            rows.append([Cell("ON", "deny"), Cell(detail)])
        elif status.is_installed or (
            status.name in AGENTS and installer.is_on_this_machine(AGENTS[status.name])
        ):
            off = Cell("OFF", "deny" if status.is_installed else "muted")
            rows.append([Cell("ON", "allow") if status.enforces else off, Cell(status.detail)])
            if status.enforces and status.name in AGENTS:
                label = Cell("ON", "allow") if status.is_sandboxed else Cell("OPEN", "hold")
                rows.append([label, Cell(sandbox_sentence(status))])
    how = f"No agent was found. `armor install {'|'.join(AGENTS)}` adds the hook to one."
    return rows or [[Cell("OFF", "muted"), Cell(how)]]


def doctor(arguments: Namespace) -> int:
    context = context_for(arguments.policy)
    enforcement, problems = survey(context.paths), _file_problems(context)
    routes = list(filter(None, (open_route(status, context.paths) for status in enforcement.statuses)))
    exit_code = 1 if enforcement.lapsed else 0
    if arguments.json:
        details = [status._asdict() for status in enforcement.statuses]
        found = {"enforcing": enforcement.summary, "enforcers": details, "problems": problems + routes}
        here = {"folder": this_machine().cwd, "lapsed": enforcement.lapsed}
        show_json({"policy": str(rules_file(context.paths)), **found, **here, "sandbox": enforcement.sandbox})
        return exit_code
    fault = _why_all_is_denied(context)
    rows = [
        *_status_rows(enforcement, fault),
        *([Cell("WRONG", "deny"), Cell(problem)] for problem in problems),
    ]
    rows += [[Cell("OPEN", "hold"), Cell(route)] for route in routes]
    show([_headline(enforcement, fault), Table(short_path(rules_file(context.paths)), rows)])
    return exit_code
