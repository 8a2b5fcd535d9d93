"""What the chain's operations answer. The field names are the JSON's."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from andon.base.views import Table, View


@dataclass(frozen=True, kw_only=True)
class MachineStop:
    story: str
    machine: str
    since: datetime
    work_center: str | None  # None: the plan still counts on it
    until: datetime | None
    stated: bool  # by a person
    simulated: bool


@dataclass(frozen=True)
class Stops:
    stops: Sequence[MachineStop]


def stops_view(result: Stops) -> View:
    rows = [
        (f"{'[simulated] ' * each.simulated}{each.machine}", each.since, each.work_center, each.until, each.story)
        for each in result.stops
    ]
    if not rows:
        yield "No machine of a stored plant is known to be down."
    yield Table(["Machine", "Down since", "Taken from", "Until", "Story"], rows)
    if any(each.until is None for each in result.stops):
        yield "The plan still counts on those with no end: the stop is short so far, or matches no work centre."
    if rows:
        yield "To say when one will be back: andon supply expect MACHINE TIME"
