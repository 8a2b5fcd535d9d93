"""What `/ops` does. Deciding takes a linked chat account, except for simulated work with nobody enrolled."""

import logging
import re
from collections.abc import Iterator, Sequence

from andon import app
from andon.base.errors import AndonError
from andon.base.operations import Caller, Face
from andon.faces.cli.text import printable
from andon.faces.hermes.homes import plugin_workspace
from andon.ledger import chat_accounts, people
from andon.ledger.address import proposal_link
from andon.ledger.context import Context
from andon.ledger.operations import deciding
from andon.ledger.results import Listed

_USAGE = (
    "/ops lists what waits for a person.",
    "/ops show ID says exactly what a proposal would do.",
    "/ops approve ID approves it. Nothing is sent until it is executed.",
    "/ops reject ID REASON rejects it.",
)
_LISTED, _STEPS_SHOWN, _MOST_IDS = 10, 15, 20
_NO_REASON = "no reason given"
# Hermes fetches and posts these as pictures, even from a code block.
_PICTURE = re.compile(r"(?<=!)(?=\[)|(?<=<)(?=img)", re.IGNORECASE)


def answer(text: str, account: str | None) -> str:
    """It never raises, since the gateway would then treat the command as unknown."""
    try:
        with app.open_context(plugin_workspace(), Caller(Face.CHAT)) as context:
            return "\n".join(_answer(context, text, account))
    except (AndonError, OSError) as error:
        return quoted(str(error).split("\n"))
    except Exception as error:
        logging.getLogger("andon").exception("/ops failed")
        return f"This is a fault in Andon ({type(error).__name__}). Send /ops to see where things stand."


def _answer(context: Context, text: str, account: str | None) -> Iterator[str]:
    # A busy gateway joins messages line by line, and in a shared chat they may be different people's.
    if len(text.strip().splitlines()) > 1:
        yield "Nothing was done. Send the command by itself, on one line."
        return
    if account:
        with context.read() as tx:
            context.person_id = chat_accounts.holder(tx, account)
    verb, *words = text.split() or ["list"]
    ids = [word.strip("`'\"*<>.,").lower() for word in words]
    match verb.lower(), len(ids):
        case "list" | "inbox", 0:
            yield from _list(context)
            yield from _about_linking(context, account)
        case "show", 1:
            yield from _show(context, ids[0])
        case "approve", count if 0 < count <= _MOST_IDS:
            yield from _decide(context, account, ids, reason=None)
        case "reject", count if count:
            reason = " ".join(words[1:]).removeprefix("--reason").strip()
            yield from _decide(context, account, ids[:1], reason=reason or _NO_REASON)
        case _:
            yield from _USAGE


def _list(context: Context) -> Iterator[str]:
    waiting = deciding.inbox(context, limit=_LISTED)
    if not waiting.items:
        yield "Nothing waits for a person."
        return
    yield f"{waiting.total:,} waiting" + (", and these come first:" if waiting.total > _LISTED else ":")
    yield quoted([_heading(each) for each in waiting.items])
    yield "Send /ops show ID, /ops approve ID or /ops reject ID REASON."


def _show(context: Context, id: str) -> Iterator[str]:
    shown = deciding.show.run(context, {"id": id})
    lines = [_heading(shown), f"Status: {shown.status}. Risk: {shown.risk}. {shown.note or ''}"]
    lines += _some([f"- {step.title} ({step.connector}: {step.destination})" for step in shown.actions])
    yield quoted([*lines, *_some([str(each) for each in (*shown.causes, *shown.evidence)])])
    yield f"All of it: {proposal_link(context.settings, shown.id)}"


def _decide(context: Context, account: str | None, ids: Sequence[str], reason: str | None) -> Iterator[str]:
    if context.person_id is None:
        named = [deciding.show.run(context, {"id": id}) for id in ids]
        with context.read() as tx:
            enrolled = people.anyone_enrolled(tx)
        if enrolled or not all(each.simulated for each in named):
            yield "Nothing is decided, since Andon cannot tell who you are here. Decide in the Operations tab, or at:"
            yield from (proposal_link(context.settings, each.id) for each in named)
            command = f"{'reject' if reason else 'approve'} {' '.join(each.id for each in named)}"
            options = " --reason TEXT" * bool(reason) + " --as NAME" * enrolled
            yield from _about_linking(context, account) if account else [f"Or run: hermes andon {command}{options}"]
            return
    if reason:
        decided = deciding.reject.run(context, {"ids": tuple(ids), "reason": reason}).items
    else:
        decided = deciding.approve.run(context, {"ids": tuple(ids)}).items
    for each in decided:
        yield _verdict(each)
        yield quoted([_heading(each)])


def _verdict(proposal: Listed) -> str:
    match proposal.status:
        case "approved":
            return f"Approved {proposal.id}. Nothing is sent until it is executed: ask the agent to do that."
        case "executed":
            return f"Approved {proposal.id}, and it is now in effect."
        case "pending":
            return f"Your approval of {proposal.id} is recorded. It needs a second person's too."
    return f"{proposal.id} is {proposal.status}."


def _about_linking(context: Context, account: str | None) -> Iterator[str]:
    if account and context.person_id is None:
        yield "To let you decide in this chat, an admin of Andon runs:"
        yield quoted([f"andon people link NAME {account}"])


def _heading(proposal: Listed) -> str:
    cost = f" ({proposal.cost_minor})" if proposal.cost_minor else ""
    return f"{proposal.id}  {'[simulated] ' * proposal.simulated}{proposal.title}{cost}"


def _some(lines: list[str]) -> list[str]:
    left = len(lines) - _STEPS_SHOWN
    return lines[:_STEPS_SHOWN] + [f"... and {left:,} more."] * (left > 0)


def quoted(lines: Sequence[str]) -> str:
    """Users' text goes in a code block, where it is no markup and Hermes attaches no file that it names."""
    text = "\n".join(printable(line).rstrip() for line in lines).replace("`", "'")
    return f"```\n{_PICTURE.sub(' ', text)}\n```"
