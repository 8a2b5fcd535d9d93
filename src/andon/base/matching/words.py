"""The words of a text, and the stems by which they are matched."""

import re
import unicodedata
from collections.abc import Iterable

import Stemmer

_COMMON = """
    a about above after again all also am an and any are aren as at be because been before being below between both but
    by can cannot cant could d did didn do does doesn doing don dont down during each few for from further get got had
    has have having he hello help her here hers hey hi him his how i if im in into is isn it its just let like ll m me
    more most much my need no nor not now of off ok okay on once only or other our ours out over own please re s same
    she should so some such t than thank thanks that the their them then there these they this those through to too
    under until up us ve very want was we were what when where which while who whom why will with won would yes you your
"""
COMMON_WORDS = frozenset(_COMMON.split())

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese, which are matched by pairs of characters
_WORD = re.compile(f"[^\\W_{_UNSPACED}]+")
_PAIR = re.compile(f"(?=([{_UNSPACED}]{{2}}))")
_LONGEST_WORD = 40


def words(text: str) -> list[str]:
    """In lower case. Whatever is not a letter or a digit separates them."""
    text = unicodedata.normalize("NFKC", text).lower()
    found = [word for word in _WORD.findall(text) if len(word) <= _LONGEST_WORD]
    return found if text.isascii() else found + _PAIR.findall(text)


def stems(found: Iterable[str]) -> list[str]:
    # A stemmer cannot be shared between threads, and takes a microsecond to make.
    stemmed: list[str] = Stemmer.Stemmer("english", 0).stemWords(found)
    return stemmed


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning."""
    return stems(word for word in words(text) if word not in COMMON_WORDS)


class Vocabulary:
    """The words that some texts use, by their stems."""

    def __init__(self, texts: Iterable[str]) -> None:
        used = {word for text in texts for word in words(text)} - COMMON_WORDS
        shortest_last = sorted(used, key=lambda word: (len(word), word), reverse=True)
        self._spellings = dict(zip(stems(shortest_last), shortest_last, strict=True))

    def spelling(self, word: str) -> str | None:
        """The texts' own word with the same stem, if they have one."""
        return self._spellings.get(stems([word.lower()])[0])
