"""What a lead does on the mornings after the first."""

import re
from datetime import timedelta
from decimal import Decimal

import pytest

from andon.base.errors import ForbiddenError
from andon.base.money import Money
from andon.desks.supply.operations import cases, stored
from andon.ledger import decisions, limits, people
from andon.ledger.operations.deciding import inbox
from andon.simulators.company.supply import set_up
from tests.ledger.conftest import quick_passwords  # noqa: F401
from tests.supply.learning.histories import history, late_by, receipts
from tests.supply.plants import ORANGE, write_plant


def waiting_plan(context, *plant):
    case = cases.open_case(context, *plant) if plant else cases.plan(context, cases.seed(context).id)
    return cases.propose(context, case.id, case.recommended, expected_revision=case.revision).proposals[0]


def test_a_plan_s_option_or_its_quantities_are_edited_in_one_form(site, client):
    def edit(option, quantity):
        (card,) = inbox(site.context).items
        return client.post(f"/proposals/{card.id}/edit", data={"option": option, "1.1": quantity}).json()

    waiting_plan(site.context)
    assert {"option", "1.1"} <= set(re.findall(r'name="([^"]+)"', client.get("/").text))
    assert edit("economy", "6")["refused"]["lines"] == ["Nothing was changed."]
    assert "by itself" in edit("priority", "7")["refused"]["lines"][0]
    edit("priority", "6")
    edit("priority", "7")
    assert [each.cost_minor.major for each in inbox(site.context).items] == [7 * 50 + 140]
    case_page = client.get(f"/supply/cases/{cases.list_cases(site.context).cases[0].id}").text
    assert ("Decide on Today" in case_page, "/select" in case_page) == (True, False)


def test_the_card_of_a_sent_order_offers_its_file_and_not_a_path_on_the_server(site, client, tmp_path):
    plan = waiting_plan(site.context, write_plant(tmp_path / "a", **ORANGE))
    assert "order-files" not in client.get("/").text
    assert "files are written" in client.post("/proposals/approve", data={"ids": plan.id, "send": "1"}).json()["toast"]
    card = client.get(f"/proposals/{plan.id}").text
    assert str(site.context.data_dir) not in card
    assert "CTRL-01" in client.get(re.search(r'href="(/supply/order-files/[^"]+)"', card)[1]).text


def test_a_limit_counts_a_plan_s_whole_extra_spend_and_not_only_what_it_orders_now(site):
    context = site.context
    set_up(context)
    plan = inbox(context).items[0]
    context.person_id = people.add(context, "ann", "correct horse").id
    limits.set_limit(context, "ann", Money.of(plan.cost_minor.major + Decimal(1), "EUR"))
    with pytest.raises(ForbiddenError, match="may approve up to"):
        decisions.approve(context, [plan.id])
    limits.set_limit(context, "ann", Money.of(Decimal(2500), "EUR"))
    assert decisions.approve(context, [plan.id])[0].status == "approved"


def test_an_import_replaces_a_waiting_plan_only_if_it_has_gone_stale(site, client, tmp_path):
    def bring(name, **tables):
        files = [("files", (f.name, f.read_bytes())) for f in write_plant(tmp_path / name, **ORANGE | tables).iterdir()]
        client.post(client.post("/supply/data", files=files).json()["go"] + "/import")
        return inbox(site.context).items

    first = waiting_plan(site.context, write_plant(tmp_path / "a", **ORANGE))
    assert [each.id for each in bring("b", stock="item,quantity\nCTRL-01,6\nSPARE,1")] == [first.id]
    assert [each.cost_minor.major for each in bring("c", stock="item,quantity\nCTRL-01,8")] == [4 * 50 + 60]


@pytest.mark.parametrize("answer", [{"po": "PO-7"}, {"separate": "true"}, {"gone": "true"}])
def test_a_purchase_that_may_be_counted_twice_is_settled_from_today(answer, site, client, tmp_path):
    plan = waiting_plan(site.context, write_plant(tmp_path / "a", **ORANGE))
    client.post("/proposals/approve", data={"ids": plan.id, "send": "1"})
    rows = "po,supplier,item,quantity,promised\nPO-7,SUP-ECO,CTRL-01,7,2026-11-17T16:00"
    stored.import_plant(site.context, write_plant(tmp_path / "b", purchase_orders=rows))
    assert "1 purchase may be counted twice" in client.get("/").text
    assert "andon supply" not in client.get("/supply/orders").text
    page = client.get("/supply/purchases").text
    assert all(f'name="{name}" value="{value}"' in page for name, value in answer.items())
    line = re.search(r'name="line" value="([^"]+)"', page)[1]
    client.post("/supply/purchases/settle", data={"line": line, **answer})
    assert "counted twice" not in client.get("/").text


def test_today_offers_the_correction_of_a_case_that_an_import_closed(site, client, tmp_path):
    plan = waiting_plan(site.context, write_plant(tmp_path / "a", **ORANGE))
    client.post("/proposals/approve", data={"ids": plan.id, "send": "1"})
    later = {
        "settings": ORANGE["settings"].replace("2026-11-16", "2026-11-20"),
        "receipts": "po,supplier,item,quantity,received\nPO-7,SUP-ECO,CTRL-01,6,2026-11-18T16:00",
        "shipments": "order,quantity,shipped\nWR-104,4,2026-11-17T08:00\nSO-208,8,2026-11-19T16:00",
    }
    (closed,) = stored.import_plant(site.context, write_plant(tmp_path / "b", **later)).cases_closed
    assert "An estimate can be corrected" not in client.get("/").text
    later["receipts"] = receipts(history("SUP-ECO", late_by(1)))
    stored.import_plant(site.context, write_plant(tmp_path / "c", **later))
    assert "An estimate can be corrected" in client.get("/").text
    client.post(f"/supply/cases/{closed}/correction", data={"expected_policy_version": 1})
    assert "An estimate can be corrected" not in client.get("/").text


def test_a_sample_company_that_has_grown_old_starts_afresh_and_nothing_is_erased(site, client):
    client.post("/supply/cases/sample")
    later = site.context.clock() + timedelta(days=30)
    site.context.clock = lambda: later
    assert "dates are in the past" in client.get("/").text
    client.post("/supply/cases/sample")
    assert "dates are in the past" not in client.get("/").text
    new, old = (each for each in cases.list_cases(site.context).cases if each.workspace_id.startswith("sample"))
    assert (new.state, old.state, len(inbox(site.context).items)) == ("READY", "CANCELLED", 3)
    assert abs(cases.show_case(site.context, new.id).now - later) < timedelta(days=1)
    assert f"plant={new.workspace_id}" in client.get("/supply/orders").text
