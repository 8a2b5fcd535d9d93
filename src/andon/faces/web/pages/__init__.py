"""The pages that belong to no desk."""

from andon.base.errors import NotFoundError
from andon.faces.web.pages import deciding, progress, records, settings, signing_in, today
from andon.ledger.context import Context
from andon.ledger.pages import Show, Visit, get

ROUTES = tuple(
    route for module in (today, deciding, records, settings, signing_in, progress) for route in module.ROUTES
)

# All that is open to someone who has not signed in, where the server reaches beyond this machine.
PUBLIC = (*signing_in.ROUTES, settings.preferences)


@get("/missing")
def missing(context: Context, visit: Visit) -> Show:
    raise NotFoundError("There is no such page.")
