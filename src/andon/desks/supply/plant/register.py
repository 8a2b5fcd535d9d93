"""Numbers the ids of one kind of thing, and resolves the columns that cite them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from andon.base.columns import Flags, Ints, Texts
from andon.base.tables import limits
from andon.base.tables.specs import name_key, nearest
from andon.desks.supply.plant.model import NONE
from andon.desks.supply.plant.rows import Rows

_SEVERAL = -2
_CANDIDATES = 30
_A_LETTER_AWAY = 0.88  # PMP-A is that like PUMP-A, and PUMP-B is not


class Register:
    """The ids of its own table come first, as spelt. Another letter case resolves where only one id fits."""

    def __init__(self, rows: Rows, column: str) -> None:
        self.table = rows
        listed = rows.frame[column].drop_nulls().unique(maintain_order=True)
        self.ids: list[str] = listed.to_list()
        self.listed = len(self.ids)
        self._enum = pl.Enum(listed)
        self._unlisted: dict[str, int] = {}
        self.respelt: dict[str, str] = {}
        self.own = self.resolve(rows, column)

    def __len__(self) -> int:
        return len(self.ids)

    def texts(self) -> Texts:
        return np.array(self.ids, dtype=object)

    def resolve(self, rows: Rows, column: str) -> Ints:
        """Each row's number, or NONE where it is blank. An id that is new is added."""
        texts = rows.frame[column]
        if not texts.count():
            return np.full(len(rows), NONE)
        codes = texts.cast(self._enum, strict=False).to_physical().cast(pl.Int64)
        if codes.null_count() > texts.null_count():
            others = texts.filter(codes.is_null()).drop_nulls().unique(maintain_order=True)
            numbers = pl.Series([self.number(text) for text in others.to_list()])
            codes = codes.fill_null(texts.replace_strict(others, numbers, default=None, return_dtype=pl.Int64))
        resolved: Ints = (codes.fill_null(NONE) if codes.has_nulls() else codes).to_numpy()
        rows.add(
            resolved == _SEVERAL, column, f"fits several rows of {self.table.name}", "Write it in the same letter case."
        )
        return np.maximum(resolved, NONE)

    def number(self, text: str) -> int:
        """For a spelling that the table does not have."""
        key = _folded(text)
        number = self._listed_by_fold.get(key)
        if number is None:
            number = self._unlisted.setdefault(key, len(self.ids))
            if number == len(self.ids):
                self.ids.append(text)
        if number >= 0 and self.ids[number] != text:
            self.respelt[text] = self.ids[number]
        return number

    def first_rows(self) -> Ints:
        """For each id, the position of its first row in its own table, or NONE."""
        positions = np.full(len(self) + 1, NONE)
        positions[self.own[::-1]] = np.arange(len(self.own))[::-1]
        return positions[:-1]

    def spread(self, values: np.ndarray, default: object) -> np.ndarray:
        """A column of its own table as a value for each id."""
        by_id: np.ndarray = np.append(values, np.array([default], dtype=values.dtype))[self.first_rows()]
        return by_id

    def cited(self, *columns: Ints) -> Flags:
        """Whether each id is in any of the columns, with a last False that NONE indexes."""
        found = np.zeros(len(self) + 1, dtype=bool)
        for numbers in columns:
            found[numbers] = True
        found[NONE] = False
        return found

    def refuse(self, rows: Rows, column: str, unknown: Flags, problem: str, known: Sequence[str] | None = None) -> None:
        def fix(position: int) -> str:
            guess = self._guess(rows.frame[column][position], self.ids[: self.listed] if known is None else known)
            return f"Did you mean {guess!r}?" if guess else f"Add it to {self.table.name}, or correct it."

        if not self.table.spoilt:
            rows.add(unknown, column, problem, fix)

    def unlisted(self) -> Flags:
        """Whether each id has no row of its own, with a last False that NONE indexes."""
        return np.append(np.arange(len(self)) >= self.listed, False)

    def mangled(self) -> Flags:
        """The unlisted ids that differ from a listed one only in punctuation or leading zeros."""
        return np.array(
            [n >= self.listed and _loose(text) in self._by_loose for n, text in enumerate(self.ids)] + [False]
        )

    def misspelt(self, suspects: Flags, known: Sequence[str]) -> Flags:
        """Of the first suspects, the ids that are about a letter away from a known one."""
        found = np.zeros(len(suspects), dtype=bool)
        for number in np.flatnonzero(suspects)[: limits.FAULTS_OF_A_KIND].tolist():
            found[number] = self._guess(self.ids[number], known, _A_LETTER_AWAY) is not None
        return found

    def _guess(self, text: str, known: Sequence[str], likeness: float = 0.75) -> str | None:
        if twin := self._by_loose.get(_loose(text)):
            return twin
        if len(known) > _CANDIDATES:
            scored = pl.Series(known).to_frame("id").select("id", _shared_pairs(text).alias("shared"))
            known = scored.top_k(_CANDIDATES, by=["shared", "id"])["id"].to_list()
        return nearest(text, known, likeness=likeness)

    @cached_property
    def _listed_by_fold(self) -> dict[str, int]:
        numbers: dict[str, int] = {}
        for number, key in enumerate(map(_folded, self.ids[: self.listed])):
            numbers[key] = _SEVERAL if key in numbers else number
        return numbers

    @cached_property
    def _by_loose(self) -> dict[str, str]:
        return {_loose(text): text for text in self.ids[: self.listed]}


def spell_alike(rows: Rows, column: str) -> None:
    """For an id that has several rows of its own: those in another letter case take the first one's spelling."""
    first: dict[str, str] = {}
    spellings = [text and first.setdefault(_folded(text), text) for text in rows.frame[column].to_list()]
    if spellings:
        rows.frame = rows.frame.with_columns(pl.Series(column, spellings, dtype=pl.String))


def _folded(text: str) -> str:
    return (text if text.isascii() else unicodedata.normalize("NFKC", text)).casefold()


def _loose(text: str) -> str:
    return name_key(re.sub(r"\.0$", "", text)).lstrip("0")


def _shared_pairs(text: str) -> pl.Expr:
    """A quick measure of likeness, to choose the few ids that are worth comparing closely."""
    pairs = [text[start : start + 2] for start in range(min(max(len(text) - 1, 1), 40))]
    found = pl.col("id").str.extract_many(pairs, ascii_case_insensitive=True, overlapping=True).list.n_unique()
    return found.cast(pl.Int64) * 2 - (pl.col("id").str.len_chars().cast(pl.Int64) - len(text)).abs()
