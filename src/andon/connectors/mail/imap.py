"""Reads a mailbox by IMAP. Folders are opened read-only, so nothing is marked as read."""

import imaplib
import json
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from imap_tools.errors import ImapToolsError, MailboxLoginError
from imap_tools.mailbox import BaseMailBox, MailBox, MailBoxStartTls, MailBoxUnencrypted
from imap_tools.query import AND, OR, Header

from andon.base.errors import AndonError
from andon.base.mail import Batch, Received
from andon.connectors.mail import keys
from andon.connectors.mail.parsing import LONGEST_BYTES, parse
from andon.connectors.mail.settings import MailSettings, Server
from andon.connectors.mail.smtp import cause

_BATCH = 200
_INBOX = "INBOX"
_SENT_NAMES = ("sent", "sent items", "sent messages", "sent mail")  # for a server that marks no folder as such


@dataclass(frozen=True)
class Imap:
    server: Server
    settings: MailSettings
    now: datetime

    @property
    def name(self) -> str:
        return f"{self.server.user} at {self.server}"

    def read(self, position: str | None) -> Iterator[Batch]:
        places: dict[str, list[int]] = json.loads(position or "{}")  # by folder: its UIDVALIDITY and last UID
        with self._session() as box:
            for folder, is_sent in self._folders(box).items():
                validity = box.folder.status(folder, ["UIDVALIDITY"])["UIDVALIDITY"]
                known, last = places.get(folder, (None, 0))
                uids = self._new(box, folder, last if known == validity else 0)
                for start in range(0, len(uids), _BATCH):
                    some = uids[start : start + _BATCH]
                    places[folder] = [validity, some[-1]]
                    yield Batch(list(self._fetch(box, some, is_sent)), json.dumps(places))

    def holds(self, key: str) -> bool:
        """Whether there is a copy of the mail with this key, or an answer to it."""
        marks = [Header(name, keys.id_prefix(key)) for name in ("Message-ID", "In-Reply-To", "References")]
        with self._session() as box:
            for folder in self._folders(box):
                box.folder.set(folder, readonly=True)
                # A search matches parts of words, so what it finds is read to be sure.
                uids = box.uids(OR(header=[*marks, Header(keys.KEY_HEADER, key)]))
                if uids and any(key in each.keys for each in self._fetch(box, list(map(int, uids[:_BATCH])), False)):
                    return True
        return False

    def folders(self) -> list[str]:
        with self._session() as box:
            return list(self._folders(box))

    def _new(self, box: BaseMailBox, folder: str, last: int) -> list[int]:
        box.folder.set(folder, readonly=True)
        since = self.now.date() - timedelta(days=self.settings.days)
        # A range that starts past the last message still gives that message.
        return sorted(
            uid for uid in map(int, box.uids(f"UID {last + 1}:*" if last else AND(date_gte=since))) if uid > last
        )

    def _fetch(self, box: BaseMailBox, uids: list[int], is_sent: bool) -> Iterator[Received]:
        status, parts = box.client.uid("FETCH", ",".join(map(str, uids)), f"(BODY.PEEK[]<0.{LONGEST_BYTES}>)")
        if status != "OK":
            raise imaplib.IMAP4.error("it would not give the messages")
        for part in parts:
            if isinstance(part, tuple) and (message := parse(part[1], is_sent)):
                yield replace(message, ours=True) if self.settings.is_sender(message.sender) else message

    def _folders(self, box: BaseMailBox) -> dict[str, bool]:
        """Those to read, and whether each holds sent mail."""
        listed = {
            each.name: "\\Sent" in each.flags or each.name.rpartition(each.delim or "/")[2].lower() in _SENT_NAMES
            for each in box.folder.list()
        } | {_INBOX: False}
        if missing := [name for name in self.settings.folders if name not in listed]:
            raise AndonError(
                f"{self.name} has no folder {missing[0]!r}. It has: {', '.join(listed)}.", code="not_set_up"
            )
        chosen = self.settings.folders or [*(name for name, is_sent in listed.items() if is_sent), _INBOX]
        return {name: listed[name] for name in chosen}

    @contextmanager
    def _session(self) -> Iterator[BaseMailBox]:
        user, password = self.server.user or "", self.server.password()
        try:
            box = self._connect()
            try:
                yield (box.login if (user + password).isascii() else box.login_utf8)(user, password, None)
            finally:
                with suppress(OSError, imaplib.IMAP4.error):
                    box.client.logout()
        except MailboxLoginError:
            problem = f"it refused the sign-in. Check {self.server.password_variable}."
        except (OSError, imaplib.IMAP4.error, ImapToolsError) as error:
            problem = cause(error)
        else:
            return
        raise AndonError(f"The mailbox {self.name} cannot be read: {problem}", code="mailbox_unreachable")

    def _connect(self) -> BaseMailBox:
        where = self.server.host, self.server.port, self.settings.timeout_seconds
        if self.server.implicit_tls:
            return MailBox(*where, ssl_context=ssl.create_default_context())
        if self.server.needs_starttls:
            return MailBoxStartTls(*where, ssl_context=ssl.create_default_context())
        return MailBoxUnencrypted(*where)
