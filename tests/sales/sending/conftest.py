import os
from contextlib import closing

import pytest
import trustme

from tests.ledger.conftest import quick_passwords  # noqa: F401
from tests.sales.sending.fake_composio import KEY, FakeComposio
from tests.sales.sending.office import Office
from tests.sales.sending.servers import DOVECOT, MAIL_PASSWORD, Smtp, dovecot
from tests.servers import missing


@pytest.fixture
def office(request, data_dir, tmp_path, capsys, monkeypatch):
    if "workspace" in request.fixturenames:
        request.getfixturevalue("workspace")
    for name in [name for name in os.environ if name.startswith("COMPOSIO_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HERMES_HOME", str(tmp_path))
    return Office(data_dir, capsys, monkeypatch)


@pytest.fixture
def smtp():
    with closing(Smtp()) as server:
        yield server


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture
def trust(authority, tmp_path, monkeypatch):
    """Call it to trust the test servers' certificates."""
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    return lambda: monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))


@pytest.fixture
def far_away(monkeypatch):
    """The test servers count as other machines."""
    monkeypatch.setattr("andon.connectors.mail.settings.is_loopback", lambda host: False)


@pytest.fixture(scope="session")
def accounts(authority):
    if not DOVECOT.exists():
        missing("Install dovecot-imapd")
    with dovecot(authority.issue_cert("127.0.0.1")) as unused:
        yield unused


@pytest.fixture
def imap(accounts, office, monkeypatch):
    account = next(accounts)
    office.set("mail", imap_url=account.url)
    monkeypatch.setenv("ANDON_IMAP_PASSWORD", MAIL_PASSWORD)
    return account


@pytest.fixture
def composio(office, monkeypatch):
    with FakeComposio().serving() as fake:
        office.set("sales", bridge="composio")
        office.set("composio", base_url=fake.url, user_id="acme", slack_channel="C012")
        monkeypatch.setenv("COMPOSIO_API_KEY", KEY)
        yield fake
