"""Masking what must not be shown or logged: classified data and secrets."""

import re

from armor_tui.base.js import Json
from armor_tui.base.text import shorten
from armor_tui.policy import data_classes

HIDDEN = "••••"
_SECRET_NAME = r"passw(?:or)?d|passphrase|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|credential|authorization|cookie"
# Each has one group: the part that stays.
_SECRETS = (
    r"(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----).*?(?=-----END|\Z)",
    r"\b(gh[pousr]_|github_pat_|glpat-|sk-|[rs]k_(?:live|test)_|xox[a-z]-|npm_|hf_|pypi-|AKIA|ASIA|AIza|eyJ)[\w.-]{12,}",
    r"(://[^\s/:@]*:)[^\s/@]+(?=@)",
    r"(?i)(\b(?:bearer|basic) )[\w.~+/=-]{6,}",
    rf"""(?i)((?:{_SECRET_NAME}|pwd)[\w-]{{0,30}}["']?(?:=|: ?| = ))(?!bearer |basic )(?:"[^"]*"|'[^']*'|[^\s"';&|]+)""",
    rf"""(?i)((?:--[\w-]{{0,30}}(?:{_SECRET_NAME})|aws_secret_access_key|sshpass -p) )(?!-)(?:"[^"]*"|'[^']*'|[^\s;&|]+)""",
    r"""(\s(?:-u|--user)[ =]["']?[\w.@-]+:)[^\s"']+""",
    r"(\bmysql\w* [^;&|\n]{0,200}?(?<= )-p)[^\s;&|]+",
)
_HINT = r"pass|pwd|secret|token|key|cred|auth|cookie|bearer|basic|://|[_-]\w{12}|akia|asia|aiza|eyj|-u|mysql"


def _hides_nothing_active(secret: str) -> bool:
    return re.fullmatch(r"""["']?[\w+=~@-][\w./+=~@-]*["']?""", secret) is not None


def _without_secrets(value: Json, key: str, inert_only: bool) -> Json:
    def hide(found: re.Match[str]) -> str:
        return (
            found[0]
            if inert_only and not _hides_nothing_active(found[0][len(found[1]) :])
            else found[1] + HIDDEN
        )

    if isinstance(value, dict):
        return {name: _without_secrets(item, name, inert_only) for name, item in value.items()}
    if isinstance(value, list):
        return [_without_secrets(item, key, inert_only) for item in value]
    if value and key not in ("", "command") and re.search(f"(?i)(?:{_SECRET_NAME})$", key):
        return value if inert_only and not _hides_nothing_active(str(value)) else HIDDEN
    if isinstance(value, str) and re.search(_HINT, value.lower()):
        for pattern in _SECRETS:
            value = re.sub(pattern, hide, value)
    return value


def masked(value: Json, *, inert_only: bool = False) -> Json:
    """A text or an input, fit for a log.

    `inert_only` is for a call that a person must answer for: nothing that could be a command is hidden.
    """
    return _without_secrets(data_classes.mask(value, prose=not inert_only), "", inert_only)


def shown_text(text: str, limit: int) -> str:
    # Cut with room to spare first, so that a huge text costs nothing and no secret is cut in half unseen.
    return shorten(masked(text[: limit + 200]), limit)
