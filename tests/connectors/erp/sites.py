"""Choosing the ERPs that a test runs on, and what it asks of them."""

import json
import secrets
from datetime import datetime, time
from zoneinfo import ZoneInfo

import pytest

from andon.app import open_context
from andon.desks.supply.stored import messages
from andon.ledger.records import Action, ActionStatus, Effect
from tests.connectors.erp import plant

FAKES = ("erpnext", "odoo-19", "odoo-17")
LIVE = ("tryton", *FAKES)
ALL = ("simulator", *LIVE)
PASSWORD = "correct horse battery"
AS_ADA = ("--as", "ada", "--password-stdin")


def on(*names):
    return pytest.mark.parametrize("site", names, indirect=True)


def connect(site, data_dir, **changed):
    """Pages of two, so that every list has several."""
    settings = site.settings | {"page_size": 2} | changed
    data_dir.mkdir(exist_ok=True)
    lines = [f"{name} = {json.dumps(value)}" for name, value in settings.items()]
    (data_dir / "andon.toml").write_text("\n".join(["[erp]", *lines]))
    return open_context(data_dir).connector("erp")


def bolts(site, key=None, **changed):
    """An approved order for two dozen, in dollars."""
    zone = ZoneInfo(plant.ZONE)
    now, arrives = datetime.now(zone).isoformat(), datetime.combine(plant.day(4), time(9, 30), zone).isoformat()
    line = {"offer": f"{plant.QUICK} BOLT", "item": "BOLT", "quantity": 24.0, "order_quantity": "2"}
    line |= {"order_uom": site.dozen, "units_per_pack": "12", "unit_price": "3", "expedite_fee": "5", "currency": "USD"}
    line |= {"lead_hours": 48, "lead_working_days": 0, "ordered": now, "arrives": arrives}
    form = {"values": {"warehouse": "Stores - PW"}}
    order = {"type": "purchase_order", "supplier": plant.QUICK, "dated": now, "lines": [line | changed], "form": form}
    effect = Effect(connector="erp", destination="", title=messages.UNSEEN(), payload=order)
    key = key or f"p-{secrets.token_hex(4)}-1"
    return Action(id=key, proposal_id="p", sandbox="", effect=effect, status=ActionStatus.EXECUTING)


def leave_draft(site, action):
    """As a crash between creating and confirming does."""
    with site.connector.session() as system:
        system.create(system.prepare(action.id, action.effect.payload))
        return system.find(action.id)[-1]


def own_tables(data_dir, **tables):
    (data_dir / "erp-tables").mkdir(exist_ok=True)
    for name, text in tables.items():
        (data_dir / "erp-tables" / f"{name}.csv").write_text(text)


def approved_case(andon, data_dir):
    """So wide a margin makes the purchase due today, whichever day that is."""
    own_tables(data_dir, settings="setting,value\nsafety_margin_days,20")
    andon("people", "add", "ada", "--password-stdin")
    andon("supply", "sync")
    case = andon("supply", "open")
    andon("supply", "select", case["id"], case["recommended"], "--expected-revision", case["revision"], *AS_ADA)
    return case
