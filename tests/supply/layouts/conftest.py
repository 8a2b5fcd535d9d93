import pytest

from tests.supply.cases.conftest import andon  # noqa: F401
from tests.supply.layouts.exports import ERPNEXT, ODOO, Site


@pytest.fixture
def odoo(tmp_path, data_dir):
    return Site(tmp_path / "odoo", ODOO, data_dir)


@pytest.fixture
def erpnext(tmp_path, data_dir):
    return Site(tmp_path / "erpnext", ERPNEXT, data_dir)
