"""The templates of the desk's mail. No placeholder reaches a lead's notes, status or other columns."""

import re
from string import Formatter

from andon.base.errors import Fault, InputError, NotFoundError
from andon.desks.sales import documents
from andon.desks.sales.results import Template
from andon.ledger.context import Context
from andon.ledger.records import REAL
from andon.ledger.transaction import Transaction

FOLLOW_UP, REPLY, OUTREACH = "follow_up", "reply", "outreach"
LATE_ORDER = "late_order"
OF_THE_ORDER = ("order", "items", "due", "new_date")  # in that template alone
OF_THE_LEAD = ("greeting", "name", "first_name", "company")
OF_THE_PROFILE = ("our_company", "products", "sender_name", "phone", "website", "closing", "signature")
_LONGEST_SUBJECT, _LONGEST_BODY = 200, 5000
_ENDING = "\n\n{closing}\n{signature}"
DEFAULTS = {
    FOLLOW_UP: Template(
        FOLLOW_UP,
        "Following up from {our_company}\nFollowing up",
        "{greeting}\n\nI wanted to follow up, and ask whether there is anything that we can help you with.\n"
        "We supply {products}.\n\n"
        "If you tell me what you need, and by when, I will come back to you with details. "
        "I am also glad to arrange a short call." + _ENDING,
    ),
    REPLY: Template(
        REPLY,
        "Your message to {our_company}\nYour message",
        "{greeting}\n\nThank you for your message, and for your patience.\n\n"
        "I would like to make sure that you get what you need. Would a short call suit you, "
        "or shall we carry on by mail?" + _ENDING,
    ),
    OUTREACH: Template(
        OUTREACH,
        "Can {our_company} be of help?\nCan we be of help?",
        "{greeting}\n\nI am writing to ask whether we could be of use to you.\n"
        "We supply {products}.\n\n"
        "Would you be open to a short call, to see whether there is a fit? "
        "If a colleague looks after this, I would be grateful for their name." + _ENDING,
    ),
    LATE_ORDER: Template(
        LATE_ORDER,
        "New shipping date for your order {order}",
        "{greeting}\n\nI am sorry to tell you that your order {order}, which was due on {due}, is delayed. "
        "We now expect to ship it on {new_date}.\n\nThis concerns:\n{items}\n\n"
        "If that causes you difficulty, please reply, and we will look at what can be done." + _ENDING,
    ),
}


def read_all(tx: Transaction, sandbox: str = REAL) -> list[Template]:
    return [read(tx, name, sandbox) for name in DEFAULTS]


def read(tx: Transaction, name: str, sandbox: str = REAL) -> Template:
    if name not in DEFAULTS:
        raise NotFoundError(f"There is no template {name!r}. There are: {', '.join(DEFAULTS)}.")
    edited = documents.read(tx, sandbox, f"template.{name}")
    return Template(name, edited["subject"], edited["body"], True) if edited else DEFAULTS[name]


def change(
    context: Context,
    name: str,
    *,
    subject: str | None = None,
    body: str | None = None,
    reset: bool = False,
    sandbox: str = REAL,
) -> Template:
    with context.write() as tx:
        old = read(tx, name, sandbox)
        given = {"subject": old.subject if subject is None else subject, "body": old.body if body is None else body}
        content = {} if reset else {part: re.sub(r"\r\n?", "\n", text).strip() for part, text in given.items()}
        if faults := [fault for part, text in content.items() for fault in _faults(name, part, text)]:
            raise InputError(faults)
        documents.write(tx, sandbox, f"template.{name}", content)
        tx.audit("sales.template_changed", name, sandbox=sandbox)
        return read(tx, name, sandbox)


def placeholders(text: str) -> set[str]:
    """Each as it is written between its braces. Raises ValueError for a brace that is not closed."""
    parts = Formatter().parse(text)
    return {f"{name}{'!' * bool(how)}{':' * bool(form)}" for _, name, form, how in parts if name is not None}


def _faults(template: str, part: str, text: str) -> list[Fault]:
    known = (*OF_THE_LEAD, *OF_THE_PROFILE, *(OF_THE_ORDER if template == LATE_ORDER else ()))
    longest = _LONGEST_SUBJECT if part == "subject" else _LONGEST_BODY
    if not 0 < len(text) <= longest:
        return [Fault(f"The {part} must have from 1 to {longest:,} characters")]
    try:
        unknown = sorted({name for line in text.split("\n") for name in placeholders(line)} - set(known))
    except ValueError:
        return [Fault(f"The {part} has a lone brace", fix="Write {{ or }} for a brace that is meant as text.")]
    return [Fault("is not a placeholder", value=name, fix=f"Use one of: {', '.join(known)}.") for name in unknown]
