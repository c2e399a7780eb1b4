"""From the rules and a call to a profile. Only what is allowed is open."""

import posixpath
from collections.abc import Iterable, Iterator

from armor_tui.acts.act import Kind
from armor_tui.acts.home_parts import cache_folders, is_in_a_cache
from armor_tui.acts.listings import CannotTell
from armor_tui.acts.location import Location, folders_above, is_within
from armor_tui.acts.sensitive_files import is_secret_file
from armor_tui.policy.judging.reading import Reading
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import Effect, RuleSet
from armor_tui.sandbox import boundaries, tidying, tools
from armor_tui.sandbox.openings import Openings
from armor_tui.sandbox.path_verdicts import PathVerdict, Question, path_verdicts
from armor_tui.sandbox.profile import Access, Area, CannotServe, Profile, innermost

# A folder is judged by a file in it that no rule names.
_ANY_NAME = "any file"
_NAMES_ALONE, _FOR_TOOLS = "its names alone", "tools need it"
_ABSENT_FOLDERS = (".claude", ".codex", ".gemini")
_ABSENT_CONTROLS = """
.envrc .mcp.json .npmrc .gitmodules .pre-commit-config.yaml lefthook.yml opencode.json .armor-policy.json .git .vscode
.idea .cursor .husky .githooks .devcontainer .github/hooks .github/extensions .github/copilot .bashrc .bash_profile .profile
.zshrc .zshenv .gitconfig .claude .codex .gemini .copilot
""".split()


def rule_lists(policies: Policies, location: Location) -> list[RuleSet]:
    files = policies.sharing.at(location.root) if policies.sharing else ()
    return [policies.rules, *(rules for file in files for rules in file.readings)]


def needs_a_sandbox(policies: Policies, location: Location) -> bool:
    """Whether any reading or writing is denied or held."""
    stops = (
        rule
        for rules in rule_lists(policies, location)
        for rule in rules.entries
        if rule.effect is not Effect.ALLOW
    )
    for rule in stops:
        is_about_files = (
            rule.act and not rule.act.on and rule.act.kind in (None, Kind.READ, Kind.USE, Kind.WRITE)
        )
        is_for_a_whole_command = (
            rule.act and rule.act.is_by_command and not (rule.act.kind or rule.act.places)
        )
        if rule.is_catch_all or (is_about_files and not is_for_a_whole_command):
            return True
    return False


def build_profile(policies: Policies, reading: Reading, openings: Openings) -> Profile:
    builder = _Builder(policies, reading, openings)
    try:
        areas = builder.areas()
    except CannotTell:
        raise CannotServe(
            "the sandbox cannot go through so many files to find those that the rules close. "
            "Ask the user to narrow the rule's path, or to start the session in a smaller folder."
        ) from None
    return Profile(
        tuple(areas),
        tidying.pinned(areas),
        openings.hidden_variables,
        openings.set_variables,
        tuple(builder.watched(areas)),
    )


def _lies_in(path: str, folders: set[str]) -> bool:
    return not folders.isdisjoint(("/", *folders_above(path), path))


