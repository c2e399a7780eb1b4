"""What is kept of a call in the log, in a held call and wherever one is shown: no content, and no secret."""

import re
from functools import lru_cache

from armor_tui.base import js
from armor_tui.base.js import Json
from armor_tui.base.text import shorten
from armor_tui.policy import data_classes
from armor_tui.policy.call import Call
from armor_tui.policy.masking.arguments import may_carry
from armor_tui.policy.masking.values import (
    HIDDEN,
    is_harmless,
    is_secret_name,
    sized,
    without_issued_keys,
    without_secrets,
)
from armor_tui.policy.tools import FILE_WRITERS, POWERSHELL, canonical

_PATH_KEYS = ("file_path", "notebook_path", "path", "paths", "glob", "cwd", "workdir")
_ABOUT_AN_EDIT = ("cell_id", "cell_type", "edit_mode")
# Keys are compared in lower case, without `_` and `-`.
_CONTENT_KEYS = (
    "content contents filecontent filetext oldstring newstring oldstr newstr oldtext newtext newsource patch diff"
).split()
# A tool might run these, so the person who approves sees them.
_MESSAGE_KEYS = ("body", "data", "payload", "chars", "stdin")
_VALUE_KEYS = ("value", "values", "env", "environment", "variables", "headers", "cookies", "secrets")
# A field of the first kind may say that one of the second holds a secret.
_LABEL_KEYS = "element selector locator label placeholder field name key id type target description".split()
_ENTERED_KEYS = ("text", "value", "values", "input", "keys", "string", "answer")
_LONGEST_LOGGED = 2000
_LONGEST_SEARCHED = 200_000


def masked(call: Call, *, for_approval: bool = False) -> Call:
    """The call with paths and sizes in place of content, and with secrets and classified data hidden.

    `for_approval` is for a call that a person must answer for: nothing that could be a command is hidden.
    """
    tool, line = canonical(call.tool), call.line
    if tool in FILE_WRITERS:
        kept = _edit(call.input, "", is_patch=tool == "apply_patch")
    elif line is None:
        kept = _field(call.input, "", for_approval)
    else:
        others = _field({**call.input, "command": ""}, "", for_approval)
        kept = others | {"command": _approved_line(call, line) if for_approval else _text(line)}
    return call._replace(input=data_classes.mask(kept, prose=not for_approval))


def _edit(value: Json, key: str, *, is_patch: bool) -> Json:
    if isinstance(value, dict):
        return {name: _edit(item, name, is_patch=is_patch) for name, item in value.items()}
    if isinstance(value, list):
        return [_edit(item, key, is_patch=is_patch) for item in value]
    if not isinstance(value, str) or not value or key in (*_PATH_KEYS, *_ABOUT_AN_EDIT):
        return value
    if is_patch and "*** " in value:
        from armor_tui.policy.masking.content import patch_outline

        return patch_outline(value)
    return sized(value)


def _is_labelled_secret(fields: dict[str, Json]) -> bool:
    labels = (item for key, item in fields.items() if key.lower() in _LABEL_KEYS and isinstance(item, str))
    return any(
        is_secret_name(word) for label in labels for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", label[:200])
    )


def _field(value: Json, key: str, for_approval: bool, *, is_value: bool = False) -> Json:
    name = key.lower().replace("_", "").replace("-", "")
    is_value = is_value or name in _VALUE_KEYS or is_secret_name(key)
    if isinstance(value, dict):
        # Content that goes to no file may be a script for the tool to run.
        may_run = for_approval and not any(re.search("(?i)path|file", inner) for inner in value)
        fields, is_secret = {}, _is_labelled_secret(value)
        for inner, item in value.items():
            role = "body" if may_run and inner in ("content", "contents") else inner
            could_run = for_approval and isinstance(item, str) and re.search(r"[;&|`\n]|\$\(| [-/~]", item)
            if is_secret and inner.lower() in _ENTERED_KEYS and not could_run:
                role = "secret"
            fields[without_issued_keys(inner)] = _field(item, role, for_approval, is_value=is_value)
        return fields
    if isinstance(value, list):
        if name in ("args", "argv", "command") and all(isinstance(item, str) for item in value):
            import shlex

            line = _text(joined := shlex.join(value), for_approval)
            return value if line == joined else [line]
        return [_field(item, key, for_approval, is_value=is_value) for item in value]
    if not isinstance(value, str):
        return HIDDEN if js.is_number(value) and is_secret_name(key) else value
    if not value or (key in _PATH_KEYS and "://" not in value):
        return value
    if name in _CONTENT_KEYS:
        return sized(value)
    if is_value and not is_harmless(key, value):
        could_run = for_approval and not is_secret_name(key) and re.search(r"[\s;&|]", value.strip())
        if not could_run:
            return HIDDEN
    is_content = name in _MESSAGE_KEYS or "\n" in value.strip() or len(value) > _LONGEST_LOGGED
    if is_content and not for_approval and name not in ("command", "cmd"):
        return sized(value)
    return _text(value, for_approval)


