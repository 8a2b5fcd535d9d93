"""Reading one specialist, composing its prompt, and handing it a task."""

from andon.base.delegation import Handover, Status
from andon.base.errors import Fault, InputError, NotFoundError
from andon.desks.roster import stored
from andon.desks.roster.messages import EMPTY
from andon.desks.roster.results import Delegated, Inspected, Loaded
from andon.desks.roster.specialists import Specialist, find
from andon.ledger.context import Context

_NEXT = {
    Status.NOT_RUN: "No subagent ran. Do the task yourself with `prompt`, or give `prompt` to a subagent of your own.",
    Status.FAILED: "The subagent failed, and may have done part of the work. Check, then do the rest with `prompt`.",
    Status.DISPATCHED: "The subagent is running. Its answer will arrive as a later message: do not invent it.",
    Status.COMPLETED: "The subagent has finished. `answer` is its own account.",
}
_UNRESTRICTED = " This host could not limit its toolsets, so it was given this session's tools. Tell the user."


def inspect(context: Context, wanted: str | None, *, with_body: bool) -> Inspected:
    found, source = _specialist(context, wanted)
    about = found.slug, found.name, found.division, found.description, found.vibe, found.examples
    return Inspected(*about, source, found.file, len(found.body), found.body if with_body else None)


def load(context: Context, wanted: str | None, task: str | None) -> Loaded:
    found, _source = _specialist(context, wanted)
    return Loaded(found.slug, found.name, _prompt(found, task))


def delegate(context: Context, wanted: str | None, task: str, toolsets: tuple[str, ...]) -> Delegated:
    if not task.strip():
        raise InputError([Fault("The value for task is empty")])
    found, _source = _specialist(context, wanted)
    handover = Handover(Status.NOT_RUN, problem="This host gives Andon no way to start a subagent.")
    if context.caller.delegate:
        handover = context.caller.delegate(task, found.instructions, toolsets)
    delegated = handover.status in (Status.DISPATCHED, Status.COMPLETED)
    honoured = handover.restricted if toolsets else None
    return Delegated(
        slug=found.slug,
        name=found.name,
        delegated=delegated,
        status=handover.status,
        means=handover.means,
        toolsets_honoured=honoured,
        problem=handover.problem,
        next=_NEXT[handover.status] + _UNRESTRICTED * (honoured is False and handover.status is not Status.NOT_RUN),
        answer=handover.answer,
        prompt=None if delegated else _prompt(found, task),
    )


def _prompt(specialist: Specialist, task: str | None) -> str:
    return f"{specialist.instructions}\n\n# The task\n\n{task}" if task else specialist.instructions


def _specialist(context: Context, wanted: str | None) -> tuple[Specialist, str]:
    if not wanted:
        raise InputError([Fault("The specialist is not named", fix="Give its slug.")])
    with context.read() as tx:
        if not (cards := stored.cards(tx)):
            raise NotFoundError(str(EMPTY()), code="empty_roster")
        card = find(cards, wanted)
        return stored.of_source(tx, card.source, card.slug)[0], card.source
