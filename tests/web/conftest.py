import pytest

from andon import app
from tests.ledger.conftest import quick_passwords  # noqa: F401
from tests.ledger.workshop import Workshop
from tests.web.serving import browser, client, page, patient_room, served  # noqa: F401


@pytest.fixture
def shop(data_dir, clock):
    """The workshop's desk beside the real ones."""
    workshop = Workshop(data_dir, clock)
    with workshop.context as context:
        context.desks |= {desk.name: desk for desk in app.DESKS}
        context.connectors |= app.CONNECTORS
        yield workshop


@pytest.fixture
def site(shop):
    with served(patient_room(shop.context)) as running:
        yield running
