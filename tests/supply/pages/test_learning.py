"""The scorecard, the track record and sure plans, in the pages and the API."""

from andon.desks.supply.operations import cases, stored
from tests.supply.learning.histories import history, late_by, receipts
from tests.supply.learning.test_chances import SHAKY
from tests.supply.pages.browsing import press, row
from tests.supply.plants import write_plant


def test_a_planner_asks_for_a_sure_plan_and_has_the_estimates_corrected(site, page, tmp_path):
    case = cases.open_case(site.context, write_plant(tmp_path / "plant", **SHAKY))
    page.goto(f"/supply/cases/{case.id}?tab=plan")
    assert "%" in row(page, "SO-1").inner_text()
    press(page, "Find a plan that is 90% sure")
    assert "at least 90% sure" in page.locator("main").inner_text()
    assert "Recommended" in row(page, "Allow for late suppliers").inner_text()
    press(page, "Trust the promised dates")
    assert "90% sure to ship" not in page.locator("main").inner_text()

    press(page, "What if")
    page.get_by_label("Least chance on time, %").fill("90")
    press(page, "Compare recovery plans")
    assert "at least 90% sure" in page.locator("main").inner_text()

    press(page, "Suppliers")
    assert "Wins its backtest" in row(page, "ACME").inner_text()
    press(page, "Propose the correction")
    assert "Tried in time order" in page.locator("main").text_content()
    press(page, "Track record")
    assert "of deliveries came by Andon's date" in page.locator("main").inner_text()


def test_the_api_offers_what_the_commands_do_and_a_supplier_s_name_stays_text(site, client, tmp_path):
    past = receipts(history("<b>ACME</b>", late_by(4)))
    stored.import_plant(site.context, write_plant(tmp_path / "plant", **SHAKY | {"receipts": past}))
    assert client.get("/api/scorecard").json()["suppliers"][0]["typical_slip_days"] == 4
    assert client.get("/api/track-record").json()["deliveries"]["promise_coverage"] == 0
    assert client.post("/api/learn").json()["suppliers"] == ["<b>ACME</b>"]
    assert client.post("/api/backtest", files=[("receipts", ("r.csv", past.encode()))]).json()["p90_coverage"] == 1
    assert client.get("/api/scorecard", params={"receipts": str(tmp_path / "plant")}).status_code == 422
    assert "&lt;b&gt;ACME" in client.get("/supply/suppliers").text
