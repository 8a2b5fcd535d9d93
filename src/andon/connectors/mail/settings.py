"""The table `[mail]` of the settings."""

import os
from dataclasses import dataclass
from email.utils import parseaddr
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from andon.base.errors import AndonError, Fault, InputError
from andon.base.loopback import is_loopback
from andon.base.mail import is_address
from andon.base.settings import SETTINGS_FILE, Settings

_PORTS = {"smtp": 587, "smtps": 465, "imap": 143, "imaps": 993}


class Server(NamedTuple):
    scheme: str
    host: str
    port: int
    user: str | None

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}"

    @property
    def implicit_tls(self) -> bool:
        return self.scheme.endswith("s")

    @property
    def needs_starttls(self) -> bool:
        return not (self.implicit_tls or is_loopback(self.host))

    @property
    def password_variable(self) -> str:
        return f"ANDON_{self.scheme[:4].upper()}_PASSWORD"

    def password(self) -> str:
        if password := os.environ.get(self.password_variable):
            return password
        raise AndonError(f"Set {self.password_variable} to the password of {self.user} at {self}.", code="not_set_up")


@dataclass(frozen=True)
class MailSettings:
    smtp_url: str | None = None
    sender: str | None = None
    bcc: str | None = None
    imap_url: str | None = None
    folders: tuple[str, ...] = ()  # by default, the inbox and the sent mail
    mbox: str | None = None
    days: int = 90  # how far back the first reading of a server goes
    timeout_seconds: float = 30

    @property
    def smtp(self) -> Server | None:
        return _server("smtp", self.smtp_url) if self.smtp_url else None

    @property
    def imap(self) -> Server | None:
        return _server("imap", self.imap_url) if self.imap_url else None

    @property
    def address(self) -> str:
        """The sender's, without the name."""
        return parseaddr(self.sender or "")[1]

    def is_sender(self, address: str) -> bool:
        return bool(self.sender) and address == self.address.lower()


def mail_settings(settings: Settings) -> MailSettings:
    if "mail" not in settings.sections:
        return MailSettings()
    mail = settings.section("mail", MailSettings)
    rules = {
        'sender must be like "Ann Lee <ann@example.com>"': not (mail.smtp or mail.sender)
        or (is_address(mail.address) and (mail.sender or "").isprintable()),
        "bcc must be one address": not mail.bcc or is_address(mail.bcc),
        "imap_url must name the user, as in imaps://USER@HOST": not mail.imap or mail.imap.user,
        "days must be from 1 to 10,000": 1 <= mail.days <= 10_000,
        "timeout_seconds must be above 0 and up to 600": 0 < mail.timeout_seconds <= 600,
    }
    if broken := [rule for rule, kept in rules.items() if not kept]:
        raise _refusal(*broken)
    return mail


def _server(protocol: str, url: str) -> Server:
    try:
        parts = urlsplit(url.strip())
        port, host = parts.port, (parts.hostname or "").encode("idna").decode()
    except ValueError:
        host = ""
    if not host or parts.scheme not in (protocol, f"{protocol}s") or parts.path.strip("/") or parts.query:
        raise _refusal(f"{protocol}_url must be like {protocol}://USER@HOST:PORT, or {protocol}s:// for implicit TLS")
    server = Server(parts.scheme, host, port or _PORTS[parts.scheme], unquote(parts.username or "") or None)
    if parts.password:
        raise _refusal(f"{protocol}_url holds a password, which belongs in the variable {server.password_variable}")
    return server


def _refusal(*problems: str) -> InputError:
    return InputError([Fault(f"mail.{problem}", SETTINGS_FILE) for problem in problems], code="bad_settings")
