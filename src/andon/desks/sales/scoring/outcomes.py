"""Won and lost, as people write them."""

import polars as pl

from andon.base.tables.specs import name_key


def read_outcomes(texts: pl.Series) -> pl.Series:
    """True for won, false for lost, and null for anything else."""
    meanings = {text: {"won": True, "lost": False}.get(name_key(text)) for text in texts.drop_nulls().unique()}
    return texts.replace_strict(meanings, default=None, return_dtype=pl.Boolean)
