"""How the ledger's answers read for people. Times are in this machine's zone."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from andon.base.views import Cell, Facts, Heading, Table, Verbatim, View
from andon.ledger.results import (
    Entry,
    Erased,
    Handled,
    Inbox,
    Items,
    JobRun,
    Listed,
    PolicyVersion,
    Shown,
    Step,
    Story,
    Trail,
)

_NEXT_STEP = {
    "pending": "To decide: andon approve {ids}, or andon reject {ids} --reason TEXT",
    "approved": "Nothing has been sent yet. To send: andon execute {ids}",
    "executing": "If its sender has stopped: andon reconcile {ids}",
    "failed": "To try again: andon execute {ids}",
    "uncertain": "To find out: andon reconcile {ids}. Or look yourself, then: andon resolve ID --happened "
    "(or --did-not-happen)",
}
_IDS_IN_A_HINT = 5
_ROWS, _STORIES = 30, 3
_SEE_JSON = "Add --json to see them all."


def inbox(result: Inbox) -> View:
    which = "proposals" if result.status == "all" else f"{result.status} proposals"
    for each in result.stories[:_STORIES]:
        yield from story(each)
    if others := [each.id for each in result.stories[_STORIES:]]:
        yield f"More stories: {', '.join(others)}. To read one: andon story ID"
    yield from [Heading("All that waits")] * bool(result.stories)
    yield _listing(result.items)
    last = result.offset + len(result.items)
    if not result.items:
        yield f"There are only {result.total:,} {which}." if result.total else f"There are no {which}."
    elif len(result.items) < result.total:
        more = f" Add --offset {last} for the next." if last < result.total else ""
        yield f"{result.offset + 1:,} to {last:,} of {result.total:,} {which}.{more}"
    if result.items and result.status == "pending":
        yield "To see what one would do: andon show ID"
    if others := [f"{n:,} {status}" for status, n in result.waiting.items() if n and status != result.status]:
        yield f"Also {', '.join(others)}. List them with --status."


def story(result: Story) -> View:
    yield Heading(f"{'[simulated] ' * result.simulated}Story {result.id}")
    lines = []
    for step in result.steps:
        standing = f"{step.id}, {step.status}" if step.is_proposal else step.status * (step.status == "resolved")
        title = " ".join(str(step.title).split())
        lines.append(f"{'  ' * step.depth}{step.desk}: {title}{f' ({standing})' * bool(standing)}")
    yield Verbatim("\n".join(lines))


def handled(result: Items[Handled]) -> View:
    if not result.items:
        yield "Nothing is in doubt."
    yield _listing(result.items)
    yield _steps([step for item in result.items for step in item.actions if step.attempts or step.note])
    yield from (f"{item.id}: {item.note}" for item in result.items if item.note and not _told_by_a_step(item))
    yield from _next_steps(result.items)


def shown(result: Shown) -> View:
    yield Heading(_title(result))
    yield Facts(
        [
            ("Proposal", result.id),
            ("Status", _status(result)),
            ("Note", result.note),
            ("Desk", f"{result.desk} ({result.kind})"),
            ("Subject", result.subject),
            ("Cost", result.cost_minor),
            ("Risk", result.risk),
            ("Proposed", local(result.created_at)),
            ("Expires", local(result.expires_at)),
            ("First approval", result.first_approved_by),
            ("Approved", result.approved_by and f"{local(result.approved_at)} by {result.approved_by}"),
            ("Replaces", result.items[1].id if result.total > 1 else None),
        ]
    )
    # A person approves exactly this, so none of it is cut short.
    for step in result.actions:
        yield Heading(step.title)
        standing = [("Action", f"{step.id} ({step.status})"), ("Through", f"{step.connector}: {step.destination}")]
        yield from _data(step.payload, [*standing, ("Reference", step.reference), ("Note", step.note)])
    if result.payload and not result.actions:
        yield from _data(result.payload)
    if result.causes or result.evidence:
        yield Heading("Why")
        yield from (*result.causes, *result.evidence)
    if result.story:
        yield from story(result.story)
    reserved = [{**each, "proposal_id": None} for each in result.reservations]
    records = {"Forecast": result.forecast, "Reserved": reserved, "Outcomes": result.outcomes}
    for title, content in records.items():
        if content:
            yield Heading(title)
            yield from _data(content if isinstance(content, Mapping) else {title: content}, limit=_ROWS)
    yield Heading("History")
    yield _entries(result.audit, limit=_ROWS)
    yield from _next_steps([result])


def trail(result: Trail) -> View:
    if result.intact is None:
        yield _entries(result.items) if result.items else "There are no entries."
    elif not result.intact:
        yield f"The audit trail is NOT intact. {result.problem}"
    else:
        yield "The audit trail is intact."
        yield Facts([("Entries", result.total), ("Last hash", result.head)])


def policy_history(result: Items[PolicyVersion]) -> View:
    rows: list[Sequence[Cell]] = [
        (
            each.desk,
            "simulated" if each.simulated else "real",
            each.version,
            local(each.activated_at),
            each.approved_by,
            each.proposal_id,
            " ".join(map(str, (each.title or "The desk's defaults", *each.evidence))),
        )
        for each in result.items
    ]
    yield Table(["Desk", "Scope", "Version", "Since", "Approved by", "Proposal", "Change"], rows)


def erased(result: Erased) -> View:
    yield "It is erased from the store. Backups, and what was already sent, still hold it."
    yield Facts([("Proposals", result.proposals), ("Signals", result.signals), ("Audit details", result.audit_details)])


def job_runs(result: Items[JobRun]) -> View:
    yield Table(["Job", "Result"], [(run.job, run.error or "done") for run in result.items])


def _listing(items: Sequence[Listed]) -> Table:
    rows = [(item.id, item.desk, _title(item), item.cost_minor, item.risk, _status(item)) for item in items]
    return Table(["Id", "Desk", "Proposal", "Cost", "Risk", "Status"], rows)


def _steps(steps: Sequence[Step]) -> Table:
    # Those that need attention come first, where they are not cut off.
    ordered = sorted(steps, key=lambda step: step.status == "executed")
    rows = [(step.id, step.title, step.status, step.note or step.reference) for step in ordered]
    return Table(["Action", "What", "Status", "Result"], rows, limit=_ROWS, rest=_SEE_JSON)


def _entries(entries: Sequence[Entry], limit: int | None = None) -> Table:
    rows = [
        (each.seq, local(each.at), each.actor, each.event, each.about + (" (simulated)" if each.simulated else ""))
        for each in entries
    ]
    return Table(["Entry", "When", "Who", "What", "About"], rows, limit=limit, rest=_SEE_JSON)


def _next_steps(items: Sequence[Listed]) -> Iterator[str]:
    for status, hint in _NEXT_STEP.items():
        if ids := [item.id for item in items if item.status == status and not item.snoozed_until]:
            yield hint.format(ids=" ".join(ids) if len(ids) <= _IDS_IN_A_HINT else "ID...")


def _data(content: Mapping[str, Any], first: Sequence[tuple[str, Cell]] = (), limit: int | None = None) -> View:
    """A desk's own data: its lists of records as tables, and the rest as labelled values."""
    tables = {
        name: rows
        for name, rows in content.items()
        if isinstance(rows, list) and rows and all(isinstance(row, Mapping) for row in rows)
    }
    # Such as the body of a mail, which a label would run together.
    texts = {name: text for name, text in content.items() if isinstance(text, str) and "\n" in text}
    apart = tables.keys() | texts.keys()
    yield Facts([*first, *((_label(name), _cell(value)) for name, value in content.items() if name not in apart)])
    yield from (f"> {line}" for text in texts.values() for line in text.splitlines())
    for rows in tables.values():
        names = list(dict.fromkeys(name for row in rows for name, value in row.items() if value is not None))
        cells = [[_cell(row.get(name)) for name in names] for row in rows]
        yield Table(list(map(_label, names)), cells, limit=limit, rest=_SEE_JSON)


def _cell(value: Any) -> Cell:
    match value:
        case datetime():
            return local(value)
        case Mapping():
            return "; ".join(f"{_label(name)}: {_cell(part)}" for name, part in value.items())
        case list():
            return ", ".join(str(_cell(part)) for part in value)
    cell: Cell = value
    return cell


def _label(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")


def _told_by_a_step(item: Handled) -> bool:
    return any(step.note == item.note for step in item.actions)


def _title(item: Listed) -> str:
    return f"[simulated] {item.title}" if item.simulated else str(item.title)


def _status(item: Listed) -> str:
    return f"snoozed until {local(item.snoozed_until)}" if item.snoozed_until else item.status


def local(instant: datetime | None) -> str | None:
    return instant.astimezone().strftime("%Y-%m-%d %H:%M") if instant else None
