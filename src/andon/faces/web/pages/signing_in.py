"""Signing in and out."""

from andon.base.languages import LANGUAGES, _
from andon.base.operations import Access
from andon.faces.web.callers import session_cookie
from andon.faces.web.visits import OwnVisit, within_andon
from andon.ledger import sessions
from andon.ledger.context import Context
from andon.ledger.pages import Go, Reply, Show, get, post


def start_session(context: Context, visit: OwnVisit, name: str, password: str) -> None:
    request = visit.request
    secret = sessions.sign_in(context, name, password, request.client.host if request.client else "")
    visit.cookies[session_cookie(request)] = secret, int(sessions.LIFETIME.total_seconds())


@get("/sign-in")
def form(context: Context, visit: OwnVisit) -> Reply:
    then = within_andon(visit.query.get("then"))
    if visit.person or not (visit.visitor.enrolled or visit.visitor.locked_out):
        return Go(then)
    return Show("sign_in.html", then=then, languages=LANGUAGES, may_look=not visit.visitor.locked_out)


@post("/sign-in", Access.READ)
def sign_in(context: Context, visit: OwnVisit) -> Go:
    start_session(context, visit, visit.form.get("name", ""), visit.form.get("password", ""))
    return Go(within_andon(visit.form.get("then")))


@post("/sign-out", Access.READ)
def sign_out(context: Context, visit: OwnVisit) -> Go:
    name = session_cookie(visit.request)
    if visit.person:
        sessions.sign_out(context, visit.request.cookies[name])
    visit.cookies[name] = "", 0
    return Go("/sign-in", _("You are signed out."))


ROUTES = (form, sign_in, sign_out)
