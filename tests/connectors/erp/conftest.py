import os
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.commands import json_command
from tests.connectors.erp import real_tryton
from tests.connectors.erp.fake_erpnext import FakeErpNext
from tests.connectors.erp.fake_odoo import FakeOdoo
from tests.connectors.erp.simulated import Simulated
from tests.connectors.erp.sites import PASSWORD, connect
from tests.servers import missing

_FAKES = {
    "erpnext": FakeErpNext,
    "erpnext-unique": lambda: FakeErpNext(unique_field=True),
    "odoo-19": FakeOdoo,
    "odoo-17": lambda: FakeOdoo(17),
}


@pytest.fixture(scope="session")
def tryton_environment():
    folder = Path(os.environ.get("ANDON_TEST_TRYTON") or Path(__file__).parents[3] / ".venv" / "tryton").absolute()
    if not (folder / "template.sqlite").exists():
        missing(f"No Tryton in {folder}. Run `make tryton`")
    return folder


@pytest.fixture(scope="session")
def shared_tryton(tryton_environment, tmp_path_factory):
    """Its tests order only bolts and resin, and count only what they ordered."""
    with real_tryton.running(tryton_environment, tmp_path_factory.mktemp("tryton")) as site:
        yield site


@pytest.fixture
def site(request, data_dir, tmp_path, monkeypatch):
    """The ERP that the test names, with the plant of `plant.py`. The workspace is set up for it."""
    with ExitStack() as stack:
        if request.param == "simulator":
            yield Simulated(tmp_path, time.time())
            return
        if request.param == "tryton":
            site = request.getfixturevalue("shared_tryton")
        elif request.param == "own-tryton":
            site = stack.enter_context(real_tryton.running(request.getfixturevalue("tryton_environment"), tmp_path))
        else:
            site = stack.enter_context(_FAKES[request.param]().serving())
        monkeypatch.setenv("ANDON_ERP_SECRET", site.secret)
        site.connector = connect(site, data_dir)
        yield site


@pytest.fixture
def andon(capsys, monkeypatch):
    return json_command(capsys, monkeypatch, typed=[PASSWORD] * 2)
