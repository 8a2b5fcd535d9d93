"""The connector for `[mail]`. The protocols' libraries load only when mail moves."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from andon.base.errors import AndonError
from andon.base.mail import Mailbox, Outgoing
from andon.base.settings import SETTINGS_FILE
from andon.connectors.mail import keys
from andon.connectors.mail.settings import mail_settings
from andon.ledger.connector import Answer, Done, Reach, Unknown
from andon.ledger.context import Context
from andon.ledger.messages import NO_MAILBOX
from andon.ledger.records import Action


class Office:
    reach = Reach.OUTSIDE
    unique_keys = False

    def __init__(self, context: Context, otherwise: Callable[[], Sequence[Mailbox]] = tuple) -> None:
        """`otherwise` gives the mailboxes to read where `[mail]` names none."""
        self._context, self._otherwise = context, otherwise
        self.settings = mail_settings(context.settings)
        copy = f", with a copy to {self.settings.bcc}" if self.settings.bcc else ""
        self.destination = f"{self.settings.smtp} from {self.settings.address}{copy}" if self.settings.smtp else ""

    def require_ready(self) -> None:
        if self.settings.smtp is None:
            message = f"No mail server is set up. Set smtp_url and sender under [mail] in {SETTINGS_FILE}."
            raise AndonError(message, code="not_set_up")
        if self.settings.smtp.user:
            self.settings.smtp.password()

    def send(self, action: Action, headers: Mapping[str, str] | None = None) -> Answer:
        return self.deliver(Outgoing(key=action.id, headers=headers or {}, **action.effect.payload))

    def deliver(self, mail: Outgoing) -> Answer:
        from andon.connectors.mail import smtp

        self.require_ready()
        assert self.settings.smtp
        return smtp.deliver(self.settings.smtp, self.settings, mail, self._context.clock())

    def look_up(self, action: Action) -> Answer | None:
        from andon.connectors.mail.imap import Imap

        message_id, mailboxes = keys.message_id(action.id, self.settings.address), self._own_mailboxes()
        if not mailboxes:
            return Unknown(NO_MAILBOX(message_id=message_id))
        for mailbox in mailboxes:
            read = (each for batch in mailbox.read(None) for each in batch.messages)
            if mailbox.holds(action.id) if isinstance(mailbox, Imap) else any(action.id in each.keys for each in read):
                return Done(message_id)
        return None

    def mailboxes(self) -> Sequence[Mailbox]:
        return self._own_mailboxes() or self._otherwise()

    def file(self, path: Path) -> Mailbox:
        from andon.connectors.mail.mbox import Mbox

        return Mbox(path)

    def _own_mailboxes(self) -> list[Mailbox]:
        found: list[Mailbox] = []
        if self.settings.imap:
            from andon.connectors.mail.imap import Imap

            found.append(Imap(self.settings.imap, self.settings, self._context.clock()))
        if self.settings.mbox:
            found.append(self.file(self._context.data_dir / Path(self.settings.mbox).expanduser()))
        return found
