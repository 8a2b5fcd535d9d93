"""Settings: a reader's own preferences, and the people, limits and tokens of the workspace."""

from andon.base.errors import Fault, InputError
from andon.base.languages import LANGUAGES, _
from andon.base.money import Money
from andon.base.operations import Access
from andon.faces.web.pages import words
from andon.faces.web.pages.signing_in import start_session
from andon.faces.web.visits import KEYS_COOKIE, LANGUAGE_COOKIE, THEME_COOKIE, THEMES, OwnVisit, within_andon
from andon.ledger import limits, people, tokens
from andon.ledger.context import Context
from andon.ledger.operations import access
from andon.ledger.operations import people as enrolling
from andon.ledger.pages import Go, Reply, Show, get, post
from andon.ledger.roles import Role

_A_YEAR = 365 * 24 * 3600
_PREFERENCES = {
    "language": (LANGUAGE_COOKIE, tuple(LANGUAGES)),
    "theme": (THEME_COOKIE, ("", *THEMES)),
    "keys": (KEYS_COOKIE, ("on", "off")),
}
_PEOPLE, _TOKENS = "/settings/people", "/settings/tokens"


@get("/settings")
def own(context: Context, visit: OwnVisit) -> Show:
    return Show("settings_own.html", languages=[(each.code, each.name) for each in LANGUAGES.values()], words=words)


@get(_PEOPLE)
def everyone(context: Context, visit: OwnVisit) -> Show:
    with context.read() as tx:
        enrolled, above = [each for each in people.everyone(tx) if not each.removed], limits.threshold(tx)
    return Show("settings_people.html", people=enrolled, above=above, admin=_is_admin(visit), words=words)


@get(_TOKENS)
def live_tokens(context: Context, visit: OwnVisit) -> Show:
    with context.read() as tx:
        return Show("settings_tokens.html", tokens=tokens.live(tx), admin=_is_admin(visit))


@post("/settings/preferences", Access.READ)
def preferences(context: Context, visit: OwnVisit) -> Go:
    for name, (cookie, allowed) in _PREFERENCES.items():
        if visit.form.get(name) in allowed:
            visit.cookies[cookie] = visit.form[name], _A_YEAR
    return Go(within_andon(visit.form.get("then", "/settings")))


@post("/settings/password", Access.READ)
def own_password(context: Context, visit: OwnVisit) -> Go:
    name = _confirmed(context, visit)
    visit.run(enrolling.password, context, name=name, new_password=_new_password(visit))
    start_session(context, visit, name, visit.form["new_password"])
    return Go("/settings", _("Your password is changed, and you are signed out everywhere else."))


@post("/settings/recovery-code", Access.READ)
def recovery_code(context: Context, visit: OwnVisit) -> Show:
    _confirmed(context, visit)
    return Show("secret.html", recovery_code=enrolling.recovery_code(context).recovery_code, then="/settings")


@post(_PEOPLE, Access.DECIDE)
def add(context: Context, visit: OwnVisit) -> Reply:
    added = visit.run(enrolling.add, context, new_password=_new_password(visit))
    if added.recovery_code is None:
        return Go(_PEOPLE, _("{name} can now sign in.", name=added.name))
    start_session(context, visit, added.name, visit.form["new_password"])
    return Show("secret.html", recovery_code=added.recovery_code, then=_PEOPLE)


@post(f"{_PEOPLE}/change", Access.DECIDE)
def change(context: Context, visit: OwnVisit) -> Go:
    people.authorise(context, Role.ADMIN)
    form = visit.form
    with context.write() as tx:
        before = people.from_row(people.named(tx, form.get("name", "")))
        limit = form.get("amount") or before.limit_minor
        if limit and (form.get("amount"), form.get("currency")) != _as_typed(before.limit_minor):
            visit.run(access.limit, context, none=not form.get("amount"))
        if form.get("new_password"):
            visit.run(enrolling.password, context)
        if form.get("role", before.role) != before.role:
            visit.run(enrolling.role, context)
    return Go(_PEOPLE, _("Saved."))


@post(f"{_PEOPLE}/remove", Access.DECIDE)
def remove(context: Context, visit: OwnVisit) -> Go:
    return Go(_PEOPLE, _("{name} no longer has access.", name=visit.run(enrolling.remove, context).name))


@post("/settings/second-approver", Access.DECIDE)
def second_approver(context: Context, visit: OwnVisit) -> Go:
    visit.run(access.second_approver, context, none=not visit.form.get("amount"))
    return Go(_PEOPLE, _("Saved."))


@post(_TOKENS, Access.DECIDE)
def issue(context: Context, visit: OwnVisit) -> Show:
    return Show("secret.html", token=visit.run(access.add_token, context).token, then=_TOKENS)


@post(f"{_TOKENS}/revoke", Access.DECIDE)
def revoke(context: Context, visit: OwnVisit) -> Go:
    return Go(_TOKENS, _("The token {name} no longer works.", name=visit.run(access.revoke_token, context).name))


def _is_admin(visit: OwnVisit) -> bool:
    return visit.person is not None and visit.person.role is Role.ADMIN


def _confirmed(context: Context, visit: OwnVisit) -> str:
    """An unattended browser must not be enough to take over its owner's account."""
    people.authorise(context, Role.VIEWER)
    name = visit.person.name if visit.person else ""
    start_session(context, visit, name, visit.form.get("password", ""))
    return name


def _new_password(visit: OwnVisit) -> str:
    typed = visit.form.get("new_password", "")
    if visit.form.get("again", typed) != typed:
        raise InputError([Fault("The two passwords differ")], code="passwords_differ")
    return typed


def _as_typed(amount: Money | None) -> tuple[str, str] | None:
    return (str(amount.major), amount.currency) if amount else None


ROUTES = (
    *(own, everyone, live_tokens, preferences, own_password, recovery_code),
    *(add, change, remove, second_approver, issue, revoke),
)
