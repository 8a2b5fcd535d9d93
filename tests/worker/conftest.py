from tests.ledger.conftest import quick_passwords, shop  # noqa: F401
