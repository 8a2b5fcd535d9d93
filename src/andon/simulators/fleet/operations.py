"""The command that serves the simulated fleet."""

from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.operations import Access, Input, operation
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.simulators.fleet import serving
    from andon.simulators.fleet.serving import Simulated
else:
    serving = Deferred("andon.simulators.fleet.serving")


@operation("fleet simulate", Access.PROPOSE, view=serving.stopped)
def simulate(
    context: Context,
    *,
    port: Annotated[int, Input("The port on loopback. 0 takes a free one.", minimum=0, maximum=65535)] = 5050,
    seed: Annotated[int, Input("The same seed gives the same machines and the same luck.")] = 1,
    machines: Annotated[int, Input("How many machines, five to a line.", minimum=1, maximum=1000)] = 20,
    minutes_per_second: Annotated[float, Input("The pace of its clock.", minimum=0, maximum=60)] = 0.5,
    paused: Annotated[bool, Input("Start with the clock stopped.")] = False,
) -> "Simulated":
    """Serve the fleet API from simulated machines until interrupted.

    It begins three hours into a shift, with 15 shifts of history. Set IIOT_FLEET_SCENARIO to "Progressive Machine
    Aging" for a machine that declines until it is serviced.
    """
    import os
    from secrets import token_hex

    from andon.simulators.fleet.floor import Floor

    scenario = os.environ.get("IIOT_FLEET_SCENARIO")
    floor = Floor.seeded(seed, machines, scenario, day=context.clock().date(), run_id=token_hex(6))
    return serving.serve(serving.Run(floor, minutes_per_second, running=not paused), port, context.caller.warn)
