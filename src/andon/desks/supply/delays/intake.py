"""From pasted text and from mail to proposals. Nothing here changes a date."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from andon.base.errors import AndonError, Fault, InputError
from andon.base.mail import Mailbox, Nature, Received
from andon.base.models import ModelError
from andon.base.settings import SETTINGS_FILE
from andon.desks.supply.chain.stops import site_for
from andon.desks.supply.delays import letters, messages, pointing, proposing, reading, senders
from andon.desks.supply.delays.kinds import READ_NOTICE
from andon.desks.supply.delays.letters import Letter
from andon.desks.supply.delays.passages import Index, OpenLine
from andon.desks.supply.delays.reading import Reading
from andon.desks.supply.delays.results import Notices, Unsettled
from andon.desks.supply.stored import sites
from andon.desks.supply.stored.current import StoredPlant, stored_plant
from andon.desks.supply.stored.sites import DESK
from andon.ledger import post, proposals
from andon.ledger.context import Context
from andon.ledger.records import REAL, SAMPLE, Draft, Risk
from andon.ledger.transaction import Transaction

_STILL_NEWS = timedelta(days=30)
_AWAY = re.compile(r"(?i)out of (?:the )?office|automatic reply|auto.?reply|abwesen|automatische antwort")


def paste(context: Context, text: str, *, sender: str = "", sandbox: str = REAL, use_model: bool = False) -> Notices:
    if not text.strip():
        raise InputError([Fault("The notice is empty")])
    if sender and not letters.address_in(sender):
        raise InputError([Fault("is not a mail address", value=sender)])
    with context.read() as tx:
        site = (site_for(tx, sandbox) if sandbox == SAMPLE else None) or sites.get(tx, sandbox)
    intake = _Intake(context, site.sandbox)
    letter = letters.pasted(text, intake.today, sender)
    found = intake.read(letter)
    if use_model:
        intake.ask_model(letter, found)
    with context.write() as tx:
        intake.propose(tx, letter, found, _digest(" ".join(letter.text.split())))
    intake.result.notes += [messages.UNCHANGED(po=po) for po in dict.fromkeys(found.unchanged)]
    intake.result.messages = 1
    return intake.result


def read_mail(context: Context, file: Path | None) -> Notices:
    """A file that is named is read whole, and the mailboxes in the settings from where they were left."""
    office = post.post_office(context)
    if not (mailboxes := [office.file(file)] if file else office.mailboxes()):
        message = f"No mailbox is set up. Name a saved mail, or set imap_url under [mail] in {SETTINGS_FILE}."
        raise AndonError(message, code="not_set_up")
    with context.read() as tx:
        sites.get(tx, REAL)
    return read_mailboxes(context, mailboxes, whole=file is not None)


def read_mailboxes(context: Context, mailboxes: Sequence[Mailbox], *, whole: bool = False) -> Notices:
    intake = _Intake(context, REAL)

    def take(tx: Transaction, received: list[Received]) -> None:
        intake.result.messages += len(received)
        for each in received:
            is_news = whole or each.at is None or tx.now - each.at < _STILL_NEWS
            if is_news and not each.ours and each.nature is not Nature.BOUNCE and not _AWAY.search(each.subject):
                intake.receive(tx, each)

    for mailbox in mailboxes:
        post.read(context, DESK, mailbox, take, again=whole)
    return intake.result


class _Intake:
    """The plant is loaded when the first notice needs it."""

    def __init__(self, context: Context, sandbox: str) -> None:
        self._context, self._sandbox = context, sandbox
        self.result = Notices(simulated=sandbox != REAL)

    @cached_property
    def _stored(self) -> StoredPlant:
        return stored_plant(self._context, self._sandbox)

    @cached_property
    def today(self) -> date:
        return self._stored.plant.moment(self._stored.plant.now).date()

    @cached_property
    def _index(self) -> Index:
        plant = self._stored.plant
        lines, items = plant.purchase_orders, plant.items
        columns = lines.po, items.id[lines.item], items.name[lines.item], lines.expected, lines.promised
        rows = zip(*(each.tolist() for each in columns), strict=True)
        return Index([OpenLine(po, item, name, plant.day(at), plant.day(first)) for po, item, name, at, first in rows])

    @cached_property
    def _date_order(self) -> str | None:
        return self._stored.tables.settings.stated.get("date_order")

    def read(self, letter: Letter) -> Reading:
        return reading.read(letter, self._index, self.today, self._date_order)

    def ask_model(self, letter: Letter, found: Reading) -> None:
        try:
            if model := self._context.model():
                pointing.settle_doubts(model, letter, self._index, self.today, self._date_order, found)
            else:
                self.result.notes.append(messages.NO_MODEL())
        except ModelError as error:
            self.result.notes.append(messages.MODEL_FAILED(error=str(error)))

    def receive(self, tx: Transaction, mail: Received) -> None:
        """The mailbox also holds customers' mail, so a doubt counts only with an open order or a known supplier."""
        plant = self._stored.plant
        written = mail.at.astimezone(plant.zone).date() if mail.at and 1971 < mail.at.year < 2100 else None
        letter = letters.unwrapped(Letter(mail.sender, mail.subject, mail.text, written), self.today)
        found = self.read(letter)
        theirs = any(senders.matches(mail.sender, known) for known in plant.suppliers.email.tolist())
        if not (found.alarming and (found.named or theirs)):
            found.doubts = []
        if not (found.alarming or theirs):
            found.changes = []
        self.propose(tx, letter, found, _digest(mail.id))
        if found.doubts:
            proposals.propose(tx, [_to_read(letter, found, _digest(mail.id))])

    def propose(self, tx: Transaction, letter: Letter, found: Reading, source: str) -> None:
        for change in found.changes:
            self.result.proposals.append(proposing.propose(tx, self._stored, letter, change, source))
        self.result.unclear += [Unsettled(*each) for each in found.doubts]


def _to_read(letter: Letter, found: Reading, source: str) -> Draft:
    quotes = list(dict.fromkeys(each.quote for each in found.doubts if each.quote)) or [letter.text[:400]]
    evidence = [
        *(each.reason for each in found.doubts[:20]),
        *(messages.QUOTE(text=quote) for quote in quotes[:5] if quote),
        *[messages.SUBJECT(text=letter.subject[:200])] * bool(letter.subject),
    ]
    return Draft(
        desk=DESK,
        kind=READ_NOTICE,
        key=f"notice:{source}",
        title=messages.READ(sender=letter.sender),
        payload={"sender": letter.sender},
        evidence=evidence,
        risk=Risk.MEDIUM,
    )


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]
