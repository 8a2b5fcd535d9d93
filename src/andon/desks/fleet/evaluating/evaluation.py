"""The alternatives for one line, ranked."""

from andon.desks.fleet.evaluating.options import Evaluation, Option, Terms
from andon.desks.fleet.forecasting.forecast import Forecast
from andon.desks.fleet.logs.floor import Floor


def evaluate(floor: Floor, line: str, forecast: Forecast | None, terms: Terms) -> Evaluation:
    target = floor.lines[line].target_per_shift
    nothing = Option(
        kind="nothing",
        machine=None,
        cost_minor=0,
        forecast_after=forecast.final.middle if forecast else None,
        chance_after=forecast.chance_of(target) if forecast and target is not None else None,
    )
    return Evaluation([nothing], nothing, ())
