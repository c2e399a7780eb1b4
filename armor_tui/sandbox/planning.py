"""What one call gets beyond what any process does, and the line that says what it did not get."""

import re
from collections.abc import Iterator, Sequence

from armor_tui.acts.act import Act, Kind, Place
from armor_tui.acts.location import Location, is_within
from armor_tui.acts.readers.needs import requests
from armor_tui.acts.sensitive import is_file_of_variables
from armor_tui.acts.variables import is_secret_in
from armor_tui.base.text import visible
from armor_tui.policy.judging.reading import Reading
from armor_tui.policy.judging.verdict import Verdict
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import Effect
from armor_tui.sandbox import git_folders, sockets
from armor_tui.sandbox.building import build_profile
from armor_tui.sandbox.credentials import credentials_for
from armor_tui.sandbox.git_commands import git_commands
from armor_tui.sandbox.named_paths import check_named, is_needs, named_areas
from armor_tui.sandbox.openings import Openings
from armor_tui.sandbox.path_verdicts import path_verdicts
from armor_tui.sandbox.profile import Access, Area, Profile

# Installs that are known to go outside the project: by program, by its first words, or by a flag.
_INSTALLS_OUTSIDE = (
    r"(brew|pipx|gem|rustup|nvm|fnm|volta|pyenv|rbenv|asdf|mise|conda|mamba|micromamba|corepack|cpanm?|helm|playwright|cypress)\b"
    r"|(go|cargo|deno) (un)?install\b|uv (tool (install|upgrade|uninstall)|python|self)\b"
    r"|yarn global\b|composer global\b|gh extension\b"
)
_OUTSIDE_FLAGS = frozenset(("-g", "--global", "--user", "--system", "--break-system-packages"))
# The rules' verdict on this secret is their verdict on secret variables.
_ENVIRONMENT = (Kind.USE, "/etc/environment.env")
_MOST_NAMED = 3


def profile_for(
    policies: Policies,
    verdict: Verdict,
    reading: Reading,
    commands: tuple[int, ...],
    code: Sequence[Act],
    own_paths: Sequence[str],
) -> Profile:
    """`commands` are the places of those that run code, and `code` the acts that do. Git's hooks have no act."""
    location, is_approved = reading.location, verdict.decision is Effect.HOLD
    rulings = [each for each in verdict.acts if each.decision is Effect.HOLD or not each.act.is_tentative]
    acts = [act for own in reading.acts for act in own.acts if not act.is_tentative]
    gits = list(git_commands(reading))
    credentials = credentials_for(acts, code, gits, location, is_approved=is_approved)
    asked = [
        each
        for act in acts
        if is_needs(act) and act.invocation
        for each in requests(act.invocation.words[1:])
    ]
    if any(is_needs(act) and act.kind is Kind.ADMIN for act in acts):
        credentials |= {*sockets.DOCKER, "~/.docker"}
    named = tuple(dict.fromkeys(named_areas(rulings, location)))
    repositories = git_folders.worked_in(gits, location, is_approved=is_approved)
    fixed = (
        *_credential_areas(credentials, location),
        *git_folders.git_areas(repositories, named, location),
        *_own_areas(policies, own_paths, location),
        *sockets.socket_areas(credentials, location),
    )
    wanted = {value for flag, value, _ in asked if flag == "--env"}
    # The line's own `$API_TOKEN` has been judged as such a read.
    if any(
        act.kind is Kind.READ and act.place in (Place.SECRETS, Place.UNKNOWN) and not act.target
        for act in acts
    ):
        wanted |= set(re.findall(r"\$\{?(\w+)", reading.call.line or ""))
    hidden = {*sockets.VARIABLES, *_secret_variables(policies, reading, commands, wanted)}
    hidden -= {each[1:] for each in credentials if each.startswith("$")}
    opens_what_is_held = is_approved and any(
        each.decision is Effect.HOLD and _may_go_anywhere(each.act) for each in rulings
    )
    is_run_approved = is_approved and any(
        each.decision is Effect.HOLD and each.act in code for each in rulings
    )
    openings = Openings(commands, named, opens_what_is_held, fixed, tuple(sorted(hidden)))
    openings = openings._replace(is_run_approved=is_run_approved, own_code=tuple(own_paths))
    profile = build_profile(policies, reading, openings)
    check_named(rulings, profile, location)
    if gits:
        from armor_tui.sandbox.git_refusals import check_git

        check_git(gits, profile, location, is_alone=not code)
    controls = (path for each in repositories for path in git_folders.controls_of(each, location))
    absent = (path for path in controls if not (location.disk.kind_of(path) or path.endswith("/hooks")))
    if repositories:
        from armor_tui.sandbox.git_ignoring import with_git_ignoring

        profile = with_git_ignoring(profile, location)
    return profile._replace(watched=(*profile.watched, *absent))


def _may_go_anywhere(act: Act) -> bool:
    if act.kind is Kind.UNKNOWN:
        return True
    if act.kind is not Kind.INSTALL or act.invocation is None:
        return False
    words = " ".join((act.invocation.program, *act.invocation.operands[:2]))
    return bool(re.match(_INSTALLS_OUTSIDE, words) or act.invocation.flags & _OUTSIDE_FLAGS)


def _credential_areas(credentials: set[str], location: Location) -> Iterator[Area]:
    for each in sorted(credentials):
        path = location.machine.resolve(location.real_home + each[1:])
        if each.startswith("~/") and location.disk.kind_of(path):
            yield Area(path, Access.READ_ONLY, "a program's credentials", location.disk.is_folder(path))


def _own_areas(policies: Policies, own_paths: Sequence[str], location: Location) -> Iterator[Area]:
    whys = dict.fromkeys(own_paths, "armor's own, or an agent's settings")
    for root in (location.root, *location.linked) if policies.sharing else ():
        files = policies.sharing.at(root) if policies.sharing else ()
        whys |= {location.machine.resolve(file.path): "a shared policy" for file in files}
    for path, why in whys.items():
        if location.disk.kind_of(path):
            yield Area(path, Access.READ_ONLY, why, location.disk.is_folder(path), only_closes=True)


def _secret_variables(
    policies: Policies, reading: Reading, commands: tuple[int, ...], wanted: set[str]
) -> list[str]:
    machine = reading.location.machine
    names = [name for name in machine.variable_names() if is_secret_in(name, machine)]
    if not names:
        return []
    decision = path_verdicts(policies, reading, commands, [_ENVIRONMENT])[_ENVIRONMENT].decision
    if decision is Effect.ALLOW:
        return []
    return [name for name in names if decision is Effect.DENY or name not in wanted]


def hidden_in_the_project(profile: Profile, location: Location) -> list[str]:
    """From the project's root, with files of variables first."""
    root = location.real_root
    areas = (area for area in profile.areas if area.access is Access.HIDDEN and area.exists)
    names = [area.path[len(root) + 1 :] for area in areas if root and is_within(area.path, root)]
    return sorted(filter(None, names), key=lambda name: (not is_file_of_variables(name), len(name)))


def note_for(hidden: Sequence[str]) -> str:
    names = [visible(name) for name in hidden[:_MOST_NAMED]]
    such_as = f" ({', '.join(names)})" if names else ""
    return (
        f"armor: this ran in a sandbox, where secrets{such_as} are hidden and what the rules do not allow is closed. "
        "If it needs more, put `armor needs PATH… [--read PATH] [--env NAME] [--docker] &&` before it."
    )
