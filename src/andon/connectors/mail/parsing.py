"""Reads one message, and tells what a person wrote from bounces and automatic answers."""

import hashlib
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from email import message_from_bytes
from email.errors import MessageError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from email.utils import getaddresses, parsedate_to_datetime

from andon.base.mail import Nature, Received
from andon.base.quoting import own_words
from andon.connectors.mail import keys
from andon.connectors.mail.html_text import html_text

LONGEST_BYTES = 262_144  # of a message. Its text comes first, so what is cut off is attachments.
_LONGEST_TEXT, _LONGEST_HEADER, _LONGEST_CONTENT_HEADER = 50_000, 8_000, 600
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_DAEMONS = ("mailer-daemon@", "postmaster@", "mdaemon@", "mail.delivery.system@")
_DELAYED = re.compile(r"delay|warning|not yet|still trying", re.IGNORECASE)
_FAILED = re.compile(r"undeliver|fail|returned|error|problem|not (be )?delivered", re.IGNORECASE)
_PASSING = re.compile(r"4\.|5\.2\.[23]|5\.3\.4|5\.7\.")  # a full mailbox, or this one mail's size or content
# For servers that set no header on an automatic answer.
_AWAY = re.compile(
    r"\W*(auto(matic|mated)?[ -]?(reply|response)\b|auto:|out of (the )?office\s*(:|auto|reply|$)"
    r"|abwesenheitsnotiz|automatische antwort|réponse automatique|respuesta automática|trả lời tự động)",
    re.IGNORECASE,
)

Headers = dict[str, str]


class _ShortHeaders(Compat32):
    """The library takes quadratic time over the parameters of a Content-Type."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        return name, value[: _LONGEST_CONTENT_HEADER if name.lower().startswith("content-") else _LONGEST_HEADER]


def parse(raw: bytes, ours: bool | None = None) -> Received | None:
    """None for a draft, and for what is too broken to name a sender."""
    try:
        message = message_from_bytes(raw[:LONGEST_BYTES], policy=_ShortHeaders())
        headers = {name.lower(): _eight_bit(value) for name, value in message.raw_items()}
        if "draft" in headers.get("x-gmail-labels", "").lower():
            return None
        return _received(message, headers, ours)
    except (RecursionError, MessageError, ValueError):
        return None


def _received(message: Message, headers: Headers, ours: bool | None) -> Received | None:
    if "from" not in headers:
        return None
    sender, subject = next(iter(_addresses(headers, "from")), ""), _decoded(headers.get("subject", ""))
    text = _UNSAFE.sub("", _text(message))[:_LONGEST_TEXT].strip()
    recipients = _addresses(headers, "to", "cc", "bcc")
    nature, failed = _report(message, headers, sender, subject, text) or (_nature(headers, subject), ())
    id = " ".join(headers.get("message-id", "").split())[:500]
    marked = headers.get(keys.KEY_HEADER.lower(), "").strip()
    own = [marked] if keys.KEY.fullmatch(marked) else keys.keys_in(id)[:1]
    answered = keys.keys_in(f"{headers.get('references', '')} {headers.get('in-reply-to', '')}")
    return Received(
        id=next(iter(own), id) or hashlib.sha256(f"{sender}{headers.get('date')}{subject}{text}".encode()).hexdigest(),
        sender=sender,
        recipients=recipients,
        subject=subject,
        text=text if own else own_words(subject, text),
        at=_time(headers),
        ours=True if own else ours,
        nature=nature,
        failed=tuple(each for each in dict.fromkeys(failed) if each != sender and each not in recipients),
        keys=(*own, *answered),
    )


def _report(
    message: Message, headers: Headers, sender: str, subject: str, text: str
) -> tuple[Nature, tuple[str, ...]] | None:
    """What a mail server's report says, if that is what it is."""
    if blocks := list(_delivery_statuses(message)):
        failures = [each for each in blocks if each.get("action", "").lower().startswith("failed")]
        lasting = [each for each in failures if not _PASSING.match(each.get("status", ""))]
        named = (each.get(field, "") for each in lasting for field in ("original-recipient", "final-recipient"))
        return Nature.BOUNCE if failures else Nature.AUTOMATIC, tuple(_ADDRESS.findall(" ".join(named).lower()))
    if failed := _addresses(headers, "x-failed-recipients"):
        return Nature.BOUNCE, failed
    if sender and not sender.startswith(_DAEMONS):
        return None
    if _DELAYED.search(subject) or not _FAILED.search(subject):
        return Nature.AUTOMATIC, ()
    named = (each for each in _ADDRESS.findall(text[:2000].lower()) if not each.startswith(_DAEMONS))
    return Nature.BOUNCE, tuple([each for each in named if each not in _addresses(headers, "to")][:1])


def _delivery_statuses(message: Message) -> Iterator[Headers]:
    for part in _parts(message):
        if part.get_content_type() == "message/delivery-status":
            for block in part.get_payload():
                if isinstance(block, Message):
                    yield {name.lower(): str(value).strip() for name, value in block.items()}


def _nature(headers: Headers, subject: str) -> Nature:
    automatic = (
        not headers.get("auto-submitted", "no").strip().lower().startswith("no")
        or headers.get("precedence", "").strip().lower() in ("auto_reply", "bulk", "junk")
        or headers.keys() & {"x-autoreply", "x-autorespond"}
        or "disposition-notification" in headers.get("content-type", "")
        or _AWAY.match(subject)
    )
    return Nature.AUTOMATIC if automatic else Nature.PERSONAL


def _parts(message: Message) -> Iterator[Message]:
    """Its own, and not those of a message that is attached to it."""
    if message.get_content_maintype() == "multipart" and message.is_multipart():
        for part in message.get_payload():
            if isinstance(part, Message):
                yield from _parts(part)
    elif message.get_content_disposition() != "attachment" or message.get_content_maintype() == "message":
        yield message


def _text(message: Message) -> str:
    parts = list(_parts(message))
    for kind, as_text in (("text/plain", str), ("text/html", html_text)):
        for part in parts:
            content = part.get_payload(decode=True) if part.get_content_type() == kind else None
            if isinstance(content, bytes) and content.strip():
                return as_text(_as_text(content, part.get_content_charset()))
    return ""


def _decoded(header: str) -> str:
    words = re.sub(r"(?<=\?=)\s+(?==\?)", "", header)
    return " ".join(_UNSAFE.sub("", re.sub(r"=\?[\w*-]+\?[BbQq]\?[^?\s]*\?=", _word, words)).split())


def _word(found: re.Match[str]) -> str:
    try:
        content, charset = decode_header(found[0])[0]
    except MessageError:
        return found[0]
    return _as_text(content, charset) if isinstance(content, bytes) else content


def _as_text(content: bytes, charset: str | None) -> str:
    try:
        return content.decode(charset or "utf-8", "replace")
    except (LookupError, ValueError):
        return content.decode("utf-8", "replace")


def _eight_bit(value: str) -> str:
    return value.encode("utf-8", "surrogateescape").decode("utf-8", "replace").replace("\0", "")


def _addresses(headers: Headers, *names: str) -> tuple[str, ...]:
    found = (address for name in names if name in headers for _, address in getaddresses([headers[name]]))
    return tuple(dict.fromkeys(address.lower() for address in found if "@" in address))


def _time(headers: Headers) -> datetime | None:
    try:
        at = parsedate_to_datetime(headers.get("date", ""))
        return (at if at.tzinfo else at.replace(tzinfo=UTC)).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
