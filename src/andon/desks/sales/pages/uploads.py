"""Importing a file: first a dry run, then the real one."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from andon.base.errors import AndonError, InputError, NotFoundError
from andon.base.languages import _
from andon.base.recent import Recent
from andon.desks.sales.operations.leads import import_file
from andon.desks.sales.pages.books import Book, book_of
from andon.desks.sales.results import Imported
from andon.ledger.context import Context
from andon.ledger.pages import Go, Show, Visit, Work


@dataclass(frozen=True)
class _Upload:
    """Its files go when it is imported or forgotten, or the server stops."""

    folder: TemporaryDirectory[str]
    trial: Imported


_UPLOADS: Recent[_Upload] = Recent(6)


def drop_page(context: Context, visit: Visit) -> Show:
    return Show("sales/drop.html", book=_own_book(context))


def receive(context: Context, visit: Visit) -> Work:
    if visit.uploads is None or not any(visit.uploads.iterdir()):
        raise AndonError(visit.language.say(_("Choose a file of leads or conversations.")), code="bad_input")
    folder = TemporaryDirectory(prefix="andon-upload-")
    path = Path(shutil.copytree(visit.uploads, folder.name, dirs_exist_ok=True))

    def run(context: Context) -> Go:
        try:
            trial = import_file(context, path, dry_run=True)
        except InputError as refusal:
            folder.cleanup()
            faults = [replace(each, file=None) if each.file == path.name else each for each in refusal.faults]
            raise InputError(faults) from None
        return Go(f"/sales/leads/import/{_UPLOADS.add(_Upload(folder, trial))}")

    return Work(_("Reading your file"), run)


def trial_page(context: Context, visit: Visit) -> Show:
    trial = _upload(visit).trial
    rejected = visit.listing(["row"], 25).cut(trial.rejected, text=str, keys={})
    return Show("sales/trial.html", book=_own_book(context), trial=trial, rejected=rejected)


def store(context: Context, visit: Visit) -> Work:
    upload, book = _upload(visit), _own_book(context)

    def run(context: Context) -> Go:
        done = import_file(context, Path(upload.folder.name))
        _UPLOADS.forget(visit.path["upload"])
        upload.folder.cleanup()
        toast = _("Imported: {created} new, {updated} updated.", created=done.created, updated=done.updated)
        return Go(book.link("conversations" if done.table == "conversations" else "leads"), toast)

    return Work(_("Importing your file"), run)


def _own_book(context: Context) -> Book:
    with context.read() as tx:
        return book_of(tx, simulated=False)


def _upload(visit: Visit) -> _Upload:
    if upload := _UPLOADS.find(visit.path["upload"]):
        return upload
    raise NotFoundError(visit.language.say(_("This file is no longer kept. Drop it in again.")))
