"""How answers about people and tokens read."""

from andon.base.views import Facts, Table, View
from andon.ledger.operations.views import local
from andon.ledger.results import ChatAccount, IssuedToken, Items, Person, Recoverable, SecondApproval, Token


def person(result: Person) -> View:
    if result.removed:
        yield f"{result.name} was removed. To erase their name too: andon erase {result.id}"
    else:
        limit = f", and may approve up to {result.limit_minor}" if result.limit_minor else ""
        yield f"{result.name} is enrolled with the role {result.role}{limit}."


def recoverable(result: Recoverable) -> View:
    yield from person(result)
    if result.recovery_code:
        yield Facts([("Recovery code", result.recovery_code)])
        yield "It is shown only now. Keep it off this machine: `andon people recover` sets a new password with it."


def new_password(result: Person) -> View:
    yield f"{result.name} has a new password."


def people(result: Items[Person]) -> View:
    rows = [(p.name, "removed" if p.removed else p.role, p.limit_minor, local(p.added_at), p.id) for p in result.items]
    nobody = "Nobody is enrolled, so nothing can reach the outside. Run: andon people add NAME"
    yield Table(["Name", "Role", "Limit", "Added", "Id"], rows) if rows else nobody


def chat_account(result: ChatAccount) -> View:
    yield f"{result.account} {'now' if result.linked else 'no longer'} speaks for {result.name}."


def chat_accounts(result: Items[ChatAccount]) -> View:
    rows = [(each.name, each.account) for each in result.items]
    yield Table(["Name", "Account"], rows) if rows else "No chat account is linked."


def second_approval(result: SecondApproval) -> View:
    above = result.above_minor
    yield f"Above {above}, a proposal needs two people's approval." if above else "One approval does for any amount."


def issued_token(result: IssuedToken) -> View:
    yield result.token
    yield "It is shown only now. Send it in the header Authorization: Bearer TOKEN."


def revoked_token(result: Token) -> View:
    yield f"The token {result.name} no longer works."


def tokens(result: Items[Token]) -> View:
    rows = [(each.name, each.access, each.issued_by, local(each.issued_at)) for each in result.items]
    yield Table(["Name", "May", "Issued by", "Issued"], rows) if rows else "There are no tokens."
