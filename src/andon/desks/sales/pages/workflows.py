"""Signals, the workflows and what their drafts are made from, and the briefing."""

from andon.base.errors import NotFoundError
from andon.base.languages import _, _n
from andon.base.listing import Listing
from andon.desks.sales import profile, templates
from andon.desks.sales.operations import workflows as operations
from andon.desks.sales.pages import words
from andon.desks.sales.pages.books import asked_book, book_of
from andon.desks.sales.records import DESK, Lead
from andon.desks.sales.results import Point, Profile
from andon.desks.sales.workflows import briefing, listing, runs
from andon.desks.sales.workflows.wording import Wording
from andon.ledger import signals
from andon.ledger.context import Context
from andon.ledger.pages import Go, Show, Visit, Work
from andon.ledger.transaction import Transaction

_EXAMPLE_ORDER = {
    "order": "SO-1001",
    "items": "- 4 x Pump",
    "due": "Monday 1 March 2027",
    "new_date": "Friday 5 March 2027",
}
_EXAMPLE = Lead._make([None] * len(Lead._fields))._replace(name="Alex Example", company="Example Works")
_RUNS, _BRIEFINGS = 20, 7


def signals_page(context: Context, visit: Visit) -> Show:
    book, kind = asked_book(context, visit), visit.query.get("kind")
    kind = kind if kind in words.SIGNALS else None
    with context.read() as tx:
        found = listing.signal_page(tx, visit.listing(["rank"]), kind=kind, sandbox=book.sandbox)
        counts = {each: listing.count_signals(tx, each, book.sandbox) for each in words.SIGNALS}
    return Show("sales/signals.html", book=book, signals=found, kind=kind, counts=counts, words=words)


def detect(context: Context, visit: Visit) -> Work:
    book = asked_book(context, visit)

    def run(context: Context) -> Go:
        found = operations.signals(context, limit=1, sample=book.simulated)
        toast = _(
            "Signals: {new} new, {resolved} resolved.", new=found.signals_created, resolved=found.signals_resolved
        )
        return Go(book.link("signals"), toast)

    return Work(_("Looking for signals"), run)


def runs_page(context: Context, visit: Visit) -> Show:
    book = asked_book(context, visit)
    with context.read() as tx:
        past = runs.page(tx, visit.listing(["time"], _RUNS), sandbox=book.sandbox)
        latest = {each: runs.page(tx, Listing(size=1), workflow=each, sandbox=book.sandbox) for each in words.WORKFLOWS}
        no_profile = profile.read(tx, book.sandbox) == Profile()
    values = {"latest": latest, "no_profile": no_profile, "has_model": context.model() is not None}
    return Show("sales/workflows.html", book=book, runs=past, words=words, **values)


def run(context: Context, visit: Visit) -> Work:
    book = asked_book(context, visit)

    def work(context: Context) -> Go:
        done = visit.run(operations.run, context, sample=book.simulated)
        if done.briefing:
            return Go(book.link("briefing"))
        if count := done.proposals_created:
            toast = _n("{count} new proposal waits in Today.", "{count} new proposals wait in Today.", count=count)
            return Go(book.link("workflows"), toast)
        return Go(book.link("workflows"), _("There was nothing new to propose."))

    return Work(_("Running the workflow"), work)


def templates_page(context: Context, visit: Visit) -> Show:
    book = asked_book(context, visit)
    with context.read() as tx:
        ours, held = profile.read(tx, book.sandbox), templates.read_all(tx, book.sandbox)
    shown = [(template, Wording(template, ours).letter(_EXAMPLE, _EXAMPLE_ORDER)) for template in held]
    placeholders = (*templates.OF_THE_LEAD, *templates.OF_THE_PROFILE)
    return Show("sales/templates.html", book=book, templates=shown, placeholders=placeholders, words=words)


def change_template(context: Context, visit: Visit) -> Go:
    book, form = asked_book(context, visit), visit.form
    texts = {"subject": form.get("subject"), "body": form.get("body")}
    templates.change(context, visit.path["name"], **texts, reset="reset" in form, sandbox=book.sandbox)
    return Go(book.link("workflows/templates"), _("Saved. The next run drafts from it."))


def profile_page(context: Context, visit: Visit) -> Show:
    book = asked_book(context, visit)
    with context.read() as tx:
        ours = profile.read(tx, book.sandbox)
        letter = Wording(templates.read(tx, templates.FOLLOW_UP, book.sandbox), ours).letter(_EXAMPLE)
    return Show("sales/profile.html", book=book, profile=ours, letter=letter, longest=profile.LONGEST)


def change_profile(context: Context, visit: Visit) -> Go:
    book = asked_book(context, visit)
    profile.change(context, {name: text for name, text in visit.form.items() if name in profile.FIELDS}, book.sandbox)
    return Go(book.link("workflows/profile"), _("Saved. The next run drafts from it."))


def briefing_page(context: Context, visit: Visit) -> Show:
    book, id = asked_book(context, visit), visit.path.get("id")
    with context.read() as tx:
        kept = briefing.read(tx, id, book.sandbox) if (id or "").isprintable() else None
        if id and not kept:
            raise NotFoundError(visit.language.say(_("There is no such briefing.")))
        book = book_of(tx, simulated=kept.simulated) if kept else book
        earlier = runs.page(tx, visit.listing(["time"], _BRIEFINGS), workflow=runs.BRIEFING, sandbox=book.sandbox)
        sections = (kept.priorities, kept.risks, kept.pending, kept.changes, kept.next_actions) if kept else ()
        links = {point.id: _link(tx, point) for points in sections for point in points if point.id}
    return Show("sales/briefing.html", book=book, briefing=kept, earlier=earlier, links=links)


def _link(tx: Transaction, point: Point) -> str:
    if (id := point.id or "").startswith("p-"):
        return f"/proposals/{id}"
    if point.desk != DESK:
        return f"/{point.desk}"
    signal = signals.get(tx, id)
    conversation = signal.details.get("conversation")
    if signal.resolved_at:
        return "/sales/signals"
    return f"/sales/conversations/{conversation}" if conversation else f"/sales/leads/{signal.subject}"
