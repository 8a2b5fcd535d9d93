"""What the desk needs of an ERP, beyond the ledger's `Connector`, whose effects are the documents of this package."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from andon.desks.supply.plant.tables import PlantTables
    from andon.desks.supply.stored.choices import Sequencing

ORDER_FILES = "order-files"
SIMULATED_ERP = "simulated-erp"


class Erp(Protocol):
    """One that can be read as well as written to."""

    def export(self) -> tuple[PlantTables, float]:
        """Tables to import, and the time at which they hold."""


class SimulatedErp(Erp, Protocol):
    """One sandbox's."""

    @property
    def reference_plant(self) -> Path: ...

    def create(self, tables: PlantTables, now: float, *, reference: bool) -> None:
        """Starts the sandbox afresh, at hour 0. The reference plant comes with truths of its own."""

    def advance(self, seconds: float, sequencing: Sequencing) -> None:
        """Runs the suppliers and the shop, which takes its work as the approved plan says."""
