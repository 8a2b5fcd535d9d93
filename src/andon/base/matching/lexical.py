"""BM25F over an entry's name, description and body."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from andon.base.matching.entries import Entry
from andon.base.matching.words import COMMON_WORDS, stems, terms, words

Arrays = Mapping[str, NDArray[Any]]

_FIELD_WEIGHTS = np.array([8, 4, 1])  # name, description and examples, body
_OPENING_TERMS = 250  # of a body, which count twice
_SATURATION = 6
_LENGTH_DISCOUNT = 0.9
_FULL_BODY_TERMS = 500
_LONE_WORD_DISCOUNT = 0.6  # a long body shares some one word with any request
_USUAL_TERMS = 12  # of a request; a longer one must not score more for its length alone
_RICH_VOCABULARY = 5000  # with fewer terms, an unknown word is more often a real one than a slip
_MOST_SLIPS = 4


def count_terms(entry: Entry) -> bytes:
    """What is cached of one entry."""
    body = terms(entry.body)
    name = terms(entry.name if entry.title == entry.name else f"{entry.title} {entry.name}")
    fields = name, terms(" ".join((entry.description, *entry.examples))), body + body[:_OPENING_TERMS]
    return json.dumps([Counter(field) for field in fields], separators=(",", ":")).encode()


def assemble(counted: Sequence[bytes]) -> Arrays:
    """For each term, the entries that have it and what it adds to their scores."""
    numbers: dict[str, int] = {}
    keys, counts = [np.empty(0, np.int64)], [np.empty(0)]
    for row, content in enumerate(counted):
        for field in json.loads(content):
            found = np.array([numbers.setdefault(term, len(numbers)) for term in field], np.int64)
            keys.append(found * len(counted) + row)
            counts.append(np.array(list(field.values()), float))
    lengths = np.array([each.sum() for each in counts[1:]]).reshape(-1, len(_FIELD_WEIGHTS))
    usual = lengths.sum(0) / np.maximum((lengths > 0).sum(0), 1)
    worth = _FIELD_WEIGHTS / (1 - _LENGTH_DISCOUNT + _LENGTH_DISCOUNT * lengths / np.maximum(usual, 1))
    pairs, pair_of = np.unique(np.concatenate(keys), return_inverse=True)
    frequency = np.bincount(pair_of, np.concatenate(counts) * np.repeat(worth, [len(each) for each in counts[1:]]))
    term, rows = np.divmod(pairs, max(len(counted), 1))
    spread = np.bincount(term)
    rarity = np.log(1 + (len(counted) - spread + 0.5) / (spread + 0.5))
    return {
        "terms": np.frombuffer(" ".join(numbers).encode(), np.uint8),
        "starts": np.concatenate([[0], spread.cumsum()]),
        "rows": rows.astype(np.int32),
        "gains": (rarity[term] * frequency * (_SATURATION + 1) / (frequency + _SATURATION)).astype(np.float32),
        "depths": np.minimum(lengths[:, -1] / _FULL_BODY_TERMS, 1).astype(np.float32),
    }


class Lexicon:
    def __init__(self, arrays: Arrays) -> None:
        self._numbers = {term: number for number, term in enumerate(arrays["terms"].tobytes().decode().split())}
        self._starts, self._rows, self._gains = arrays["starts"], arrays["rows"], arrays["gains"]
        self.depths: NDArray[np.float32] = arrays["depths"]  # how much text each entry has: 0 is no body, 1 a full one

    def scores(self, request: str, *, mend: bool = False) -> NDArray[np.float32]:
        """With `mend`, a word that the catalog lacks stands for one that is a keystroke away."""
        typed = [word for word in dict.fromkeys(words(request)) if word not in COMMON_WORDS]
        asked = dict(zip(stems(typed), typed, strict=True))
        found = {self._numbers[term] for term in asked if term in self._numbers}
        if mend and len(self._numbers) >= _RICH_VOCABULARY:
            unknown = [word for term, word in asked.items() if term not in self._numbers and len(word) > 5]
            found.update(number for word in unknown[:_MOST_SLIPS] for number in self._meant(word))
        scores, strongest = np.zeros((2, len(self.depths)), np.float32)
        for number in sorted(found):
            span = slice(self._starts[number], self._starts[number + 1])
            rows, gains = self._rows[span], self._gains[span]
            scores[rows] += gains
            strongest[rows] = np.maximum(strongest[rows], gains)
        scores -= _LONE_WORD_DISCOUNT * self.depths * strongest
        return scores * np.float32(_USUAL_TERMS / max(len(asked), _USUAL_TERMS)) ** 0.75

    def has(self, word: str) -> bool:
        return stems([word])[0] in self._numbers

    def _meant(self, word: str) -> list[int]:
        """The commonest term that is a keystroke away, if there is any. People seldom miss the first letter."""
        cuts = [(word[:at], word[at:]) for at in range(1, len(word) + 1)]
        near = [head + tail[1:2] + tail[:1] + tail[2:] for head, tail in cuts]
        near += [head + key + tail[skip:] for head, tail in cuts for key in ("", *ascii_lowercase) for skip in (0, 1)]
        known = sorted({self._numbers[term] for term in stems(near) if term in self._numbers})
        return sorted(known, key=lambda number: self._starts[number + 1] - self._starts[number])[-1:]
