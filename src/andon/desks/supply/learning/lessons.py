"""From estimates to the policy's next values. They hold slips and cutoffs, and can hold nothing else."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import time
from typing import Any

from andon.base.messages import Message
from andon.base.working_time import seconds_after_midnight
from andon.desks.supply.learning import messages, wording
from andon.desks.supply.learning.estimates import FEWEST_DELIVERIES, Estimate, Trial, estimate, trial_against
from andon.desks.supply.learning.evidence import Deliveries, History
from andon.desks.supply.learning.patterns import Patterns
from andon.desks.supply.plant.tables import PlantTables

_Values = Mapping[str, Any]


@dataclass(frozen=True)
class Lesson:
    """A supplier's estimate in the policy's form, and how it did against the one that plans use."""

    supplier: str
    lines: Deliveries
    found: Estimate
    slip: _Values
    cutoff: _Values | None
    trial: Trial | None  # None where plans use it already, or too little has come

    @property
    def wins(self) -> bool:
        return bool(self.trial and self.trial.wins)

    def patterns(self) -> list[Message]:
        return [*([wording.cutoff_sentence(self.cutoff)] if self.cutoff else []), *wording.weekday_sentences(self.slip)]

    def evidence(self) -> list[Message]:
        assert self.trial
        said = [*wording.slip_sentences(self.slip), *([wording.cutoff_sentence(self.cutoff)] if self.cutoff else [])]
        loss, rival = round(self.trial.loss_days, 2), round(self.trial.rival_loss_days, 2)
        won = messages.WON(supplier=self.supplier, count=self.trial.deliveries, loss=loss, rival=rival)
        return [*(said or [messages.PUNCTUAL(supplier=self.supplier)]), won]


def lessons_in(
    history: History, tables: PlantTables, values: _Values, suppliers: Collection[str] | None = None
) -> list[Lesson]:
    listed = tables.used("suppliers").drop_nulls("cutoff").select("supplier", "cutoff", "cutoff_delay_hours")
    stated = {id: _cutoff_record(id, at, 24 if hours is None else hours) for id, at, hours in listed.iter_rows()}
    return [
        _lesson_from(supplier, lines, values, stated.get(supplier))
        for supplier in history.by_supplier
        if (suppliers is None or supplier in suppliers) and (lines := history.known(supplier))
    ]


def _lesson_from(supplier: str, lines: Deliveries, values: _Values, stated_cutoff: _Values | None) -> Lesson:
    """`values` are the policy's. Its cutoff for the supplier stands in for the one that the tables state."""
    found = estimate(lines)
    slip, cutoff = _slip_of(supplier, found), _cutoff_of(supplier, found.patterns)
    old_slip = _own(values, "slips", supplier) or _slip_of(supplier, Estimate())
    old_cutoff = _own(values, "cutoffs", supplier) or stated_cutoff
    if lines.arrived < FEWEST_DELIVERIES or (slip == old_slip and cutoff in (None, old_cutoff)):
        return Lesson(supplier, lines, found, slip, cutoff, None)
    # Promises allow for a cutoff once it is known, and then the slips no longer show it.
    rival = _estimate_of(old_slip, old_cutoff if cutoff else None)
    return Lesson(supplier, lines, found, slip, cutoff, trial_against(lines, found, rival))


def with_lessons(values: _Values, lessons: Sequence[Lesson]) -> dict[str, Any]:
    """A slip also replaces what an older policy added to that supplier's lead times."""
    suppliers = {each.supplier for each in lessons}
    cutoffs = {each.supplier: each.cutoff for each in lessons if each.cutoff}
    slips = [each.slip for each in lessons if each.slip != _slip_of(each.supplier, Estimate())]
    return {
        **values,
        "slips": [*(each for each in values.get("slips", ()) if each["supplier"] not in suppliers), *slips],
        "cutoffs": [
            *(each for each in values.get("cutoffs", ()) if each["supplier"] not in cutoffs),
            *cutoffs.values(),
        ],
        "lead_times": [each for each in values.get("lead_times", ()) if each["supplier"] not in suppliers],
    }


def _cutoff_record(supplier: str, seconds: float, delay_hours: float) -> _Values:
    hour, minute = divmod(int(seconds) // 60, 60)
    return {"supplier": supplier, "cutoff": f"{hour % 24:02}:{minute:02}", "delay_hours": delay_hours}


def _own(values: _Values, name: str, supplier: str) -> _Values | None:
    return next((each for each in values.get(name, ()) if each["supplier"] == supplier), None)


def _slip_of(supplier: str, found: Estimate) -> _Values:
    return {
        "supplier": supplier,
        "typical_hours": round(found.typical * 24),
        "p90_hours": round(found.p90 * 24),
        "ordered_on_hours": [round(days * 24) for days in found.patterns.ordered_on],
        "promised_on_hours": [round(days * 24) for days in found.patterns.promised_on],
    }


def _cutoff_of(supplier: str, found: Patterns) -> _Values | None:
    return _cutoff_record(supplier, found.cutoff_seconds, round(found.cutoff_days * 24)) if found.cutoff_days else None


def _estimate_of(slip: _Values, cutoff: _Values | None) -> Estimate:
    ordered_on, promised_on = (tuple(h / 24 for h in slip[name]) for name in ("ordered_on_hours", "promised_on_hours"))
    patterns = Patterns(ordered_on, promised_on)
    if cutoff:
        seconds = seconds_after_midnight(time.fromisoformat(cutoff["cutoff"]))
        patterns = replace(patterns, cutoff_seconds=seconds, cutoff_days=cutoff["delay_hours"] / 24)
    return Estimate(slip["typical_hours"] / 24, slip["p90_hours"] / 24, patterns)
