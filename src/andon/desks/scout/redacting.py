"""What may leave of a turn: words of the catalog and of our list of task words, in the lists' own spelling.

A listed word can also be part of a name, an address or a secret, so its neighbours may still hold it back.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from andon.base.matching.entries import Entry
from andon.base.matching.words import COMMON_WORDS, Vocabulary, stems

_MOST_WORDS = 32
_MOST_CHARACTERS = 20_000
_REACH = 3  # how many words of a name may stand beside the word that gives it away

_TOKEN = re.compile(r"(\S+)([^\S\n]*\n)?")
_PLAIN = re.compile(r"""([("'\[*“‘]*)([^\W\d_]+)((?:['’](?:s|t|m|d|re|ve|ll))?[)"'\]*”’.,;:!?…]*)""")  # noqa: RUF001
_HYPHEN = re.compile(r"(?<=[a-z])-(?=[a-z])")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ARTICLES = _set("a an the this that these those my our your their each every any no per")
_ADDRESSING = _set("call contact email mail message notify pay phone remind send text")
_JOINERS = _set("dot @ underscore &")
_BEFORE_NAME = _set(
    "mr mrs ms miss mx dr prof professor sir madam dear named called surname username nickname aka attn regards "
    "sincerely rue calle avenida rua"
)
_AFTER_NAME = _set(
    "inc llc llp ltd limited corp corporation co plc gmbh ag bv sa jsc holdings group partners associates sons "
    "industries technologies international jr sr street st road rd avenue ave lane ln boulevard blvd apt suite"
)
_SECRETS = _set("password passphrase passcode pin secret token key mnemonic name")


class _Token(NamedTuple):
    word: str  # in lower case; the whole token where it is not a plain word
    plain: bool  # letters, with punctuation only around them
    capital: bool
    first: bool  # of its sentence
    joined: bool  # no punctuation parts it from the token before


@cache
def _listed(name: str) -> frozenset[str]:
    lines = (Path(__file__).parent / "words" / f"{name}.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


class Redactor:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        listings = [set(_catalog_words(entry)) for entry in entries]
        found = {each for listing in listings for each in listing}
        self._listings: dict[str, set[int]] = defaultdict(set)  # by stem
        for number, listing in enumerate(listings):
            for stem in stems(word for word, _ in listing):
                self._listings[stem].add(number)
        self._words = {word for word, _ in found} | _listed("tasks")
        self._catalog = Vocabulary(word for word, _ in found)
        self._ordinary = Vocabulary({word for word, proper in found if not proper} | _listed("tasks"))

    def outgoing(self, text: str) -> str:
        if len(text) > _MOST_CHARACTERS:
            half = _MOST_CHARACTERS // 2  # a token that is cut in two is dropped, since a piece could pass for a word
            text = f"{text[:half]}0\n0{text[-half:]}"
        tokens = _tokens(text)
        held = _held(tokens)
        spelt = [self._spelling(token.word) if token.plain else None for token in tokens]
        strange = [
            token.word in _listed("also_names") or not (word or token.word in COMMON_WORDS)
            for word, token in zip(spelt, tokens, strict=True)
        ]
        kept = dict.fromkeys(
            word
            for at, word in enumerate(spelt)
            if word and at not in held and not self._may_be_name(tokens, strange, at)
        )
        safe = self._without_lone_proper_nouns(list(kept))
        telling = set(sorted(safe, key=lambda word: not self._catalog.spelling(word))[:_MOST_WORDS])
        return " ".join(word for word in safe if word in telling)

    def _without_lone_proper_nouns(self, kept: list[str]) -> list[str]:
        """A product's name may be a person's too, so it leaves only with an ordinary word of its own listing."""
        listings = {word: self._listings.get(stem, set()) for word, stem in zip(kept, stems(kept), strict=True)}
        ordinary = set(filter(self._ordinary.spelling, kept))
        touched = {number for word in ordinary for number in listings[word]}
        return [word for word in kept if word in ordinary or listings[word] & touched]

    def _spelling(self, word: str) -> str | None:
        if word in COMMON_WORDS or len(word) < 2:
            return None
        if word in self._words:  # by its stem alone, "customer" would become "customs"
            return word
        return self._catalog.spelling(word) or self._ordinary.spelling(word)

    def _may_be_name(self, tokens: list[_Token], strange: list[bool], at: int) -> bool:
        token = tokens[at]
        if token.word in _listed("also_names"):
            before = tokens[at - 1].word if token.joined else ""
            if token.capital or before in _ADDRESSING or not (before in _ARTICLES or before in _listed("tasks")):
                return True
        elif self._ordinary.spelling(token.word):
            return False
        return any(strange[beside] for beside in _beside(tokens, at))


def _catalog_words(entry: Entry) -> Iterator[tuple[str, bool]]:
    """Each with whether it is written as a proper noun. In an example, that is someone's customer, and is left out."""
    yield from ((token.word, True) for token in _free(entry.title.lower()))
    yield from ((token.word, token.capital) for token in _free(entry.description))
    for example in entry.examples:
        yield from ((token.word, token.capital) for token in _free(example) if token.first or not token.capital)


def _free(text: str) -> list[_Token]:
    tokens = _tokens(_HYPHEN.sub(" ", text))
    held = _held(tokens)
    return [token for at, token in enumerate(tokens) if at not in held]


def _tokens(text: str) -> list[_Token]:
    text = unicodedata.normalize("NFKC", text)
    tokens, first, joined = [], True, False
    for raw, line_end in _TOKEN.findall(text.lower() if text.isupper() else text):
        plain = _PLAIN.fullmatch(raw)
        opening, word, closing = plain.groups() if plain else ("", raw, raw[len(raw.rstrip(".,;:!?")) :])
        capital = bool(plain) and word[0].isupper() and not word.isupper()
        tokens.append(_Token(word.lower(), bool(plain), capital, first, joined and not opening))
        if closing == "." and (word.lower() in _BEFORE_NAME or len(word) == 1):  # a title or an initial
            closing = ""
        first = bool(line_end) or any(mark in closing for mark in ".!?:")
        joined = not (line_end or closing)
    return tokens


def _beside(tokens: list[_Token], at: int) -> list[int]:
    return [*_run(tokens, at, -1, 1), *_run(tokens, at, 1, 1)]


def _run(tokens: list[_Token], at: int, step: int, most: int) -> Iterator[int]:
    """The neighbours in one direction, as far as punctuation or a common word."""
    for place in range(at + step, at + step * (most + 1), step):
        if not (0 <= place < len(tokens) and tokens[max(place, place - step)].joined):
            return
        if tokens[place].word in COMMON_WORDS:
            return
        yield place


def _held(tokens: list[_Token]) -> set[int]:
    return {place for at in range(len(tokens)) for place in _given_away(tokens, at)}


def _given_away(tokens: list[_Token], at: int) -> Iterator[int]:
    """The tokens that this one shows to be part of a name, an address, an identifier or a secret."""
    token, following = tokens[at], tokens[at + 1 : at + 2]
    if not token.plain:
        yield at
    if token.word in _listed("names"):
        yield at
        yield from _run(tokens, at, 1, 1)
    if token.word in _BEFORE_NAME:
        yield at
        yield from _run(tokens, at, 1, _REACH)
    if token.word in _AFTER_NAME:
        yield at
        yield from _run(tokens, at, -1, _REACH) if token.joined else (at - 1, *_run(tokens, at - 1, -1, _REACH - 1))
    if token.word in _JOINERS:
        yield from (at - 1, at, at + 1)
    if token.word in _SECRETS and following and (following[0].first or following[0].word in ("is", "was", "=")):
        yield from range(at + 1, next((end for end in range(at + 2, len(tokens)) if tokens[end].first), len(tokens)))
    if token.capital and not token.first:
        for place in _beside(tokens, at):
            if tokens[place].capital and not (tokens[place].first and tokens[place].word in _listed("tasks")):
                yield from (at, place)
    if 0 < at < len(tokens) - 1 and token.joined and _has_digit(tokens[at - 1]) and _has_digit(following[0]):
        yield at


def _has_digit(token: _Token) -> bool:
    return not token.plain and any(map(str.isdigit, token.word))
