"""Decision packets, and the verdicts on them. Only a signed-in person's verdict on a stored proposal counts."""

from andon.base.errors import AndonError, ConflictError, Fault, ForbiddenError, InputError, NotFoundError
from andon.desks.fleet.loop import requesting, stages
from andon.faces.minder import replies
from andon.faces.minder.replies import Json
from andon.faces.minder.tools import TOOLS, Tool, arguments_of
from andon.ledger import decisions
from andon.ledger.address import proposal_link, room_url
from andon.ledger.context import Context
from andon.ledger.records import Draft, Proposal, Status

_VERDICTS = ("approve", "modify", "reject")
_LONGEST_NOTE = 1000


def packet_for(context: Context, tool: Tool, draft: Draft, *, dry_run: bool) -> Json:
    if dry_run:
        return replies.packet(tool.described, arguments_of(draft), draft, None, None)
    return _packet(context, tool, requesting.submit(context, draft))


def decide(context: Context, body: Json) -> Json:
    verdict, tool, arguments, note = _read(body)
    link = room_url(context.settings)
    try:
        proposal = _pending(context, tool, body.get("proposal_id"), {} if verdict == "modify" else arguments)
        link = proposal_link(context.settings, proposal.id)
        if context.person_id is None:
            raise ForbiddenError(f"Only a signed-in person can decide. Open {link}", code="sign_in_required")
        if verdict == "reject":
            decisions.reject(context, [proposal.id], note or "Rejected in Minder.")
            return replies.result(f"{proposal.id} is rejected, and nothing was done.", verdict=verdict)
        if verdict == "modify":
            draft = tool.operation.run(context, arguments)
            return _packet(context, tool, requesting.submit(context, draft, replacing=proposal))
        (proposal,) = decisions.approve(context, [proposal.id])
        return _packet(context, tool, proposal) if proposal.status is Status.PENDING else _sent(context, proposal)
    except AndonError as error:
        return replies.failure(error, link=link, requires_approval=error.code == "sign_in_required")


def _read(body: Json) -> tuple[str, Tool, Json, str]:
    verdict, action, arguments, note = (body.get(name) for name in ("verdict", "action", "arguments", "note"))
    tool = TOOLS.get(action) if isinstance(action, str) else None
    if verdict not in _VERDICTS:
        raise InputError([Fault(f"The verdict must be one of {', '.join(_VERDICTS)}")])
    if tool is None or tool.kind is None:
        raise InputError([Fault("The action must be that of a decision packet")])
    if not isinstance(arguments or {}, dict) or not isinstance(note or "", str):
        raise InputError([Fault("The arguments must be a JSON object, and the note text")])
    defaults = {each.name: each.default for each in tool.operation.parameters if each.default and not each.required}
    return (
        str(verdict),
        tool,
        defaults | tool.inputs(arguments or {}),
        "".join(filter(str.isprintable, note or ""))[:_LONGEST_NOTE].strip(),
    )


def _pending(context: Context, tool: Tool, id: object, arguments: Json) -> Proposal:
    """The one with this action and these arguments. What is carried out is the stored proposal, never the request."""
    found = [
        each
        for each in requesting.pending(context, tool.kind or "")
        if id in (None, each.id) and arguments.items() <= arguments_of(each).items()
    ]
    if len(found) > 1:
        raise ConflictError("Several pending proposals fit. Send the packet's proposal_id too.", code="ambiguous")
    if not found:
        raise NotFoundError("No pending proposal has this action and these arguments.", code="no_pending_proposal")
    return found[0]


def _packet(context: Context, tool: Tool, proposal: Proposal) -> Json:
    link = proposal_link(context.settings, proposal.id)
    return replies.packet(tool.described, arguments_of(proposal), proposal, proposal.id, link)


def _sent(context: Context, proposal: Proposal) -> Json:
    done = stages.replan(context, proposal.id, "en")
    actuation = done.actuation or {}
    output = {
        **{name: actuation[name] for name in ("ok", "actuated", "machine", "action", "endpoint", "status")},
        "connected": actuation["status"] in ("executed", "failed"),
        "simulated": done.simulated,
        "proposal_id": proposal.id,
        "ts": context.clock(),
        "response" if done.ok else "error": done.summary,
    }
    card = replies.card("optimize_action", done.summary, done.confidence["score"], [], review=not actuation["ok"])
    if done.ok:
        return replies.result(output, card)
    error = AndonError(done.summary, code="uncertain" if actuation["status"] == "uncertain" else "actuation_failed")
    return replies.result(output, card, success=False, error=replies.failure(error)["error"])
