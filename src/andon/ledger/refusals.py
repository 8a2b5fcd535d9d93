"""The refusals that deciding and executing share."""

from collections.abc import Sequence

from andon.base.errors import AndonError, ConflictError
from andon.ledger.records import Proposal, Status

_NAMED_BY_STATUS = (Status.STALE, Status.EXPIRED)


def wrong_status(proposal: Proposal, participle: str) -> ConflictError:
    message = f"{proposal.id} is {proposal.status}, so it cannot be {participle}."
    if proposal.status is Status.PENDING:
        return ConflictError(f"{message} A person must first run `andon approve {proposal.id}`.", code="not_approved")
    code = proposal.status.value if proposal.status in _NAMED_BY_STATUS else None
    return ConflictError(f"{message} {proposal.note}" if proposal.note else message, code=code)


def combined(refusals: Sequence[AndonError], last_line: str | None = None) -> AndonError:
    """One refusal that lists them all, with the first one's code."""
    first = refusals[0]
    lines = dict.fromkeys(map(str, refusals))
    first.args = ("\n".join([*lines, last_line] if last_line else lines),)
    return first
