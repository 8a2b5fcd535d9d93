"""A column of text as the model sees it: a level for each lead."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from andon.base.columns import Flags, Floats, Ints
from andon.base.messages import Message
from andon.base.tables.numbers import read_numbers
from andon.base.tables.times import spell_dates
from andon.base.working_time import DAY
from andon.desks.sales.scoring import messages

BLANK = 0  # every term's first level
_MOST_RANGES = 32
_LEADS_IN_A_RANGE = 12
_SAMPLE = 200
_QUOTED_CHARACTERS = 60
IDENTIFIER = re.compile(r"(?i:(\b|_)(id|no|nr|number|key|index|row|phone|mobile|unnamed\W*\d*)\W*$|^#$)|[a-z]I[dD]$")


@dataclass(frozen=True, eq=False)
class Term:
    """One way to group the leads. A column gives one or more, and a pair of columns may give one."""

    levels: Ints
    size: int
    fact: Callable[[int], Message]  # what is true of the leads at a level
    ordered: bool = False  # so neighbouring levels are alike


@dataclass(frozen=True, eq=False)
class Feature:
    column: str
    terms: tuple[Term, ...]
    coarse: Term  # with few enough levels to be crossed with another column's
    identifies: bool = False

    @property
    def filled(self) -> Flags:
        flags: Flags = self.terms[0].levels != BLANK
        return flags


def feature_of(texts: pl.Series, decided: Flags) -> Feature:
    column = texts.name
    positions, values = _distinct(texts)
    counts = np.bincount(positions[decided], minlength=len(values) + 1)[1:]
    unique = counts[counts > 1].sum() < 0.3 * counts.sum()
    if not (unique and IDENTIFIER.search(column)) and (measured := _measured(values)):
        numbers, spell = np.append(np.nan, measured[0])[positions], measured[1]
        ranges = int(np.clip(decided.sum() // _LEADS_IN_A_RANGE, 4, _MOST_RANGES))
        terms = [_ranges(column, numbers, decided, ranges, spell)]
        if spell is _day:
            terms.append(_weekends(column, numbers))
        elif not unique and len(values) > 2:
            # It may be a code that only looks like a number.
            terms.append(_categories(column, positions, values))
        return Feature(column, tuple(terms), _ranges(column, numbers, decided, min(ranges, 6), spell))
    if not unique:
        term = _categories(column, positions, values)
    elif (values.head(_SAMPLE).str.contains("@", literal=True)).sum() > 0.8 * min(len(values), _SAMPLE):
        domains = texts.str.extract(r"@([^@]*)$").fill_null(texts)
        term = _categories(column, *_distinct(domains), messages.DOMAIN)
    else:
        facts = (messages.BLANK(column=column), messages.GIVEN(column=column))
        term = Term(np.minimum(positions, 1), 2, facts.__getitem__)
    return Feature(column, (term,), _commonest(column, term, decided), unique)


def crossed(first: Term, second: Term) -> Term:
    def fact(level: int) -> Message:
        return messages.BOTH(first=first.fact(level // second.size), second=second.fact(level % second.size))

    return Term(first.levels * second.size + second.levels, first.size * second.size, fact)


def _distinct(texts: pl.Series) -> tuple[Ints, pl.Series]:
    """The distinct values, and each lead's place among them, counted from 1."""
    values = texts.drop_nulls().unique(maintain_order=True)
    if values.is_empty():
        return np.zeros(len(texts), np.int64), values
    places = texts.replace_strict(values, np.arange(1, len(values) + 1), default=BLANK, return_dtype=pl.Int64)
    return places.to_numpy(), values


def _measured(values: pl.Series) -> tuple[Floats, Callable[[float], str | float]] | None:
    """The values as numbers and how to spell one, if nearly all are numbers or dates."""
    sample = values.gather_every(len(values) // _SAMPLE + 1)
    for read, spell in ((_plain_numbers, float), (_dates, _day), (_written_numbers, float)):
        if np.isfinite(read(sample)).sum() >= max(1, min(0.9 * len(sample), max(3, len(sample) - 2))):
            numbers = read(values)
            if read is _plain_numbers and not np.isfinite(numbers).all():
                numbers = _written_numbers(values)
            return np.where(np.isfinite(numbers), numbers, np.nan), spell
    return None


def _plain_numbers(values: pl.Series) -> Floats:
    return values.cast(pl.Float64, strict=False).to_numpy()


def _written_numbers(values: pl.Series) -> Floats:
    # A letter before the digits makes a code, such as A17, and #DIV/0! is no zero.
    coded = values.str.contains(r"^#|^\p{L}{1,2}[-_]?\d|^\p{L}{4}|^\p{L}{3}[-_\d]")
    return read_numbers(values.set(coded, None), ".").to_numpy()


def _dates(values: pl.Series) -> Floats:
    dates = spell_dates(values)
    return dates.instants("mdy" if dates.orders == {"mdy"} else "dmy", ZoneInfo("UTC"), end_of_day=False)


def _day(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).date().isoformat()


def _categories(column: str, positions: Ints, values: pl.Series, phrase: Callable[..., Message] = messages.IS) -> Term:
    folded, keys = _distinct(values.str.normalize("NFKC").str.to_lowercase().str.strip_suffix("."))
    spellings = values.gather(np.unique(folded, return_index=True)[1])

    def fact(level: int) -> Message:
        if level == BLANK:
            return messages.BLANK(column=column)
        return phrase(column=column, value=spellings[level - 1][:_QUOTED_CHARACTERS])

    return Term(np.append(BLANK, folded)[positions], len(keys) + 1, fact)


def _ranges(column: str, numbers: Floats, decided: Flags, most: int, spell: Callable[[float], str | float]) -> Term:
    """Ranges that hold about as many decided leads each. A very common value, such as 0, has one to itself."""
    filled = ~np.isnan(numbers)
    known = np.sort(numbers[filled & decided])
    starts = np.unique(known)
    if len(starts) > most:
        cuts, repeats = np.unique(known[np.arange(most) * len(known) // most], return_counts=True)
        following = np.minimum(np.searchsorted(starts, cuts[repeats > 1], "right"), len(starts) - 1)
        starts = np.union1d(cuts, starts[following])
    levels = np.where(filled, np.searchsorted(starts[1:], numbers, "right") + 1, BLANK)

    def fact(level: int) -> Message:
        if level == BLANK:
            return messages.BLANK(column=column)
        within = numbers[levels == level]
        low, high = spell(within.min()), spell(within.max())
        return (
            messages.BETWEEN(column=column, low=low, high=high)
            if low != high
            else messages.IS(column=column, value=low)
        )

    return Term(levels, max(len(starts), 1) + 1, fact, ordered=len(starts) > 2)


def _weekends(column: str, seconds: Floats) -> Term:
    facts = tuple(phrase(column=column) for phrase in (messages.BLANK, messages.WEEKDAY, messages.WEEKEND))
    # The epoch was a Thursday.
    weekend = (np.nan_to_num(seconds) // DAY + 3) % 7 >= 5
    return Term(np.where(np.isnan(seconds), BLANK, 1 + weekend), 3, facts.__getitem__)


def _commonest(column: str, term: Term, decided: Flags, most: int = 12) -> Term:
    kept = np.argsort(-np.bincount(term.levels[decided], minlength=term.size), kind="stable")[:most]
    merged = np.full(term.size, len(kept))
    merged[kept] = np.arange(len(kept))

    def fact(level: int) -> Message:
        return term.fact(int(kept[level])) if level < len(kept) else messages.UNCOMMON(column=column)

    return Term(merged[term.levels], len(kept) + 1, fact)
