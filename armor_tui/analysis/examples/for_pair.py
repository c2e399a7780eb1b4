"""Calls that both rules of a pair are likely to match, to show what a proof could not rule out."""

import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import chain, islice, permutations, product, zip_longest

from armor_tui.acts.act import Kind, Place
from armor_tui.acts.path_patterns import read_pattern
from armor_tui.acts.pattern_readings import readings_of
from armor_tui.analysis.cells import ActCell
from armor_tui.analysis.examples.at_cell import LINE_AT_A_SERVICE, LINES, UNKNOWN_PROGRAM, patch_call
from armor_tui.analysis.examples.in_scope import lines_on
from armor_tui.analysis.examples.real_lines import real_lines
from armor_tui.analysis.examples.targets import (
    ENV_FILE_WORDS,
    PATHS_IN_PARTS,
    example_host,
    example_path,
    path_matching,
    targets_at,
)
from armor_tui.analysis.examples.texts import samples
from armor_tui.analysis.proof.acts.pairs import Opening
from armor_tui.analysis.proof.acts.solver import Sketch
from armor_tui.analysis.proof.texts.prefixes import leads
from armor_tui.base.js import Json
from armor_tui.policy.call import Call, Scope, shell_call
from armor_tui.policy.judging.act_matching import REMOTE_KINDS
from armor_tui.policy.rules.conditions import COMMAND, Condition, HasData, Path
from armor_tui.policy.rules.rule import Rule

_MOST_CALLS, _MOST_READINGS = 250, 8
# Two text rules most often meet on a line with both texts, so that must be among the first calls tried.
_BEFORE_JOINED_TEXTS = 6
UNREADABLE_LINE = "$CMD"
_CLASSIFIED = {
    "PCI": "4111111111111111",
    "PAYMENT": "IBAN DE89370400440532013000",
    "PII": "SSN 536-90-4399",
    "PHI": "MRN 00482913",
}
_TOOLS = {Kind.READ: "Read", Kind.WRITE: "Write"}


def _is_a_file(path: str, usual_name: str) -> bool:
    name = path.rpartition("/")[2]
    return name == usual_name or "." in name[1:]


def _targets(sketch: Sketch) -> list[str]:
    usual = targets_at(sketch.place) if sketch.place else [""]
    if sketch.kind is Kind.USE and sketch.place:
        usual = [ENV_FILE_WORDS[sketch.place].replace('"', "")]
    usual = [PATHS_IN_PARTS[part] for part in sketch.parts] or usual
    if not sketch.targets:
        return usual
    if sketch.kind in REMOTE_KINDS:
        return [example_host(each.text) for each in sketch.targets]
    paths = [example_path(each.text, is_allow=each.is_allow) for each in sketch.targets]
    joined = ["/".join(order) for order in permutations(paths)] if len(paths) > 1 else []
    name = usual[0].rpartition("/")[2] if sketch.place in (Place.SECRETS, Place.CONTROLS) else "notes.txt"
    files = [path if _is_a_file(path, name) else f"{path}/{name}" for path in (*paths, *joined)]
    if sketch.place is Place.TEMP:
        files += [f"/tmp/{file}" for file in files if not file.startswith(("/", "~"))]
    others = [
        path_matching(text) for each in sketch.targets for text in readings_of(each.text)[:_MOST_READINGS]
    ]
    if len(paths) > 1:
        # One folder or glob can reach several paths at once.
        others += [".", "*/*", "~/*/*"]
    return list(dict.fromkeys([*files, *paths, *others]))


def _word(target: str) -> str:
    is_plain = re.fullmatch(r"[\w~$*/.:-]*", target)
    return target if is_plain else re.sub("^'~/", "~/'", shlex.quote(target))


def _commands(sketch: Sketch) -> list[str]:
    flags = dict.fromkeys(flag for flag, _ in sketch.flags)
    longest_first = sorted((each.pattern for each in sketch.commands), key=lambda each: -len(each.words))
    starts = [
        " ".join((via, program, *words)).strip().replace("*", "all") for via, program, words in longest_first
    ]
    if flags and not starts:
        starts = ["rm", "git push"]
    return [" ".join((start, *flags)) for start in starts]


