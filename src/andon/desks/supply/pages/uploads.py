"""A plant's files: what is stored, what an upload would change, and which header means which column."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from andon.base.errors import AndonError, Fault, InputError, NotFoundError
from andon.base.languages import _, _n
from andon.base.listing import Paged
from andon.base.recent import Recent
from andon.desks.supply.cases import syncing
from andon.desks.supply.cases.results import Imported
from andon.desks.supply.operations import erp, layouts, stored, tables
from andon.desks.supply.operations.views import describe
from andon.desks.supply.pages.case_steps import renew_plan
from andon.desks.supply.pages.scenes import scene_of
from andon.desks.supply.plant.layouts.remembered import read_remembered
from andon.desks.supply.plant.layouts.survey import SheetSurvey, survey
from andon.desks.supply.stored import sites
from andon.ledger.context import Context
from andon.ledger.pages import Download, Go, Show, Visit, Work
from andon.ledger.records import REAL


@dataclass(frozen=True)
class _Review:
    sheets: Sequence[SheetSurvey]
    faults: Sequence[Fault]
    outcome: Imported | None  # with the faulty rows held back; None where they cannot be


@dataclass
class _Upload:
    """Its files go when it is imported or forgotten, or the server stops."""

    folder: TemporaryDirectory[str] = field(default_factory=lambda: TemporaryDirectory(prefix="andon-upload-"))
    replace_all: bool = False
    review: _Review = _Review((), (), None)

    @property
    def path(self) -> Path:
        return Path(self.folder.name, "upload")


_UPLOADS: Recent[_Upload] = Recent(6)


def data_page(context: Context, visit: Visit) -> Show:
    with context.read() as tx:
        site = sites.find(tx, REAL)
    scene = site and scene_of(context, REAL)
    faults = _fault_table(visit, scene.reading.skipped if scene else ())
    return Show(
        "supply/data.html",
        site=site,
        scene=scene,
        erp=syncing.live_erp(context).title,
        faults=faults,
        mapped=describe(read_remembered(context.data_dir)).mapped,
    )


def template(context: Context, visit: Visit) -> Download:
    with TemporaryDirectory(prefix="andon-") as folder:
        return Download("plant.xlsx", tables.template(context, Path(folder, "plant.xlsx")).path.read_bytes())


def receive(context: Context, visit: Visit) -> Work:
    if visit.uploads is None or not any(visit.uploads.iterdir()):
        raise AndonError(visit.language.say(_("Choose a workbook, or the files of your tables.")), code="bad_input")
    upload = _Upload()
    shutil.copytree(visit.uploads, upload.path)
    return _reviewing(_UPLOADS.add(upload), upload)


def review_page(context: Context, visit: Visit) -> Show:
    upload = _upload(visit)
    with context.read() as tx:
        replaces = sites.find(tx, REAL) is not None
    return Show(
        "supply/review.html",
        path=f"/supply/data/{visit.path['upload']}",
        review=upload.review,
        faults=_fault_table(visit, upload.review.faults),
        replaces=replaces,
        replace_all=upload.replace_all,
    )


def review_again(context: Context, visit: Visit) -> Work:
    upload = _upload(visit)
    upload.replace_all = "replace_all" in visit.form
    return _reviewing(visit.path["upload"], upload)


def columns_page(context: Context, visit: Visit) -> Show:
    path = f"/supply/data/{visit.path['upload']}"
    return Show("supply/columns.html", path=path, number=visit.path["sheet"], sheet=_sheet(visit))


def map_columns(context: Context, visit: Visit) -> Work:
    columns = _sheet(visit).columns
    chosen = [(each, visit.form.get(f"column-{number}", each.meaning)) for number, each in enumerate(columns)]
    meanings = [meaning for each, meaning in chosen if meaning]
    if twice := [meaning for each, meaning in chosen if meaning != each.meaning and meanings.count(meaning) > 1]:
        text = _("Two columns are matched to {column}. Choose one of them.", column=twice[0].partition(".")[2])
        raise AndonError(visit.language.say(text), code="bad_input")
    for column, meaning in chosen:
        if meaning and meaning != column.meaning:
            layouts.map_header.run(context, {"header": column.header, "column": meaning})
        elif column.remembered and not meaning:
            layouts.unmap_header(context, column.header)
    return _reviewing(visit.path["upload"], _upload(visit))


def forget_header(context: Context, visit: Visit) -> Go:
    visit.run(layouts.unmap_header, context)
    return Go("/supply/data", _("That header is forgotten."))


def store(context: Context, visit: Visit) -> Work:
    upload = _upload(visit)

    def run(context: Context) -> Go:
        done = visit.run(stored.import_plant, context, plant=upload.path, replace_all=upload.replace_all, dry_run=False)
        _UPLOADS.forget(visit.path["upload"])
        upload.folder.cleanup()
        _take_in(context, visit, done)
        return Go("/supply/orders", _("Your tables are imported."))

    return Work(_("Importing your tables"), run)


def sync(context: Context, visit: Visit) -> Work:
    def run(context: Context) -> Go:
        done = visit.run(erp.sync, context)
        _take_in(context, visit, done)
        news = _("The plant is up to date with the ERP.") if done.changed else _("Nothing has changed in the ERP.")
        return Go("/supply/data" if done.reading.skipped else "/supply/orders", news)

    return Work(_("Reading the ERP"), run)


def _take_in(context: Context, visit: Visit, done: Imported) -> None:
    context.caller.progress("Planning", 0, None)
    if done.changed:
        renew_plan(context)
    scene_of(context, REAL)
    if count := len(done.newly_late):
        worse = _n("{count} more order will now be late.", "{count} more orders will now be late.", count=count)
        context.caller.warn(visit.language.say(worse))


def _reviewing(key: str, upload: _Upload) -> Work:
    def run(context: Context) -> Go:
        outcome = None
        try:
            outcome = stored.import_plant(
                context, upload.path, skip_faulty=True, replace_all=upload.replace_all, dry_run=True
            )
            faults = outcome.reading.skipped
        except InputError as refusal:
            faults = tuple(_without_folder(fault, upload.path) for fault in refusal.faults)
        with context.read() as tx:
            site = None if upload.replace_all else sites.find(tx, REAL)
        sheets = survey(upload.path, context.data_dir, after_exports=bool(site and site.order_form))
        upload.review = _Review(sheets, faults, outcome)
        return Go(f"/supply/data/{key}")

    return Work(_("Reading your files"), run)


def _without_folder(fault: Fault, folder: Path) -> Fault:
    return replace(fault, file=None) if fault.file in (str(folder), folder.name) else fault


def _fault_table(visit: Visit, faults: Sequence[Fault]) -> Paged[Fault]:
    keys = {"file": lambda each: (each.file or "", each.row or 0), "column": lambda each: each.column}
    return visit.listing(list(keys), 25).cut(faults, text=str, keys=keys)


def _upload(visit: Visit) -> _Upload:
    if upload := _UPLOADS.find(visit.path["upload"]):
        return upload
    raise NotFoundError(visit.language.say(_("These files are no longer kept. Drop them in again.")))


def _sheet(visit: Visit) -> SheetSurvey:
    sheets = {str(number): sheet for number, sheet in enumerate(_upload(visit).review.sheets)}
    if visit.path["sheet"] not in sheets:
        raise NotFoundError(visit.language.say(_("The upload has no such file.")))
    return sheets[visit.path["sheet"]]
