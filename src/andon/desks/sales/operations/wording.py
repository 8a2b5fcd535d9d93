"""What the drafts are made from."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Literal

from andon.base.deferred import Deferred
from andon.base.operations import Access, Input, operation
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.desks.sales.operations import views
    from andon.desks.sales.results import Profile, Template
else:
    views = Deferred("andon.desks.sales.operations.views")


@operation("sales profile", Access.PROPOSE, view=views.profile, route="POST /sales/profile")
def business_profile(
    context: Context, *, set: Annotated[Mapping[str, str] | None, Input("A field to change.", "FIELD=TEXT")] = None
) -> "Profile":
    """Show or change the business profile, which feeds the drafts.

    Its fields are company, products, tone, sender_name, sender_title, phone, website and address.
    """
    from andon.desks.sales import profile

    if set:
        return profile.change(context, set)
    with context.read() as tx:
        return profile.read(tx)


@operation("sales template", Access.PROPOSE, view=views.template, route="POST /sales/templates/{name}")
def template(
    context: Context,
    name: Annotated[Literal["follow_up", "reply", "outreach", "late_order"], Input("The template.")],
    *,
    subject: Annotated[str | None, Input("Its new subject.")] = None,
    body: Annotated[str | None, Input("Its new text.", max_length=5000)] = None,
    reset: Annotated[bool, Input("Go back to Andon's own.")] = False,
) -> "Template":
    """Show or change a template of the drafts."""
    from andon.desks.sales import templates

    if reset or subject is not None or body is not None:
        return templates.change(context, name, subject=subject, body=body, reset=reset)
    with context.read() as tx:
        return templates.read(tx, name)


OPERATIONS = (business_profile, template)
