"""What `fleet backtest` answers, and how it reads for people."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time

from andon.base.progress import Progress
from andon.base.views import Facts, Heading, Table, View
from andon.desks.fleet.forecasting.backtesting import EARLIER_SHIFTS, Replayed, Trial, backtest, scores_of
from andon.desks.fleet.logs.floor import Floor

_SCORES = ("Forecasts", "Brier score", "CRPS", "80% interval covers")
_SHOWN = 40


@dataclass(frozen=True, slots=True)
class PastForecast:
    machine: str
    shift_start: datetime
    at: datetime
    final: float
    quantiles: Sequence[float]  # the 1st to 99th percentile


@dataclass(frozen=True, slots=True)
class Group:
    name: str
    count: int
    brier: float
    crps: float
    coverage: float


@dataclass(frozen=True, slots=True)
class Backtest:
    """The scores are None where no shift could be forecast."""

    brier: float | None
    crps: float | None  # in percent of the machine's recent mean output
    coverage: float | None  # of the 80% interval
    machines: Sequence[Group]
    points: Sequence[Group]
    forecasts: Sequence[PastForecast]


def backtest_report(floor: Floor, since: date | None, progress: Progress) -> Backtest:
    first = datetime.combine(since, time(), floor.layout.zone).timestamp() if since else -math.inf
    replayed = backtest(floor, first, progress)
    if not replayed:
        return Backtest(None, None, None, [], [], [])
    forecasts = [
        PastForecast(
            trial.machine,
            floor.local(trial.shift_start),
            floor.local(trial.at),
            round(trial.final, 6),
            quantiles.round(6).tolist(),
        )
        for trial, quantiles in replayed
    ]
    machines = _groups(replayed, lambda trial: trial.machine)
    points = _groups(replayed, lambda trial: f"{trial.point:.0%}")
    return Backtest(*scores_of(replayed), machines, points, forecasts)


def view(result: Backtest) -> View:
    if result.brier is None or result.crps is None or result.coverage is None:
        yield (
            "No shift can be scored. A machine needs a finished shift with output in its first quarter, "
            f"after {EARLIER_SHIFTS} such shifts."
        )
        return
    every = Group("", len(result.forecasts), result.brier, result.crps, result.coverage)
    yield Facts(list(zip(_SCORES, _figures(every), strict=True)))
    yield "Lower is better for both scores. A Brier score of 0.25 is a coin toss, and CRPS is a typical error."
    for title, column, groups in (
        ("By time", "Into the shift", result.points),
        ("By machine", "Machine", result.machines),
    ):
        yield Heading(title)
        yield Table((column, *_SCORES), [(each.name, *_figures(each)) for each in groups], _SHOWN)


def _groups(replayed: Sequence[Replayed], name_of: Callable[[Trial], str]) -> list[Group]:
    groups: dict[str, list[Replayed]] = defaultdict(list)
    for each in replayed:
        groups[name_of(each.trial)].append(each)
    return [Group(name, len(members), *scores_of(members)) for name, members in sorted(groups.items())]


def _figures(group: Group) -> tuple[int, str, str, str]:
    return group.count, f"{group.brier:.3f}", f"{group.crps:.1f}%", f"{group.coverage:.0%}"
