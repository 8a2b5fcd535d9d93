"""Enrolled people, and the gate that every decision passes."""

import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

from sqlalchemy import Row, bindparam, delete, insert, select, update

from andon.base.errors import ConflictError, Fault, ForbiddenError, InputError, NotFoundError
from andon.base.money import Money
from andon.ledger import passwords
from andon.ledger.context import Context
from andon.ledger.results import Person, Recoverable
from andon.ledger.roles import Role
from andon.ledger.schema import chat_accounts, people, sessions
from andon.ledger.transaction import AGENT, UNNAMED, WORKER, Transaction
from andon.store.prepared import Prepared

MAX_NAME_LENGTH = 128
ENROLLED = select(people).where(people.c.login.is_not(None))
_ANYONE, _BY_ID = Prepared(ENROLLED.limit(1)), Prepared(ENROLLED.where(people.c.id == bindparam("id")))


def authorise(context: Context, role: Role = Role.APPROVER) -> None:
    """Refuses a caller who may not decide, before any work is done for them."""
    identify(context)
    with context.read() as tx:
        _require(tx, role)


@contextmanager
def deciding(context: Context, role: Role = Role.APPROVER) -> Iterator[Transaction]:
    """The transaction of a person's decision. The slow password check comes before the lock is taken."""
    identify(context)
    with context.write() as tx:
        _require(tx, role)
        yield tx


def anyone_enrolled(tx: Transaction) -> bool:
    return _ANYONE.first(tx.db) is not None


def everyone(tx: Transaction) -> list[Person]:
    """Those who were removed too, until they are erased."""
    rows = tx.db.execute(select(people).where(people.c.name.is_not(None)).order_by(people.c.added_at, people.c.name))
    return [from_row(row) for row in rows]


def enrolled(tx: Transaction, id: str) -> Person | None:
    row = _BY_ID.first(tx.db, id=id)
    return from_row(row) if row else None


def name_of(tx: Transaction, actor: str) -> str:
    return tx.db.scalar(select(people.c.name).where(people.c.id == actor)) or actor


def add(context: Context, name: str, password: str, role: Role = Role.APPROVER) -> Recoverable:
    """The first person is an admin, whatever role is asked for. Nobody else could reset them, so they get a code."""
    name, login = name.strip(), login_of(name)
    if not (login and name.isprintable() and len(name) <= MAX_NAME_LENGTH) or login in (AGENT, WORKER, UNNAMED):
        fix = f"Use up to {MAX_NAME_LENGTH} printable characters, other than {AGENT}, {WORKER} or {UNNAMED}."
        raise InputError([Fault("cannot be a person's name", value=name[:MAX_NAME_LENGTH], fix=fix)])
    authorise(context, Role.ADMIN)
    hashed = passwords.hashed(password)
    with deciding(context, Role.ADMIN) as tx:
        if _find(tx, name):
            raise ConflictError(f"{name} is already enrolled. `andon people password` sets a new password.")
        role, code = (role, None) if anyone_enrolled(tx) else (Role.ADMIN, passwords.new_recovery_code())
        id = tx.new_id("u", people.c.id)
        row = {"id": id, "name": name, "login": login, "role": role.value, "password_hash": hashed, "added_at": tx.now}
        tx.db.execute(insert(people), row | {"recovery_digest": code and passwords.recovery_digest(code)})
        tx.audit("person.added", id, {"role": role})
        return _with_code(from_row(named(tx, name)), code)


def remove(context: Context, name: str) -> Person:
    """Their name stays on what they did, until it is erased."""
    with deciding(context, Role.ADMIN) as tx:
        return change(
            tx, named(tx, name), "person.removed", dict.fromkeys(("login", "password_hash", "recovery_digest"))
        )


def set_role(context: Context, name: str, role: Role) -> Person:
    with deciding(context, Role.ADMIN) as tx:
        return change(tx, named(tx, name), "person.role_changed", {"role": role.value})


def set_password(context: Context, name: str, password: str) -> Person:
    """One's own, or as an admin anyone's."""
    authorise(context, Role.VIEWER)
    hashed = passwords.hashed(password)
    with deciding(context, Role.VIEWER) as tx:
        person = named(tx, name)
        if person.id != context.person_id:
            _require(tx, Role.ADMIN)
        return change(tx, person, "person.password_changed", {"password_hash": hashed})


