"""The chat accounts through which enrolled people may approve and reject."""

import re

from sqlalchemy import delete, insert, select

from andon.base.errors import ConflictError, Fault, InputError, NotFoundError
from andon.ledger import people, schema
from andon.ledger.context import Context
from andon.ledger.results import ChatAccount
from andon.ledger.roles import Role
from andon.ledger.schema import chat_accounts
from andon.ledger.transaction import Transaction

# On these a sender's name is whatever the message claims, or is a program's.
_UNPROVEN = frozenset({"api_server", "email", "homeassistant", "irc", "msgraph_webhook", "ntfy", "sms", "webhook"})


def link(context: Context, name: str, account: str) -> ChatAccount:
    people.authorise(context, Role.ADMIN)
    platform, sender = _parts(account)
    if platform in _UNPROVEN:
        fix = "Link an account on a platform that signs its users in, such as Telegram or Slack."
        raise InputError([Fault("cannot be linked, since anyone could send in that name", value=account, fix=fix)])
    if platform == "telegram" and not sender.isdecimal():
        fix = "Send /ops to the bot, and it tells you the number."
        raise InputError([Fault("is not a Telegram user's number", value=sender, fix=fix)])
    account = f"{platform}:{sender}"
    with people.deciding(context, Role.ADMIN) as tx:
        person, current = people.named(tx, name), holder(tx, account)
        if current is None:
            tx.db.execute(insert(chat_accounts), {"account": account, "person_id": person.id})
            tx.audit("person.linked", person.id, {"account": account})
        elif current != person.id:
            raise ConflictError(f"{account} is linked to {people.name_of(tx, current)}. Unlink it first.")
        return ChatAccount(person.name, account, linked=True)


def unlink(context: Context, name: str, account: str) -> ChatAccount:
    """One's own, or as an admin anyone's."""
    with people.deciding(context, Role.VIEWER) as tx:
        account = ":".join(_parts(account))
        person = people.named(tx, name)
        if person.id != context.person_id:
            people.authorise(context, Role.ADMIN)
        if holder(tx, account) != person.id:
            raise NotFoundError(f"{account} is not linked to {person.name}. `andon people links` shows what is.")
        tx.db.execute(delete(chat_accounts).where(chat_accounts.c.account == account))
        tx.audit("person.unlinked", person.id, {"account": account})
        return ChatAccount(person.name, account, linked=False)


def holder(tx: Transaction, account: str) -> str | None:
    """The id of the person whose account it is."""
    id: str | None = tx.db.scalar(select(chat_accounts.c.person_id).where(chat_accounts.c.account == account))
    return id


def linked(tx: Transaction) -> list[ChatAccount]:
    columns = schema.people.c.name, chat_accounts.c.account
    rows = tx.db.execute(select(*columns).join_from(chat_accounts, schema.people).order_by(*columns))
    return [ChatAccount(name, account, linked=True) for name, account in rows]


def _parts(account: str) -> tuple[str, str]:
    found = re.fullmatch(r"\s*([A-Za-z][\w-]*)\s*:\s*(\S+)\s*", account)
    if not (found and found[2].isprintable()):
        fix = "Write it like telegram:123456789. Send /ops in the chat to see yours."
        raise InputError([Fault("is not a platform and a sender's id", value=account, fix=fix)])
    return found[1].lower(), found[2]
