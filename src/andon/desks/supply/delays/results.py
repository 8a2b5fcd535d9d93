"""What reading notices answers. The field names are the JSON's."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from andon.base.messages import Message
from andon.base.views import Heading, Table, View


@dataclass(frozen=True, slots=True)
class MovedLine:
    item: str
    was: datetime
    arrives: datetime


@dataclass(frozen=True, kw_only=True)
class ProposedDate:
    id: str  # the proposal's
    status: str
    po: str
    lines: Sequence[MovedLine]
    sender_flagged: bool
    evidence: Sequence[Message]


@dataclass(frozen=True, slots=True)
class Unsettled:
    po: str | None
    reason: Message
    quote: str | None


@dataclass(kw_only=True)
class Notices:
    simulated: bool
    messages: int = 0  # that were read
    proposals: list[ProposedDate] = field(default_factory=list)
    unclear: list[Unsettled] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)


def notices_view(result: Notices) -> View:
    for each in result.proposals:
        yield Heading(f"{'[simulated] ' * result.simulated}{each.po}: {each.id}, {each.status}")
        yield Table(["Item", "Was", "Arrives"], [(line.item, line.was, line.arrives) for line in each.lines], limit=20)
        yield from each.evidence
    if result.unclear:
        yield Heading("Not understood")
        yield from (each.reason for each in result.unclear)
        yield 'Once you know, say it plainly: andon supply notice "PO NUMBER is delayed to YYYY-MM-DD"'
    yield from result.notes
    if waiting := [each.id for each in result.proposals if each.status == "pending"]:
        yield f"Nothing has changed yet. To confirm: andon approve {' '.join(waiting)}"
    elif not (result.proposals or result.unclear or result.notes):
        yield f"Messages read: {result.messages:,}. None announces a delay."
