"""A catalog's entry, and the pieces into which entries and requests are cut."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

MOST_PASSAGES = 24  # a prompt says what it is for near its start, and later passages made the ranking worse
_PASSAGE_WORDS = range(13, 33)
_LONG_REQUEST_WORDS = 30
_WINDOW_WORDS = 24

_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_")
_MARKUP = re.compile(r"[*#`|>_]+|-{2,}|(?<!\S)-(?!\S)|[\U0001F000-\U0001FFFF\u2600-\u27bf\ufe0f]")
_SENTENCE_END = re.compile(r"\n|(?<=[.!?])\s+")


class Entry(NamedTuple):
    id: str
    name: str
    description: str
    body: str = ""  # plain text or Markdown
    examples: tuple[str, ...] = ()  # requests that it fits

    @property
    def digest(self) -> str:
        """Of what is indexed, which the id is not."""
        return digest_of(self[1:])

    @property
    def title(self) -> str:
        """The name in words, where it is written as one identifier."""
        return self.name if " " in self.name else _JOINT.sub(" ", self.name)

    def passages(self, most: int = MOST_PASSAGES) -> list[str]:
        return [*self.examples, *islice(_passages(self.body), most)][:most]


def digest_of(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32]


def version_of(entries: Iterable[Entry]) -> str:
    return digest_of(list(entries))


def sentences(request: str) -> list[str]:
    """Those of a long request, in which one may be the point and the rest chat. A short request has none."""
    if len(request.split()) <= _LONG_REQUEST_WORDS:
        return []
    return list(dict.fromkeys(piece for sentence in _SENTENCE_END.split(request) for piece in _windows(sentence)))


def _windows(sentence: str) -> list[str]:
    found = sentence.split()
    if len(found) <= _LONG_REQUEST_WORDS:
        return [sentence] if found else []
    step = _WINDOW_WORDS // 2
    return [" ".join(found[start : start + _WINDOW_WORDS]) for start in range(0, len(found) - step, step)]


def _passages(body: str) -> Iterator[str]:
    """Whole sentences, a few at a time."""
    passage: list[str] = []
    for line in _prose(body):
        for sentence in _SENTENCE_END.split(_MARKUP.sub(" ", line)):
            found = sentence.split()
            if len(passage) in _PASSAGE_WORDS and len(passage) + len(found) >= _PASSAGE_WORDS.stop:
                yield " ".join(passage)
                passage = []
            passage += found
            if len(passage) >= _PASSAGE_WORDS.stop:
                yield " ".join(passage)
                passage = []
    if passage:
        yield " ".join(passage)


def _prose(body: str) -> Iterator[str]:
    in_code = False
    for line in body.splitlines():
        if line.lstrip().startswith("```"):
            in_code = not in_code
        elif not in_code:
            yield line