class _Builder:
    def __init__(self, policies: Policies, reading: Reading, openings: Openings) -> None:
        self._policies, self._reading, self._openings = policies, reading, openings
        self._location = location = reading.location
        self._disk, self._resolve = location.disk, location.machine.resolve
        self._trees = location.work_trees
        self._for_tools, self._caches = (
            self._real(tools.readable(location)),
            self._real(tools.caches(location)),
        )
        # `armor needs` runs inside, so armor's own code and Python must be in sight.
        self._for_tools |= set(openings.own_code)
        self._programs, self._temp = self._real(tools.PROGRAMS), self._real(location.machine.temp)
        self._judged: dict[str, Area] = {}

    def _real(self, paths: Iterable[str]) -> set[str]:
        return {self._resolve(path) for path in paths if self._disk.kind_of(path)}

    def areas(self) -> list[Area]:
        location = self._location
        spelled = set(boundaries.named_by(rule_lists(self._policies, location), location))
        named = set(map(self._resolve, spelled))
        absent = {f"{root}/{name}" for root in self._trees[:1] for name in _ABSENT_FOLDERS}
        first_caches = self._first_caches()
        self._caches |= first_caches
        opened = {area.path for area in self._openings.named}
        self._judge({*self._places(), *named, *absent, *opened, *self._caches})
        self._judge({*self._for_tools, *self._programs})
        self._hide_around_what_must_stay()
        sensitive = set(self._sensitive_paths())
        self._judge(self._real(sensitive))
        self._close_behind(boundaries.links_among(spelled, sensitive, location))
        areas = {
            path: area
            for path, area in self._judged.items()
            if area.exists or self._is_worth_making(area, first_caches | opened)
        }
        for area in self._openings.fixed:
            # An agent may keep its work trees in its own folder, as Codex does.
            inside = [root for root in self._trees if root.startswith(f"{area.path}/")]
            spared = {
                path: each for path, each in areas.items() if any(is_within(path, root) for root in inside)
            }
            areas = tidying.with_fixed(areas, area) | spared
        return tidying.few_enough(tidying.without_repeats(areas))

    def _first_caches(self) -> set[str]:
        programs = {
            act.invocation.program for each in self._reading.acts for act in each.acts if act.invocation
        }
        # A runner's acts may name only the program that it starts.
        commands = self._reading.written_line.commands if self._reading.written_line else ()
        programs |= {command.words[0].value for command in commands if command.words}
        home = self._location.real_home
        return {
            f"{home}/{name}" for program, name in tools.FIRST_CACHES.items() if program in ("", *programs)
        }

    def _is_worth_making(self, area: Area, wanted: set[str]) -> bool:
        """An absent path is made where it is to be written, and blocked where it could be made."""
        if area.access is Access.WRITABLE:
            return area.path in wanted
        existing = {path: each for path, each in self._judged.items() if each.exists}
        parent = posixpath.dirname(area.path)
        is_open = innermost(existing, area.path).access is Access.WRITABLE
        return is_open and (self._disk.is_folder(parent) or not self._disk.kind_of(parent))

    def _places(self) -> set[str]:
        location = self._location
        homes = [path for folder in ("/home", "/Users") for path in boundaries.entries_of(folder, location)]
        others = (
            "/root",
            *homes,
            *location.machine.temp,
            *cache_folders(location),
            location.main_checkout or "/",
        )
        return {"/", location.real_home, *self._trees, *self._real(others)}

    def _hide_around_what_must_stay(self) -> None:
        """A hidden folder that holds open ones stays, as a list of names. Its other entries are hidden instead."""
        for folder in ("/", self._location.real_home):
            if (area := self._judged[folder]).access is Access.HIDDEN:
                self._judged[folder] = area._replace(access=Access.READ_ONLY, why=_NAMES_ALONE)
                # A link there is left, since what it leads to has an area of its own.
                entries = boundaries.entries_of(folder, self._location)
                self._judge(
                    {path for path in entries if self._resolve(path) == path and self._disk.kind_of(path)}
                )

    def _sensitive_paths(self) -> Iterator[str]:
        yield from boundaries.known_secrets(self._location, self._openings.own_code)
        searched: list[str] = []
        for path, area in sorted(self._judged.items()):
            if self._is_to_be_searched(area) and not any(is_within(path, each) for each in searched):
                searched.append(path)
                yield from self._under(path, area)

    def _is_to_be_searched(self, area: Area) -> bool:
        """A person's open folders are. The system's and the tools' own are too large to go through."""
        location = self._location
        if area.access is Access.HIDDEN or not (area.is_folder and area.exists) or area.why == _NAMES_ALONE:
            return False
        if area.path in self._trees or area.path == location.real_home:
            return True
        if _lies_in(area.path, self._caches | self._for_tools) or is_in_a_cache(area.path, location):
            return False
        is_named = any(area.path == each.path for each in self._openings.named)
        is_in_temp = area.path in self._temp
        return (is_named and not is_in_temp) or is_within(area.path, location.real_home)

    def _under(self, folder: str, area: Area) -> Iterator[str]:
        location = self._location
        if folder == location.real_home:
            # Its dot-folders are too large, and `known_secrets` has looked into them.
            for path in boundaries.entries_of(folder, location):
                if "/." in path[len(folder) :]:
                    yield path
                elif self._disk.is_folder(path) and self._resolve(path) == path:
                    yield from self._under(path, area)
            yield from boundaries.entries_of(f"{folder}/.config", location)
            return
        try:
            yield from boundaries.secrets_under(folder, location)
            yield from boundaries.controls_under(folder, location)
        except CannotTell:
            if any(is_within(root, folder) for root in self._trees):
                raise
            self._judged[folder] = Area(folder, Access.HIDDEN, "too large to search for secrets")
        for root in self._trees:
            if root != folder and is_within(root, folder):
                yield from boundaries.controls_under(root, location)

    def _judge(self, paths: set[str]) -> None:
        samples = {path: self._sample(path) for path in paths - self._judged.keys()}
        self._judged |= self._areas_of(samples)

    def _close_behind(self, links: Iterable[str]) -> None:
        """A link cannot be closed, so what it leads to gets no more than it would by the link's name."""
        for link in links:
            real = self._resolve(link)
            behind = (path for path in self._judged if is_within(path, real))
            samples = {path: link + self._sample(path).removeprefix(real) for path in behind}
            for path, area in self._areas_of(samples).items():
                if area.access < self._judged[path].access:
                    self._judged[path] = area

    def _areas_of(self, samples: dict[str, str]) -> dict[str, Area]:
        """Each path is judged by its sample."""
        areas: dict[str, Area] = {}
        questions = [(kind, sample) for sample in samples.values() for kind in (Kind.READ, Kind.WRITE)]
        questions += ((Kind.USE, each) for each in samples.values() if is_secret_file(each, self._location))
        if not questions:
            return areas
        verdicts = path_verdicts(self._policies, self._reading, self._openings.commands, questions)
        for path, sample in samples.items():
            access, why = self._access(path, sample, verdicts)
            kind = self._disk.kind_of(path)
            areas[path] = Area(
                path, access, why, kind is None or self._disk.is_folder(path), kind is not None
            )
        return areas

    def _sample(self, path: str) -> str:
        """A folder that is a secret or a control by its own name is judged as itself."""
        is_plain_folder = self._disk.is_folder(path) and not is_secret_file(path, self._location)
        return posixpath.join(path, _ANY_NAME) if is_plain_folder else path

    def _access(self, path: str, sample: str, verdicts: dict[Question, PathVerdict]) -> tuple[Access, str]:
        read, write = verdicts[Kind.READ, sample], verdicts[Kind.WRITE, sample]
        use = verdicts.get((Kind.USE, sample), read)
        # To a process, using a secret and reading it are the same.
        if use.decision.strictness < read.decision.strictness:
            read = use
        can_read, why_read = self._is_open(path, read, Access.READ_ONLY)
        if not can_read:
            return (
                (Access.READ_ONLY, "no program starts without it")
                if path in self._programs
                else (Access.HIDDEN, why_read)
            )
        can_write, why_write = self._is_open(path, write, Access.WRITABLE)
        if can_write:
            return Access.WRITABLE, why_write
        return Access.READ_ONLY, why_read if why_read == _FOR_TOOLS else why_write

    def _is_open(self, path: str, verdict: PathVerdict, wanted: Access) -> tuple[bool, str]:
        if verdict.decision is not Effect.HOLD:
            return verdict.decision is Effect.ALLOW, verdict.why
        for area in self._openings.named:
            # Naming a folder opens no secret or control in it.
            if area.access >= wanted and (
                path == area.path or (is_within(path, area.path) and not verdict.is_sensitive)
            ):
                return True, area.why
        if verdict.is_sensitive:
            return False, verdict.why
        if self._openings.opens_what_is_held or (
            self._openings.is_run_approved and verdict.is_only_by_default
        ):
            return True, "you approved the call"
        if _lies_in(path, self._caches):
            return True, "a package manager's cache"
        # A project that lies in a dot-folder is not the tools' own.
        is_for_tools = wanted is Access.READ_ONLY and self._location.root_of(path) is None
        is_for_tools = is_for_tools and _lies_in(path, self._for_tools)
        return (True, _FOR_TOOLS) if is_for_tools else (False, verdict.why)

    def watched(self, areas: list[Area]) -> Iterator[str]:
        profile = Profile(tuple(areas))
        for root in (*self._trees, self._location.real_home):
            for path in (f"{root}/{name}" for name in _ABSENT_CONTROLS):
                if profile.access_to(path) is Access.WRITABLE and not self._location.machine.exists(path):
                    yield path
