"""The audit trail and the policy's versions."""

from collections.abc import Sequence

from andon.base.languages import Words, _
from andon.base.operations import Access
from andon.faces.web.pages import words
from andon.faces.web.pages.describing import card_of, event_words, labelled
from andon.faces.web.visits import OwnVisit
from andon.ledger import browsing, proposal_rows, schema
from andon.ledger.context import Context
from andon.ledger.operations import records
from andon.ledger.pages import Link, Show, Work, get, post
from andon.ledger.records import Policy
from andon.ledger.results import PolicyVersion


@get("/audit")
def audit(context: Context, visit: OwnVisit) -> Show:
    room, say = visit.room, visit.language.say
    with context.read() as tx:
        paged = browsing.audit_page(
            tx,
            visit.listing(["-when", "who", "what"]),
            lambda event: say(event_words(room, event)),
            lambda actor: say(words.ACTORS.get(actor, actor)),
        )
    about = _subjects(context, visit, [each.about for each in paged.rows])
    events = {each.event: event_words(room, each.event) for each in paged.rows}
    return Show("audit.html", paged=paged, about=about, events=events, words=words)


@post("/audit/verify", Access.READ)
def verify(context: Context, visit: OwnVisit) -> Work:
    def run(context: Context) -> Show:
        return Show("verified.html", trail=records.audit(context, verify=True, limit=1))

    return Work(_("Checking the audit trail"), run)


@get("/policy")
def policy(context: Context, visit: OwnVisit) -> Show:
    scopes: dict[tuple[str, bool], list[tuple[PolicyVersion, Sequence[Words]]]] = {}
    for version in records.policy_history(context).items:
        scopes.setdefault((version.desk, version.simulated), []).insert(0, (version, _described(visit, version)))
    return Show("policy.html", scopes=scopes, desks=visit.room.desks, words=words)


def _described(visit: OwnVisit, version: PolicyVersion) -> Sequence[Words]:
    desk = visit.room.desks.get(version.desk)
    stored = Policy(desk=version.desk, simulated=version.simulated, version=version.version, values=version.values)
    return (desk and desk.policy(stored)) or [f"{label}: {value}" for label, value in labelled(version.values) if value]


def _subjects(context: Context, visit: OwnVisit, ids: Sequence[str]) -> dict[str, Link]:
    """What each id is called. The path is blank where it has no page."""
    owners = {id: "-".join(id.split("-")[:2]) for id in ids}  # an action's id is its proposal's and a number
    with context.read() as tx:
        found = {id: Link("", name) for id, name in browsing.names(tx, ids).items() if name}
        proposals = proposal_rows.where(tx, schema.proposals.c.id.in_(set(owners.values())))
    titles = {each.id: card_of(visit.room, context, each).title or each.title for each in proposals}
    for id, owner in owners.items():
        if owner in titles:
            found[id] = Link(f"/proposals/{owner}", titles[owner])
        elif link := next(filter(None, (desk.about(id) for desk in visit.room.desks.values())), None):
            found.setdefault(id, link)
    return found


ROUTES = (audit, verify, policy)
