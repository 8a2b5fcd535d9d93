"""One review: the attempt is committed, the model is asked with no transaction open, and the answer is judged."""

from andon.base.errors import ConflictError
from andon.base.models import Model, ModelError, ask
from andon.desks.supply.cases import freshness, records
from andon.desks.supply.cases.records import Case
from andon.desks.supply.recovery.usual import plan_as_usual
from andon.desks.supply.review import evidence, messages, questioning, tasks
from andon.desks.supply.review.evidence import Dossier
from andon.desks.supply.review.questioning import Verdict
from andon.desks.supply.review.results import Review, ReviewStatus
from andon.ledger.context import Context
from andon.ledger.records import Json


def investigate(context: Context, id: str) -> Review:
    with context.read() as tx:
        case = records.get(tx, id)
        stored = freshness.plant_of(tx, case)
        earlier = tasks.find(tx, case, stored.site.revision)
    if earlier and earlier.status is ReviewStatus.SUCCEEDED:
        return earlier
    tasks.refuse_if_spent(earlier)
    if case.state in records.ENDED:
        raise ConflictError(f"Case {case.id} is {case.state}, so there is nothing to review.", code="nothing_to_review")
    plan = plan_as_usual(stored.plant)
    if not plan.orders_late:
        raise ConflictError(f"No order of case {case.id} is late now.", code="nothing_to_review")
    dossier, model = evidence.gather(stored.plant, plan), context.model()
    if model is None:
        return _without_model(case, dossier)
    with context.write() as tx:
        task, attempt = tasks.begin(tx, case, stored.site.revision, _computed(dossier), model.name)
    return _record(context, case.id, task, attempt, _verdict(model, dossier))


def _verdict(model: Model, dossier: Dossier) -> Verdict:
    try:
        return questioning.judge(ask(model, questioning.prompt_for(dossier)), dossier)
    except ModelError as error:
        return Verdict(messages.NO_ANSWER(reason=str(error)))


def _record(context: Context, id: str, task: str, attempt: str, verdict: Verdict) -> Review:
    """Only the caller that waited comes here, so an answer that missed the wait is never stored."""
    with context.write() as tx:
        case = records.get(tx, id)
        if not tasks.holds_lease(tx, attempt):
            tasks.end(tx, case, attempt, ReviewStatus.INTERRUPTED, messages.INTERRUPTED())
        elif tasks.report(tx, case, task).outdated:
            tasks.end(tx, case, attempt, ReviewStatus.STALE, messages.STALE())
        elif verdict.evidence_ids:
            answer = {"summary": verdict.summary, "evidence_ids": list(verdict.evidence_ids)}
            tasks.end(tx, case, attempt, ReviewStatus.SUCCEEDED, verdict.problem, answer)
        else:
            tasks.end(tx, case, attempt, ReviewStatus.FAILED, verdict.problem)
        return tasks.report(tx, case, task)


def _computed(dossier: Dossier) -> Json:
    return {
        "summary": dossier.summary.to_record(),
        "item": dossier.item,
        "shortage_units": dossier.shortage_units,
        "affected_order_ids": dossier.order_ids,
        "evidence": {id: each.to_record() for id, each in dossier.evidence.items()},
    }


def _without_model(case: Case, dossier: Dossier) -> Review:
    return Review(
        **tasks.computed_fields(_computed(dossier)),
        case_id=case.id,
        task_id=None,
        status=ReviewStatus.NO_MODEL,
        attempts=0,
        model=None,
        revision=case.revision,
        outdated=False,
        summary_by_model=False,
        problem=messages.NO_MODEL(),
        evidence_ids=list(dossier.evidence),
    )