def renew_recovery_code(context: Context) -> Recoverable:
    code = passwords.new_recovery_code()
    with deciding(context, Role.VIEWER) as tx:
        row = _BY_ID.first(tx.db, id=tx.actor)
        if row is None:
            raise ForbiddenError("Nobody is enrolled. Run `andon people add NAME` first.", code="enrolment_required")
        columns = {"recovery_digest": passwords.recovery_digest(code)}
        return _with_code(change(tx, row, "person.recovery_code_changed", columns), code)


def recover(context: Context, name: str, code: str, password: str) -> Recoverable:
    """The code is a second secret of that person's, so being able to run commands is not enough."""
    hashed, next_code = passwords.hashed(password), passwords.new_recovery_code()
    recovering = context.for_caller(context.caller)
    with recovering.write() as tx:
        row = _find(tx, name)
        if row is None or row.recovery_digest != passwords.recovery_digest(code):
            raise ForbiddenError("The name or the recovery code is wrong.", code="bad_recovery_code")
        recovering.person_id = row.id
        columns = {"password_hash": hashed, "recovery_digest": passwords.recovery_digest(next_code)}
        return _with_code(change(tx, row, "person.recovered", columns), next_code)


def erase(tx: Transaction, id: str) -> bool:
    row = tx.db.execute(select(people).where(people.c.id == id)).first()
    if row and row.login:
        raise ConflictError(f"{row.name} is still enrolled. Run `andon people remove` first.")
    tx.db.execute(update(people).where(people.c.id == id).values(name=None))
    return row is not None


def identify(context: Context) -> None:
    """Checks the name and password that the caller claims."""
    caller = context.caller
    if context.person_id or caller.name is None:
        return
    with context.read() as tx:
        _refuse_machines(tx)
        if not anyone_enrolled(tx):
            raise ForbiddenError("Nobody is enrolled here. Leave out --as, or run `andon people add NAME` first.")
        row = _find(tx, caller.name)
    if not passwords.matches(row and row.password_hash, caller.password or "") or row is None:
        raise ForbiddenError("The name or the password is wrong.", code="bad_credentials")
    context.person_id = row.id


def _refuse_machines(tx: Transaction) -> None:
    if tx.actor in (AGENT, WORKER) or tx.context.token_id:
        raise ForbiddenError("Only a person can decide this.", code="person_required")


def _require(tx: Transaction, role: Role) -> None:
    _refuse_machines(tx)
    if tx.actor == UNNAMED and not anyone_enrolled(tx):
        return
    row = _BY_ID.first(tx.db, id=tx.actor)
    if row is None:
        raise ForbiddenError("Say who is deciding, with --as NAME --password-stdin.", code="sign_in_required")
    if not Role(row.role).covers(role):
        raise ForbiddenError(
            f"This needs the role {role}, and {row.name} has the role {row.role}.", code="role_required"
        )


def change(
    tx: Transaction, person: Row[Any], event: str, columns: Mapping[str, Any], details: Mapping[str, Any] | None = None
) -> Person:
    tx.db.execute(update(people).where(people.c.id == person.id).values(dict(columns)))
    if "password_hash" in columns:
        tx.db.execute(delete(sessions).where(sessions.c.person_id == person.id))
    if "login" in columns:
        tx.db.execute(delete(chat_accounts).where(chat_accounts.c.person_id == person.id))
    # Without an admin, nobody could be added again; with nobody at all, anyone could decide.
    if tx.db.execute(ENROLLED.where(people.c.role == Role.ADMIN.value).limit(1)).first() is None:
        raise ConflictError(f"{person.name} is the only admin. Make someone else an admin first.", code="only_admin")
    changed = from_row(tx.db.execute(select(people).where(people.c.id == person.id)).one())
    tx.audit(event, person.id, details or {"role": changed.role})
    return changed


def _find(tx: Transaction, name: str) -> Row[Any] | None:
    login = login_of(name)
    return tx.db.execute(select(people).where(people.c.login == login)).first() if login.isprintable() else None


def named(tx: Transaction, name: str) -> Row[Any]:
    if row := _find(tx, name):
        return row
    raise NotFoundError(f"Nobody named {name!r} is enrolled. `andon people list` shows who is.")


def from_row(row: Row[Any]) -> Person:
    limit = Money(row.limit_minor, row.limit_currency) if row.limit_currency else None
    return Person(row.id, row.name, Role(row.role), row.added_at, row.login is None, limit, row.limit_currency)


def _with_code(person: Person, code: str | None) -> Recoverable:
    return Recoverable(**{each.name: getattr(person, each.name) for each in fields(Person)}, recovery_code=code)


def login_of(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()
