"""The entries of Claude Code's permissions that name a path."""

import os
import re
import unicodedata
from pathlib import Path

from armor_tui.acts.act import Kind
from armor_tui.agents.imported import Imported
from armor_tui.base.errors import ArmorError
from armor_tui.policy.fences import ANY_COMMAND, fence
from armor_tui.policy.language.commands import Caveat
from armor_tui.policy.rules.conditions import HasAct, HasText, Operator, Test
from armor_tui.policy.rules.editing import make_rule
from armor_tui.policy.rules.patterns import Glob, merged
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.policy.rules.twins import place_of

PATH_KEYS = {
    **dict.fromkeys(("read", "edit", "write", "multiedit"), "file_path"),
    **dict.fromkeys(("notebookedit", "notebookread"), "notebook_path"),
    **dict.fromkeys(("grep", "glob", "ls"), "path"),
}
_KINDS = {"read": Kind.READ, "edit": Kind.WRITE}
_EDITORS = ("edit", "write", "notebookedit")
_LOOKS_ABSOLUTE = r"/(etc|usr|var|opt|sbin|boot|proc|sys|root|home|Users|private)(/|$)"
_NOT_THE_ROOT = (
    "A path such as /etc/** does not guard /etc: Claude Code takes one slash for the project, or for ~/.claude. "
    "Write //etc/** there, or add a rule such as `deny writing in system`."
)


# An escaped character, or a set of characters.
_ESCAPE_OR_SET = r"(?s)\\.|\[[^\]/]+\]"


def _is_a_plain_set(text: str) -> bool:
    """Whether a glob and a regex read it alike: letters, digits and ranges that run upwards."""
    ranges = re.findall(r"(?=([^\[])-([^\]]))", text)
    return bool(re.fullmatch(r"\[[\w.-]+\]", text, re.ASCII)) and all(
        low.isalnum() and low <= high for low, high in ranges
    )


def _is_an_odd_set(text: str) -> bool:
    return text.startswith("[") and not _is_a_plain_set(text)


def _readings(glob: Glob) -> list[Glob]:
    """For the text rules. A deny or hold also takes brackets as plain text, and an accent as one character or two."""
    # Only as a whole name does `**` cross folders.
    text = re.sub(r"(\\.)|(?<=[^/*])\*\*+|\*\*+(?=[^/*])", lambda found: found[1] or "*", glob.text)
    if not glob.restricts:
        return [glob._replace(text=text, keeps_case=True)]
    as_sets = re.sub(_ESCAPE_OR_SET, lambda found: "?" if _is_an_odd_set(found[0]) else found[0], text)
    as_text = re.sub(r"(?s)\\.|\[", lambda found: r"\[" if found[0] == "[" else found[0], text)
    texts = [as_sets, as_text]
    texts += [unicodedata.normalize(form, each) for each in texts for form in ("NFC", "NFD")]
    return [glob._replace(text=each) for each in dict.fromkeys(texts)]


def _matching(effect: Effect, tool: str, glob: Glob) -> Rule:
    key = "command" if glob.in_patch else PATH_KEYS[tool]
    (regex,) = merged(_readings(glob))
    return make_rule(effect, tool, [HasText((key,), (Test(Operator.MATCHES, regex),))])


def _as_plain_text(folder: Path) -> str:
    return re.sub(r"[\\*?\[]", r"\\\g<0>", str(folder))


