"""How the roster's results read in a terminal."""

from textwrap import shorten

from andon.base.views import Facts, Heading, Table, Verbatim, View
from andon.desks.roster.results import (
    Delegated,
    Inspected,
    Instruction,
    Listing,
    Loaded,
    Refreshed,
    Removed,
    Search,
    Searches,
)

_SHORT = 160


def refreshed(result: Refreshed) -> View:
    rows = [
        (each.source, each.agents, each.added, each.changed, each.removed, len(each.faults)) for each in result.sources
    ]
    yield Table(["Source", "Specialists", "New", "Changed", "Gone", "Not read"], rows)
    if result.total:
        yield f'The roster has {result.total:,} in all. Find one with: andon roster search "what you need done"'
    if result.notice:
        yield result.notice


def removed(result: Removed) -> View:
    yield f"Removed {result.removed:,}. The roster has {result.total:,} left."


def listing(result: Listing) -> View:
    rows = [(each.slug, each.division, each.source) for each in result.specialists]
    yield Table(["Specialist", "Division", "Source"], rows, limit=500)
    sources = [(each.name, each.agents, each.read_at.astimezone(), each.location) for each in result.sources]
    yield Table(["Source", "In use", "Last read", "From"], sources)
    if result.notice:
        yield result.notice


def search(result: Search | Searches) -> View:
    if isinstance(result, Searches):
        best = [(each.results[0].slug if each.results else None, each.confident) for each in result.searches]
        yield Table(["Request", "Best", "Fits"], [(number, *row) for number, row in enumerate(best, 1)])
        yield from {each.notice.id: each.notice for each in result.searches if each.notice}.values()
        return
    if not result.confident:
        yield "Nothing fits well. These are the nearest:" if result.results else "No specialist fits."
    rows = [(each.slug, f"{each.score:.2f}", shorten(each.description, _SHORT)) for each in result.results]
    yield Table(["Specialist", "Score", "Description"], rows)
    if result.notice:
        yield result.notice


def inspected(result: Inspected) -> View:
    yield Heading(result.name)
    about = {"Slug": result.slug, "Division": result.division, "Description": result.description}
    more = {"Manner": result.vibe, "Source": result.source, "File": result.file}
    yield Facts([(label, value) for label, value in (about | more).items() if value])
    if result.body:
        yield Verbatim(result.body)


def loaded(result: Loaded) -> View:
    yield Verbatim(result.prompt)


def delegated(result: Delegated) -> View:
    yield result.next
    yield Verbatim(result.answer or result.prompt or "")


def instruction(result: Instruction) -> View:
    yield Verbatim(result.instruction)
