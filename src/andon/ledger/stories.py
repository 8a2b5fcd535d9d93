"""Signals that follow from one another, and the proposals that answer them, told from the first cause on.

A signal names its cause in `caused_by`. One that the proposals of another signal answer too names that one in
`details["answered_with"]`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from sqlalchemy import Row, select

from andon.base.errors import NotFoundError
from andon.base.messages import Message
from andon.ledger import lifecycle
from andon.ledger.messages import MORE_STEPS
from andon.ledger.records import REAL, Proposal, Status
from andon.ledger.results import Story, StoryStep
from andon.ledger.schema import proposals, signals
from andon.ledger.transaction import Transaction
from andon.store.database import batches

BRIEFLY = 3  # effects of one cause, where a story is shown beside other things
_ANSWERED_WITH = signals.c.details["answered_with"].as_string()
_SIGNALS = select(
    *signals.c["id", "seq", "desk", "kind", "sandbox", "title", "caused_by", "raised_at", "resolved_at"],
    _ANSWERED_WITH.label("answered_with"),
)
_PROPOSALS = select(*proposals.c["id", "desk", "kind", "title", "status", "signal_id", "created_at"]).where(
    proposals.c.status.not_in([Status.SUPERSEDED.value, Status.STALE.value, Status.EXPIRED.value])
)
_IS_EFFECT = signals.c.caused_by > ""  # unlike IS NOT NULL, both engines answer this from the index


def unfinished(tx: Transaction) -> list[Story]:
    """Those in which some effect still holds: the real ones first, then the newest."""
    causes = tx.db.scalars(select(signals.c.caused_by).where(_IS_EFFECT, signals.c.resolved_at.is_(None)).distinct())
    roots = sorted(_roots(tx, causes), key=lambda row: (row.sandbox != REAL, -row.seq))
    return [_Tree(tx, root).story(BRIEFLY) for root in roots]


def waiting(tx: Transaction) -> list[Story]:
    """Those that need a person."""
    return [each for each in unfinished(tx) if each.waiting]


def get(tx: Transaction, id: str, most: int | None = None) -> Story:
    """By any of its signals."""
    for root in _roots(tx, [id.strip().lower()] * id.isprintable()):
        return _Tree(tx, root).story(most)
    raise NotFoundError(f"There is no story {id!r}. `andon inbox` shows those that need a person.")


def around(tx: Transaction, proposal: Proposal) -> Story | None:
    """The latest that it is part of."""
    if proposal.signal_id is None:
        return None
    sharing = tx.db.scalars(select(signals.c.id).where(_IS_EFFECT, proposal.signal_id == _ANSWERED_WITH))
    for root in sorted(_roots(tx, [proposal.signal_id, *sharing]), key=lambda row: -row.seq):
        if (tree := _Tree(tx, root)).effects:
            return tree.story(BRIEFLY, proposal.id)
    return None


def _roots(tx: Transaction, ids: Iterable[str | None]) -> list[Row[Any]]:
    seen: dict[str, Any] = {}
    while wanted := sorted({id for id in ids if id and id not in seen}):
        rows = [row for batch in batches(wanted) for row in tx.db.execute(_SIGNALS.where(signals.c.id.in_(batch)))]
        seen.update((row.id, row) for row in rows)
        ids = [row.caused_by for row in rows]
    return [row for row in seen.values() if row.caused_by is None]


class _Tree:
    def __init__(self, tx: Transaction, root: Row[Any]) -> None:
        self._root = root
        self.effects: dict[str, list[Row[Any]]] = defaultdict(list)
        self._answers: dict[str, list[Row[Any]]] = defaultdict(list)
        level = [root]
        while level:
            answered = {id: row.id for row in level for id in (row.answered_with, row.id) if id}
            for batch in batches(list(answered)):
                for row in tx.db.execute(_PROPOSALS.where(proposals.c.signal_id.in_(batch)).order_by(proposals.c.seq)):
                    self._answers[answered[row.signal_id]].append(row)
            causes = (signals.c.caused_by.in_(batch) for batch in batches([row.id for row in level]))
            level = [row for each in causes for row in tx.db.execute(_SIGNALS.where(each).order_by(signals.c.seq))]
            for row in level:
                self.effects[row.caused_by].append(row)

    def story(self, most: int | None, showing: str | None = None) -> Story:
        """With `most`, a cause shows only so many of its effects, and the proposal `showing` is among them."""
        root = self._root
        return Story(
            id=root.id,
            title=Message.from_record(root.title),
            simulated=root.sandbox != REAL,
            began_at=root.raised_at,
            waiting=sum(row.status in lifecycle.OPEN for rows in self._answers.values() for row in rows),
            steps=self._steps(root, 0, most, showing),
        )

    def _steps(self, signal: Row[Any], depth: int, most: int | None, showing: str | None) -> list[StoryStep]:
        told = [self._steps(each, depth + 1, most, showing) for each in self.effects.get(signal.id, ())]
        if most and len(told) > 1:
            # What was overtaken before anyone acted on it is left to the whole story.
            told = [steps for steps in told if _interest(steps, showing) > (False, False, False)] or told[-1:]
        told.sort(key=lambda steps: _interest(steps, showing), reverse=True)
        own = _step(signal, depth, "resolved" if signal.resolved_at else "open")
        steps = [own, *self._answered(signal, depth + 1, most, showing)]
        steps += [step for each in told[:most] for step in each]
        if most and len(told) > most:
            steps.append(replace(told[most][0], id=None, title=MORE_STEPS(count=len(told) - most)))
        return steps

    def _answered(self, signal: Row[Any], depth: int, most: int | None, showing: str | None) -> Iterator[StoryStep]:
        answers = self._answers.get(signal.id, [])
        for row in answers:
            if not most or row.status != Status.WITHDRAWN or row is answers[-1] or row.id == showing:
                yield _step(row, depth, row.status, is_proposal=True)


def _step(row: Row[Any], depth: int, status: str, *, is_proposal: bool = False) -> StoryStep:
    return StoryStep(row.id, row.desk, row.kind, Message.from_record(row.title), status, depth, is_proposal)


def _interest(steps: list[StoryStep], showing: str | None) -> tuple[bool, bool, bool]:
    return (
        showing is not None and any(step.id == showing for step in steps),
        any(step.status in lifecycle.OPEN for step in steps),
        any(step.status in ("open", Status.EXECUTED) for step in steps),
    )
