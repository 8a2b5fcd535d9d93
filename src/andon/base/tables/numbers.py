"""Numbers as people write them, with either decimal mark, thousands marks and a unit."""

import re
from dataclasses import dataclass

import polars as pl

from andon.base.tables.specs import EXACT, Column, Kind

CURRENCY = r"[A-Z]{3}|[A-Z]{0,3}\$|[€£¥₹₩₫₺₽₪฿]|kr\.?|zł|Kč|Fr\.|RM|Rp|Rs\.?|đ"
_SIGNS = {
    "$": "USD CAD AUD NZD SGD HKD TWD MXN BRL ARS CLP COP",
    "€": "EUR",
    "£": "GBP EGP",
    "¥": "JPY CNY",
    "₹": "INR",
    "₩": "KRW",
    "₫": "VND",
    "đ": "VND",
    "₺": "TRY",
    "₽": "RUB",
    "₪": "ILS",
    "฿": "THB",
    "kr": "SEK NOK DKK ISK",
    "zł": "PLN",
    "Kč": "CZK",
    "Fr": "CHF",
    "RM": "MYR",
    "Rp": "IDR",
    "Rs": "INR PKR LKR NPR",
    "US$": "USD",
    "S$": "SGD",
    "A$": "AUD",
    "C$": "CAD",
    "R$": "BRL",
    "NT$": "TWD",
    "RMB": "CNY",
}

_UNIT = r"[^\d\s.,()+-][^\d\s,()+-]*"
_PARTS = (
    rf"^(?<open>\()?(?<sign>[+-])? ?(?<before>{_UNIT})? ?(?<inner>-)?(?<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?:[.,]-?)?"
    rf"(?<exponent>[eE][+-]?\d{{1,3}})?(?<trailing>-)? ?(?<after>{_UNIT}(?: [a-z]+)?)?(?<close>\))?$"
)
# The second form of grouping is India's.
_WITH_POINT = r"^(?:\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?$"
_WITH_COMMA = r"^(?:\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d+)?$"


@dataclass(frozen=True, eq=False)
class Spelled:
    """A column's numbers as plain decimal text, under each reading of the marks. Null where that reading fails."""

    with_point: pl.Series
    with_comma: pl.Series
    unit: pl.Series
    marks: frozenset[str]  # the decimal marks that its unambiguous numbers show

    @property
    def ambiguous(self) -> pl.Series:
        return (self.with_point != self.with_comma).fill_null(False)

    def plain(self, mark: str | None) -> pl.Series:
        """`mark` settles the numbers that can be read both ways. Without it they are null."""
        first, second = (self.with_comma, self.with_point) if mark == "," else (self.with_point, self.with_comma)
        either = first.fill_null(second)
        return either if mark else either.set(self.ambiguous, None)


def spell_numbers(texts: pl.Series) -> Spelled:
    cleaned = texts.str.normalize("NFKC").str.replace_many([EXACT, "\u2212", "\u2013", "\u2019"], ["", "-", "-", "'"])
    parts = (
        cleaned.str.extract_groups(_PARTS).struct.unnest().with_columns(exact=texts.str.contains(EXACT, literal=True))
    )
    digits = pl.col("digits")
    negative = (pl.col("sign") == "-") | pl.any_horizontal(pl.col("open", "inner", "trailing").is_not_null())
    sound = pl.col("open").is_null() == pl.col("close").is_null()

    def reading(fits: pl.Expr, plain: pl.Expr) -> pl.Expr:
        sign = pl.when(negative).then(pl.lit("-")).otherwise(pl.lit(""))
        return pl.when(fits & sound).then(sign + plain + pl.col("exponent").fill_null(""))

    may_be_comma = ~pl.col("exact") & (pl.col("exponent").is_null() | ~digits.str.contains(".", literal=True))
    parts = parts.select(
        "exact",
        point=reading(digits.str.contains(_WITH_POINT), digits.str.replace_all("[,' ]", "")),
        comma=reading(
            digits.str.contains(_WITH_COMMA) & may_be_comma, digits.str.replace_all("[.' ]", "").str.replace(",", ".")
        ),
        unit=pl.coalesce("before", "after"),
    )
    # A numeric cell says nothing of the mark that its owner types.
    only_point = parts["point"].is_not_null() & parts["comma"].is_null() & ~parts["exact"]
    only_comma = parts["comma"].is_not_null() & parts["point"].is_null()
    marks = frozenset(mark for mark, shown in ((".", only_point), (",", only_comma)) if shown.any())
    return Spelled(parts["point"], parts["comma"], parts["unit"], marks)


def read_numbers(texts: pl.Series, mark: str | None = None) -> pl.Series:
    """One column by itself. Null where a value is no number, or could be either of two and `mark` is not given."""
    spelled = spell_numbers(texts)
    return spelled.plain(next(iter(spelled.marks)) if len(spelled.marks) == 1 else mark).cast(pl.Float64)


def is_unit(text: str, column: Column) -> bool:
    return text.lower() in column.units.split() or (column.kind is Kind.MONEY and bool(re.fullmatch(CURRENCY, text)))


def may_mean(sign: str, currency: str) -> bool:
    """Whether a sign or code beside an amount can stand for the currency."""
    known = _SIGNS.get(sign.removesuffix("."))
    return currency in known.split() if known else currency.startswith(sign.removesuffix("$"))
