"""The page of long work."""

from andon.base.errors import AndonError
from andon.base.languages import _
from andon.faces.web.visits import OwnVisit
from andon.faces.web.work import Running
from andon.ledger.context import Context
from andon.ledger.pages import Download, Go, Reply, Show, get


def outcome_of(running: Running, visit: OwnVisit) -> Show | Go | Download:
    running.seen = True
    visit.visitor.warnings.extend(running.warnings)
    if isinstance(running.outcome, AndonError):
        raise running.outcome
    return running.outcome or Go("/")


@get("/work/{id}")
def progress(context: Context, visit: OwnVisit) -> Reply:
    for running in visit.room.works.of(context.person_id):
        if running.id == visit.path["id"]:
            if not running.ended.is_set():
                return Show("work.html", work=running)
            if isinstance(running.outcome, Download) and "file" not in visit.query:
                return Show("work.html", work=running, file_ready=True)
            return outcome_of(running, visit)
    return Go("/", _("That work has ended."))


ROUTES = (progress,)
