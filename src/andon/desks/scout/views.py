"""How Scout's results read in a terminal."""

from andon.base.views import Facts, Heading, Table, Verbatim, View
from andon.desks.scout.results import Initialised, Mutes, Previews, Status


def initialised(result: Initialised) -> View:
    if result.created:
        yield f"Wrote {result.policy_file}. Scout is still off."
        yield "To opt in, set enabled = true, a tenant_id, and a catalog or a memory_url."
    else:
        yield f"{result.policy_file} is already there, and was left as it is."


def previews(result: Previews) -> View:
    none = "unknown without a catalog" if result.listings is None else "nothing"
    rows = [
        (f"{each.title} ({each.proposal})" if each.proposal else none, each.outgoing or "nothing")
        for each in result.previews
    ]
    labels = "Would propose", "A remote search would send"
    if len(rows) == 1:
        yield Facts(list(zip(labels, rows[0], strict=True)))
    else:
        yield Table(["Turn", *labels], [(number, *row) for number, row in enumerate(rows, 1)])


def mutes(result: Mutes) -> View:
    yield f"Muted: {', '.join(result.muted)}." if result.muted else "No listing is muted."


def status(result: Status) -> View:
    yield result.reason
    facts = {
        "Tenant": result.tenant_id,
        "Searches": result.source,
        "Quiet until": result.quiet_until and result.quiet_until.astimezone(),
        "Last problem": result.problem,
        "Muted": ", ".join(result.muted) or None,
        "Outbox": result.outbox if result.proposals else None,
    }
    yield Facts(list(facts.items()))
    if result.sent:
        yield Heading("What left this machine")
        yield Table(["When", "Words"], [(each.at.astimezone(), each.outgoing) for each in result.sent])
    else:
        yield "Nothing has left this machine."
    if result.proposals:
        yield Heading("Proposals")
        rows = [
            (each.at.astimezone(), each.listing_id, each.title, each.shown_by or "not shown")
            for each in result.proposals
        ]
        yield Table(["When", "Listing", "Title", "Shown by"], rows)
        yield Verbatim(f"The latest: {result.proposals[0].deep_link}")
