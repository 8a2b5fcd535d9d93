"""Ranks conversations by how soon they need a person."""

from dataclasses import dataclass

import polars as pl

from andon.base.messages import Message
from andon.desks.sales.review import messages


@dataclass(frozen=True, slots=True)
class Review:
    conversation: str
    score: float
    flagged: bool
    reasons: tuple[Message, ...]
    unanswered: bool = False


def review_conversations(turns: pl.DataFrame) -> list[Review]:
    """`turns` has conversation, role, text and perhaps status, with each conversation's turns in order."""
    marked = (pl.col("status") == "needs_review").any() if "status" in turns.columns else pl.lit(False)
    rows = turns.group_by("conversation", maintain_order=True).agg(marked.alias("marked")).rows()
    return [Review(name, 0.9 if flag else 0.1, flag, (messages.MARKED(),) * flag) for name, flag in rows]
