"""Enrolled people, and the gate that every decision passes."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Row, insert, select, update

from andon.base.errors import ConflictError, Fault, ForbiddenError, InputError, NotFoundError
from andon.ledger.context import Context
from andon.ledger.results import Person
from andon.ledger.roles import Role
from andon.ledger.schema import people
from andon.ledger.transaction import AGENT, UNNAMED, WORKER, Transaction

MIN_PASSWORD_LENGTH = 8
MAX_NAME_LENGTH = 128
_ENROLLED = select(people).where(people.c.login.is_not(None))


def authorise(context: Context, role: Role = Role.APPROVER) -> None:
    """Refuses a caller who may not decide, before any work is done for them."""
    _sign_in(context)
    with context.read() as tx:
        _require(tx, role)


@contextmanager
def deciding(context: Context, role: Role = Role.APPROVER) -> Iterator[Transaction]:
    """The transaction of a person's decision. The slow password check comes before the lock is taken."""
    _sign_in(context)
    with context.write() as tx:
        _require(tx, role)
        yield tx


def anyone_enrolled(tx: Transaction) -> bool:
    return tx.db.execute(_ENROLLED.limit(1)).first() is not None


def everyone(tx: Transaction) -> list[Person]:
    """Those who were removed too, until they are erased."""
    rows = tx.db.execute(select(people).where(people.c.name.is_not(None)).order_by(people.c.added_at, people.c.name))
    return [_person(row) for row in rows]


def name_of(tx: Transaction, actor: str) -> str:
    return tx.db.scalar(select(people.c.name).where(people.c.id == actor)) or actor


def add(context: Context, name: str, password: str, role: Role = Role.APPROVER) -> Person:
    """The first person is an admin, whatever role is asked for."""
    name, login = name.strip(), _login(name)
    if not (login and name.isprintable() and len(name) <= MAX_NAME_LENGTH) or login in (AGENT, WORKER, UNNAMED):
        fix = f"Use up to {MAX_NAME_LENGTH} printable characters, other than {AGENT}, {WORKER} or {UNNAMED}."
        raise InputError([Fault("cannot be a person's name", value=name[:MAX_NAME_LENGTH], fix=fix)])
    authorise(context, Role.ADMIN)
    hashed = _hash(password)
    with deciding(context, Role.ADMIN) as tx:
        if _find(tx, name):
            raise ConflictError(f"{name} is already enrolled. `andon people password` sets a new password.")
        role = role if anyone_enrolled(tx) else Role.ADMIN
        id = tx.new_id("u", people.c.id)
        row = {"id": id, "name": name, "login": login, "role": role.value, "password_hash": hashed, "added_at": tx.now}
        tx.db.execute(insert(people), row)
        tx.audit("person.added", id, {"role": role})
        return Person(id, name, role, tx.now, removed=False)


def remove(context: Context, name: str) -> Person:
    """Their name stays on what they did, until it is erased."""
    with deciding(context, Role.ADMIN) as tx:
        return _change(tx, _get(tx, name), "person.removed", login=None, password_hash=None)


def set_role(context: Context, name: str, role: Role) -> Person:
    with deciding(context, Role.ADMIN) as tx:
        return _change(tx, _get(tx, name), "person.role_changed", role=role.value)


def set_password(context: Context, name: str, password: str) -> Person:
    """One's own, or as an admin anyone's."""
    authorise(context, Role.VIEWER)
    hashed = _hash(password)
    with deciding(context, Role.VIEWER) as tx:
        person = _get(tx, name)
        if person.id != context.person_id:
            _require(tx, Role.ADMIN)
        return _change(tx, person, "person.password_changed", password_hash=hashed)


def erase(tx: Transaction, id: str) -> bool:
    row = tx.db.execute(select(people).where(people.c.id == id)).first()
    if row and row.login:
        raise ConflictError(f"{row.name} is still enrolled. Run `andon people remove` first.")
    tx.db.execute(update(people).where(people.c.id == id).values(name=None))
    return row is not None


def _sign_in(context: Context) -> None:
    caller = context.caller
    if context.person_id or caller.name is None:
        return
    with context.read() as tx:
        _refuse_machines(tx)
        if not anyone_enrolled(tx):
            raise ForbiddenError("Nobody is enrolled here. Leave out --as, or run `andon people add NAME` first.")
        row = _find(tx, caller.name)
    if not _matches(row and row.password_hash, caller.password or "") or row is None:
        raise ForbiddenError("The name or the password is wrong.", code="bad_credentials")
    context.person_id = row.id


def _refuse_machines(tx: Transaction) -> None:
    if tx.actor in (AGENT, WORKER):
        raise ForbiddenError("Only a person can decide this.", code="person_required")


def _require(tx: Transaction, role: Role) -> None:
    _refuse_machines(tx)
    if tx.actor == UNNAMED and not anyone_enrolled(tx):
        return
    row = tx.db.execute(_ENROLLED.where(people.c.id == tx.actor)).first()
    if row is None:
        raise ForbiddenError("Say who is deciding, with --as NAME --password-stdin.", code="sign_in_required")
    if not Role(row.role).covers(role):
        raise ForbiddenError(f"This needs the role {role}, and {row.name} has the role {row.role}.")


def _change(tx: Transaction, person: Row[Any], event: str, **columns: str | None) -> Person:
    tx.db.execute(update(people).where(people.c.id == person.id).values(columns))
    # Without an admin, nobody could be added again; with nobody at all, anyone could decide.
    if tx.db.execute(_ENROLLED.where(people.c.role == Role.ADMIN.value).limit(1)).first() is None:
        raise ConflictError(f"{person.name} is the only admin. Make someone else an admin first.")
    changed = _person(tx.db.execute(select(people).where(people.c.id == person.id)).one())
    tx.audit(event, person.id, {"role": changed.role})
    return changed


def _find(tx: Transaction, name: str) -> Row[Any] | None:
    login = _login(name)
    return tx.db.execute(select(people).where(people.c.login == login)).first() if login.isprintable() else None


def _get(tx: Transaction, name: str) -> Row[Any]:
    if row := _find(tx, name):
        return row
    raise NotFoundError(f"Nobody named {name!r} is enrolled. `andon people list` shows who is.")


def _person(row: Row[Any]) -> Person:
    return Person(row.id, row.name, Role(row.role), row.added_at, removed=row.login is None)


def _login(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _hash(password: str) -> str:
    from argon2 import PasswordHasher

    if len(password) < MIN_PASSWORD_LENGTH:
        raise InputError([Fault(f"A password needs at least {MIN_PASSWORD_LENGTH} characters")])
    return PasswordHasher().hash(_secret(password))


def _matches(hashed: str | None, password: str) -> bool:
    from argon2 import PasswordHasher
    from argon2.exceptions import InvalidHashError, VerificationError

    if hashed is None:
        # An unknown name takes as long to refuse as a wrong password.
        PasswordHasher().hash(_secret(password))
        return False
    try:
        return PasswordHasher().verify(hashed, _secret(password))
    except (InvalidHashError, VerificationError):
        return False


def _secret(password: str) -> bytes:
    """Keyboards differ in how they compose an accented letter."""
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")
