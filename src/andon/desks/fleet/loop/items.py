"""The tagged items of each stage."""

from collections.abc import Sequence
from typing import NamedTuple

from andon.base.messages import Message
from andon.desks.fleet.loop import narrative
from andon.desks.fleet.loop.figures import exact, percent, ratio
from andon.desks.fleet.loop.results import Item
from andon.desks.fleet.loop.situation import Alternative, Line, Loss, Situation

OBSERVED, CALCULATED, INFERRED = "Observed", "Calculated", "Inferred"
PREDICTED, RECOMMENDED, EXECUTED = "Predicted", "Recommended", "Executed"
_MOST_LINES = 5  # most at risk first


class Items(NamedTuple):
    observations: Sequence[Item] = ()
    calculations: Sequence[Item] = ()
    findings: Sequence[Item] = ()
    assumptions: Sequence[Message] = ()
    constraints: Sequence[Item] = ()


def measure(situation: Situation) -> Items:
    line, machine, rates = situation.line, situation.machine, situation.line.rates
    planned = exact(line.planned)
    observations = [
        *labelled(OBSERVED, line=line.line),
        *labelled(INFERRED, target_machine=machine.machine),
        *labelled(OBSERVED, machine_state=machine.state),
        *_output(line),
        *labelled(INFERRED if line.target_assumed else OBSERVED, target_units=exact(line.target)),
        *labelled(CALCULATED, planned_units=planned),
    ]
    calculations = _metrics(
        CALCULATED,
        attainment_pct=percent(line.good / line.planned) if line.planned else None,
        production_gap_units=_gap(situation),
        estimated_lost_units=None if planned is None else exact(sum(max(each.units, 0) for each in situation.losses)),
        oee_pct=percent(rates.oee),
        availability_pct=percent(rates.availability),
        performance_pct=percent(rates.performance),
        quality_pct=percent(rates.quality),
        downtime_minutes=exact(line.downtime_minutes),
        fleet_oee_pct=percent(situation.rates.oee),
    )
    findings = [standing(each) | {"kind": PREDICTED} for each in situation.lines[:_MOST_LINES]]
    return Items(observations, [*calculations, *_metrics(CALCULATED, lines=len(situation.lines))], findings)


def explain(situation: Situation) -> Items:
    gap = _gap(situation)
    observations = [*labelled(OBSERVED, line=situation.line.line), *labelled(INFERRED, bottleneck=situation.bottleneck)]
    lost = [exact(loss.units) for loss in situation.losses]
    if lost and gap is not None:
        lost[0] = exact(gap - sum(lost[1:]))  # so that they still add up once they are rounded
    pairs = list(zip(situation.losses, lost, strict=True))
    unexplained = (
        None if gap is None else exact(sum(units for loss, units in pairs if not narrative.is_explained(loss)))
    )
    explained = None if gap is None or unexplained is None else exact(gap - unexplained)
    # Gains and losses may cancel, so the share is of all that moved.
    moved = sum(map(abs, lost))
    calculations = _metrics(
        CALCULATED,
        gap_units=gap,
        explained_units=explained,
        explained_pct=None if unexplained is None else percent(1 - abs(unexplained) / moved if moved else 1),
        unexplained_units=unexplained,
    )
    return Items(observations, calculations, [_loss(loss, units) for loss, units in pairs])


def predict(situation: Situation) -> Items:
    line, final = situation.line, situation.line.final
    observations = [*labelled(OBSERVED, line=line.line), *_output(line)]
    calculations = [
        *_metrics(PREDICTED, forecast_units=exact(line.forecast), attainment_ratio=ratio(line.ratio)),
        *_metrics(CALCULATED, minutes_remaining=exact(line.minutes_remaining)),
        *_metrics(PREDICTED, intervention_deadline_minutes=exact(situation.deadline_minutes)),
    ]
    if final is None:
        return Items(observations, calculations)
    finding = {
        "event": "no_target" if line.target is None else "target_missed" if line.shortfall else "target_reached",
        "expected_units": exact(final.middle),
        "low_units": exact(final.low),
        "high_units": exact(final.high),
        "target_units": exact(line.target),
        "shortfall_units": exact(line.shortfall),
        "attainment_probability_pct": percent(line.chance),
        "kind": PREDICTED,
    }
    return Items(observations, calculations, [finding])


def evaluate(situation: Situation) -> Items:
    every = situation.alternatives
    return Items(
        labelled(OBSERVED, line=situation.line.line, machine_health=ratio(situation.machine.health)),
        findings=[alternative(situation, each) | {"kind": PREDICTED} for each in every],
        assumptions=[assumption for each in every if each.feasible for assumption in each.assumptions],
        constraints=[check for each in every for check in checks(each)],
    )


def recommend(situation: Situation) -> Items:
    best = situation.recommended
    finding = {"recommended_action": best.title, **alternative(situation, best), "kind": RECOMMENDED}
    return Items(
        labelled(OBSERVED, line=situation.line.line),
        findings=[{name: value for name, value in finding.items() if name not in ("title", "rejection_reason")}],
        assumptions=best.assumptions,
        constraints=checks(best),
    )


def standing(line: Line) -> dict[str, object]:
    return {
        "line": line.line,
        "actual_units": exact(line.good) if line.heard else None,
        "target_units": exact(line.target),
        "forecast_units": exact(line.forecast),
        "attainment_probability_pct": percent(line.chance),
    }


def alternative(situation: Situation, each: Alternative) -> dict[str, object]:
    target = situation.line.target
    return {
        "action_id": each.action_id,
        "type": each.kind,
        "title": each.title,
        "machine": each.machine,
        "feasible": each.feasible,
        "rejection_reason": each.rejection,
        "expected_recovered_units": exact(each.recovered),
        "recovered_interval": [exact(each.recovered_low), exact(each.recovered_high)],
        "forecast_after": exact(each.forecast_after),
        "attainment_after": ratio(each.forecast_after / target if target and each.forecast_after is not None else None),
        "probability_after_pct": percent(each.chance_after),
        "cost": each.cost and float(each.cost.major),
        "cost_minor": each.cost and each.cost.minor,
        "currency": each.cost and each.cost.currency,
        "risk": each.risk,
        "score": round(each.score, 3),
    }


def checks(each: Alternative) -> list[Item]:
    return [
        {"action_id": each.action_id, "constraint": check.constraint, "result": check.result} for check in each.checks
    ]


def labelled(kind: str, **values: object) -> list[Item]:
    return [{"label": label, "value": value, "kind": kind} for label, value in values.items()]


def _metrics(kind: str, **values: float | None) -> list[Item]:
    return [{"metric": metric, "value": value, "kind": kind} for metric, value in values.items()]


def _output(line: Line) -> list[Item]:
    return labelled(INFERRED if line.good_inferred else OBSERVED, actual_units=exact(line.good) if line.heard else None)


def _gap(situation: Situation) -> float | None:
    line = situation.line
    return None if line.planned is None else exact(line.planned - line.good)


def _loss(loss: Loss, units: float) -> Item:
    return {
        "cause": loss.cause,
        "reason": loss.reason,
        "machine": loss.machine,
        "title": narrative.loss_name(loss),
        "lost_units": units,
        "minutes": exact(loss.minutes),
        "confidence": "high" if loss.recorded else "medium" if narrative.is_explained(loss) else "low",
        "event_ids": loss.event_ids,
        "kind": CALCULATED if loss.recorded else INFERRED,
    }
