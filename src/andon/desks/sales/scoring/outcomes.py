"""Won and lost, as people write them."""

import re

import polars as pl

from andon.base.tables.specs import keys_of, name_key
from andon.base.tables.words import read_flag

_WON = keys_of(
    "won",
    "win, converted, customer, client, sold, sale, signed, purchased, bought, paid, ordered, success, successful, "
    "accepted, positive, gewonnen, gagné, ganado, ganada, vinto, ganho, thắng, thành công, đã chốt",
)
_LOST = keys_of(
    "lost",
    "lose, loss, unconverted, nonconverted, unqualified, disqualified, dead, junk, rejected, declined, fail, failed, "
    "failure, unsuccessful, abandoned, negative, not interested, did not buy, no deal, verloren, perdu, perdido, "
    "perdida, perso, thua, thất bại",
)
_MEANINGS = dict.fromkeys(_WON, True) | dict.fromkeys(_LOST, False)
# As in "6. Closed - Won".
_PREFIX = re.compile(r"^\d*(closed?|deal|lead|opportunity)?")
_NEGATION = re.compile(r"^(didnot|not|no)")
_REMARK = re.compile(r"\s*[(:]|\s[-\u2013]\s")


def read_outcomes(texts: pl.Series) -> pl.Series:
    """True for won, false for lost, and null for anything else."""
    meanings = {text: read_outcome(text) for text in texts.drop_nulls().unique().to_list()}
    return texts.cast(pl.String).replace_strict(meanings, default=None, return_dtype=pl.Boolean)


def read_outcome(text: str) -> bool | None:
    if (flag := read_flag(re.sub(r"[.,]0+$", "", text))) is not None:
        return flag
    for spelling in (text, _REMARK.split(text)[0]):
        key = _PREFIX.sub("", name_key(spelling))
        if key in _MEANINGS:
            return _MEANINGS[key]
        if _NEGATION.sub("", key) in (*_WON, "convert"):
            return False
    return None