# A line is masked for the log, and again for the words that describe it.
@lru_cache(maxsize=8)
def _text(text: str, for_approval: bool = False) -> str:
    if may_carry(text):
        from armor_tui.policy.masking.lines import Hiding, masked_words

        text = masked_words(text, Hiding.WORDS if for_approval else Hiding.ALL)
    if not for_approval and len(text) > _LONGEST_SEARCHED:
        text = shorten(text, _LONGEST_SEARCHED)
    return without_secrets(text, for_approval)


def _programs(call: Call) -> list[list[str]] | None:
    """The programs that the strict reader finds, with their wrappers. None where it is not sure."""
    reading = call.read()
    if reading is None or not reading.commands or any(command.unreadable for command in reading.commands):
        return None
    return [[command.all_words[at].source for at in command.stages] for command in reading.commands]


def _approved_line(call: Call, line: str) -> str:
    """The strict reader checks the result, so that no slip in masking can hide a command."""
    from armor_tui.policy.masking.lines import Hiding, masked_words

    programs = None if canonical(call.tool) == POWERSHELL else _programs(call)
    if programs is None and len(line) > _LONGEST_SEARCHED and "\\\n" not in line:
        # It may be too long to read only because of a here-document. Outside a substitution, and with
        # no line continued, that ends at its delimiter and nowhere else.
        text = masked_words(line, Hiding.DATA)
        if "$(" not in text and "`" not in text and _programs(call._replace(input={"command": text})):
            return without_secrets(text, for_approval=True)
    for hiding in (Hiding.DATA, Hiding.WORDS) if programs is not None else (Hiding.WORDS,):
        text = without_secrets(masked_words(line, hiding), for_approval=True)
        if programs is None or _programs(call._replace(input={"command": text})) == programs:
            return text
    return without_issued_keys(line)


def shown_text(text: str, limit: int) -> str:
    """A line, a word or a path, masked and cut."""
    # Cut with room to spare first, so that a huge text costs nothing and no secret is cut in half unseen.
    return shorten(data_classes.mask(_text(text[: limit + _LONGEST_LOGGED])), limit)


def without_secret_values(text: str) -> str:
    """For a rule's own text. A script in it is what the rule is about, so only the secrets in the script go."""
    from armor_tui.policy.masking.outline import Outline
    from armor_tui.policy.masking.scripts import inline_scripts

    has_a_script = any(list(inline_scripts(step)) for step in Outline(text).steps)
    return str(data_classes.mask(_text(text, for_approval=has_a_script)))


def shown_command(command: str, line: str, limit: int) -> str:
    """One command of a line. Only the line tells that `echo WORD` feeds a file or a login."""
    if command != line and command.startswith(("echo ", "printf ")) and command not in _text(line):
        return shown_text(f"{command[: limit + _LONGEST_LOGGED]} | cat", limit + 6).removesuffix(" | cat")
    return shown_text(command, limit)


def without_words_hidden_in(line: str | None, text: str) -> str:
    """For a text that is made from a line. A value that is masked there may turn up in a path or a name."""
    if line is None or len(line) > _LONGEST_SEARCHED or (kept := _text(line)) == line:
        return text
    word = re.compile(r"[\w@+-]{5,}")
    hidden = set(word.findall(line)) - set(word.findall(kept))
    return word.sub(lambda found: HIDDEN if found[0] in hidden else found[0], text)


def masked_reason(reason: str) -> str:
    """A reason quotes commands in backticks."""
    parts = reason.split("`")
    parts[1::2] = map(_text, parts[1::2])
    return str(data_classes.mask(without_secrets("`".join(parts))))
