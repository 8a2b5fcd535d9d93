"""A backtest's scores."""

from collections.abc import Sequence

from andon.desks.supply.hindsight.results import Backtest, Period
from andon.desks.supply.learning.backtest import Calls, backtest, last_periods
from andon.desks.supply.learning.estimates import pinball
from andon.desks.supply.learning.evidence import History


def backtested(history: History, period_months: Sequence[int], most: int) -> Backtest | None:
    """In the first length of period of which the history has two. None where it has not."""
    for months in period_months:
        if starts := last_periods(history, months, most):
            calls = backtest(history, starts, months)
            periods = [Period(start, *_scores(calls.take(calls.period == n))) for n, start in enumerate(starts)]
            return Backtest(*_scores(calls), months, periods, history.unpromised)
    return None


def _scores(calls: Calls) -> tuple[int, float, float, float, float]:
    over = calls.slip - calls.p90
    scores = pinball(over, 0.9), over <= 1e-9, pinball(calls.slip, 0.9), calls.slip <= 0
    loss, held, promise_loss, promise_held = (round(float(each.mean()), 4) for each in scores)
    return len(calls), loss, held, promise_loss, promise_held
