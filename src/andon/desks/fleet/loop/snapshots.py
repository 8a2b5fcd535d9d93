"""One execution id pins one stored situation, for every stage and every process."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import delete, insert, select

from andon.base.errors import ConflictError, NotFoundError
from andon.desks.fleet.loop import messages, stored_form
from andon.desks.fleet.loop.schema import snapshots
from andon.desks.fleet.loop.situation import Situation
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.desks.fleet.loop.sources import Reading

KEPT = 50
_OLD = timedelta(hours=1)


def chosen(
    context: Context,
    execution_id: str | None,
    source: str | None,
    logs: Path | None,
    at: datetime | None,
    line: str | None,
) -> Situation:
    """A pinned snapshot is never read again, so `logs` and `at` then have no bearing."""
    if execution_id is None:
        return take(context, source, logs=logs, at=at, line=line)
    situation = pinned(context, execution_id)
    own = {situation.line.line, *(each.machine for each in situation.machines if each.line == situation.line.line)}
    if line is not None and line.strip().casefold() not in map(str.casefold, own):
        raise ConflictError(f"{execution_id} is about {situation.line.line}. Leave out the id to look at another line.")
    if source is not None:
        from andon.desks.fleet.loop.sources import choose

        if choose(context, source).name != situation.source.name:
            raise ConflictError(f"{execution_id} is of the source {situation.source.name}. Leave out one of the two.")
    if at and at.replace(tzinfo=at.tzinfo or situation.at.tzinfo) != situation.at:
        context.caller.warn(f"{execution_id} was taken at {situation.at.isoformat(' ', 'minutes')}, and stays so.")
    return situation


def take(
    context: Context,
    source: str | None = None,
    *,
    logs: Path | None = None,
    at: datetime | None = None,
    line: str | None = None,
    keep: bool = True,
) -> Situation:
    # A pinned stage needs none of the calculation, nor its libraries.
    from andon.desks.fleet.loop import sources

    situation = situation_of(context, sources.read(context, source, at, logs), line, latest=at is None)
    return store(context, situation) if keep else situation


def situation_of(context: Context, reading: "Reading", line: str | None, *, latest: bool = True) -> Situation:
    from andon.desks.fleet.loop import analysis, proposing, terms

    source, floor, snapshot = reading
    situation = analysis.analyse(
        source,
        floor,
        snapshot,
        terms=terms.terms_of(context.settings, snapshot, floor.layout.currency),
        decided=lambda keys: proposing.decided(context, source.sandbox, keys),
        taken_at=context.clock(),
        about=line,
    )
    if latest and source.kind in ("files", "stored") and situation.taken_at - situation.at > _OLD:
        warnings = [messages.OLD_RECORDS(time=situation.at), *situation.data_quality.warnings]
        return replace(situation, data_quality=replace(situation.data_quality, warnings=warnings))
    return situation


def store(context: Context, situation: Situation) -> Situation:
    line = re.sub(r"[^A-Za-z0-9-]+", "-", situation.line.line).strip("-")[:40] or "LINE"
    with context.write() as tx:
        taken = set(tx.db.scalars(select(snapshots.c.execution_id)))
        while not situation.execution_id or situation.execution_id in taken:
            digits = sha256(context.new_id().encode()).hexdigest()[:6]
            situation = replace(situation, execution_id=f"OPT-{line}-{digits}")
        row = {"execution_id": situation.execution_id, "form": stored_form.FORM, "body": stored_form.to_text(situation)}
        tx.db.execute(insert(snapshots), row)
        oldest = select(snapshots.c.seq).order_by(snapshots.c.seq.desc()).offset(KEPT - 1).limit(1)
        tx.db.execute(delete(snapshots).where(snapshots.c.seq < oldest.scalar_subquery()))
    return situation


def pinned(context: Context, execution_id: str) -> Situation:
    """An id that is not known never gets a fresh snapshot, whose numbers would differ under the same name."""
    current = snapshots.c.execution_id == execution_id.strip(), snapshots.c.form == stored_form.FORM
    with context.read() as tx:
        body = tx.db.scalar(select(snapshots.c.body).where(*current))
    if body is None:
        raise NotFoundError(
            f"There is no snapshot {execution_id!r}; the last {KEPT} are kept. Leave out the id to take a new one.",
            code="unknown_execution",
        )
    return stored_form.from_text(body)
