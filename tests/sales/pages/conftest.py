from tests.ledger.conftest import quick_passwords  # noqa: F401
from tests.web.serving import browser, client, page, site  # noqa: F401
