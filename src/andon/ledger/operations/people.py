"""Enrolling the people who may decide."""

from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.operations import Access, Input, operation
from andon.ledger.context import Context
from andon.ledger.roles import Role

if TYPE_CHECKING:
    from andon.ledger.operations import people_views as views
    from andon.ledger.results import Items, Person, Recoverable
else:
    views = Deferred("andon.ledger.operations.people_views")

Name = Annotated[str, Input("The person's name; case does not matter.", "NAME", max_length=128)]
NewPassword = Annotated[str, Input("Their new password.", secret=True, max_length=1024)]


@operation("people add", Access.DECIDE, view=views.recoverable)
def add(
    context: Context,
    name: Name,
    *,
    role: Annotated[Role, Input("What they may do.")] = Role.APPROVER,
    new_password: NewPassword,
) -> "Recoverable":
    """Enrol a person. From then on, deciding needs a password.

    The first person is an admin and is shown a recovery code. Later ones are added by an admin: with --as and
    --password-stdin, give the admin's password on the first line and the new person's on the second.
    """
    from andon.ledger import people

    return people.add(context, name, new_password, role)


@operation("people list", Access.READ, view=views.people)
def list_people(context: Context) -> "Items[Person]":
    """List who is enrolled, and who was."""
    from andon.ledger import people
    from andon.ledger.results import Items

    with context.read() as tx:
        return Items(people.everyone(tx))


@operation("people role", Access.DECIDE, view=views.person)
def role(context: Context, name: Name, role: Annotated[Role, Input("What they may do.")]) -> "Person":
    """Change a person's role."""
    from andon.ledger import people

    return people.set_role(context, name, role)


@operation("people password", Access.DECIDE, view=views.new_password)
def password(context: Context, name: Name, *, new_password: NewPassword) -> "Person":
    """Change your own password, or as an admin anyone's."""
    from andon.ledger import people

    return people.set_password(context, name, new_password)


@operation("people remove", Access.DECIDE, view=views.person)
def remove(context: Context, name: Name) -> "Person":
    """Take away a person's access. Their name stays on what they did."""
    from andon.ledger import people

    return people.remove(context, name)


@operation("people recovery-code", Access.DECIDE, view=views.recoverable)
def recovery_code(context: Context) -> "Recoverable":
    """Make yourself a new recovery code, in place of the old."""
    from andon.ledger import people

    return people.renew_recovery_code(context)


@operation("people recover", Access.PROPOSE, view=views.recoverable)
def recover(
    context: Context,
    name: Name,
    *,
    recovery_code: Annotated[str, Input("The code that they kept.", secret=True, max_length=128)],
    new_password: NewPassword,
) -> "Recoverable":
    """Replace a forgotten password, with a recovery code.

    The code is used up, and a new one is shown.
    """
    from andon.ledger import people

    return people.recover(context, name, recovery_code, new_password)
