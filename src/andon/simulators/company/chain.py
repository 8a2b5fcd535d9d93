"""The sample company's welder has lost a bearing, and maintenance expects the new one in four working days."""

from datetime import date, datetime, time

import numpy as np

from andon.desks.supply.chain import following, stops
from andon.desks.supply.recovery.options import Budget
from andon.ledger.context import Context
from andon.simulators.company import fleet_demo

_WORKING_DAYS = 4


def set_up(context: Context, sandbox: str, budget: Budget) -> None:
    """If a visitor has had the machine repaired, there is nothing to follow."""
    fleet_demo.set_up(context)
    with context.write() as tx:
        for signal in stops.machines_down(tx).get(sandbox, [])[:1]:
            since = datetime.fromisoformat(signal.details["since"])
            day = max(since.date(), tx.now.astimezone(since.tzinfo).date())
            back = date.fromisoformat(str(np.busday_offset(day, _WORKING_DAYS, roll="forward")))
            stops.state_return(tx, signal.id, datetime.combine(back, time(12)))
    following.follow(context, sandbox, budget)
