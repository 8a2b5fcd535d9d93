"""Where machine data comes in: the user's tables, and how each live feed is doing."""

from pathlib import Path
from tempfile import TemporaryDirectory

from andon.base.errors import AndonError
from andon.base.languages import _, _n
from andon.desks.fleet.operations import logs
from andon.desks.fleet.stored import event_store
from andon.ledger.context import Context
from andon.ledger.pages import Download, Go, Show, Visit, Work


def data_page(context: Context, visit: Visit) -> Show:
    return Show("fleet/data.html", stored=event_store.has_events(context), feeds=logs.feeds(context).feeds)


def template(context: Context, visit: Visit) -> Download:
    with TemporaryDirectory(prefix="andon-") as folder:
        return Download("fleet.xlsx", logs.template(context, Path(folder, "fleet.xlsx")).file.read_bytes())


def receive(context: Context, visit: Visit) -> Work:
    folder = visit.uploads
    if folder is None or not any(folder.iterdir()):
        raise AndonError(visit.language.say(_("Choose a workbook, or the files of your tables.")), code="bad_input")

    def run(context: Context) -> Go:
        done = logs.import_logs(context, folder)
        stored = _n("Stored, with {count} new value.", "Stored, with {count} new values.", count=done.new_records)
        return Go("/fleet/shift?source=stored", stored if done.changed else _("All of it was stored already."))

    return Work(_("Importing your tables"), run)
