"""How the sales desk's results read for people."""

from collections.abc import Sequence
from dataclasses import asdict

from andon.base.tables.specs import name_key
from andon.base.views import Facts, Heading, Table, View
from andon.desks.sales import messages
from andon.desks.sales.results import (
    Briefing,
    Event,
    Exported,
    Imported,
    LeadRow,
    Leads,
    OptedOut,
    Profile,
    Run,
    Runs,
    Signals,
    Template,
    Timeline,
    Transcript,
)
from andon.ledger.operations.views import story
from andon.ledger.results import Erased, Handled

_SIMULATED = "Simulated: this is the sample company."


def imported(result: Imported) -> View:
    counts = f"{result.created:,} created, {result.updated:,} updated, {result.unchanged:,} unchanged"
    yield f"Rows of {result.table}: {result.rows:,}. {counts}, {len(result.rejected):,} rejected."
    if result.duplicates:
        yield f"Rows that repeat an earlier row's lead, and were merged into it: {result.duplicates:,}."
    if renamed := [f"{text} as {name}" for text, name in result.columns.items() if name_key(text) != name_key(name)]:
        yield f"Read {', '.join(renamed)}."
    yield from result.notes
    yield Table(["Rejected"], [(str(fault),) for fault in result.rejected], limit=20)
    if result.dry_run:
        yield "This was a dry run: nothing was stored."
    elif result.created or result.updated:
        yield "Next: `andon sales run inbound_sales` drafts the follow-ups that are due."


def exported(result: Exported) -> View:
    yield f"Leads written to {result.written_to}: {result.leads:,}."


def leads(result: Leads) -> View:
    rows = [
        (each.id, each.name, each.company, _address(each), each.status, each.priority, each.last_contact, _score(each))
        for each in result.leads
    ]
    yield from [_SIMULATED] * any(each.simulated for each in result.leads)
    yield Table(["Id", "Name", "Company", "Email", "Status", "Priority", "Last contact", "Score"], rows)
    yield _shown(len(rows), result.offset, result.total) if result.total else "No lead was found."


def lead(result: Timeline) -> View:
    row = result.lead
    yield Heading(row.name or row.company or row.email or row.id)
    yield from [_SIMULATED] * row.simulated
    plain = ("id", "reference", "company", "phone", "source", "status", "priority", "last_contact", "last_reply")
    facts = [(name.replace("_", " ").capitalize(), getattr(row, name)) for name in plain]
    yield Facts(
        [*facts, ("Email", _address(row)), ("Notes", result.notes), *result.fields.items(), ("Score", _score(row))]
    )
    yield from result.reasons
    yield _events(result.events)


def transcript(result: Transcript) -> View:
    yield Heading(f"Conversation {result.name}")
    yield from [_SIMULATED] * result.simulated
    yield Facts(
        [("Lead", result.lead), ("Needs a review", result.needs_review), ("Waiting since", result.waiting_since)]
    )
    yield from result.reasons
    yield Table(["When", "Who", "Text"], [(each.at, each.kind, each.text) for each in result.turns])


def opted_out(result: OptedOut) -> View:
    yield f"{result.lead or 'That address'} gets no more mail, even if it is imported again."


def erased(result: Erased) -> View:
    yield "The lead and their conversations are erased. An opt-out, if they had one, still holds."
    yield Facts([("Proposals blanked", result.proposals), ("Signals blanked", result.signals)])


def run(result: Run) -> View:
    if result.briefing:
        yield from briefing(result.briefing)
        return
    yield from [_SIMULATED] * result.simulated
    signals = f"Signals raised: {result.signals_created:,}, resolved: {result.signals_resolved:,}."
    yield f"{signals} Proposals made: {result.proposals_created:,}."
    yield from result.notes
    if messages.NO_PROFILE() in result.notes:
        yield "To see its fields: andon sales profile"
    yield Table(["Segment", "Leads to reach", "Drafted"], [(b.segment, b.leads, b.drafted) for b in result.batches])
    if result.proposals_created:
        yield "Nothing is sent yet. `andon inbox` lists what waits for a decision."
    elif not (result.signals_created or result.signals_resolved or result.notes):
        yield "Nothing is due. `andon sales leads` lists the leads, and `andon sales import FILE` adds some."


def signals(result: Signals) -> View:
    rows = [
        (each.kind, each.lead or each.conversation, " ".join([f"{each.title}.", *map(str, each.reasons)]))
        for each in result.signals
    ]
    yield from [_SIMULATED] * any(each.simulated for each in result.signals)
    yield Table(["Kind", "About", "Signal"], rows)
    yield _shown(len(rows), result.offset, result.total) if result.total else "Nothing needs attention."


def briefing(result: Briefing) -> View:
    yield Heading(f"Briefing of {result.at:%Y-%m-%d}")
    yield from [_SIMULATED] * result.simulated
    yield result.summary
    for each in result.stories:
        yield from story(each)
    for title, points in (
        ("Priorities", result.priorities),
        ("Risks", result.risks),
        ("Pending approvals", result.pending),
        (f"Changes since {result.since:%Y-%m-%d %H:%M} UTC", result.changes),
        ("Next actions", result.next_actions),
    ):
        rows = [
            (f"{'Simulated: ' * (each.simulated > result.simulated)}{each.text}", each.desk, each.id) for each in points
        ]
        yield Table([title, "Desk", "Id"], rows)


def runs(result: Runs) -> View:
    rows = [(r.id, r.at, r.workflow, r.actor, r.signals_created, r.proposals_created) for r in result.runs]
    yield Table(["Id", "When", "Workflow", "By", "Signals", "Proposals"], rows) if rows else "No workflow has run yet."


def proposed(result: Handled) -> View:
    yield f"{result.id} is {result.status}, with {result.risk} risk: {result.title}. `andon show {result.id}` shows it."


def profile(result: Profile) -> View:
    yield Facts([(name, text or "(not set)") for name, text in asdict(result).items()])


def template(result: Template) -> View:
    yield Facts([("Subject", line) for line in result.subject.split("\n")])
    yield from (line or " " for line in result.body.split("\n"))


def _events(events: Sequence[Event]) -> Table:
    rows = [(each.at, each.kind, each.text, each.status, each.id) for each in events]
    return Table(["When", "What", "Text", "Status", "Id"], rows, limit=50)


def _address(row: LeadRow) -> str | None:
    marks = ["(opted out)"] * row.opted_out + ["(bounced)"] * row.bounced
    return " ".join(filter(None, [row.email, *marks])) or None


def _score(row: LeadRow) -> str | None:
    return None if row.score is None else f"{row.score:.0%}" if row.learned else f"{100 * row.score:.0f} points"


def _shown(count: int, offset: int, total: int) -> str:
    more = f" Add --offset {offset + count} for the next." if offset + count < total else ""
    return f"Shown: {count:,} of {total:,}.{more}"