def _own_lines(sketch: Sketch, is_tentative: bool) -> list[str]:
    targets = list(map(_word, _targets(sketch)))
    if sketch.place is Place.SERVICE and not sketch.targets:
        return [LINE_AT_A_SERVICE[sketch.kind]]
    if sketch.kind in REMOTE_KINDS:
        targets = [f"https://{host}/" for host in targets]
    forms = (f"{UNKNOWN_PROGRAM} {{}}",) if is_tentative and sketch.kind is Kind.READ else LINES[sketch.kind]
    return [form.format(target) for target in targets for form in forms]


def _lines(sketch: Sketch, is_tentative: bool, texts: Sequence[str]) -> Iterator[str]:
    """`texts` are lines that the pair's ordinary rule matches, if it has one."""
    own, commands = _own_lines(sketch, is_tentative), _commands(sketch)
    starts = commands or texts
    if sketch.aims:
        for word in ("", '"$NAME"'):
            yield from lines_on((each.text for each in sketch.aims), [sketch.kind], starts[:2], word)
        return
    if not starts:
        yield from own
        return
    if commands:
        yield from (text for text in texts[:1] if text.split()[:1] == commands[0].split()[:1])
        yield from (f"{command} {text}" for command in commands[:1] for text in texts[:1])
    yield from starts
    if sketch.kind is Kind.RUN and sketch.place is Place.PROJECT and not commands:
        # A script of the project can have any program's name.
        yield from (f"./{text}{ending}" for text in texts[:1] for ending in ("", " --help"))
    act = ActCell(sketch.kind, sketch.place).written
    for start in starts[:2]:
        yield from islice((line for line, acts in real_lines(start) if act in acts), 2)
    targets = [_word(target) for target in _targets(sketch)[:2] if target]
    for start in starts[:2]:
        if sketch.kind in REMOTE_KINDS:
            yield from (f"{start} https://{target}/" for target in targets)
            continue
        yield from (f"{start} {target}" for target in targets)
        redirect = {Kind.WRITE: ">", Kind.READ: "<"}.get(sketch.kind)
        yield from (f"{start} {redirect} {target}" for target in targets if redirect)
        if sketch.kind is Kind.HARMLESS:
            yield f"echo {shlex.quote(start)}"
        if sketch.place is Place.SYSTEM or sketch.kind is Kind.HARMLESS:
            yield f"{start} --help"
    for line in own[:1]:
        for text in texts[:1]:
            yield from (f"{line} {text}", f"{line} # {text}", f"{line} <<EOF\n{text}\nEOF")
    if (sketch.kind, sketch.place) == (Kind.USE, Place.SECRETS):
        # The only use of a secret that uses no file as well.
        yield from (f"armor needs --env API_TOKEN # {text}" for text in texts[:1])
    for start in starts[:1]:
        if sketch.place is Place.PROJECT and (path := next(iter(_targets(sketch)), "")):
            yield f"cd {_word(path.rpartition('/')[0] or '.')} && {start}"


def _in_turn(lists: Sequence[Iterator[Call]]) -> Iterator[Call]:
    """The first of each, then the second of each, and none twice."""
    seen = set()
    for call in filter(None, chain.from_iterable(zip_longest(*lists))):
        if (key := (call.tool, repr(call.input), call.scope)) not in seen:
            seen.add(key)
            yield call


def _sketches(opening: Opening) -> list[tuple[Sketch, bool]]:
    """Each with whether it is tentative. Harmless acts and vague places come last: they make poor examples."""
    found = [*((each, False) for each in opening.certain), *((each, True) for each in opening.tentative)]
    # A rule about reading covers using, so where both are open, reading shows it as well.
    read_places = {sketch.place for sketch, _ in found if sketch.kind is Kind.READ}
    has_a_read_twin = [
        sketch.kind is Kind.USE and sketch.place in read_places - {Place.SECRETS} for sketch, _ in found
    ]
    found = [each for each, is_twin in zip(found, has_a_read_twin, strict=True) if not is_twin]
    return sorted(
        found, key=lambda each: (each[0].kind is Kind.HARMLESS, each[0].place in (Place.UNKNOWN, Place.LOCAL))
    )


