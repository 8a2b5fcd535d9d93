"""The audit trail, the policy's history and erasure."""

from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.operations import Access, Input, operation
from andon.ledger.context import Context
from andon.ledger.operations import tools

if TYPE_CHECKING:
    from andon.ledger.operations import views
    from andon.ledger.results import Erased, Items, PolicyVersion, Trail
else:
    views = Deferred("andon.ledger.operations.views")


@operation("audit", Access.READ, view=views.trail, route="GET /audit", tool=tools.AUDIT)
def audit(
    context: Context,
    *,
    verify: Annotated[bool, Input("Check that nothing was altered or removed.")] = False,
    expect: Annotated[str | None, Input("Verify, and require this hash from an earlier check.", "HASH")] = None,
    limit: Annotated[int | None, Input("List only the last so many.", "N", minimum=1)] = None,
    before: Annotated[int | None, Input("List only those before this entry.", "NUMBER", minimum=1)] = None,
) -> "Trail":
    """List who did what, or verify the trail."""
    from andon.ledger import inbox

    with context.read() as tx:
        return inbox.trail(tx, verify=verify or bool(expect), expect=expect, limit=limit, before=before)


@operation("policy history", Access.READ, view=views.policy_history, route="GET /policies")
def policy_history(context: Context) -> "Items[PolicyVersion]":
    """List each version of the policy, with its evidence."""
    from andon.ledger import inbox

    with context.read() as tx:
        return inbox.policy_history(tx)


@operation("erase", Access.DECIDE, view=views.erased)
def erase(
    context: Context,
    subject: Annotated[str, Input("A subject as `show` names it, a proposal's id, or a removed person's id.")],
) -> "Erased":
    """Erase what is held about a subject, for good.

    Its open proposals are withdrawn. Ids, amounts, times and statuses remain, and the audit trail stays intact.
    """
    from andon.ledger import erasure

    return erasure.erase(context, subject)
