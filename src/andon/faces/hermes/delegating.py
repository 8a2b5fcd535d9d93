"""Starts a subagent by the best means that this Hermes has."""

import json
from importlib import import_module
from typing import Any

from andon.base.delegation import Handover, Status

_LIFECYCLE, _TOOL = "subagent_lifecycle", "delegate_task"
_LONGEST_CONTEXT = 32_000
_PATIENCE_SECONDS = 30 * 60


def delegate(ctx: Any, task: str, role: str, toolsets: tuple[str, ...]) -> Handover:
    # A refusal is never tried again by the weaker means, which would drop the limit on toolsets.
    if getattr(ctx, _LIFECYCLE, None):
        return _by_lifecycle(ctx.subagent_lifecycle, task, role, toolsets)
    if hasattr(ctx, "dispatch_tool"):
        return _by_tool(ctx, task, role)
    return Handover(Status.NOT_RUN, problem="This Hermes lets no plugin start a subagent.")


def _by_lifecycle(lifecycle: Any, task: str, role: str, toolsets: tuple[str, ...]) -> Handover:
    rest = role[_LONGEST_CONTEXT:]
    goal = f"{task}\n\nThe end of your instructions, continued from the context:\n{rest}" if rest else task
    try:
        request = import_module("agent.subagent_lifecycle").SubagentLaunchRequest
        handle = lifecycle.launch(
            request(goal=goal, context=role[:_LONGEST_CONTEXT], allowed_toolsets=toolsets or None)
        )
    except Exception as error:
        return Handover(Status.NOT_RUN, _LIFECYCLE, problem=str(error))
    failed = Handover(Status.FAILED, _LIFECYCLE, restricted=True)
    try:
        if not lifecycle.wait(handle, timeout_seconds=_PATIENCE_SECONDS).completed:
            lifecycle.cancel(handle, reason="It took too long.")
            return failed._replace(problem=f"It was told to stop after {_PATIENCE_SECONDS // 60} minutes.")
        result = lifecycle.result(handle)
    except Exception as error:
        return failed._replace(problem=str(error))
    if result.terminal_state != "SUCCEEDED":
        return failed._replace(answer=result.summary, problem=result.error_message or "It did not finish.")
    return Handover(Status.COMPLETED, _LIFECYCLE, restricted=True, answer=result.summary)


def _by_tool(ctx: Any, task: str, role: str) -> Handover:
    """The tool takes no toolsets, and returns its errors. Only a reply that says so counts as success."""
    try:
        reply = json.loads(ctx.dispatch_tool(_TOOL, {"goal": task, "context": role}))
    except Exception as error:
        return Handover(Status.NOT_RUN, _TOOL, problem=str(error))
    match reply:
        case {"error": problem} if problem:
            return Handover(Status.NOT_RUN, _TOOL, problem=str(problem))
        case {"status": "dispatched"}:
            return Handover(Status.DISPATCHED, _TOOL)
        case {"results": [{"status": "completed", "summary": str(answer)}]}:
            return Handover(Status.COMPLETED, _TOOL, answer=answer)
        case {"results": [dict(child)]}:
            return Handover(Status.FAILED, _TOOL, problem=str(child.get("error") or child.get("status")))
    return Handover(Status.FAILED, _TOOL, problem="Hermes's reply does not say whether a subagent ran.")
