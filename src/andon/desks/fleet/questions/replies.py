"""What every kind of answer is made of."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from andon.base.messages import Message
from andon.desks.fleet.loop.figures import exact, percent
from andon.desks.fleet.questions import messages

Cell = str | float | Message | datetime | None

MOST_ROWS = 20
RATIOS = ("oee", "availability", "performance", "quality")
UNITS = dict.fromkeys(RATIOS, "%") | {"temperature_c": "°C", "vibration_mms": "mm/s", "downtime_minutes": "min"}


class Drawing(NamedTuple):
    type: Literal["bar", "pareto", "line", "fan"]
    title: Message
    unit: str
    labels: Sequence[str | Message | datetime]
    series: Sequence[tuple[Message, Sequence[float | None]]]
    mark: float | None = None


class Reply(NamedTuple):
    sentences: Sequence[Message]
    columns: Sequence[Message] = ()
    rows: Sequence[Sequence[Cell]] = ()
    drawing: Drawing | None = None


def shown(metric: str, value: float | None) -> float | None:
    return percent(value) if metric in RATIOS else exact(value)


def amount(metric: str, value: float) -> Message:
    """`value` is as shown."""
    unit = UNITS.get(metric, "")
    return messages.AMOUNT(value=value, unit=unit if unit in ("", "%") else f" {unit}")


def column(metric: str) -> Message:
    title = messages.METRICS[metric]()
    return messages.WITH_UNIT(title=title, unit=UNITS[metric]) if metric in UNITS else title


def bars(
    title: Message, unit: str, values: Mapping[str, float | None] | Sequence[tuple[Message, float]]
) -> Drawing | None:
    pairs = list(values.items()) if isinstance(values, Mapping) else values
    known = [(label, value) for label, value in pairs if value is not None]
    return (
        Drawing("bar", title, unit, [label for label, _ in known], [(title, [v for _, v in known])]) if known else None
    )
