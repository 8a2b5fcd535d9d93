"""A notice as it was pasted or received, less its headers and the earlier mail that it quotes."""

import re
from contextlib import suppress
from datetime import date
from email.utils import parsedate_to_datetime
from typing import NamedTuple

from andon.base.quoting import FORWARDED, own_words
from andon.desks.supply.delays import dates

LONGEST = 50_000  # characters that are read of one notice

_HEADER = re.compile(
    r"(?i)\*?(from|von|sent|date|gesendet|datum|subject|betreff|to|an|cc|reply-to|importance|attachments)\*? ?:\*?(.*)"
)
_FIELDS = {"von": "from", "sent": "date", "gesendet": "date", "datum": "date", "betreff": "subject"}
_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_FORWARD_MARK = re.compile(r"(?im)^[- ]*(?:begin )?forwarded message[-: ]*$")
_FROM_LINE = re.compile(r"(?im)^[> ]*\*?(?:from|von)\*? ?:")
_MARKS = re.compile(r"(?m)^> ?")


class Letter(NamedTuple):
    sender: str  # an address, or "" where none is known
    subject: str
    text: str
    written: date | None


def pasted(text: str, today: date, sender: str = "") -> Letter:
    """Headers at its top are read. `sender` takes the place of theirs."""
    headers, body = _headed(re.sub(r"\r\n?", "\n", text))
    subject = headers.get("subject", "")
    letter = Letter(address_in(sender or headers.get("from", "")), subject, body, _written(headers, today))
    return unwrapped(letter, today)


def unwrapped(letter: Letter, today: date) -> Letter:
    """Of a forwarded mail, the mail inside. Its sender stays whoever forwarded it, who may have written anything."""
    text = letter.text[:LONGEST]
    mark = _FORWARD_MARK.search(text)
    inner = _FROM_LINE.search(text, mark.end() if mark else 0) if mark or FORWARDED.match(letter.subject) else None
    if not inner:
        return letter._replace(text=own_words("", text))
    rest = text[inner.start() :]
    headers, body = _headed(_MARKS.sub("", rest) if rest.startswith(">") else rest)
    sender, subject = letter.sender or address_in(headers.get("from", "")), headers.get("subject", letter.subject)
    return Letter(sender, subject, own_words("", body), _written(headers, today) or letter.written)


def address_in(text: str) -> str:
    """The last, since a display name may be made to look like one."""
    return "".join(_ADDRESS.findall(text[:1000])[-1:]).lower()


def _headed(text: str) -> tuple[dict[str, str], str]:
    lines, headers, count = text.strip().split("\n"), {}, 0
    while count < len(lines) and (found := _HEADER.match(lines[count].strip())):
        headers[_FIELDS.get(found[1].lower(), found[1].lower())] = found[2].strip()
        count += 1
    return (headers, "\n".join(lines[count:])) if headers.keys() & {"from", "subject"} else ({}, text)


def _written(headers: dict[str, str], today: date) -> date | None:
    stated = headers.get("date", "")[:100]
    days = next((each.days for each in dates.mentions(stated.lower(), today, None)), ())
    with suppress(ValueError, OverflowError):
        days = days or (parsedate_to_datetime(stated).date(),)
    return days[0] if len(days) == 1 and abs(days[0].year - today.year) < 20 else None
