"""A review as it is returned and shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from andon.base.messages import Message
from andon.base.views import Facts, Heading, View


class ReviewStatus(StrEnum):
    RUNNING = "RUNNING"
    SUCCEEDED = "SUCCEEDED"
    FAILED = "FAILED"
    INTERRUPTED = "INTERRUPTED"  # its lease ran out
    STALE = "STALE"
    NO_MODEL = "NO_MODEL"  # nothing was stored


@dataclass(frozen=True, slots=True, kw_only=True)
class Review:
    """All but `evidence_ids`, and the summary where it is by the model, is computed."""

    case_id: str
    task_id: str | None
    status: ReviewStatus
    mode: str = "bounded_model_task"
    actual_subagent: bool = False
    attempts: int
    model: str | None
    revision: int  # of the case, when its evidence was taken
    outdated: bool  # the case or the plant has changed since
    summary: str | Message
    summary_by_model: bool
    problem: Message | None
    item: str | None  # the part that holds up most orders
    shortage_units: float
    affected_order_ids: Sequence[str]
    evidence_ids: Sequence[str]  # those that the model relied on
    evidence: dict[str, Message]


def review_view(review: Review) -> View:
    yield Heading("Evidence review" + " (the case has changed since)" * review.outdated)
    yield Facts(
        [
            ("Status", review.status),
            ("Model", review.model),
            ("The model's summary" if review.summary_by_model else "Summary", review.summary),
            ("Note", review.problem),
            ("Orders", tuple(review.affected_order_ids)),
            *((f"Evidence {id}", review.evidence[id]) for id in review.evidence_ids),
        ]
    )
