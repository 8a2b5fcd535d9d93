"""The table `[erp]`. Secrets come from the environment alone."""

import os
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from andon.base.errors import AndonError, Fault, InputError
from andon.base.loopback import is_loopback
from andon.base.settings import SETTINGS_FILE, Settings

SECRET_VARIABLE = "ANDON_ERP_SECRET"
TITLES = {"tryton": "Tryton", "erpnext": "ERPNext", "odoo": "Odoo"}


@dataclass(frozen=True)
class ErpSettings:
    system: Literal["tryton", "erpnext", "odoo"]
    url: str
    database: str = ""
    user: str = ""
    company: str = ""
    warehouse: str = ""
    place_orders: bool = True
    auto_sync: bool = True
    history_days: int = 365
    page_size: int = 1000
    timeout_seconds: float = 45
    ca_file: str = ""

    @property
    def title(self) -> str:
        return TITLES[self.system]

    @property
    def place(self) -> str:
        """All that decides where an order lands."""
        parts = {"database": self.database, "company": self.company, "warehouse": self.warehouse}
        return ", ".join([f"{self.title} at {self.url.rstrip('/')}", *(f"{k} {v}" for k, v in parts.items() if v)])


def erp_settings(settings: Settings) -> ErpSettings | None:
    if "erp" not in settings.sections:
        return None
    erp = settings.section("erp", ErpSettings)
    rules = {
        "erp.url must be like https://HOST, with no password in it. Plain http is only for this machine": _safe(
            erp.url
        ),
        "Tryton needs erp.database and erp.user": erp.system != "tryton" or (erp.database and erp.user),
        "With erp.user, Odoo needs erp.database too": erp.system != "odoo" or erp.database or not erp.user,
        "erp.database must be in printable ASCII": erp.database.isascii() and erp.database.isprintable(),
        "erp.history_days must be from 1 to 3,650": 1 <= erp.history_days <= 3650,
        "erp.page_size must be from 1 to 10,000": 1 <= erp.page_size <= 10_000,
        "erp.timeout_seconds must be above 0 and up to 600": 0 < erp.timeout_seconds <= 600,
    }
    if broken := [Fault(rule, SETTINGS_FILE) for rule, kept in rules.items() if not kept]:
        raise InputError(broken, code="bad_settings")
    return erp


def secret(erp: ErpSettings) -> str:
    given, is_password = os.environ.get(SECRET_VARIABLE, ""), erp.system == "tryton"
    given = given if is_password else given.strip()
    # A key goes in a header.
    if not given or not (is_password or (given.isascii() and given.isprintable())):
        wanted = {"tryton": f"the password of {erp.user}", "erpnext": "API_KEY:API_SECRET", "odoo": "an API key"}
        raise AndonError(f"Set {SECRET_VARIABLE} to {wanted[erp.system]}, for {erp.title}.", code="not_set_up")
    return given


def _safe(url: str) -> bool:
    try:
        address = urlsplit(url)
        plain = address.hostname and address.port != 0 and not (address.query or address.fragment or "@" in url)
    except ValueError:
        return False
    return bool(plain) and address.scheme in (("https", "http") if is_loopback(address.hostname) else ("https",))
