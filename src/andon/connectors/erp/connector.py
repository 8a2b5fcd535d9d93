"""The connector for whichever ERP the settings name. Opening it calls nothing, since the ledger may hold a lock."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from importlib import import_module
from typing import TYPE_CHECKING, cast

from andon.base.errors import AndonError
from andon.connectors.erp.settings import ErpSettings, erp_settings
from andon.desks.supply.stored import messages
from andon.desks.supply.stored.documents import PurchaseOrder
from andon.ledger.connector import Answer, Reach, Refused
from andon.ledger.context import Context
from andon.ledger.records import Action

if TYPE_CHECKING:
    from andon.base.tables.grid import Sheet
    from andon.connectors.erp.system import System
    from andon.desks.supply.plant.tables import PlantTables
    from andon.desks.supply.stored.read_back import HeldOrder


class ErpConnector:
    reach = Reach.OUTSIDE

    def __init__(self, context: Context, sandbox: str = "") -> None:
        self._context, self.settings = context, erp_settings(context.settings)
        self.title = self.settings.title if self.settings else ""
        self.destination = self.settings.place if self.settings and self.settings.place_orders else ""
        self.syncs_by_itself = bool(self.settings and self.settings.auto_sync)

    @property
    def unique_keys(self) -> bool:
        with suppress(AndonError), self.session() as system:
            return system.unique_keys
        return False

    def read_plant(self, stored: "PlantTables") -> "PlantTables":
        from andon.connectors.erp import reading

        with self.session() as system:
            return reading.read_plant(self._context, system, stored)

    def lists(self) -> "Sequence[Sheet]":
        from andon.connectors.erp import reading

        with self.session() as system:
            return [match.sheet for match in reading.read_lists(self._context, system)]

    def orders_under(self, key: str) -> "Sequence[HeldOrder]":
        with self.session() as system:
            return system.find(key)

    def send(self, action: Action) -> Answer:
        from andon.connectors.erp.ordering import Ordering

        if not self.destination:
            return Refused(messages.NOT_ORDERING())
        with ExitStack() as stack:
            try:
                system = stack.enter_context(self.session())
            except AndonError as error:
                return Refused(messages.NOT_PLACED(cause=str(error)))
            return Ordering(system, action.id, _order(action)).place()

    def look_up(self, action: Action) -> Answer | None:
        from andon.connectors.erp.ordering import Ordering

        with self.session() as system:
            return Ordering(system, action.id, _order(action)).resume(self._context.clock())

    @contextmanager
    def session(self) -> Iterator["System"]:
        from andon.connectors.erp.ordering import understood
        from andon.connectors.erp.wire import Wire

        erp = self._required()
        module = import_module(f"andon.connectors.erp.{erp.system}.system")
        with closing(Wire(erp)) as wire, understood():
            system = module.open_system(erp, wire, self._context.data_dir)
            try:
                yield system
            finally:
                with suppress(AndonError):
                    system.close()

    def _required(self) -> ErpSettings:
        if self.settings is None:
            raise AndonError("No ERP is set up. Name it under [erp] in andon.toml.", code="not_set_up")
        return self.settings


def _order(action: Action) -> PurchaseOrder:
    return cast(PurchaseOrder, action.effect.payload)