class PathEntries:
    """Gathers the paths of one file, so that each effect and kind has one act rule."""

    def __init__(self, settings: Path, imported: Imported) -> None:
        self._settings, self._imported = settings, imported
        self._places: dict[tuple[Effect, Kind], dict[str, None]] = {}
        # Every allowed path that a command must not get into, whether its rule is text or not.
        self._for_tools: dict[Kind, dict[str, None]] = {}

    def add(self, effect: Effect, tool: str, text: str) -> None:
        glob = self._glob(
            text.removeprefix("!"), restricts=effect is not Effect.ALLOW or text.startswith("!")
        )
        if effect is Effect.ALLOW and tool not in _KINDS:
            raise ArmorError("Claude Code takes a path only in Read(…) and Edit(…).")
        if not glob.restricts and any(map(_is_an_odd_set, re.findall(_ESCAPE_OR_SET, text))):
            raise ArmorError(
                r"what its brackets match is not certain. Write \[ and \] for the brackets of a name."
            )
        act = HasAct(_KINDS.get(tool), (place_of(glob),))
        # Making the rule refuses a path that an act rule cannot have.
        guard = fence(act.tool, act)
        if text.startswith("!") and effect is Effect.ALLOW:
            self._imported.fences.append(guard)
        elif text.startswith("!"):
            self._note(f"Not imported: the exception {text}, so the {effect} covers that path too.")
        elif effect is Effect.ALLOW:
            self._allow(_KINDS[tool], glob)
        else:
            self._restrict(effect, tool, glob)
            if re.match(_LOOKS_ABSOLUTE, text):
                self._imported.caveats.append(Caveat("warning", _NOT_THE_ROOT))

    def add_sandboxed(self, kind: Kind, text: str) -> None:
        """A path that the sandbox denies. There one slash is the root too."""
        texts = ["//" + text.lstrip("/")] if text.startswith("/") else [text]
        if not text.startswith(("/", "~")) and self._is_the_users():
            texts.append("/" + text.removeprefix("./"))
        places = tuple(place_of(self._glob(each, restricts=True)) for each in texts)
        # Making the rule refuses a path that an act rule cannot have.
        fence(f"@{kind}", HasAct(kind, places))
        self._places.setdefault((Effect.DENY, kind), {}).update(dict.fromkeys(places))

    def finish(self, *, allows_any_command: bool) -> None:
        for (effect, kind), places in self._places.items():
            act = HasAct(kind, tuple(places))
            rules = self._imported.path_allows if effect is Effect.ALLOW else self._imported.rules
            rules.append(make_rule(effect, act.tool, [act]))
        for kind, places in () if allows_any_command else self._for_tools.items():
            act = HasAct(kind, tuple(places), ANY_COMMAND)
            self._imported.fences.append(fence(act.tool, act))

    def _note(self, message: str) -> None:
        self._imported.caveats.append(Caveat("note", message))

    def _is_the_users(self) -> bool:
        home = Path.home()
        users_folders = (home / ".claude", Path(os.environ.get("CLAUDE_CONFIG_DIR") or home / ".claude"))
        return self._settings.parent.resolve() in map(Path.resolve, users_folders)

    def _glob(self, text: str, *, restricts: bool) -> Glob:
        home, folder = Path.home(), self._settings.parent
        if Glob(text, restricts).anchor == "/" and self._is_the_users():
            text = f"~/.claude{text}" if folder == home / ".claude" else f"/{_as_plain_text(folder)}{text}"
        glob = Glob("~/**" if text == "~" else text, restricts)
        return glob._replace(
            folder={"~/": str(home), "/": str(folder.parent).rstrip("/")}.get(glob.anchor, "")
        )

    def _allow(self, kind: Kind, glob: Glob) -> None:
        if kind is Kind.WRITE or glob.can_be_written:
            self._for_tools.setdefault(kind, {})[place_of(glob)] = None
        if not glob.can_be_written:
            self._places.setdefault((Effect.ALLOW, kind), {})[place_of(glob)] = None
            return
        globs = [glob]
        if re.search(r"/[^/.*?]+/?$|/$", glob.text):
            globs.append(glob._replace(text=f"{glob.text.removesuffix('/')}/**"))
        tools = _EDITORS if kind is Kind.WRITE else ("read",)
        self._imported.path_allows += [
            _matching(Effect.ALLOW, tool, each) for each in globs for tool in tools
        ]

    def _restrict(self, effect: Effect, tool: str, glob: Glob) -> None:
        kinds = [_KINDS[tool]] if tool in _KINDS else []
        if tool == "read":
            self._note("A guarded Read path does not stop a search of a folder above it, such as grep -r.")
            if effect is Effect.DENY:
                kinds.append(Kind.WRITE)
        places = [place_of(glob)]
        # Claude Code's project can be a folder inside the work tree, which is armor's project.
        if glob.anchor == "/" and self._settings.parent.name == ".claude":
            is_work_tree = Path(glob.folder, ".git").exists()
            if not is_work_tree:
                places.append(glob.folder + glob.text)
        for kind in kinds:
            self._places.setdefault((effect, kind), {}).update(dict.fromkeys(places))
        # The plugin knows nothing of acts, so writing keeps its text rules. It never judges reading.
        if tool != "read":
            tools = _EDITORS if tool == "edit" else (tool,)
            self._imported.rules += [_matching(effect, name, glob) for name in tools]
        if tool in ("edit", "write", "multiedit"):
            self._imported.rules.append(_matching(effect, "apply_patch", glob._replace(in_patch=True)))
