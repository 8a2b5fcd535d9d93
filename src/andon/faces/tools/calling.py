"""One call of a tool: raw arguments in, a short JSON reply out."""

import json
import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from andon.base.errors import AndonError, NotFoundError, system_error
from andon.base.operations import Face
from andon.faces.tools.catalog import Offer, offers
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.base.messages import Message

AGENT_FACES = (Face.HERMES, Face.MCP)


class Reply(NamedTuple):
    text: str  # a JSON object
    refused: bool  # it is {"error": ...}


def call(context: Context, name: str, arguments: object, *, among: Mapping[str, Offer] | None = None) -> Reply:
    """Whatever an agent sends, it gets a reply. `among` narrows the tools that it may call."""
    from andon.faces.tools import advice

    # The ledger tells an agent from a person by these.
    if context.caller.face not in AGENT_FACES or context.person_id:
        raise ValueError("A tool is called with an agent's context")
    among = offers() if among is None else among
    offer = among.get(name)
    try:
        if offer is None:
            raise NotFoundError(f"There is no tool {name[:100]!r} here.", code="unknown_tool")
        return Reply(_answer(context, offer, {} if arguments is None else arguments), False)
    except AndonError as error:
        refusal = error
    except OSError as error:
        refusal = system_error(error)
    except Exception as error:
        logging.getLogger("andon").exception("The tool %s failed", name)
        refusal = AndonError(f"This is a fault in Andon ({type(error).__name__}).", code="internal_error")
    return Reply(advice.refused(context, refusal, offer, among), True)


def _answer(context: Context, offer: Offer, arguments: object) -> str:
    from andon.faces.tools import advice, shortening
    from andon.ledger.results import Asked

    tool, given = offer.tool, offer.checked(arguments)
    warnings: list[str | Message] = []
    caller, context.caller = context.caller, replace(context.caller, warn=warnings.append)
    try:
        inputs = _inputs(context, offer, given)
        result = tool.request(context, **inputs) if tool.request else offer.operation.run(context, inputs)
    finally:
        context.caller = caller
    if isinstance(result, Asked):
        result = advice.awaiting_approval(context, result)
    elif tool.brief:
        result = tool.brief(result)
    if tool.parts and "part" in given:
        return shortening.page(result, given["part"], given.get("offset", 0))
    reply = shortening.record(result) | ({"warnings": warnings} if warnings else {})
    bodies = {name: reply.pop(name) for name in tool.bodies if name in reply}
    text = shortening.fitted(reply, tool.more, tool.whole)
    return shortening.encode(json.loads(text) | bodies) if bodies else text


def _inputs(context: Context, offer: Offer, given: Mapping[str, Any]) -> dict[str, Any]:
    from andon.faces.tools.folders import allowed_path

    inputs = {}
    for name, argument in offer.arguments.items():
        if name in given:
            value = allowed_path(context, given[name]) if offer.declared(name).is_path else given[name]
            inputs[argument.input] = (value,) if argument.one else value
    return inputs
