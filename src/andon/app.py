"""The one place that wires the parts together. Every command imports it, so it imports nothing heavy."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from andon.base.deferred import Deferred
from andon.base.operations import AnyOperation, Caller
from andon.desks.fleet.desk import DESK as FLEET
from andon.desks.roster.desk import DESK as ROSTER
from andon.desks.sales.desk import DESK as SALES
from andon.desks.scout.desk import DESK as SCOUT
from andon.desks.supply.desk import DESK as SUPPLY
from andon.desks.supply.stored.erp import LIVE_ERP, ORDER_FILES, SIMULATED_ERP
from andon.ledger.context import Connect, Context
from andon.ledger.desk import Desk
from andon.ledger.health import CHECKS as LEDGER_CHECKS
from andon.ledger.health import Check, unknown_sections
from andon.ledger.operations import OPERATIONS as LEDGER_OPERATIONS
from andon.simulators.fleet.operations import simulate

if TYPE_CHECKING:
    from andon.ledger.connector import Connector


def _order_files(context: Context, sandbox: str) -> "Connector":
    from andon.connectors.order_files import OrderFiles

    return OrderFiles(context)


def _simulated_erp(context: Context, sandbox: str) -> "Connector":
    from andon.simulators.erp import SimulatedErp

    return SimulatedErp(context.data_dir, sandbox)


def _bridged(name: str, context: Context, sandbox: str) -> "Connector":
    if sandbox:
        from andon.simulators.outbox import SimulatedOutbox

        return SimulatedOutbox(sandbox)
    from andon.connectors.bridge import Bridge

    return Bridge(context, name)


def _post_office(context: Context, sandbox: str) -> "Connector":
    from andon.connectors.bridge import post_office

    return post_office(context)


_sample_plant = Deferred("andon.simulators.company.supply")
_sample_fleet = Deferred("andon.simulators.company.fleet_demo")
_sample_sales = Deferred("andon.simulators.company.sales")
_bridge_checks = Deferred("andon.connectors.bridge_checks")

DESKS: tuple[Desk, ...] = (
    replace(SUPPLY, demo=_sample_plant.set_up),
    replace(FLEET, operations=(*FLEET.operations, simulate), demo=_sample_fleet.set_up, pages=_sample_fleet.pages),
    replace(SALES, demo=_sample_sales.set_up),
    ROSTER,
    SCOUT,
)

CONNECTORS: dict[str, Connect] = {
    ORDER_FILES: _order_files,
    SIMULATED_ERP: _simulated_erp,
    LIVE_ERP: Deferred("andon.connectors.erp.connector").ErpConnector,
    "mail": _post_office,
    **{name: partial(_bridged, name) for name in ("sales_mail", "slack", "hubspot")},
    "fleet_control": Deferred("andon.connectors.fleet_control").FleetControl,
    "by_hand": Deferred("andon.desks.fleet.loop.by_hand").ByHand,
}

READERS = {"machine_feed": Deferred("andon.connectors.machine_feeds").open_feed}

OPERATIONS: tuple[AnyOperation[Context], ...] = (
    *(each for desk in DESKS for each in desk.operations),
    *LEDGER_OPERATIONS,
)

# Of andon.toml.
SECTIONS = (
    *("supply", "order_files", "erp", "fleet", "feeds", "sales", "mail", "composio"),
    *("matching", "model", "tools", "web", "notices"),
)

# What `andon doctor` runs. A connector's checks go here too.
CHECKS = (
    *LEDGER_CHECKS,
    Check("settings", partial(unknown_sections, SECTIONS)),
    Check("erp", Deferred("andon.connectors.erp.checks").connection),
    Check("mail", _bridge_checks.sending),
    Check("mailbox", _bridge_checks.reading),
    Check("composio", _bridge_checks.composio),
    *(each for desk in DESKS for each in desk.checks),
    Check("scout search", Deferred("andon.connectors.market_memory").check),
    Check("scout notices", Deferred("andon.connectors.toasts").check),
)

# The summary of each first word that several commands share.
GROUPS = {desk.name: desk.summary for desk in DESKS} | {
    "people": "Enrol and list the people who may decide.",
    "tokens": "Let programs use the HTTP API.",
    "policy": "See how the estimates have been corrected.",
}


def open_context(data_dir: Path | None = None, caller: Caller | None = None) -> Context:
    """A workspace with every desk and connector. Nothing is opened until an operation asks for it."""
    return Context(
        data_dir,
        caller,
        desks=DESKS,
        connectors=CONNECTORS,
        open_model=Deferred("andon.connectors.chat_completions").from_settings,
        open_channels=Deferred("andon.connectors.notices").channels,
        readers=READERS,
    )
