"""Ranks a catalog's entries for a request, and judges whether the best one fits."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from andon.base.matching import standing_out
from andon.base.matching.bert import Floats
from andon.base.matching.entries import sentences
from andon.base.matching.lexical import Lexicon
from andon.base.matching.probes import PROBES
from andon.base.matching.semantic import Meanings
from andon.base.matching.words import COMMON_WORDS, words

_SHORTLIST = 48
_MOST_CHARACTERS = 20_000  # of a longer request, the start and the end are read
_MOST_SENTENCES = 8
_ENGLISH_SHARE = 0.7  # of a request's first words
_FIRST_WORDS = 100
_SHORTEST_TELLING_WORD = 4  # an English model also has other languages' short words whole

# What a point of BM25 is worth beside a cosine. Words tell more where entries have more of them.
_WORD_WORTH, _WORD_WORTH_IN_DEPTH = 0.004, 0.0075
_SENTENCE_SHARE = 0.75  # of a long request's score; the rest is that of the whole text
_SOFTNESS = 0.15  # a sentence that scores about this much less than the best one still counts
_LONG_BY_WORDS = 0.65  # with no model to tell its asides, a long request shares more words by chance
_IDLE_DISCOUNT = 0.5
_ASIDE_DISCOUNT = 1.25
_IDLE = 0.25  # beyond this, a request that fits nothing is not even ranked


class Method(StrEnum):
    LEXICAL = "lexical"
    HYBRID = "hybrid"
    MULTILINGUAL = "multilingual"


class _Bars(NamedTuple):
    """How far above chance the best entry must score."""

    confident: float
    in_depth: float  # added for an entry with a full body, which is near more requests


_BARS = {
    Method.LEXICAL: _Bars(0.002, 0.04),
    Method.HYBRID: _Bars(0.05, 0.085),
    Method.MULTILINGUAL: _Bars(-0.04, 0),
}
# The shares of the English and the multilingual model. The first knows names and jargon in any language.
_SHARES = {Method.LEXICAL: (), Method.HYBRID: (1.0,), Method.MULTILINGUAL: (0.25, 0.75)}


class Match(NamedTuple):
    id: str
    score: float  # higher is better, and comparable only within one catalog


class Found(NamedTuple):
    matches: list[Match]  # best first
    confident: bool  # the first is worth giving to someone who asked
    sure: bool  # it is worth showing to someone who did not
    method: Method


class _Scored(NamedTuple):
    rows: NDArray[np.intp]  # best first
    scores: Floats
    idleness: float
    on_average: float


class Index:
    """Any number of threads may search it. `meanings` are the English model's and then the multilingual one's."""

    def __init__(
        self, ids: Sequence[str], lexicon: Lexicon, meanings: Sequence[Meanings], chance: Sequence[float] = ()
    ) -> None:
        self.ids, self._lexicon, self._meanings = ids, lexicon, meanings
        self._worth = _WORD_WORTH + _WORD_WORTH_IN_DEPTH * lexicon.depths
        self.methods = list(Method)[: len(meanings) + 1]
        self.chance = dict(zip(self.methods, chance or map(self._chance, self.methods), strict=True))

    def search(self, request: str, limit: int = 5, among: Sequence[int] | None = None) -> Found:
        """`among` are the positions in `ids` to which the search is narrowed."""
        if len(request) > _MOST_CHARACTERS:
            request = f"{request[: _MOST_CHARACTERS // 2]}\n{request[-_MOST_CHARACTERS // 2 :]}"
        method = self._method(request)
        rows = np.arange(len(self.ids)) if among is None else np.asarray(among, np.intp)
        if not len(rows) or not any(map(str.isalnum, request)):
            return Found([], False, False, method)
        texts, english = [request, *self._telling(sentences(request))], method is not Method.MULTILINGUAL
        shared = np.array([self._lexicon.scores(text, mend=len(texts) == 1 and english) for text in texts])
        if method is Method.LEXICAL and len(texts) > 1:
            shared *= _LONG_BY_WORDS
        vectors = [each.encoder(texts) for each in self._meanings[: len(_SHARES[method])]]
        scored = self._score(method, shared, vectors, rows, max(limit, _SHORTLIST))
        confident, sure = self._judge(method, scored)
        if scored.idleness > _IDLE and not confident:
            return Found([], False, False, method)
        best = zip(scored.rows[:limit].tolist(), scored.scores[:limit].tolist(), strict=True)
        return Found([Match(self.ids[row], score) for row, score in best if score > 0], confident, sure, method)

    def _method(self, request: str) -> Method:
        if len(self._meanings) > 1:
            typed = words(request)[:_FIRST_WORDS]
            if sum(map(self._is_english, typed)) < _ENGLISH_SHARE * len(typed):
                return Method.MULTILINGUAL
        return Method.HYBRID if self._meanings else Method.LEXICAL

    def _is_english(self, word: str) -> bool:
        if word in COMMON_WORDS or not word.isascii():
            return word.isascii()
        return self._lexicon.has(word) or (
            len(word) >= _SHORTEST_TELLING_WORD and self._meanings[0].encoder.knows(word)
        )

    def _telling(self, found: list[str]) -> list[str]:
        """A model takes a millisecond for each sentence, so it reads only those whose words say most."""
        if len(found) <= _MOST_SENTENCES:
            return found
        return sorted(found, key=lambda text: -self._lexicon.scores(text).max())[:_MOST_SENTENCES]

    def _score(
        self, method: Method, shared: Floats, vectors: Sequence[Floats], rows: NDArray[np.intp], shortlist: int
    ) -> _Scored:
        """`shared`, the words' scores, and each of `vectors` have a row for the request and one for each sentence."""
        models = list(zip(_SHARES[method], self._meanings, vectors, strict=False))
        base = shared * (_WORD_WORTH if method is Method.MULTILINGUAL else self._worth)
        base -= sum(share * meanings.handicaps for share, meanings, _ in models)
        idleness = models[-1][1].idleness(vectors[-1]) if models else np.zeros(len(base), np.float32)
        if len(rows) > shortlist:
            rough = base + sum(share * meanings.roughly(each) for share, meanings, each in models)
            rows = np.sort(rows[np.argpartition(-_blended(rough, idleness)[rows], shortlist)[:shortlist]])
        close = base[:, rows] + sum(share * meanings.closely(each, rows) for share, meanings, each in models)
        scores = _blended(close, idleness)
        order = np.argsort(-scores, kind="stable")
        on_average = sum(share * meanings.on_average(each)[0] for share, meanings, each in models)
        return _Scored(rows[order], scores[order], float(idleness[0]), float(on_average))

    def _judge(self, method: Method, scored: _Scored) -> tuple[bool, bool]:
        bars, chance = _BARS[method], self.chance[method]
        best = float(scored.scores[0])
        margin = best - _IDLE_DISCOUNT * scored.idleness - chance
        confident = margin >= bars.confident + bars.in_depth * float(self._lexicon.depths[scored.rows[0]])
        scores, entries = scored.scores.tolist(), len(self.ids)
        if method is Method.LEXICAL:
            return confident, confident and standing_out.by_words(scores, chance, entries)
        examples = self._meanings[0].has_passages(scored.rows[0])
        stands_out = standing_out.by_meaning(
            scores, chance, entries, idleness=scored.idleness, on_average=scored.on_average, examples=examples
        )
        return confident, confident and stands_out

    def _chance(self, method: Method) -> float:
        """The score that a request for nothing in this catalog usually gets."""
        if not self.ids:
            return 0
        rows, best = np.arange(len(self.ids)), []
        for number, probe in enumerate(PROBES):
            vectors = [each.probes[number : number + 1] for each in self._meanings[: len(_SHARES[method])]]
            best.append(self._score(method, self._lexicon.scores(probe)[None], vectors, rows, _SHORTLIST).scores[0])
        # Most probes share no word with a catalog, so by words alone their middle says nothing.
        return float(np.quantile(best, 0.9 if method is Method.LEXICAL else 0.5))


def _blended(scores: Floats, idleness: Floats) -> Floats:
    """One score for each entry, from those of the whole request and of its sentences."""
    whole: Floats = scores[0]
    if len(scores) == 1:
        return whole
    each = scores[1:] - _ASIDE_DISCOUNT * idleness[1:, None]
    together = _SOFTNESS * np.logaddexp.reduce(each / _SOFTNESS)
    # Several sentences may change the order, but length alone must not raise the best score.
    by_sentences: Floats = together - together.max() + each.max()
    return _SENTENCE_SHARE * by_sentences + (1 - _SENTENCE_SHARE) * whole
