"""API tokens. A token reads, or also proposes and executes, and is never a person."""

from typing import Any

from sqlalchemy import Row, insert, select, update

from andon.base.errors import ConflictError, Fault, ForbiddenError, InputError, NotFoundError
from andon.base.operations import Access
from andon.ledger import passwords, people, schema
from andon.ledger.context import Context
from andon.ledger.results import IssuedToken, Token
from andon.ledger.roles import Role
from andon.ledger.schema import tokens
from andon.ledger.transaction import Transaction

PREFIX = "andon_"

# A token works for as long as whoever issued it is an admin.
_LIVE = (
    select(tokens, schema.people.c.name.label("issuer"))
    .join_from(tokens, schema.people)
    .where(tokens.c.digest.is_not(None), schema.people.c.login.is_not(None), schema.people.c.role == Role.ADMIN.value)
)


def issue(context: Context, name: str, *, read_only: bool) -> IssuedToken:
    name = name.strip()
    if not (name and name.isprintable()):
        raise InputError([Fault("cannot be a token's name", value=name, fix="Name it after what will use it.")])
    with people.deciding(context, Role.ADMIN) as tx:
        if context.person_id is None:
            raise ForbiddenError(
                "A person issues a token. Run `andon people add NAME` first.", code="enrolment_required"
            )
        if any(each.name == name for each in live(tx)):
            raise ConflictError(f"There is already a token named {name!r}.")
        id, secret = tx.new_id("t", tokens.c.id), f"{PREFIX}{passwords.new_secret()}"
        access = Access.READ if read_only else Access.PROPOSE
        row = {"id": id, "name": name, "access": access.value, "issued_by": tx.actor, "issued_at": tx.now}
        tx.db.execute(insert(tokens), row | {"digest": passwords.digest(secret)})
        tx.audit("token.issued", id, {"access": access})
        return IssuedToken(id, name, access, people.name_of(tx, tx.actor), tx.now, secret)


def revoke(context: Context, name: str) -> Token:
    with people.deciding(context, Role.ADMIN) as tx:
        for token in live(tx):
            if name.strip() in (token.name, token.id):
                tx.db.execute(update(tokens).where(tokens.c.id == token.id).values(digest=None))
                tx.audit("token.revoked", token.id)
                return token
    raise NotFoundError(f"There is no token {name!r}. `andon tokens list` shows them.")


def live(tx: Transaction) -> list[Token]:
    return [_token(row) for row in tx.db.execute(_LIVE.order_by(tokens.c.issued_at, tokens.c.name))]


def find(tx: Transaction, secret: str) -> Token | None:
    row = tx.db.execute(_LIVE.where(tokens.c.digest == passwords.digest(secret))).first()
    return _token(row) if row else None


def _token(row: Row[Any]) -> Token:
    return Token(row.id, row.name, Access(row.access), row.issuer, row.issued_at)
