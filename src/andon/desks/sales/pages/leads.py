"""The list of leads, and one lead."""

from pathlib import Path
from tempfile import TemporaryDirectory

from andon.base.languages import _
from andon.desks.sales.leads import rows, searching, timeline
from andon.desks.sales.operations import leads as operations
from andon.desks.sales.pages import words
from andon.desks.sales.pages.books import asked_book, book_of
from andon.ledger.context import Context
from andon.ledger.pages import Download, Go, Show, Visit, Work

_EVENTS = 50


def list_page(context: Context, visit: Visit) -> Show:
    book, stage = asked_book(context, visit), visit.query.get("stage")
    stage = stage if stage in words.STAGES else None
    with context.read() as tx:
        found = searching.page(tx, visit.listing(searching.SORTS), stage=stage, sandbox=book.sandbox)
    return Show("sales/leads.html", book=book, leads=found, stage=stage, words=words)


def lead_page(context: Context, visit: Visit) -> Show:
    with context.read() as tx:
        known = timeline.of(tx, rows.get(tx, visit.path["id"]))
        book = book_of(tx, simulated=known.lead.simulated)
    events = visit.listing(["time"], _EVENTS).cut(known.events, text=lambda event: str(event.text), keys={})
    return Show("sales/lead.html", book=book, known=known, lead=known.lead, events=events, words=words)


def score(context: Context, visit: Visit) -> Work:
    from andon.desks.sales.workflows import scores

    book = asked_book(context, visit)

    def run(context: Context) -> Go:
        notes = scores.renew(context, book.sandbox)
        return Go(book.link("leads"), "\n".join(map(visit.language.say, notes)) or _("There is no open lead to score."))

    return Work(_("Scoring the leads"), run)


def export(context: Context, visit: Visit) -> Work:
    from andon.desks.sales.leads import exporting

    book = asked_book(context, visit)
    name = f"{'simulated-' * book.simulated}leads.{'xlsx' if visit.form.get('format') == 'xlsx' else 'csv'}"

    def run(context: Context) -> Download:
        with TemporaryDirectory(prefix="andon-") as folder:
            return Download(name, exporting.export(context, Path(folder, name), book.sandbox).written_to.read_bytes())

    return Work(_("Exporting the leads"), run)


def opt_out(context: Context, visit: Visit) -> Go:
    done = operations.opt_out(context, visit.path["id"])
    return Go(f"/sales/leads/{done.lead or ''}".rstrip("/"), _("This lead will get no more mail."))


def erase(context: Context, visit: Visit) -> Go:
    operations.erase(context, visit.path["id"])
    return Go(asked_book(context, visit).link("leads"), _("The lead's personal data is erased."))
