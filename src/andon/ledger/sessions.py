"""Signing in to the control room."""

import math
import threading
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import and_, delete, insert, select

from andon.base.errors import ForbiddenError
from andon.ledger import passwords, people, schema
from andon.ledger.context import Context
from andon.ledger.results import Person
from andon.ledger.schema import sessions, sign_in_failures
from andon.ledger.transaction import Transaction

LIFETIME = timedelta(hours=12)
WINDOW = timedelta(minutes=15)
# The tight limit is for one name from one address, so that a stranger's guesses do not lock its owner out.
TRIES, TRIES_FOR_A_NAME, TRIES_FROM_AN_ADDRESS = 5, 50, 50

# Guesses that arrive together must not all pass the count, nor each take a password hash's memory.
_ONE_AT_A_TIME = threading.Lock()


def sign_in(context: Context, name: str, password: str, address: str) -> str:
    """The secret of a new session."""
    guess = {"login": passwords.digest(people.login_of(name)), "address": passwords.digest(address)}
    signing_in = context.for_caller(replace(context.caller, name=name, password=password))
    with _ONE_AT_A_TIME:
        with context.read() as tx:
            _refuse_guessing(tx, **guess)
        try:
            people.identify(signing_in)
        except ForbiddenError:
            with context.write() as tx:
                tx.db.execute(delete(sign_in_failures).where(sign_in_failures.c.at <= tx.now - WINDOW))
                tx.db.execute(insert(sign_in_failures), guess | {"at": tx.now})
            raise
    secret = passwords.new_secret()
    with signing_in.write() as tx:
        tx.db.execute(delete(sign_in_failures).filter_by(**guess))
        tx.db.execute(delete(sessions).where(sessions.c.expires_at <= tx.now))
        row = {"digest": passwords.digest(secret), "person_id": tx.actor, "expires_at": tx.now + LIFETIME}
        tx.db.execute(insert(sessions), row)
        tx.audit("person.signed_in", tx.actor)
    return secret


def holder(tx: Transaction, secret: str) -> Person | None:
    current = sessions.c.digest == passwords.digest(secret), sessions.c.expires_at > tx.now
    row = tx.db.execute(people.ENROLLED.join_from(schema.people, sessions).where(*current)).first()
    return people.from_row(row) if row else None


def sign_out(context: Context, secret: str) -> None:
    with context.write() as tx:
        tx.db.execute(delete(sessions).where(sessions.c.digest == passwords.digest(secret)))


def _refuse_guessing(tx: Transaction, login: str, address: str) -> None:
    failed = sign_in_failures.c
    for tries, same in (
        (TRIES, and_(failed.login == login, failed.address == address)),
        (TRIES_FOR_A_NAME, failed.login == login),
        (TRIES_FROM_AN_ADDRESS, failed.address == address),
    ):
        recent = select(failed.at).where(same, failed.at > tx.now - WINDOW).order_by(failed.at.desc())
        if oldest := tx.db.scalar(recent.offset(tries - 1).limit(1)):
            minutes = math.ceil((oldest + WINDOW - tx.now) / timedelta(minutes=1))
            raise ForbiddenError(f"Too many wrong passwords. Try again in {minutes} min.", code="throttled")
