import pytest

from andon.simulators.company import fleet_demo
from andon.simulators.fleet import api, serving
from andon.simulators.fleet.floor import Floor
from tests.web.serving import browser, client, page, site  # noqa: F401


@pytest.fixture(autouse=True)
def no_feed(monkeypatch):
    monkeypatch.delenv("IIOT_FLEET_URL", raising=False)


@pytest.fixture
def sample(site):  # noqa: F811
    fleet_demo.set_up(site.context)


@pytest.fixture
def floor(monkeypatch):
    """A live simulator of one line, whose third machine has been down for 20 minutes."""
    floor = Floor.seeded(machines=5, history_shifts=9)
    api.answer(floor, "POST", "/api/fleet/machines/M-03/inject-fault", {"minutes": 200})
    floor.advance(20)
    with serving.running(floor) as url:
        monkeypatch.setenv("IIOT_FLEET_URL", url)
        yield floor