def _scopes(sketch: Sketch) -> list[Scope]:
    """A pattern for the project meets one for the machine where the project lies in that folder."""
    outside = [each.text for each in sketch.targets if read_pattern(each.text).base]
    is_mixed = sketch.kind not in REMOTE_KINDS and 0 < len(outside) < len(sketch.targets)
    # With no project, a relative deny counts from any folder.
    anywhere = [Scope(cwd="~")] if sketch.targets and not outside and sketch.place is Place.TEMP else []
    return [Scope(), *anywhere, *(Scope(cwd=path_matching(text)) for text in outside if is_mixed)]


def _shell_calls_by_acts(opening: Opening, texts: Sequence[str]) -> Iterator[Call]:
    def calls(sketch: Sketch, is_tentative: bool) -> Iterator[Call]:
        scopes = _scopes(sketch)
        return (shell_call(line, scope) for line in _lines(sketch, is_tentative, texts) for scope in scopes)

    return islice(_in_turn([calls(*each) for each in _sketches(opening)]), _MOST_CALLS)


def tool_calls(opening: Opening, tool: str | None, texts: Sequence[str]) -> Iterator[Call]:
    """With no `tool`, each is a call of the usual tool for its kind of act."""

    def calls(sketch: Sketch, is_tentative: bool) -> Iterator[Call]:
        if sketch.kind is Kind.HARMLESS:
            yield Call(tool, {"file_path": "/dev/null"}) if tool else Call("TodoWrite", {})
        if sketch.kind is Kind.UNKNOWN and tool:
            yield Call(tool, {"text": texts[0]} if texts else {})
        for target in filter(None, _targets(sketch)):
            for ending in ("", *(f"/{text}" for text in texts[:1])):
                if sketch.kind is Kind.FETCH:
                    yield Call(tool or "WebFetch", {"url": f"https://{target}{ending}"})
                elif tool == "apply_patch":
                    yield patch_call(sketch.kind, target + ending)
                elif name := tool or ("other_tool" if is_tentative else _TOOLS.get(sketch.kind)):
                    yield Call(name, {"path" if name in ("grep", "glob") else "file_path": target + ending})
        if sketch.place is Place.SERVICE:
            yield Call(tool or "WebSearch", {"query": " ".join(texts[:1]) or "release notes"})

    return islice(_in_turn([calls(*each) for each in _sketches(opening)]), _MOST_CALLS)


def texts_for(*rules: Rule) -> list[str]:
    return [text for rule in rules for _, tests in rule.texts[:1] for text in samples(tests[0])[:3]]


def shell_calls(opening: Opening, strict: Rule, loose: Rule) -> Iterator[Call]:
    """Whole words and real lines. They are tried before the solver's own texts, which are merely short."""
    by_acts = _shell_calls_by_acts(opening, texts_for(strict, loose))
    yield from islice(by_acts, None if strict.act or loose.act else _BEFORE_JOINED_TEXTS)
    for stopped, allowed in product(texts_for(strict)[:1], texts_for(loose)[:2]):
        lines = (allowed, stopped, f"{allowed} {stopped}", f"{stopped} {allowed}", f"{allowed} && {stopped}")
        yield from map(shell_call, lines)
    yield from by_acts


def lines_around(strict: Rule, stopped: str, allowed: str) -> Iterator[str]:
    """Lines made of a text that the stricter rule matches and one that the looser does. Either may be empty."""
    for text in filter(None, (stopped, allowed)):
        yield from (text, f"sudo {text}", f"A=1 {text}", f"{text} > out")
    if stopped and allowed:
        for joint in (" ", "; ", "/", "=1 ", " # "):
            yield from (f"{stopped}{joint}{allowed}", f"{allowed}{joint}{stopped}")
    starts = [lead.words for path, tests in strict.texts if path == COMMAND for lead in leads(tests[0]) or ()]
    yield from (f"{start} ; {allowed}" for start in starts[:3])
    yield f"timeout 5 {allowed}"
    if stopped and allowed:
        yield f"ssh host {shlex.quote(f'{allowed}; {stopped}')}"
    yield from ("A=1 ls", UNREADABLE_LINE)


def with_classified_data(attempt: dict[str, Json], wanted: Sequence[Condition], at: Path) -> dict[str, Json]:
    data = " ".join(_CLASSIFIED[each.data_class] for each in wanted if isinstance(each, HasData))
    if not data:
        return attempt
    return attempt | ({"data": data} if at[0] in attempt else {at[0]: f"echo {data}"})
