"""The commands of the decision loop."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from andon.base.deferred import Deferred
from andon.base.errors import Fault, InputError
from andon.base.operations import Access, AnyOperation, Input, operation
from andon.base.tools import Tool
from andon.desks.fleet.operations import tools

if TYPE_CHECKING:
    from andon.desks.fleet.loop import snapshots, sources, stages
    from andon.desks.fleet.loop.results import (
        Analysis,
        Answer,
        Decisions,
        Envelope,
        Recommended,
        Replanned,
        TrackRecord,
    )
    from andon.desks.fleet.operations import stage_views as views
    from andon.ledger.context import Context
else:
    snapshots, sources, stages = (Deferred(f"andon.desks.fleet.loop.{n}") for n in ("snapshots", "sources", "stages"))
    views = Deferred("andon.desks.fleet.operations.stage_views")

Logs = Annotated[Path | None, Input("A folder of tables, or one workbook; a live or the stored fleet by default.")]
At = Annotated[datetime | None, Input("Use only what was recorded by this time.", "TIME")]
ExecutionId = Annotated[str | None, Input("Read the snapshot that an earlier stage took.", "E", max_length=64)]
Lang = Annotated[Literal["en", "vi"], Input("The language of the sentences.")]
Source = Annotated[
    str | None, Input("A feed of the settings by name or address, `stored` or `demo`.", "NAME", max_length=300)
]
Line = Annotated[str | None, Input("This line, or this machine's; else the one most at risk.", "NAME", max_length=200)]


def _stage(name: str, summary: str, tool: Tool) -> AnyOperation[Context]:
    def run(
        context: Context,
        logs: Logs = None,
        *,
        at: At = None,
        execution_id: ExecutionId = None,
        lang: Lang = "en",
        source: Source = None,
        line: Line = None,
    ) -> Envelope:
        return stages.stage(context, snapshots.chosen(context, execution_id, source, logs, at, line), name, lang)

    run.__doc__ = summary
    return operation(f"fleet {name}", Access.READ, view=views.stage, tool=tool, route=f"POST /fleet/{name}")(run)


measure = _stage("measure", "Show how a line's shift is going, and take a snapshot for the next stages.", tools.MEASURE)
explain = _stage("explain", "Split a line's gap into its losses, and find its bottleneck.", tools.EXPLAIN)
predict = _stage("predict", "Forecast a line's output, and its chance of reaching the target.", tools.PREDICT)
evaluate = _stage("evaluate", "Simulate what each action would recover.", tools.EVALUATE)


@operation(
    "fleet recommend", Access.PROPOSE, view=views.recommended, tool=tools.RECOMMEND, route="POST /fleet/recommend"
)
def recommend(
    context: Context,
    logs: Logs = None,
    *,
    at: At = None,
    execution_id: ExecutionId = None,
    lang: Lang = "en",
    source: Source = None,
    line: Line = None,
    action: Annotated[str | None, Input("Propose this alternative, such as ACT-002.", "ID", max_length=20)] = None,
) -> Recommended:
    """Propose the best action, for a person to approve."""
    if action and not execution_id:
        raise InputError([Fault("An action's id holds within one snapshot", fix="Give its --execution-id too.")])
    return stages.recommend(context, snapshots.chosen(context, execution_id, source, logs, at, line), lang, action)


@operation("fleet analyze", Access.PROPOSE, view=views.analysis, tool=tools.ANALYZE, route="POST /fleet/analyze")
def analyze(
    context: Context,
    logs: Logs = None,
    *,
    at: At = None,
    execution_id: ExecutionId = None,
    lang: Lang = "en",
    source: Source = None,
    line: Line = None,
) -> Analysis:
    """Run Measure to Recommend on one snapshot."""
    return stages.analyze(context, snapshots.chosen(context, execution_id, source, logs, at, line), lang)


@operation("fleet replan", Access.PROPOSE, view=views.replanned, tool=tools.REPLAN, route="POST /fleet/replan")
def replan(
    context: Context,
    id: Annotated[str | None, Input("The recommendation.", "ID", max_length=64)] = None,
    *,
    execution_id: Annotated[str | None, Input("In place of ID, the snapshot behind it.", "E", max_length=64)] = None,
    lang: Lang = "en",
    source: Annotated[str | None, Input("Refuse unless it is for this source.", "NAME", max_length=300)] = None,
) -> Replanned:
    """Carry out an approved recommendation, once.

    Where the machine cannot be controlled, this issues a work instruction. Run it again later to see the outcome.
    """
    if not (wanted := id or execution_id):
        raise InputError([Fault("Name the recommendation", fix="`andon fleet decisions` lists them.")])
    return stages.replan(context, wanted, lang, source and sources.choose(context, source).name)


@operation("fleet ask", Access.READ, view=views.answer, tool=tools.QUESTION, route="POST /fleet/ask")
def ask(
    context: Context,
    question: Annotated[str, Input("In English or Vietnamese.", max_length=500)],
    logs: Logs = None,
    *,
    at: At = None,
    lang: Annotated[Literal["en", "vi"] | None, Input("The answer's language; the question's by default.")] = None,
    source: Source = None,
) -> Answer:
    """Answer a question about a machine, a line or the fleet."""
    from andon.desks.fleet.questions.asking import answer

    return answer(context, sources.read(context, source, at, logs), question, lang, latest=at is None)


@operation("fleet decisions", Access.READ, view=views.decisions, route="GET /fleet/decisions")
def decisions(
    context: Context,
    *,
    limit: Annotated[int, Input("How many to list.", "N", minimum=1, maximum=1000)] = 50,
    offset: Annotated[int, Input("How many to skip.", "N", minimum=0, maximum=10**9)] = 0,
) -> Decisions:
    """List the recommendations, newest first, with what came of each."""
    from andon.desks.fleet.loop.decisions import history

    return history(context, limit=limit, offset=offset)


@operation("fleet track-record", Access.READ, view=views.track_record, route="GET /fleet/track-record")
def track_record(context: Context, *, source: Source = None) -> TrackRecord:
    """Score the forecasts that were kept against how their shifts ended."""
    from andon.desks.fleet.loop.track_record import of

    return of(context, sources.read(context, source).source.sandbox)


OPERATIONS = (analyze, measure, explain, predict, evaluate, recommend, replan, ask, decisions, track_record)
