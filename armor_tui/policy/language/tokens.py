"""Words and quoted texts, and a cursor over them that remembers what could have come next."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from armor_tui.base.errors import ArmorError
from armor_tui.policy.rules.moment import NO_MOMENT, Moment
from armor_tui.policy.rules.quoting import quote

MAX_COMMAND_CHARS = 100_000
# After one of these comes a text of the user's own, even if it looks like a flag.
BEFORE_TEXT = "because containing with to matching touching is --allow --block --drop --description".split()
Meaning = TypeVar("Meaning")

_TOKEN = re.compile(
    r"""\s*(?:
        (?P<flag>--[a-z-]+)=
      | e(?P<escaped>"(?:\\.|[^"\\])*")
      | "(?P<double>(?:[^"]|"")*)"
      | '(?P<single>(?:[^']|'')*)'
      | [“‘](?P<curly>[^”’]*)[”’]
      | (?P<word>[^\s"'“‘]\S*)
    )(?(flag)|(?=[\s,]|$))""",
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    text: str
    quoted: bool = False
    # Set where the quotes themselves were seen, so that a comma at its end is surely part of it.
    whole: bool = False

    def __str__(self) -> str:
        return quote(self.text) if self.quoted else self.text


class NotUnderstood(ArmorError):
    def __init__(self, wanted: str, at: int, found: Token | None, choices: Sequence[str]) -> None:
        super().__init__(
            f'Expected {wanted}, but found "{found.text[:60]}".' if found else f"Expected {wanted} next."
        )
        self.at, self.found, self.choices = at, found, choices


def require_within_limit(*words: str) -> None:
    if len(" ".join(words)) > MAX_COMMAND_CHARS:
        raise ArmorError(
            f"The command is longer than the limit of {MAX_COMMAND_CHARS:,} characters. Split it."
        )


def tokenize(text: str) -> list[Token]:
    require_within_limit(text)
    tokens, at, text = [], 0, text.strip()
    while at < len(text):
        found = _TOKEN.match(text, at)
        if not found:
            raise ArmorError(
                f"The quote at {text[at:].strip()[:30]} is not closed. To put a quote inside quotes, double it."
            )
        tokens.append(_token(str(found.lastgroup), found[str(found.lastgroup)]))
        at = found.end()
    return tokens


def _token(kind: str, text: str) -> Token:
    if kind in ("flag", "word"):
        return Token(text)
    if kind == "escaped":
        try:
            text = json.loads(text)
        except ValueError as error:
            raise ArmorError(
                f"e{text[:60]} is not a JSON string. Use plain quotes to keep backslashes."
            ) from error
    mark = {"double": '"', "single": "'"}.get(kind)
    return Token(text.replace(mark * 2, mark) if mark else text, quoted=True, whole=True)


def from_arguments(arguments: Sequence[str]) -> list[Token]:
    """A shell has removed the quotes; an argument with a space in it must have had them."""
    require_within_limit(*arguments)
    tokens: list[Token] = []
    for argument in arguments:
        flag = re.fullmatch(r"(--[a-z-]+)=(.*)", argument, re.DOTALL)
        follows_keyword = bool(tokens) and tokens[-1].text.lower() in BEFORE_TEXT
        parts = flag.groups() if flag and not follows_keyword else [argument]
        tokens += [Token(part, quoted=not re.fullmatch(r"\S+", part)) for part in parts]
    return tokens


def spell(tokens: Iterable[Token]) -> str:
    return " ".join(map(str, tokens)).replace(" ,", ",")


class Cursor:
    def __init__(self, tokens: Sequence[Token], moment: Moment = NO_MOMENT) -> None:
        self.tokens, self.at, self.moment = list(tokens), 0, moment
        self.usage = ""
        # The words that would have been accepted at each position, for completion and correction.
        self.offered: dict[int, list[str]] = {}

    @property
    def next(self) -> Token | None:
        return self.tokens[self.at] if self.at < len(self.tokens) else None

    def _matched_words(self, phrase: str) -> int:
        """How many of the phrase's words come next."""
        words = phrase.split()
        for offset, word in enumerate(words):
            token = self.tokens[self.at + offset : self.at + offset + 1]
            if token and token[0] == Token(f"{word},"):
                token = [Token(word)]
                self.tokens[self.at + offset : self.at + offset + 1] = [*token, Token(",")]
            if not token or token[0].quoted or token[0].text.lower() != word:
                self.offered.setdefault(self.at + offset, []).append(" ".join(words[offset:]))
                return offset
        return len(words)

    def sees(self, phrases: Iterable[str]) -> bool:
        return any(self._matched_words(phrase) == len(phrase.split()) for phrase in phrases)

    def takes(self, *phrases: str) -> bool:
        return self.take(dict.fromkeys(phrases, True)) is not None

    def is_at(self, phrases: Iterable[str]) -> bool:
        """As `sees`, for phrases that completion should not offer."""
        offered, self.offered = self.offered, {}
        found = self.sees(phrases)
        self.offered = offered
        return found

    def takes_unoffered(self, *phrases: str) -> bool:
        return any(self.is_at([phrase]) and self.takes(phrase) for phrase in phrases)

    def take(self, meanings: Mapping[str, Meaning]) -> Meaning | None:
        for phrase, meaning in meanings.items():
            if self.sees([phrase]):
                self.at += len(phrase.split())
                return meaning
        return None

    def need(self, meanings: Mapping[str, Meaning], wanted: str = "") -> Meaning:
        if (meaning := self.take(meanings)) is None:
            raise self.failure(wanted or f"one of {', '.join(meanings)}")
        return meaning

    def value(self, wanted: str, pattern: str = r"(?s).+") -> str:
        if self.next is None or not re.fullmatch(pattern, self.next.text):
            raise self.failure(wanted)
        self.at += 1
        return self.tokens[self.at - 1].text

    def split_comma(self) -> None:
        """Make a comma that ends the next word a token of its own, if more follows."""
        token = self.next
        if token and not token.whole and token.text[1:].endswith(",") and self.at + 1 < len(self.tokens):
            self.tokens[self.at : self.at + 1] = [token._replace(text=token.text[:-1]), Token(",")]

    def split_commas(self) -> None:
        """The same, and also for the commas inside a bare word that has no braces."""
        token = self.next
        if token and not token.quoted and "," in token.text.strip(",") and "{" not in token.text:
            self.tokens[self.at : self.at + 1] = map(Token, filter(None, re.split("(,)", token.text)))
        self.split_comma()

    def end(self) -> None:
        if self.next:
            raise self.failure("the end of the command")

    def failure(self, wanted: str) -> NotUnderstood:
        # A phrase that matched in part tells more than the place where it began.
        at = max([self.at, *self.offered])
        choices = list(dict.fromkeys(self.offered.get(at, [])))
        found = self.tokens[at] if at < len(self.tokens) else None
        return NotUnderstood(wanted if at == self.at else " or ".join(choices), at, found, choices)
