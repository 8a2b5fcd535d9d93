"""From a sync to an evaluation, with the process killed just after the ERP has committed."""

import subprocess
import sys

import pytest

from tests.connectors.erp import plant
from tests.connectors.erp.sites import approved_case

DYING = """
import os, signal, sys
from andon.connectors.erp.erpnext.system import ErpNext
from andon.connectors.erp.odoo.system import Odoo
from andon.connectors.erp.tryton.system import Tryton
from andon.faces.cli import run

def dying(step):
    def wrapped(*arguments):
        step(*arguments)
        os.kill(os.getpid(), signal.SIGKILL)
    return wrapped

for system in (Tryton, ErpNext, Odoo):
    setattr(system, sys.argv[1], dying(getattr(system, sys.argv[1])))
run(sys.argv[2:])
"""


def killed_after(step, *words):
    assert subprocess.run([sys.executable, "-c", DYING, step, *words], check=False).returncode == -9


@pytest.mark.parametrize("site", ["own-tryton", "erpnext", "odoo-19"], indirect=True)
def test_a_shortage_is_met_by_exactly_one_order_through_two_kills_and_then_evaluated(site, andon, data_dir):
    case = approved_case(andon, data_dir)
    waiting, *_ = case["options"]
    best = next(each for each in case["options"] if each["id"] == case["recommended"])
    assert (waiting["orders_late"], best["orders_late"]) == (1, 0)

    killed_after("create", "supply", "execute", case["id"])
    (action,) = andon("supply", "execute", case["id"])["actions"]
    assert (action["status"], site.orders(action["id"])) == ("executing", [False])
    killed_after("confirm", "supply", "reconcile", case["id"])
    assert site.orders(action["id"]) == [True]

    case = andon("supply", "reconcile", case["id"])
    (action,) = andon("supply", "execute", case["id"])["actions"]
    assert (case["state"], action["status"], action["note"]) == ("OBSERVING", "executed", None)
    assert site.orders(action["id"]) == [True]

    synced = andon("supply", "sync")
    assert [(each["po"], each["standing"]) for each in synced["placed"]] == [(action["reference"], "in_erp")]
    assert "no column" not in str(synced)
    assert (synced["proposals"], andon("supply", "check")["orders_late"]) == ([], 0)

    site.receive(action["reference"])
    site.ship(site.sale)
    assert andon("supply", "sync")["cases_closed"] == [case["id"]]
    evaluation = andon("supply", "evaluate", case["id"])["evaluation"]
    (order,), (purchase,) = evaluation["orders"], evaluation["purchases"]
    assert (evaluation["complete"], order["order"], order["status"], order["late_hours"]) == (
        True,
        site.sale,
        "shipped",
        0,
    )
    assert (purchase["supplier"], purchase["item"], bool(purchase["received"])) == (plant.QUICK, "CTRL", True)
    assert andon("audit", "--verify")["intact"]
