"""Stored reviews. A task is for one revision of a case and its plant, and has at most two attempts."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import Row, delete, insert, select, update

from andon.base.errors import ConflictError
from andon.base.messages import Message
from andon.desks.supply.cases.records import Case
from andon.desks.supply.review import messages
from andon.desks.supply.review.results import Review, ReviewStatus
from andon.desks.supply.stored import sites
from andon.desks.supply.stored.schema import review_attempts, reviews
from andon.ledger.records import Json
from andon.ledger.transaction import Transaction

LEASE = timedelta(seconds=90)
MOST_ATTEMPTS = 2


def latest(tx: Transaction, case: Case) -> Review | None:
    """The last that succeeded, or else the last."""
    succeeded = (review_attempts.c.status == ReviewStatus.SUCCEEDED.value).desc()
    query = select(review_attempts.c.task_id).join(reviews).where(reviews.c.case_id == case.id)
    id = tx.db.scalar(query.order_by(succeeded, review_attempts.c.seq.desc()).limit(1))
    return report(tx, case, id) if id else None


def find(tx: Transaction, case: Case, plant_revision: int) -> Review | None:
    same = reviews.c.case_id == case.id, reviews.c.revision == case.revision, reviews.c.plant_revision == plant_revision
    id = tx.db.scalar(select(reviews.c.id).where(*same))
    return report(tx, case, id) if id else None


def refuse_if_spent(task: Review | None) -> None:
    if task and task.status is ReviewStatus.RUNNING:
        raise ConflictError(
            f"Case {task.case_id} is being reviewed. See `andon supply case {task.case_id}` in a minute.",
            code="review_running",
        )
    if task and task.attempts >= MOST_ATTEMPTS:
        raise ConflictError(
            f"Both attempts to review revision {task.revision} of case {task.case_id} are used. {task.problem} "
            "The case can go on without a review.",
            code="attempts_exhausted",
        )


def begin(tx: Transaction, case: Case, plant_revision: int, computed: Json, model: str) -> tuple[str, str]:
    """The ids of the task and of a new attempt."""
    task = find(tx, case, plant_revision)
    refuse_if_spent(task)
    if task and task.status is ReviewStatus.SUCCEEDED:
        raise ConflictError(f"Case {case.id} has just been reviewed. See `andon supply case {case.id}`.")
    if task and task.task_id:
        id = task.task_id
        tx.db.execute(update(reviews).where(reviews.c.id == id).values(computed=computed))
        for earlier in _attempts(tx, id):
            end(tx, case, earlier.id, ReviewStatus.INTERRUPTED, messages.INTERRUPTED())
    else:
        id = tx.new_id("r", reviews.c.id)
        row = {"case_id": case.id, "revision": case.revision, "plant_revision": plant_revision, "computed": computed}
        tx.db.execute(insert(reviews).values(id=id, **row))
    attempt = tx.new_id("a", review_attempts.c.id)
    running = {"status": ReviewStatus.RUNNING.value, "model": model, "lease_until": tx.now + LEASE}
    tx.db.execute(insert(review_attempts).values(id=attempt, task_id=id, **running))
    tx.audit("review.started", case.id, {"task": id, "attempt": attempt}, subject=case.id, sandbox=case.sandbox)
    return id, attempt


def holds_lease(tx: Transaction, attempt: str) -> bool:
    row = tx.db.execute(select(review_attempts).where(review_attempts.c.id == attempt)).first()
    return row is not None and _status(tx, row) is ReviewStatus.RUNNING


def end(
    tx: Transaction, case: Case, attempt: str, status: ReviewStatus, problem: Message | None, answer: Json | None = None
) -> None:
    """An attempt ends once."""
    running = review_attempts.c.id == attempt, review_attempts.c.status == ReviewStatus.RUNNING.value
    ended = {"status": status.value, "problem": problem and problem.to_record(), "answer": answer}
    if tx.db.execute(update(review_attempts).where(*running).values(ended)).rowcount:
        details = {"attempt": attempt, "status": status.value}
        tx.audit("review.ended", case.id, details, subject=case.id, sandbox=case.sandbox)


def report(tx: Transaction, case: Case, id: str) -> Review:
    task = tx.db.execute(select(reviews).where(reviews.c.id == id)).first()
    if task is None:
        raise ConflictError(f"Case {case.id} was erased during the review.")
    attempts = _attempts(tx, id)
    last = attempts[-1]
    status, answer = _status(tx, last), last.answer or {}
    problem = Message.from_record(last.problem) if last.problem else None
    return Review(
        **computed_fields(task.computed) | ({"summary": answer["summary"]} if answer.get("summary") else {}),
        case_id=case.id,
        task_id=id,
        status=status,
        attempts=len(attempts),
        model=last.model,
        revision=task.revision,
        outdated=(task.revision, task.plant_revision) != (case.revision, sites.get(tx, case.sandbox).revision),
        summary_by_model=bool(answer.get("summary")),
        problem=messages.INTERRUPTED() if status is ReviewStatus.INTERRUPTED else problem,
        evidence_ids=answer.get("evidence_ids", []),
    )


def computed_fields(computed: Json) -> dict[str, Any]:
    evidence = {id: Message.from_record(each) for id, each in computed["evidence"].items()}
    return {**computed, "summary": Message.from_record(computed["summary"]), "evidence": evidence}


def erase(tx: Transaction, case: Case) -> None:
    of_case = reviews.c.case_id == case.id
    tx.db.execute(delete(review_attempts).where(review_attempts.c.task_id.in_(select(reviews.c.id).where(of_case))))
    tx.db.execute(delete(reviews).where(of_case))


def _attempts(tx: Transaction, id: str) -> Sequence[Row[Any]]:
    query = select(review_attempts).where(review_attempts.c.task_id == id).order_by(review_attempts.c.seq)
    return tx.db.execute(query).all()


def _status(tx: Transaction, attempt: Row[Any]) -> ReviewStatus:
    """A process that died wrote nothing, so the clock tells."""
    status = ReviewStatus(attempt.status)
    return ReviewStatus.INTERRUPTED if status is ReviewStatus.RUNNING and attempt.lease_until <= tx.now else status
