"""API tokens, chat accounts, and the limits on what people may approve."""

from decimal import Decimal
from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.operations import Access, Input, operation
from andon.ledger.context import Context
from andon.ledger.operations.people import Name
from andon.ledger.roles import Role

if TYPE_CHECKING:
    from andon.ledger.operations import people_views as views
    from andon.ledger.results import ChatAccount, IssuedToken, Items, Person, SecondApproval, Token
else:
    views = Deferred("andon.ledger.operations.people_views")

Amount = Annotated[Decimal | None, Input("In major units, such as 5000.", "AMOUNT", minimum=0, maximum=10**14)]
Currency = Annotated[str | None, Input("Its currency, such as USD.", "CURRENCY", max_length=16)]
Account = Annotated[str, Input("Such as telegram:123456789.", "PLATFORM:ID", max_length=256)]
TokenName = Annotated[str, Input("What uses it.", "NAME", max_length=128)]


@operation("people limit", Access.DECIDE, view=views.person)
def limit(
    context: Context,
    name: Name,
    amount: Amount = None,
    currency: Currency = None,
    *,
    none: Annotated[bool, Input("Take the limit away.")] = False,
) -> "Person":
    """Set the most that a person may approve in one proposal."""
    from andon.ledger import limits, people

    people.authorise(context, Role.ADMIN)
    return limits.set_limit(context, name, limits.amount_of(amount, currency, none=none))


@operation("people second-approver", Access.DECIDE, view=views.second_approval)
def second_approver(
    context: Context,
    amount: Amount = None,
    currency: Currency = None,
    *,
    none: Annotated[bool, Input("Let one approval do for any amount.")] = False,
) -> "SecondApproval":
    """Require two people's approval above an amount."""
    from andon.ledger import limits, people
    from andon.ledger.results import SecondApproval

    people.authorise(context, Role.ADMIN)
    above = limits.amount_of(amount, currency, none=none)
    limits.set_threshold(context, above)
    return SecondApproval(above, above.currency if above else None)


@operation("people link", Access.DECIDE, view=views.chat_account)
def link(context: Context, name: Name, account: Account) -> "ChatAccount":
    """Let a person approve and reject from a chat account.

    Sending /ops to Hermes in that chat shows the account's id.
    """
    from andon.ledger import chat_accounts

    return chat_accounts.link(context, name, account)


@operation("people unlink", Access.DECIDE, view=views.chat_account)
def unlink(context: Context, name: Name, account: Account) -> "ChatAccount":
    """Stop a chat account from deciding."""
    from andon.ledger import chat_accounts

    return chat_accounts.unlink(context, name, account)


@operation("people links", Access.READ, view=views.chat_accounts)
def links(context: Context) -> "Items[ChatAccount]":
    """List the chat accounts that may decide."""
    from andon.ledger import chat_accounts
    from andon.ledger.results import Items

    with context.read() as tx:
        return Items(chat_accounts.linked(tx))


@operation("tokens add", Access.DECIDE, view=views.issued_token)
def add_token(
    context: Context, name: TokenName, *, read_only: Annotated[bool, Input("It may only read.")] = False
) -> "IssuedToken":
    """Issue an API token, which can never approve.

    It may read, propose, and execute what a person approved. It is shown once.
    """
    from andon.ledger import tokens

    return tokens.issue(context, name, read_only=read_only)


@operation("tokens list", Access.READ, view=views.tokens)
def list_tokens(context: Context) -> "Items[Token]":
    """List the tokens that work."""
    from andon.ledger import tokens
    from andon.ledger.results import Items

    with context.read() as tx:
        return Items(tokens.live(tx))


@operation("tokens revoke", Access.DECIDE, view=views.revoked_token)
def revoke_token(context: Context, name: TokenName) -> "Token":
    """Stop a token from working."""
    from andon.ledger import tokens

    return tokens.revoke(context, name)
