"""Who a request comes from, and whether they may make it. The ledger has the last word on every decision."""

import secrets
from dataclasses import dataclass, field

from starlette.requests import Request

from andon.base.errors import ForbiddenError
from andon.base.languages import Words
from andon.base.operations import Access, Caller, Face
from andon.faces.web.room import Room
from andon.ledger import people, sessions, tokens
from andon.ledger.context import Context
from andon.ledger.results import Person, Token
from andon.ledger.roles import Role

CSRF_HEADER = "X-Ops-CSRF"
SESSION_COOKIE = "andon_session_"
_SET_BY_PROXIES = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


@dataclass(frozen=True)
class Visitor:
    context: Context
    person: Person | None
    token: Token | None
    enrolled: bool  # anybody is
    locked_out: bool  # they may see nothing until they sign in
    warnings: list[Words] = field(default_factory=list)


def session_cookie(request: Request) -> str:
    # Browsers share a host's cookies among its ports, and a demo may run beside the real thing.
    return f"{SESSION_COOKIE}{request.url.port or 0}"


def identify(room: Room, request: Request, *, accept_token: bool = False) -> Visitor:
    warnings: list[Words] = []
    context = room.context.for_caller(Caller(Face.HTTP, warn=warnings.append))
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    person = token = None
    with context.read() as tx:
        # Another kind of token may be a host's own. It is nobody here.
        if accept_token and scheme.lower() == "bearer" and secret.startswith(tokens.PREFIX):
            if (token := tokens.find(tx, secret.strip())) is None:
                raise ForbiddenError("This API token does not work.", code="bad_token")
        elif session := request.cookies.get(session_cookie(request)):
            person = sessions.holder(tx, session)
        enrolled = bool(person or token) or people.anyone_enrolled(tx)
    context.person_id, context.token_id = person.id if person else None, token.id if token else None
    private = room.exposure.private or any(name in request.headers for name in _SET_BY_PROXIES)
    return Visitor(context, person, token, enrolled, private and not (person or token), warnings)


def admit(room: Room, request: Request, visitor: Visitor, access: Access, *, public: bool = False) -> None:
    if visitor.locked_out and not public:
        raise ForbiddenError("Sign in, or send an API token.", code="sign_in_required")
    if visitor.token:
        if access is Access.DECIDE:
            raise ForbiddenError("Only a person can decide this.", code="person_required")
        if access not in (Access.READ, visitor.token.access):
            raise ForbiddenError("This API token may only read.", code="role_required")
        return
    sent = request.headers.get(CSRF_HEADER, "").encode("latin-1")
    if request.method not in ("GET", "HEAD") and not secrets.compare_digest(sent, room.csrf.encode()):
        raise ForbiddenError(f"Send the page's token in {CSRF_HEADER}, or an API token.", code="csrf")
    if access is Access.DECIDE and visitor.enrolled and not visitor.person:
        raise ForbiddenError("Sign in to decide this.", code="sign_in_required")
    if access is not Access.READ and visitor.person and visitor.person.role is Role.VIEWER:
        raise ForbiddenError("A viewer may only read.", code="role_required")
