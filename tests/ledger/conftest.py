import argon2
import pytest

from tests.ledger.workshop import Workshop


@pytest.fixture
def shop(workspace, clock):
    workshop = Workshop(workspace, clock)
    with workshop.context:
        yield workshop


@pytest.fixture(autouse=True)
def quick_passwords(monkeypatch):
    """The same algorithm at its lowest cost."""
    hasher = argon2.PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)
    monkeypatch.setattr(argon2, "PasswordHasher", lambda: hasher)
