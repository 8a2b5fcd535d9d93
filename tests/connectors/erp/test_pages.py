"""Syncing in the browser."""

import pytest
from playwright.sync_api import expect

from tests.connectors.erp.fake_odoo import FakeOdoo
from tests.connectors.erp.sites import connect
from tests.supply.pages.browsing import press, row
from tests.web.serving import browser, page, site  # noqa: F401


@pytest.fixture(autouse=True)
def erp(data_dir, monkeypatch):
    with FakeOdoo().serving() as odoo:
        monkeypatch.setenv("ANDON_ERP_SECRET", odoo.secret)
        connect(odoo, data_dir)
        yield odoo


def test_a_button_syncs_and_says_when_the_erp_refuses(erp, page):  # noqa: F811
    page.goto("/supply/data")
    press(page, "Sync from Odoo")
    expect(row(page, erp.sale)).to_contain_text("Waterworks")
    erp.forbidden.add(("stock.quant", "read"))
    page.goto("/supply/data")
    press(page, "Sync from Odoo")
    expect(page.get_by_text("Stock could not be read")).to_be_visible()
