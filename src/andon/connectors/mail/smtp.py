"""Sends one mail over one connection, and tells "not sent" from "perhaps sent"."""

import re
import smtplib
import socket
import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime, parseaddr

from andon.base.errors import AndonError
from andon.base.mail import Outgoing
from andon.connectors.mail import keys
from andon.connectors.mail.settings import MailSettings, Server
from andon.ledger.connector import Answer, Done, Refused, Unknown
from andon.ledger.messages import MAIL_IN_DOUBT, MAIL_NOT_SENT, NO_SUCH_ADDRESS

# Other refusals of a recipient, such as 5.7.1 for relaying, say nothing about the address.
_NO_SUCH_ADDRESS = re.compile(rb"5\.1\.(1|2|3|6|10)\b")
_LONGEST_CAUSE = 300
_SEVEN_BIT = policy.SMTP.clone(cte_type="7bit")
# Where a line may be long, the library leaves a Message-ID or a link unfolded, which is how programs need them.
_UNFOLDED = _SEVEN_BIT.clone(max_line_length=998)


def deliver(server: Server, settings: MailSettings, mail: Outgoing, now: datetime) -> Answer:
    try:
        sender, to, content = _ascii(settings.address), _ascii(mail.to), compose(settings, mail, now)
        with session(server, settings) as smtp:
            _require(smtp.mail(sender), 250)
            code, text = smtp.rcpt(to)
            if code >= 500 and _NO_SUCH_ADDRESS.match(text):
                return Refused(NO_SUCH_ADDRESS(server=str(server), cause=_reply(code, text)))
            _require((code, text), 250, 251)
            if settings.bcc:
                _require(smtp.rcpt(_ascii(settings.bcc)), 250, 251)
            _require(smtp.docmd("DATA"), 354)
            return _hand_over(smtp, server, content, keys.message_id(mail.key, sender))
    except (OSError, ValueError, AndonError) as error:
        return Refused(MAIL_NOT_SENT(server=str(server), cause=cause(error)))


@contextmanager
def session(server: Server, settings: MailSettings) -> Iterator[smtplib.SMTP]:
    """Connected, encrypted and signed in."""
    password = server.user and server.password()
    # The library would otherwise ask DNS for this machine's name, which can take seconds.
    where = server.host, server.port, socket.gethostname()
    smtp = (
        smtplib.SMTP_SSL(*where, timeout=settings.timeout_seconds, context=ssl.create_default_context())
        if server.implicit_tls
        else smtplib.SMTP(*where, timeout=settings.timeout_seconds)
    )
    try:
        if server.needs_starttls:
            smtp.starttls(context=ssl.create_default_context())
        smtp.ehlo_or_helo_if_needed()
        if server.user and password:
            _sign_in(smtp, server.user, password)
        yield smtp
    finally:
        # Its answer is not awaited, so that a slow goodbye cannot hold up the record of the mail.
        with suppress(OSError):
            smtp.putcmd("QUIT")
        smtp.close()


def compose(settings: MailSettings, mail: Outgoing, now: datetime) -> bytes:
    message, sender = EmailMessage(_SEVEN_BIT), _ascii(settings.address)
    message["From"] = Address(parseaddr(settings.sender or "")[0], addr_spec=sender)
    message["To"] = _ascii(mail.to)
    # The library would decode what looks like an encoded word, and so send other text than was approved.
    message["Subject"] = mail.subject.replace("=?", "= ?")
    message["Date"] = format_datetime(now)
    message.set_content(mail.body, cte="quoted-printable")
    exact = {"Message-ID": keys.message_id(mail.key, sender), keys.KEY_HEADER: mail.key, **mail.headers}
    return b"".join(_UNFOLDED.fold_binary(*_UNFOLDED.header_store_parse(*each)) for each in exact.items()) + bytes(
        message
    )


def cause(error: Exception) -> str:
    match error:
        case smtplib.SMTPResponseException():
            return _reply(error.smtp_code, error.smtp_error)
        case smtplib.SMTPNotSupportedError() if "STARTTLS" in str(error):
            return "it offers no TLS, which is required except on loopback."
        case ssl.SSLCertVerificationError():
            return f"its certificate is not trusted ({error.verify_message})."
    return f"{getattr(error, 'strerror', None) or error}".rstrip(".") + "."


def _hand_over(smtp: smtplib.SMTP, server: Server, content: bytes, message_id: str) -> Answer:
    """From here on, only the server's own refusal shows that it does not have the mail."""
    try:
        smtp.send(re.sub(rb"(?m)^\.", b"..", content) + b".\r\n")
        code, text = smtp.getreply()
    except (OSError, ValueError):
        code, text = 0, b""
    if 400 <= code < 600:
        return Refused(MAIL_NOT_SENT(server=str(server), cause=_reply(code, text)))
    return Done(message_id) if code == 250 else Unknown(MAIL_IN_DOUBT(server=str(server)))


def _sign_in(smtp: smtplib.SMTP, user: str, password: str) -> None:
    if (user + password).isascii():
        smtp.login(user, password)
    else:  # which the library cannot send
        _require(smtp.docmd("AUTH", "PLAIN " + b64encode(f"\0{user}\0{password}".encode()).decode()), 235)


def _require(reply: tuple[int, bytes], *codes: int) -> None:
    if reply[0] not in codes:
        raise smtplib.SMTPResponseException(*reply)


def _reply(code: int, text: bytes | str) -> str:
    said = text.decode(errors="replace") if isinstance(text, bytes) else text
    return f"{code} {' '.join(said.split())[:_LONGEST_CAUSE]}"


def _ascii(address: str) -> str:
    name, _, domain = address.rpartition("@")
    return f"{name}@{domain.encode('idna').decode()}"
