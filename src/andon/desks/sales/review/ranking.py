"""Ranks conversations by how soon they need a person.

Each sign of trouble adds points, and each sign of goodwill takes some away. Those of the plain signs are a judgement
of what matters. Those of the tone are rounded from a fit to rated dialogues: see docs/accuracy.md.
"""

import math
from dataclasses import dataclass
from typing import Any

import polars as pl

from andon.base.messages import Message
from andon.desks.sales.review import cues, messages

# A sign that recurs counts by the square root of its count.
POINTS = {
    "marked": (5.0, messages.MARKED),
    "person": (3.2, messages.PERSON),
    "anger": (3.0, messages.ANGER),
    "leaving": (2.0, messages.LEAVING),
    "fault": (1.8, messages.FAULT),
    "not_understood": (1.3, messages.NOT_UNDERSTOOD),
    "question_unanswered": (1.0, messages.QUESTION_UNANSWERED),
    "correction": (0.8, messages.CORRECTION),
    "shouting": (0.6, messages.SHOUTING),
    "customer_repeats": (0.5, messages.CUSTOMER_REPEATS),
    "reply_repeats": (0.35, messages.REPLY_REPEATS),
    "refusal": (0.35, messages.REFUSAL),
    "unable": (0.35, messages.UNABLE),
    "doubt": (0.3, messages.DOUBT),
    "alternative": (0.25, messages.ALTERNATIVE),
    "spoke_last": (0.2, messages.UNANSWERED),
}
_GOODWILL = {"praise": 0.55, "eager": 0.5, "content": 0.4, "thanks": 0.3, "closes": 0.2, "done": 0.1}
# Any conversation has some of these, so they count by their share of it, and for more the later they come.
_TONE = ("refusal", "unable", "doubt", "alternative", *_GOODWILL)
_UNKIND = ("person", "anger", "leaving", "fault", "correction", "shouting")  # a message with one shows no goodwill
_ALWAYS_FLAGGED = ("marked", "person", "anger")
_FLAGGED_AT = 2.5
_MANY_TURNS, _LONG = 40, 0.1
_AFTER_HANDOVER = 0.05  # what is left of a sign once a person has taken over from the bot
_READ_CHARACTERS, _TURNS_BACK, _SAME_WORDS = 2000, 2, 0.7


@dataclass(frozen=True, slots=True)
class Review:
    conversation: str
    score: float
    flagged: bool
    reasons: tuple[Message, ...]
    unanswered: bool = False


def review_conversations(turns: pl.DataFrame) -> list[Review]:
    """`turns` has conversation, role, text and perhaps status, with each conversation's turns in order."""
    signs = _signs(turns)
    names = [name for name in POINTS if name not in ("marked", "question_unanswered", "spoke_last")]
    waits = pl.col("waits").last()
    lateness = 0.25 + 1.5 * (pl.col("place") + 0.5) / pl.len()
    share = pl.col("weight") * lateness * 30 / (pl.len() + 10)
    found = signs.group_by("conversation", maintain_order=True).agg(
        *((pl.col(name) * pl.col("weight")).sum() for name in names),
        pl.col("marked").any(),
        *((pl.col(name) * share).sum().alias(f"{name}_share") for name in _TONE),
        question_unanswered=waits & pl.col("asks").last(),
        spoke_last=waits & ~pl.col("asks").last(),
        turns=pl.len(),
    )
    return sorted(map(_judged, found.collect().iter_rows(named=True)), key=lambda review: -review.score)


