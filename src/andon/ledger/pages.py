"""How a desk brings its pages to the control room, without knowing the server."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from andon.base.forms import typed_inputs
from andon.base.languages import Language, Words
from andon.base.listing import Listing
from andon.base.money import Money
from andon.base.operations import Access, Operation
from andon.ledger.context import Context
from andon.ledger.records import Policy, Proposal, Risk

if TYPE_CHECKING:
    from andon.ledger.results import Person

R = TypeVar("R")


@dataclass(frozen=True)
class Visit:
    """One request for a page, or one submitted form."""

    language: Language
    path: Mapping[str, str]
    query: Mapping[str, str]
    fields: Mapping[str, list[str]]  # every value of each of the form's fields
    uploads: Path | None = None  # a folder of the files sent, which lasts until the reply or its work ends
    person: Person | None = None  # who is signed in

    @property
    def form(self) -> dict[str, str]:
        return {name: values[-1] for name, values in self.fields.items()}

    def listing(self, sorts: Sequence[str], size: int = 50) -> Listing:
        return Listing.asked(self.query, sorts, size)

    def run(self, operation: Operation[Context, ..., R], context: Context, **fixed: Any) -> R:
        """Runs it with its other inputs from the form. A path never comes from there."""
        rest = {each.name: each for each in operation.parameters if each.name not in fixed and not each.is_path}
        given = {name: values for name, values in self.fields.items() if name in rest}
        return operation.run(context, typed_inputs(rest, given, as_text=True) | fixed)


class Show:
    def __init__(self, template: str, /, **values: Any) -> None:
        self.template, self.values = template, values


class Go(NamedTuple):
    path: str
    toast: Words | None = None


class Download(NamedTuple):
    name: str
    content: bytes


class Work(NamedTuple):
    """Runs in the background, with a page that shows the caller's progress."""

    title: Words
    run: Callable[[Context], Show | Go | Download]
    heavy: bool = True  # it reads files or plans, so only a few may run at once


Reply = Show | Go | Download | Work
Handler = Callable[[Context, Any], Reply]  # its second argument is the Visit


class Route(NamedTuple):
    method: str
    path: str
    handler: Handler
    access: Access
    uploads: bool = False


def get(path: str) -> Callable[[Handler], Route]:
    return lambda handler: Route("GET", path, handler, Access.READ)


def post(path: str, access: Access = Access.PROPOSE, *, uploads: bool = False) -> Callable[[Handler], Route]:
    return lambda handler: Route("POST", path, handler, access, uploads)


class Link(NamedTuple):
    path: str
    label: Words
    icon: str = "arrow"


@dataclass(frozen=True, kw_only=True)
class Notice:
    """Something on Today that needs a person and is not a proposal yet."""

    title: Words
    text: Words | None = None
    link: Link
    risk: Risk = Risk.LOW  # a low one is an offer, not a warning
    at_stake: Money | None = None
    simulated: bool = False


class Field(NamedTuple):
    """Something that `Kind.edit` can change."""

    name: str
    label: Words
    value: str
    choices: Sequence[tuple[str, Words]] = ()
    alone: bool = False  # changing it changes what the other fields mean
    lines: int = 1  # the height of its box


@dataclass(frozen=True, kw_only=True)
class EffectDetails:
    """Exactly what one effect will do: labelled values, and its lines if it has any."""

    facts: Sequence[tuple[Words, object]] = ()
    text: str | None = None  # a message, shown whole and with its line breaks
    columns: Sequence[Words] = ()
    lines: Sequence[Sequence[object]] = ()
    destination: Words | None = None  # in plainer words than the connector's own
    file: str | None = None  # the path that downloads what was sent, which is then shown in place of its reference


@dataclass(frozen=True, kw_only=True)
class Card:
    """What a desk adds to the card of one of its proposals."""

    title: Words | None = None  # in place of the proposal's own
    summary: Words | None = None  # shown before the effects, while they wait
    effects: Sequence[EffectDetails] = ()  # in the order of the proposal's
    facts: Sequence[tuple[Words, object]] = ()  # of the proposal as a whole
    link: Link | None = None
    editable: Sequence[Field] = ()


@dataclass(frozen=True, kw_only=True)
class Pages:
    """Today calls `notices` and `card` on every visit, so they must not plan."""

    title: Words
    templates: Path  # its files are named DESK/FILE
    routes: Sequence[Route]
    links: Sequence[Link] = ()
    styles: Path | None = None
    # Works out ahead of time what a page would wait for. A server calls it every few seconds.
    prepare: Callable[[Context], object] = lambda context: None
    notices: Callable[[Context], Sequence[Notice]] = lambda context: ()
    card: Callable[[Context, Proposal], Card | None] = lambda context, proposal: None
    policy: Callable[[Policy], Sequence[Words]] = lambda policy: ()
    events: Mapping[str, Words] = field(default_factory=dict)  # how its audit entries read
    about: Callable[[str], Link | None] = lambda id: None  # the page of what an audit entry is about
