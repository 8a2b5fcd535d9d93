"""The buttons of Today. Each runs the operation that the terminal and the API run."""

from collections.abc import Sequence

from andon.base.errors import Fault, InputError
from andon.base.languages import Words, _, _n
from andon.base.operations import Access
from andon.faces.web.pages.describing import card_of
from andon.faces.web.visits import OwnVisit, within_andon
from andon.ledger import execution
from andon.ledger.context import Context
from andon.ledger.operations import deciding
from andon.ledger.pages import Go, Visit, Work, post
from andon.ledger.records import Status
from andon.ledger.results import Handled

_TROUBLE = {
    Status.UNCERTAIN: _("There was no clear answer, so it may or may not have gone out."),
    Status.FAILED: _("It could not be sent."),
    Status.EXECUTING: _("It is still being sent."),
}


@post("/proposals/approve", Access.DECIDE)
def approve(context: Context, visit: OwnVisit) -> Work:
    def run(context: Context) -> Go:
        decided = visit.run(deciding.approve, context).items
        approved = tuple(each.id for each in decided if each.status == Status.APPROVED)
        if approved and "send" in visit.fields:
            return _sent(context, visit, deciding.execute(context, approved).items)
        if approved:
            return _onward(visit, _("Approved. Nothing has been sent yet."))
        return _onward(visit, None if all(each.status == Status.PENDING for each in decided) else _("Approved."))

    return Work(_("Approving"), run, heavy=False)


@post("/proposals/execute")
def execute(context: Context, visit: OwnVisit) -> Work:
    return Work(
        _("Sending"), lambda context: _sent(context, visit, visit.run(deciding.execute, context).items), heavy=False
    )


@post("/proposals/recover")
def recover(context: Context, visit: OwnVisit) -> Work:
    if not visit.fields.get("ids"):
        raise InputError([Fault("Choose what to recover")])
    return Work(_("Recovering"), lambda context: _sent(context, visit, visit.run(deciding.reconcile, context).items))


@post("/proposals/reject", Access.DECIDE)
def reject(context: Context, visit: Visit) -> Go:
    count = len(visit.run(deciding.reject, context).items)
    return _onward(visit, _n("Rejected {count} proposal.", "Rejected {count} proposals.", count=count))


@post("/proposals/snooze", Access.DECIDE)
def snooze(context: Context, visit: Visit) -> Go:
    until = visit.run(deciding.snooze, context).items[0].snoozed_until
    return _onward(visit, _("Snoozed until {time}.", time=until.astimezone()) if until else _("It is back in Today."))


@post("/proposals/{id}/edit", Access.DECIDE)
def edit(context: Context, visit: OwnVisit) -> Work:
    with context.read() as tx:
        proposal = execution.owner(tx, visit.path["id"])
    shown = card_of(visit.room, context, proposal).editable
    changes = dict(visit.form.items() - {(each.name, each.value) for each in shown})
    if not changes:
        raise InputError([Fault(visit.language.say(_("Nothing was changed")))])
    if len(changes) > 1 and (first := next((each for each in shown if each.alone and each.name in changes), None)):
        raise InputError(
            [Fault(visit.language.say(_("Save {field} by itself, then edit the rest", field=first.label)))]
        )

    def run(context: Context) -> Go:
        (new,) = deciding.edit.run(context, {"id": visit.path["id"], "set": changes}).items
        return Go(f"/proposals/{new.id}", _("Changed. The new version needs its own approval."))

    return Work(_("Working out the change"), run)


@post("/proposals/{id}/resolve", Access.DECIDE)
def resolve(context: Context, visit: Visit) -> Go:
    (settled,) = visit.run(deciding.resolve, context, id=visit.path["id"]).items
    return Go(f"/proposals/{settled.id}", _("Your finding is recorded."))


def _sent(context: Context, visit: OwnVisit, items: Sequence[Handled]) -> Go:
    for each in items:
        if each.status != Status.EXECUTED:
            return Go(f"/proposals/{each.id}", _TROUBLE.get(Status(each.status)) or each.note)
    with context.read() as tx:
        done = [execution.owner(tx, each.id) for each in items]
    if any(details.file for each in done for details in card_of(visit.room, context, each).effects):
        return _onward(visit, _("The files are written. Download them from History, and pass them on."))
    return _onward(visit, _n("Carried out {count} proposal.", "Carried out {count} proposals.", count=len(items)))


def _onward(visit: Visit, toast: Words | None) -> Go:
    return Go(within_andon(visit.form.get("then")), toast)


ROUTES = (approve, execute, recover, reject, snooze, edit, resolve)
