"""Brings mail, contacts and sheets from outside into the desk."""

import csv
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from andon.base.errors import AndonError
from andon.base.mail import Mailbox, Nature, Received
from andon.base.settings import SETTINGS_FILE
from andon.desks.sales.records import DESK, Mail
from andon.desks.sales.results import Imported, Recorded
from andon.desks.sales.sending.bridge import Sources
from andon.desks.sales.sending.drafts import HUBSPOT
from andon.ledger import post
from andon.ledger.context import Context
from andon.ledger.transaction import Transaction


def mail(context: Context, file: Path | None = None, *, again: bool = False) -> Recorded:
    """A file that is named is read whole. The mailboxes in the settings are read on from where they were left."""
    office = post.post_office(context)
    if not (mailboxes := [office.file(file)] if file else office.mailboxes()):
        message = f"No mailbox is set up. Name an mbox file, or set imap_url under [mail] in {SETTINGS_FILE}."
        raise AndonError(message, code="not_set_up")
    return _read(context, mailboxes, again=again or file is not None)


def new_mail(context: Context) -> None:
    _read(context, post.post_office(context).mailboxes())


def catch_up(context: Context) -> None:
    try:
        new_mail(context)
    except AndonError as error:
        message = f"No mail was sent, since replies and opt-outs cannot be checked. {error}"
        raise AndonError(message, code=error.code) from None


def contacts(context: Context, *, dry_run: bool) -> Imported:
    from andon.desks.sales.leads.importing import import_contacts

    return import_contacts(context, list(_sources(context).contacts()), "HubSpot", dry_run=dry_run)


def sheet(context: Context, link: str, tab: str | None, *, dry_run: bool) -> Imported:
    """By way of a file, so that a title above the header, and all else, is read as in any other table."""
    from andon.desks.sales.leads.importing import import_file

    cells = _sources(context).cells(link, tab)
    width = max(map(len, cells), default=0)
    with TemporaryDirectory() as folder:
        path = Path(folder) / "Google Sheet.csv"
        with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows(row + [""] * (width - len(row)) for row in cells)
        return import_file(context, path, dry_run=dry_run)


def _sources(context: Context) -> Sources:
    return cast(Sources, context.connector(HUBSPOT))


def _read(context: Context, mailboxes: Sequence[Mailbox], *, again: bool = False) -> Recorded:
    from andon.desks.sales.conversations.mail import record_mail

    totals = Counter[str]()

    def take(tx: Transaction, messages: list[Received]) -> None:
        counts = asdict(record_mail(tx, [_as_recorded(tx, each) for each in messages]))
        totals.update(counts)
        if counts["recorded"] or counts["opt_outs"]:
            tx.audit("sales.mail_read", "", counts)

    for mailbox in mailboxes:
        post.read(context, DESK, mailbox, take, again=again)
    return Recorded(**{each.name: totals[each.name] for each in fields(Recorded)})


def _as_recorded(tx: Transaction, message: Received) -> Mail:
    return Mail(
        message.id,
        message.sender,
        message.recipients,
        message.at or tx.now,
        message.subject,
        message.text,
        outgoing=message.ours,
        automatic=message.nature is not Nature.PERSONAL,
        bounced=message.failed,
    )
