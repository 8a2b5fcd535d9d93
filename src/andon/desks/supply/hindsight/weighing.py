"""A plant's options, with their chances where it has a history."""

from andon.base.errors import Fault, InputError
from andon.desks.supply.plant.building import LoadedPlant
from andon.desks.supply.plant.model import Plant
from andon.desks.supply.recovery.options import Budget, Recovery
from andon.desks.supply.recovery.search import recover
from andon.ledger.context import Context

_LEAST_SURE = 50


def weigh_options(context: Context, loaded: LoadedPlant, plant: Plant, budget: Budget, sure: float | None) -> Recovery:
    """`plant` is the loaded one, or a what-if on it."""
    if sure and sure < _LEAST_SURE:
        fix = f"Give a percentage from {_LEAST_SURE} to 99, such as 90."
        raise InputError([Fault("is too low to be sure", column="sure", value=f"{sure:g}", fix=fix)])
    if not sure and "receipts" not in loaded.tables:
        return recover(plant, budget, context.caller.progress)
    from andon.desks.supply.hindsight.gathering import history_of_plant
    from andon.desks.supply.learning.assurance import recover_with_chances

    return recover_with_chances(plant, history_of_plant(context, loaded), budget, sure or 0, context.caller.progress)
