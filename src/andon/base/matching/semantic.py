"""Closeness in meaning, by one model: to an entry's card, to its gist, and to its two closest passages."""

import io
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from andon.base.matching.bert import Floats
from andon.base.matching.encoders import Encoder, unit
from andon.base.matching.entries import Entry
from andon.base.matching.lexical import Arrays
from andon.base.matching.probes import PROBES

_CARD, _GIST, _PASSAGES = 0.2, 0.25, 0.55
_SCALE = 400  # a component is kept in one byte; hardly any is beyond 127 / 400
_FEW_ENTRIES = 20  # with so few, what they have in common is their subject, and is mostly kept
_PULL_DISCOUNT = 0.6
_UNRELATED = 0.3  # the closeness that any two requests may have


def embed(entry: Entry, encoder: Encoder, most_passages: int) -> bytes:
    """What is cached of one entry: the vector of its card, then those of its passages."""
    vectors = encoder([entry.title, entry.description, f"{entry.title}. {entry.description}"])
    card = unit(0.5 * vectors[0] + bool(entry.description) * vectors[1] + vectors[2])
    return _packed(np.vstack([card, *encoder(entry.passages(most_passages)).reshape(-1, len(card))]))


def embed_probes(encoder: Encoder) -> bytes:
    return _packed(encoder(PROBES))


def assemble(embedded: Sequence[bytes], probes: bytes) -> Arrays:
    entries = [np.load(io.BytesIO(content)) for content in embedded]
    cards = unit(np.array([each[0] for each in entries], np.float32))
    gists = np.array([each.mean(0) for each in entries], np.float32)
    gists = unit(gists - gists.sum(0) / (len(gists) + _FEW_ENTRIES))
    return {
        "outlines": _CARD * cards + _GIST * gists,
        "mean_card": cards.mean(0),
        "passages": np.concatenate(entries),
        "starts": np.cumsum([0, *map(len, entries)]),
        "probes": unit(np.load(io.BytesIO(probes)).astype(np.float32)),
    }


class Meanings:
    """Each method takes the vectors of some texts, and gives a row for each."""

    def __init__(self, arrays: Arrays, encoder: Encoder) -> None:
        self.encoder = encoder
        self._outlines, self._mean_card = arrays["outlines"], arrays["mean_card"]
        self._passages, self._starts = arrays["passages"], arrays["starts"]
        self.probes: Floats = arrays["probes"]
        # An entry that is near everyday talk is near any request, whatever that asks for.
        pulls = self.roughly(self.probes.mean(0, keepdims=True))[0]
        self.handicaps: Floats = _PULL_DISCOUNT * (pulls - pulls.mean())

    def roughly(self, vectors: Floats) -> Floats:
        """Of every entry, without reading its passages."""
        scores: Floats = _dot(vectors, self._outlines) / (_CARD + _GIST)
        return scores

    def closely(self, vectors: Floats, rows: NDArray[np.intp]) -> Floats:
        first, counts = self._starts[rows], self._starts[rows + 1] - self._starts[rows]
        steps = np.arange(counts.max())
        present = steps < counts[:, None]
        closeness = np.full((*present.shape, len(vectors)), -1, np.float32)
        passages = self._passages[(first[:, None] + steps)[present]].astype(np.float32)
        closeness[present] = _dot(passages, vectors) / _SCALE
        closeness.sort(axis=1)
        second = np.where(counts[:, None] > 1, closeness[:, -min(2, len(steps))], closeness[:, -1])
        scores: Floats = (_dot(self._outlines[rows], vectors) + _PASSAGES * (closeness[:, -1] + second) / 2).T
        return scores

    def has_passages(self, row: int) -> bool:
        return bool(self._starts[row + 1] - self._starts[row] > 1)

    def on_average(self, vectors: Floats) -> Floats:
        """High for a request that is near the whole catalog, which says little for any one entry."""
        return vectors @ self._mean_card

    def idleness(self, vectors: Floats) -> Floats:
        """How much each is like small talk or an everyday question, from 0 to 0.7."""
        likeness: Floats = np.maximum(_dot(vectors, self.probes).max(1) - _UNRELATED, 0)
        return likeness


def _dot(left: Floats, right: Floats) -> Floats:
    """Each row of one with each of the other. A matrix product would wake threads, which costs more than it saves."""
    products: Floats = np.vecdot(left[:, None], right)
    return products


def _packed(vectors: Floats) -> bytes:
    packed = io.BytesIO()
    np.save(packed, np.clip(np.rint(vectors * _SCALE), -127, 127).astype(np.int8))
    return packed.getvalue()
