"""What `sales score` and `sales review` answer, and how it reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from pathlib import Path

import polars as pl

from andon.base.errors import AndonError, Fault
from andon.base.messages import Message
from andon.base.tables.writing import write_csv, write_workbook
from andon.base.views import Facts, Heading, Table, View
from andon.desks.sales.leads.labelled import Labelled
from andon.desks.sales.review.ranking import Review
from andon.desks.sales.scoring.scores import LeftOut, Scores

_SHOWN = 15


@dataclass(frozen=True, slots=True)
class ScoredLead:
    id: str
    score: float
    reasons: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Scored:
    usable: bool
    auc: float | None
    method: str
    verdict: Message
    columns_used: Sequence[str]
    left_out: Sequence[LeftOut]
    notes: Sequence[Message]
    written_to: Path | None
    scores: Sequence[ScoredLead]


@dataclass(frozen=True)
class Reviewed:
    flagged: int
    conversations: Sequence[Review]
    rejected: Sequence[Fault]
    notes: Sequence[Message]


def report(leads: Labelled, scores: Scores, source: Path, out: Path | None) -> Scored:
    sentences = [str(reason) for reason in scores.reason_list]
    reasons = [[sentences[at] for at in row if at >= 0] for row in scores.reason_positions.tolist()]
    ids, values = leads.ids.filter(leads.won.is_null()).to_list(), scores.scores.round(6).tolist()
    if out:
        if out.exists() and out.samefile(source):
            raise AndonError(f"{out} is the file of leads. Give --out another name.", code="bad_input")
        table = pl.DataFrame({"id": ids, "score": values, "reasons": list(map(" ".join, reasons))})
        write_workbook({"scores": table}, out) if out.suffix.lower() == ".xlsx" else write_csv(table, out)
    return Scored(
        usable=scores.usable,
        auc=None if scores.auc is None else round(scores.auc, 4),
        method=scores.method,
        verdict=scores.verdict,
        columns_used=scores.used,
        left_out=scores.left_out,
        notes=leads.notes,
        written_to=out,
        scores=list(map(ScoredLead, ids, values, reasons)),
    )


def scored(result: Scored) -> View:
    yield result.verdict
    yield from result.notes
    yield Facts([("Cross-validated AUC", result.auc and f"{result.auc:.3f}"), ("Written to", result.written_to)])
    if leaks := [(each.column, each.reason) for each in result.left_out if each.leaks]:
        yield Heading("Left out, because they give the outcome away")
        yield Table(["Column", "Why"], leaks)
    if not result.scores:
        yield "There is no open lead to score. Leave the label of such a lead blank."
        return
    yield Heading(f"The best of {len(result.scores):,} open leads")
    best, unit = nlargest(_SHOWN, result.scores, key=lambda lead: lead.score), "%" if result.usable else " points"
    yield Table(["Lead", "Score", "Why"], [(b.id, f"{100 * b.score:.0f}{unit}", " ".join(b.reasons)) for b in best])
    if len(result.scores) > _SHOWN and not result.written_to:
        yield "Add --out FILE or --json to see them all."


def reviewed(result: Reviewed) -> View:
    yield from result.notes
    yield Facts([("Conversations", len(result.conversations)), ("Need a person", result.flagged)])
    rows = [
        (each.conversation, round(100 * each.score), each.flagged, " ".join(map(str, each.reasons)))
        for each in result.conversations
    ]
    yield Table(["Conversation", "Score", "Flagged", "Why"], rows, _SHOWN, "Add --json to see them all.")
    yield Table(["Rows left out"], [(str(fault),) for fault in result.rejected], _SHOWN)
