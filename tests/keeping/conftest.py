from tests.ledger.conftest import quick_passwords  # noqa: F401
from tests.ledger.test_commands import andon, shop  # noqa: F401