def _signs(turns: pl.DataFrame) -> pl.LazyFrame:
    """What each turn shows."""
    text, role = pl.col("text"), pl.col("role")
    customer, says = role == "customer", text.str.contains
    place = pl.int_range(pl.len()).over("conversation")
    last_staff, first_bot = (
        pl.col("place").filter(role == "staff").max().over("conversation"),
        pl.col("place").filter(role == "bot").min().over("conversation"),
    )
    plain = text.fill_null("").str.slice(0, _READ_CHARACTERS).str.to_lowercase().str.replace_all("['\u2019]", "")
    status = pl.col("status") if "status" in turns.columns else pl.lit("")
    closes, kind = customer & says(cues.CLOSING) & ~pl.col("asks"), pl.col("kind")
    offered_more = says(cues.ANYTHING_ELSE).shift().over("conversation").fill_null(False)
    return (
        turns.lazy()
        .select("conversation", role, plain, place=place, marked=status.cast(pl.String) == "needs_review")
        .with_columns(words=text.str.extract_all(r"\p{Han}|\w+").list.unique(), asks=says(cues.REQUEST))
        .with_columns(repeats=_repeats(), closes=closes, not_understood=~customer & says(cues.NOT_UNDERSTOOD))
        .with_columns(
            person=customer & says(cues.PERSON) & (pl.col("place") > last_staff.fill_null(-1)),
            anger=customer & says(cues.ANGER),
            leaving=customer & says(cues.LEAVING),
            fault=customer & says(cues.FAULT),
            shouting=customer & says(cues.SHOUTING),
            correction=customer & says(cues.CORRECTION),
            refusal=customer & says(cues.REFUSAL) & ~pl.col("closes") & ~offered_more,
            doubt=customer & says(cues.DOUBT) & ~pl.col("closes"),
            alternative=customer & says(cues.ALTERNATIVE) & ~pl.col("closes"),
            customer_repeats=customer & pl.col("repeats") & ~pl.col("closes") & ~says(cues.AGREEMENT),
            reply_repeats=~customer & pl.col("repeats"),
            unable=~customer & says(cues.UNABLE) & ~pl.col("not_understood"),
            done=~customer & says(cues.DONE) & ~says(cues.UNABLE),
            waits=customer & ~pl.col("closes"),
            weight=pl.when((first_bot < last_staff) & (pl.col("place") <= last_staff))
            .then(_AFTER_HANDOVER)
            .otherwise(1.0),
        )
        .with_columns(kind=customer & ~says(cues.NEGATED) & ~pl.any_horizontal(_UNKIND))
        .with_columns(
            praise=kind & says(cues.PRAISE),
            eager=kind & says(cues.EAGER) & ~pl.any_horizontal("refusal", "doubt", "customer_repeats"),
            content=kind & says(cues.CONTENT),
            thanks=kind & says(cues.THANKS),
        )
    )


def _repeats() -> pl.Expr:
    """Whether a turn has mostly the words of one of the speaker's last few."""
    words, count = pl.col("words"), pl.col("words").list.len()
    earlier = (words.shift(back).over("conversation", "role") for back in range(1, _TURNS_BACK + 1))
    shared = pl.max_horizontal(
        words.list.set_intersection(other).list.len() / pl.max_horizontal(count, other.list.len()) for other in earlier
    )
    return ((count >= 3) & (shared >= _SAME_WORDS)).fill_null(False)


def _judged(signs: dict[str, Any]) -> Review:
    earned = {name: worth * math.sqrt(signs.get(f"{name}_share", signs[name])) for name, (worth, _) in POINTS.items()}
    points = sum(earned.values()) + _LONG * (signs["turns"] >= _MANY_TURNS)
    # Politeness does not make up for anger, nor answer a request for a person.
    if any(signs[name] >= 1 for name in _ALWAYS_FLAGGED):
        points = max(points, _FLAGGED_AT)
    else:
        points -= sum(worth * math.sqrt(signs[f"{name}_share"]) for name, worth in _GOODWILL.items())
    reasons = [
        POINTS[name][1](count=int(signs[name]))
        for name in sorted(earned, key=lambda name: -earned[name])
        if signs[name] >= 1
    ]
    if signs["turns"] >= _MANY_TURNS:
        reasons.append(messages.LONG(count=signs["turns"]))
    # Half at the flag, and never quite 0 or 1.
    score = 0.5 + math.atan((points - _FLAGGED_AT) / 2) / math.pi
    unanswered = signs["question_unanswered"] or signs["spoke_last"]
    return Review(
        signs["conversation"], round(score, 4), points >= _FLAGGED_AT, tuple(reasons or [messages.CALM()]), unanswered
    )
