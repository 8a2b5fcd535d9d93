import pytest
from sqlalchemy import select

from andon.base.errors import ConflictError, ForbiddenError, InputError
from andon.base.operations import Caller, Face
from andon.ledger import decisions, erasure, execution, people, schema
from andon.ledger.connector import Reach
from andon.ledger.operations.deciding import show
from andon.ledger.roles import Role
from tests.ledger.workshop import PASSWORD


def enrol(shop, **roles):
    people.add(shop.context, "Ann", PASSWORD)
    for name, role in roles.items():
        people.add(shop.signed_in("ann"), name, PASSWORD, role)


def test_the_first_person_is_an_admin_and_only_a_hash_is_kept(shop):
    assert people.add(shop.context, "Ann", PASSWORD, Role.VIEWER).role == "admin"
    with shop.context.read() as tx:
        assert tx.db.scalar(select(schema.people.c.password_hash)).startswith("$argon2id$")


def test_once_someone_is_enrolled_every_decision_needs_an_approvers_password(shop, clock):
    id = shop.propose()
    enrol(shop, vic=Role.VIEWER, bob=Role.APPROVER)
    callers = [shop.context, shop.signed_in("bob", "wrong"), shop.signed_in("eve"), shop.signed_in("vic")]
    for context in callers:
        for decide in (
            lambda c: decisions.approve(c, [id]),
            lambda c: decisions.reject(c, [id], "No"),
            lambda c: decisions.snooze(c, [id], clock()),
            lambda c: decisions.edit(c, id, {"to": "x@example.com"}),
            lambda c: execution.resolve(c, id, happened=True),
        ):
            with pytest.raises(ForbiddenError):
                decide(context)
    decisions.approve(shop.signed_in(" BOB"), [id])
    shown = show(shop.context, id)
    assert shown.approved_by == shown.audit[-1].actor == "bob"


@pytest.mark.parametrize("face", [Face.HERMES, Face.MCP])
def test_an_agent_cannot_decide_even_with_a_password_but_may_execute(shop, face):
    id = shop.propose()
    with pytest.raises(ForbiddenError, match="Only a person"):
        decisions.approve(shop.context.for_caller(Caller(face)), [id])
    enrol(shop)
    with pytest.raises(ForbiddenError, match="Only a person"):
        decisions.approve(shop.context.for_caller(Caller(face, "ann", PASSWORD)), [id])
    decisions.approve(shop.signed_in("ann"), [id])
    assert execution.execute(shop.context.for_caller(Caller(face)), [id])[0].status == "executed"


def test_an_approval_given_with_nobody_enrolled_never_reaches_the_outside(shop):
    shop.post.reach = Reach.OUTSIDE
    id = shop.approved()
    enrol(shop)
    with pytest.raises(ForbiddenError, match="nobody enrolled"):
        execution.execute(shop.context, [id])
    assert shop.post.sent() == []
    decisions.approve(shop.signed_in("ann"), [id])
    assert execution.execute(shop.context, [id])[0].status == "executed"


def test_only_an_admin_manages_people_and_erases(shop):
    enrol(shop, bob=Role.APPROVER)
    for context in (shop.context, shop.signed_in("bob")):
        for manage in (
            lambda c: people.add(c, "eve", PASSWORD),
            lambda c: people.remove(c, "ann"),
            lambda c: people.set_role(c, "bob", Role.ADMIN),
            lambda c: people.set_password(c, "ann", "mine now, thanks"),
            lambda c: erasure.erase(c, "lead-1"),
        ):
            with pytest.raises(ForbiddenError):
                manage(context)


def test_a_person_changes_their_own_password_however_its_accents_are_typed(shop):
    enrol(shop, vic=Role.VIEWER)
    people.set_password(shop.signed_in("vic"), "vic", "m\u1eadt kh\u1ea9u d\u00e0i")
    people.authorise(shop.signed_in("vic", "ma\u0323\u0302t kha\u0302\u0309u da\u0300i"), Role.VIEWER)
    with pytest.raises(ForbiddenError):
        people.authorise(shop.signed_in("vic"), Role.VIEWER)


def test_the_last_admin_stays(shop):
    enrol(shop, bob=Role.APPROVER)
    ann = shop.signed_in("ann")
    for step in (lambda: people.remove(ann, "ann"), lambda: people.set_role(ann, "ann", Role.VIEWER)):
        with pytest.raises(ConflictError, match="only admin"):
            step()


def test_a_removed_person_loses_access_at_once_and_their_name_can_be_erased(shop):
    enrol(shop, bob=Role.APPROVER)
    first, second, bob = shop.propose("a"), shop.propose("b"), shop.signed_in("bob")
    decisions.approve(bob, [first])
    with pytest.raises(ConflictError, match="still enrolled"):
        erasure.erase(shop.signed_in("ann"), bob.person_id)
    people.remove(shop.signed_in("ann"), "bob")
    with pytest.raises(ForbiddenError):
        decisions.approve(bob, [second])
    assert show(shop.context, first).approved_by == "bob"
    erasure.erase(shop.signed_in("ann"), bob.person_id)
    assert show(shop.context, first).approved_by == bob.person_id


def test_unusable_names_and_passwords_are_refused(shop):
    for name, password in [(" ", PASSWORD), ("a\0b", PASSWORD), ("Worker", PASSWORD), ("bob", "short")]:
        with pytest.raises(InputError):
            people.add(shop.context, name, password)
    enrol(shop)
    with pytest.raises(ConflictError, match="already enrolled"):
        people.add(shop.signed_in("ann"), "ANN", PASSWORD)
