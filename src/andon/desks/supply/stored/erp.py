"""What the desk needs of an ERP, beyond the ledger's `Connector`, whose effects are the documents of this package."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from andon.base.tables.grid import Sheet
    from andon.desks.supply.plant.tables import PlantTables
    from andon.desks.supply.stored.choices import Sequencing
    from andon.desks.supply.stored.read_back import HeldOrder

ORDER_FILES = "order-files"
SIMULATED_ERP = "simulated-erp"
LIVE_ERP = "erp"
OWN_TABLES = "erp-tables"  # in the data folder: what the ERP does not know


class Erp(Protocol):
    """One that can be read as well as written to."""

    def read_plant(self, stored: PlantTables) -> PlantTables:
        """With its receipts and shipments. `stored` lends the settings that the ERP does not have."""

    def orders_under(self, key: str) -> Sequence[HeldOrder]:
        """The purchase orders that bear an action's key, in any state."""


class LiveErp(Erp, Protocol):
    """The one in the settings."""

    @property
    def title(self) -> str:
        """Blank where none is set up."""

    @property
    def syncs_by_itself(self) -> bool: ...

    def lists(self) -> Sequence[Sheet]:
        """What `read_plant` reads, and its faults cite."""


class SimulatedErp(Erp, Protocol):
    """One sandbox's."""

    @property
    def reference_plant(self) -> Path: ...

    def create(self, tables: PlantTables, now: float, *, reference: bool) -> None:
        """Starts the sandbox afresh, at hour 0. The reference plant comes with truths of its own."""

    def export(self) -> tuple[PlantTables, float]:
        """The tables that move, and the time at which they hold."""

    def advance(self, seconds: float, sequencing: Sequencing) -> None:
        """Runs the suppliers and the shop, which takes its work as the approved plan says."""
