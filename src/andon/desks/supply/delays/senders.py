"""Whether a notice comes from the supplier. Anyone can forge a sender, so a match proves little."""

import re

from andon.base.messages import Message
from andon.desks.supply.delays import messages

# Where anyone can have an address, the domain says nothing of the firm.
_PUBLIC = re.compile(
    r"(gmail|googlemail|outlook|hotmail|live|msn|yahoo|ymail|aol|icloud|me|gmx|web|t-online|orange|wanadoo|free|libero"
    r"|proton|protonmail|mail|yandex|zoho|qq|163|126|sina|naver|comcast|btinternet)(\.[a-z]{2,3}){1,2}"
)


def matches(sender: str, known: str) -> bool:
    """`known` is the suppliers table's cell, which may hold several addresses. A colleague of theirs also counts."""
    domain = sender.rpartition("@")[2]
    for address in re.findall(r"[^\s,;<>]+@[^\s,;<>]+", known.lower()):
        theirs = address.rpartition("@")[2]
        if sender == address or (not _PUBLIC.fullmatch(theirs) and f".{domain}".endswith(f".{theirs}")):
            return True
    return False


def verdict(sender: str, supplier: str, known: str) -> Message:
    if not sender:
        return messages.NO_SENDER()
    if "@" not in known:
        return messages.NO_ADDRESS(sender=sender)
    if matches(sender, known):
        return messages.FROM_SUPPLIER(sender=sender, supplier=supplier)
    return messages.FROM_OTHER(sender=sender, supplier=supplier, known=known)
