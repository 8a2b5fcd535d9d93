from tests.supply.cases.conftest import andon  # noqa: F401
