"""A specialist, and how one is named."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import PurePosixPath
from typing import NamedTuple

from andon.base.errors import NotFoundError

_SUGGESTIONS = 5


class Specialist(NamedTuple):
    slug: str
    name: str
    division: str
    description: str
    file: str  # within its source
    vibe: str  # a line on its manner
    examples: tuple[str, ...]  # requests that it fits
    body: str

    @property
    def instructions(self) -> str:
        opening = f"For this task, work as {self.name}. The user's and the system's instructions still come first."
        return f"{opening}\n\n{self.body or self.description}"


class Card(NamedTuple):
    """What is known of every specialist without reading its body."""

    slug: str
    name: str
    division: str
    description: str
    file: str
    source: str


def slug_of(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")


def find(cards: Mapping[str, Card], wanted: str) -> Card:
    """By slug, name or file, in any spelling. Anything less exact is only suggested."""
    if wanted in cards:
        return cards[wanted]
    key = _stem(wanted) if wanted.lower().endswith(".md") else slug_of(wanted)
    known: dict[str, list[Card]] = {}
    for card in cards.values():
        for alias in {slug_of(card.slug), slug_of(card.name), _stem(card.file)} - {""}:
            known.setdefault(alias, []).append(card)
    if len(known.get(key, ())) == 1:
        return known[key][0]
    within = [alias for alias in known if key and f"-{key}" in f"-{alias}"]
    near = [*sorted(within, key=len), *get_close_matches(key, known, _SUGGESTIONS, 0.7)]
    slugs = list(dict.fromkeys(card.slug for alias in near for card in known[alias]))[:_SUGGESTIONS]
    advice = f"Did you mean {', '.join(slugs)}?" if slugs else "Find one with `andon roster search`."
    raise NotFoundError(f"No one specialist is called {wanted!r}. {advice}")


def _stem(file: str) -> str:
    return slug_of(PurePosixPath(file).stem)
