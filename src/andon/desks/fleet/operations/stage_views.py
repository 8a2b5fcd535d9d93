"""The loop's results for a terminal. Sentences come in the language that was asked for, and labels in English."""

from collections.abc import Sequence
from typing import Any

from andon.base.views import Facts, Heading, Table, View
from andon.desks.fleet.loop.figures import percent
from andon.desks.fleet.loop.results import (
    Analysis,
    Answer,
    Decisions,
    Envelope,
    Item,
    Recommended,
    Replanned,
    TrackRecord,
)
from andon.desks.fleet.loop.skills import SKILLS

_COLUMNS = {
    SKILLS["measure"]: {
        "line": "Line",
        "actual_units": "Made",
        "target_units": "Target",
        "forecast_units": "Forecast",
        "attainment_probability_pct": "Chance %",
    },
    SKILLS["explain"]: {"title": "Loss", "lost_units": "Units", "minutes": "Minutes", "kind": "Basis"},
    SKILLS["evaluate"]: {
        "action_id": "Id",
        "title": "Action",
        "expected_recovered_units": "Recovers",
        "probability_after_pct": "Chance %",
        "cost": "Cost",
        "risk": "Risk",
        "rejection_reason": "Ruled out",
    },
}
_RATES = {
    "oee_pct": "OEE",
    "availability_pct": "Availability",
    "performance_pct": "Performance",
    "quality_pct": "Quality",
}
_MOST_ROWS = 12


def stage(result: Envelope) -> View:
    yield from _finding(result)
    yield from _basis(result)


def recommended(result: Recommended) -> View:
    yield from stage(result)
    if result.status == "awaiting_approval":
        yield _next_step(result.recommendation_id)


def analysis(result: Analysis) -> View:
    for name, each in zip(SKILLS, result.stages.values(), strict=False):
        yield Heading(name.capitalize())
        yield from _finding(each)
    yield from _basis(result.stages[SKILLS["recommend"]])
    if result.status == "awaiting_approval":
        yield _next_step(result.recommendation_id)


def replanned(result: Replanned) -> View:
    id = result.recommendation_id
    yield result.summary
    match result.actuation["status"] if result.actuation else None:
        case None:
            yield _next_step(id)
        case "awaiting_confirmation":
            yield f"When it is done, run: andon resolve {id} --happened (or --did-not-happen)"
        case "uncertain":
            yield f"Look at the machine, then run: andon resolve {id} --happened (or --did-not-happen)"
        case "failed" | "approved":
            yield f"To try again: andon fleet replan {id}"


def answer(result: Answer) -> View:
    yield result.answer
    yield Table(result.table.columns, result.table.rows)
    if left := result.table.total - len(result.table.rows):
        yield f"... and {left:,} more."
    yield Facts([("Note", warning) for warning in result.data_quality["warnings"]])
    yield Facts([("Ask next", question) for question in result.follow_ups])


def decisions(result: Decisions) -> View:
    if not result.total:
        yield "Nothing has been recommended yet. `andon fleet analyze` looks at the shift."
    rows = [
        (
            each.id,
            each.at,
            f"{each.title}{' (simulated)' * each.simulated}",
            "awaiting confirmation" if each.awaits_confirmation else each.status.replace("_", " "),
            each.expected_units,
            each.outcome.recovered_units if each.outcome else None,
            each.outcome.verdict or "cannot be measured" if each.outcome else None,
        )
        for each in result.items
    ]
    yield Table(["Id", "At", "Action", "Status", "Expected", "Measured", "Verdict"], rows)
    if len(rows) < result.total:
        yield f"{len(rows):,} of {result.total:,}. --offset shows others."


def track_record(result: TrackRecord) -> View:
    if result.simulated:
        yield "Simulated."
    yield Facts(
        [
            ("Forecasts scored", result.forecasts),
            ("Waiting for their shift to end", result.waiting),
            ("Within their 80% interval, %", percent(result.coverage)),
            ("Mean error, units", result.mean_error_units),
            ("Brier score", result.brier),
        ]
    )
    rows = [(percent(each.mean_chance), percent(each.reached), each.forecasts) for each in result.calibration]
    yield Table(["Chance given, %", "Reached the target, %", "Forecasts"], rows)
    if not (result.forecasts or result.waiting):
        yield "Forecasts are kept while `andon serve` or `andon worker` runs. `andon fleet backtest` replays the past."


def _finding(result: Envelope) -> View:
    yield result.summary
    values = {each["metric"]: each["value"] for each in result.calculations}
    yield Facts([(label, f"{values[name]}%") for name, label in _RATES.items() if values.get(name) is not None])
    if columns := _COLUMNS.get(result.skill):
        yield Table(list(columns.values()), [_cells(each, list(columns)) for each in result.findings], _MOST_ROWS)


def _cells(finding: Item, names: Sequence[str]) -> list[Any]:
    hidden = () if finding.get("feasible", True) else ("expected_recovered_units", "probability_after_pct", "risk")
    values = [None if name in hidden else finding[name] for name in names]
    return [
        round(value, 1) if isinstance(value, float) and name != "cost" else value
        for name, value in zip(names, values, strict=True)
    ]


def _basis(result: Envelope) -> View:
    yield Facts(
        [
            *(("Assumed", each) for each in result.assumptions),
            *(("Note", each) for each in result.data_quality["warnings"]),
            ("Confidence", f"{result.confidence['level']}. {result.confidence['explanation']}"),
            ("As of", result.scope["time_end"]),
            ("Source", result.sources[0]),
            ("Execution id", result.execution_id),
        ]
    )


def _next_step(id: str | None) -> str:
    return f"To go ahead: andon approve {id}, then andon fleet replan {id}"
