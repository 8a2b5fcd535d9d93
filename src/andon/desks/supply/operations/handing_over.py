"""A case's plan and its orders as files, for those who work outside Andon."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.errors import ConflictError, NotFoundError
from andon.base.operations import Access, Input, operation
from andon.desks.supply.operations.inputs import CaseId
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.desks.supply.operations import views
    from andon.desks.supply.operations.views import Written
else:
    views = Deferred("andon.desks.supply.operations.views")


@operation("supply export", Access.READ, view=views.written)
def export(
    context: Context,
    id: CaseId,
    *,
    out: Annotated[Path, Input("A folder, or a workbook ending in .xlsx.", "DIR", writes=True)],
    option: Annotated[str | None, Input("Without it, the approved or the recommended one.")] = None,
) -> "Written":
    """Write a case's plan, as it stands on today's plant."""
    from andon.desks.supply.cases import freshness, records
    from andon.desks.supply.operations.views import Written
    from andon.desks.supply.plan_files import write_plan
    from andon.desks.supply.stored.choices import find_choices

    with context.read() as tx:
        case = records.get(tx, id)
        option, plant = option or case.selected or case.recommended, freshness.plant_of(tx, case).plant
        approvable = [each["id"] for each in records.summaries(tx, case) if each["approvable"]]
        if option not in approvable:
            those = ", ".join(approvable) or "none yet"
            raise NotFoundError(f"Only an option that can be approved has a plan. Case {case.id} has {those}.")
        if option == case.selected:
            choices = freshness.choices_left(tx, case, plant, option)
        else:
            choices = find_choices(plant, records.plan_of(tx, case, option)["choices"])
    write_plan(plant, freshness.plan_again(plant, choices), out)
    return Written(out, bool(case.sandbox))


@operation("supply order-file", Access.READ, view=views.written)
def order_file(
    context: Context,
    action: Annotated[str, Input("The action's id.", max_length=128)],
    *,
    out: Annotated[Path, Input("The folder to put it in.", "DIR", writes=True)],
) -> "Written":
    """Write another copy of the file of a placed order."""
    from andon.desks.supply.operations.views import Written
    from andon.desks.supply.stored.document_files import file_name, write_document
    from andon.desks.supply.stored.sites import DESK
    from andon.ledger import actions, proposals
    from andon.ledger.records import ActionStatus

    with context.read() as tx:
        proposal = proposals.get(tx, action.rpartition("-")[0])
        found = next((each for each in actions.of(tx, proposal) if each.id == action and each.effect.payload), None)
    if found is None or proposal.desk != DESK:
        raise NotFoundError(f"There is no supply action {action!r}. `andon supply case ID` lists a case's.")
    if found.status is not ActionStatus.EXECUTED:
        raise ConflictError(f"{action} is {found.status}. It has a file only once it has been executed.")
    write_document(found, path := out / file_name(found))
    return Written(path, bool(found.sandbox))


OPERATIONS = (export, order_file)
