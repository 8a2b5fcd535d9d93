"""Cuts a notice into passages, each about one set of purchase orders or items."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise
from textwrap import wrap
from typing import NamedTuple

from andon.base.tables.times import MONTHS
from andon.desks.supply.delays import dates
from andon.desks.supply.delays.dates import Mention


class OpenLine(NamedTuple):
    po: str
    item: str
    name: str  # the item's
    expected: date
    promised: date


class _Name(NamedTuple):
    start: int
    end: int
    po: str = ""
    item: str = ""
    known: bool = True


class Clause(NamedTuple):
    sentence: str  # as it was written, to quote
    own: str  # this clause of it
    plain: str  # the same in lower case, with orders and items blanked
    mentions: Sequence[Mention]


@dataclass
class Passage:
    orders: tuple[str, ...] = ()
    items: tuple[str, ...] = ()
    clauses: list[Clause] = field(default_factory=list)

    def says(self, words: re.Pattern[str]) -> bool:
        return any(words.search(clause.plain) for clause in self.clauses)


BLANK = "\N{SECTION SIGN}"
DELAYED = re.compile(
    r"delay|postpon|resched|\bslip|\bpush(?:ed|ing)?\b|\bmov(?:ed?|es|ing)\b|\blater?\b|\bbehind\b|back.?order|held up"
    r"|(?:new|revised|updated|changed?(?: of| in)?) (?:\w+ ){0,2}(?:date|eta|etd|delivery)"
    r"|(?:cannot|no longer|can't|unable to|not be able to|won't) "
    r"(?:\w+ ){0,2}(?:meet|deliver|ship|keep|make)|instead of|\bnow\b"
    r"|verzög|verschi|verspät|neuer? \w*termin|retard|report[ée]"
    r"|retras|vertra|ritard|trễ|chậm|hoãn|\bdời\b|\blùi\b"
)
UNCHANGED = re.compile(
    r"\b(?:un(?:affected|changed)|not (?:be )?(?:affected|delayed|impacted)|no (?:further )?(?:delay|change)"
    r"|on (?:schedule|track|time)|as (?:planned|scheduled|confirmed|agreed)|unverändert|đúng hạn)"
)
_ORDER_WORD = r"p\.?\s?o\.?s?|purchase orders?|orders?|bestellung|commande|pedido|đơn(?: đặt)? hàng"
_ORDER = re.compile(
    rf"(?<![\w-])(?:(?P<ours>our )?(?P<word>{_ORDER_WORD})(?: ?(?:no\.?|nr\.?|number|ref\.?|#|:))* ?)?"
    r"(?P<id>[^\W_]+(?:[-/_.][^\W_]+)*)"
)
_LISTED = re.compile(r" ?(?:,|&|and|und) ?")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[Nn][or]\.)(?<!\bP\.O\.)(?<!\bca\.)\s+(?=[^\W\d_a-z])")
_DAY_THEN_MONTH = re.compile(r"\b\d\d?\.$")
_SEPARATOR = re.compile(r"[,;]| (?:and|but|while|whereas|und) ")
_BULLET = re.compile(r"[-*\u2022|]|\d+[.)] |[^:]{1,30}:")
_LONGEST = 2000  # of a sentence, past which it is cut
_WRAPPED = 45  # a shorter line was ended on purpose
_LEAST_BARE_DIGITS, _LEAST_NAME = 5, 4


class Index:
    """The open lines, by the ways in which a mail may write their order."""

    def __init__(self, lines: Sequence[OpenLine]) -> None:
        self.lines: dict[str, list[OpenLine]] = defaultdict(list)
        for line in lines:
            self.lines[line.po].append(line)
        self._spelled: dict[str, set[str]] = defaultdict(set)
        self._numbered: dict[str, set[str]] = defaultdict(set)
        for po in self.lines:
            self._spelled[_key(po)].add(po)
            self._numbered[re.sub(r"^\D*0*", "", _key(po))].add(po)
        self._spaced = [po for po in self.lines if re.search(r"[^\w/.-]", po)]

    def orders_in(self, lower: str) -> list[_Name]:
        found = [_Name(*each.span(), po=po) for po in self._spaced for each in _whole(po, lower)]
        for each in _ORDER.finditer(lower):
            listed = bool(found) and _LISTED.fullmatch(lower, found[-1].end, each.start()) is not None
            if not any(name.start < each.end() and each.start() < name.end for name in found[-20:]):
                found += self._order(each, listed=listed)
        return sorted(found)

    def _order(self, found: re.Match[str], *, listed: bool) -> Iterator[_Name]:
        id, word = _key(found["id"]), _key(found["word"] or "")
        introduced = bool(word) and not (found["ours"] and word.startswith("order"))
        matches = self._spelled.get(word + id) or self._spelled.get(id)
        if not (introduced or listed) and (len(id) < _LEAST_BARE_DIGITS if id.isdigit() else len(id) < 3):
            return
        if not matches and (introduced or listed) and id.isdigit() and found["id"].isdigit():
            matches = self._numbered.get(id.lstrip("0"))
            matches = matches if introduced or len(id) > 2 else None
        if matches and len(matches) == 1:
            yield _Name(*found.span(), po=next(iter(matches)))
        elif (re.search(r"\d{3}", id) and (introduced or id.startswith("po"))) or re.fullmatch(r"po\d+", word + id):
            yield _Name(*found.span(), po=found[0].upper(), known=False)


def split(subject: str, text: str, index: Index, written: date, order: str | None) -> tuple[list[Passage], list[str]]:
    """Also gives what looks like a purchase order and is no open one. The first passage comes before any is named."""
    sentences = [" ".join(subject.split())[:_LONGEST]]
    sentences += [piece for each in _sentences(text, index) for piece in wrap(each, _LONGEST, break_on_hyphens=False)]
    named = [index.orders_in(_lower(each)) for each in sentences]
    orders = list(dict.fromkeys(name.po for names in named for name in names))
    items = {
        spelling: line.item
        for po in orders
        for line in index.lines.get(po, ())
        for spelling in (_lower(line.name), _lower(line.item))
        if len(spelling) >= _LEAST_NAME or not (spelling.isdigit() or spelling.isalpha() or not spelling)
    }
    spellings = "|".join(map(re.escape, sorted(items, key=len, reverse=True))) or "(?!)"
    pattern = re.compile(rf"(?<![\w-])({spellings})s?(?![\w-])")
    in_body = [name.po for names in named[1:] for name in names]
    heading = tuple(name.po for name in named[0])
    passages = [Passage(() if set(in_body) - set(heading) or (in_body and len(heading) > 1) else heading)]
    for number, (sentence, names) in enumerate(zip(sentences, named, strict=True)):
        plain = _blanked(_lower(sentence), names)
        names = sorted([*names, *(_Name(*each.span(), item=items[each[1]]) for each in pattern.finditer(plain))])
        for clause, own in _clauses(sentence, _blanked(plain, names), names, written, order):
            _add(passages, clause, own if number else [])
    return passages, [po for po in orders if po not in index.lines]


def _add(passages: list[Passage], clause: Clause, names: Sequence[_Name]) -> None:
    last = passages[-1]
    orders = tuple(dict.fromkeys(name.po for name in names if name.po))
    items = tuple(dict.fromkeys(name.item for name in names if name.item))
    if not names or (orders in ((), last.orders) and items in ((), last.items)):
        last.clauses.append(clause)
    elif _is_bare(last.clauses) and _is_bare([clause]) and bool(items) == bool(last.items) and len(passages) > 1:
        # One more entry of a list.
        last.orders, last.items = tuple(dict.fromkeys(last.orders + orders)), last.items + items
        last.clauses.append(clause)
    else:
        passages.append(Passage(orders or last.orders, items, [clause]))


def _is_bare(clauses: Sequence[Clause]) -> bool:
    return not any(each.mentions or DELAYED.search(each.plain) or UNCHANGED.search(each.plain) for each in clauses[-3:])


def _clauses(
    sentence: str, plain: str, names: Sequence[_Name], written: date, order: str | None
) -> Iterator[tuple[Clause, list[_Name]]]:
    """A sentence is cut between two names where each side says something of its own."""
    mentions, cuts = list(dates.mentions(plain, written, order)), [0]

    def says(start: int, end: int) -> bool:
        return any(start <= each.start < end for each in mentions) or UNCHANGED.search(plain, start, end) is not None

    for one, other in pairwise(names):
        between = (each.start() for each in _SEPARATOR.finditer(plain, one.end, other.start))
        outside = [at for at in between if not any(each.start <= at < each.end for each in mentions)]
        cut = outside[-1] if outside else other.start if one.po and other.po else None
        if cut and says(cuts[-1], cut) and (says(cut, len(plain)) or _goes_on(plain, cut)):
            cuts.append(cut)
    for start, end in pairwise([*cuts, len(plain)]):
        own = [m._replace(start=m.start - start, end=m.end - start) for m in mentions if start <= m.start < end]
        yield Clause(sentence, sentence[start:end], plain[start:end], own), [n for n in names if start <= n.start < end]


def _goes_on(plain: str, start: int) -> bool:
    """The rest says something else of its order, such as that it has shipped, where a list would only name it."""
    return re.search(r"\b(?:not|no|is|has|was|will|remains|stays|by|to|until)\b", plain[start:]) is not None


def _sentences(text: str, index: Index) -> Iterator[str]:
    """Lines that a mail program wrapped are joined again. Those of a list or table are not."""
    paragraphs, open_ended = list[str](), False
    for raw in text.split("\n"):
        line = " ".join(raw.split())
        tabular = re.search(r"\t|\||\S {3}", raw) is not None
        entry = tabular or _BULLET.match(line) or (open_ended and _starts_entry(paragraphs[-1], line, index))
        if open_ended and line and not entry:
            paragraphs[-1] += f" {line}"
        elif line:
            paragraphs.append(line)
        open_ended = len(line) >= _WRAPPED and not tabular and not line.endswith(":")
    for paragraph in paragraphs:
        held = ""
        for part in _SENTENCE_END.split(paragraph):
            month = part.split(" ", 1)[0].rstrip(".,").lower() in MONTHS
            if held and not (month and _DAY_THEN_MONTH.search(held[-4:])):
                yield held
                held = ""
            held = f"{held} {part}".lstrip()
        yield held


def _starts_entry(before: str, line: str, index: Index) -> bool:
    firsts = (index.orders_in(_lower(each[:60]))[:1] for each in (before, line))
    return all(first and first[0].start <= 2 for first in firsts)


def _whole(name: str, lower: str) -> Iterator[re.Match[str]]:
    return re.finditer(rf"(?<!\w){re.escape(_lower(name))}(?!\w)", lower) if _lower(name) in lower else iter(())


def _blanked(plain: str, names: Sequence[_Name]) -> str:
    """So that a number in a name is not taken for a date."""
    letters = list(plain)
    for name in names:
        letters[name.start : name.end] = BLANK * (name.end - name.start)
    return "".join(letters)


def _lower(text: str) -> str:
    """Of the same length, so that a position means the same in both."""
    return text.replace("\u0130", "i").lower().replace("\u2019", "'").replace("\u2011", "-")


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
