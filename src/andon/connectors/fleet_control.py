"""Sends an approved command to the fleet API. That API has no unique keys, so a command in doubt is never sent again.

Simulated work goes only to routes under /simulated/RUN, which a real server does not have. So a server that merely
claims to be the simulator gains nothing by it, and neither does one that takes over the simulator's port.
"""

from contextlib import closing, suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

import httpx

from andon.base.encoding import from_json
from andon.connectors.feed_http import FeedHttp
from andon.desks.fleet.feeds.declared import API, DEMO, Feed, declared, named
from andon.desks.fleet.feeds.reader import SourceError
from andon.desks.fleet.loop import messages
from andon.ledger.connector import Answer, Done, Reach, Refused, Unknown
from andon.ledger.context import Context
from andon.ledger.records import REAL, SAMPLE, Action

_NOT_SET_UP = "(no such feed)"
_LONGEST_ERROR = 200
_NEVER_CONNECTED = (httpx.ConnectError, httpx.ConnectTimeout)


class FleetControl:
    unique_keys = False

    def __init__(self, context: Context, sandbox: str, feed: str) -> None:
        self.reach = Reach.OUTSIDE if sandbox == REAL else Reach.SIMULATED
        self._context, self._sample = context, sandbox == SAMPLE
        found = named(context, DEMO) if self._sample else declared(context).get(feed)
        self._feed: Feed | None = None
        self.destination = _NOT_SET_UP
        if found and found.type == API:
            run = "" if sandbox in (REAL, SAMPLE) else f"/simulated/{sandbox.removeprefix('fleet-')}"
            self._feed = replace(found, url=found.url.rstrip("/") + run)
            self.destination = "the sample company's simulator" if self._sample else self._feed.url

    def send(self, action: Action) -> Answer:
        command = action.effect.payload
        try:
            with closing(self._open()) as http:
                status, body = http.post(command["path"], command["body"], {"Idempotency-Key": action.id})
        except SourceError as error:
            if isinstance(error.__context__, _NEVER_CONNECTED):
                return Refused(messages.UNREACHABLE(address=self.destination))
            return Unknown(messages.CONTROL_SILENT(address=self.destination))
        return self._answer(status, body)

    def look_up(self, action: Action) -> Answer | None:
        """Only the simulator remembers keys. That a machine runs again is no proof that our command did it."""
        if self.reach is Reach.OUTSIDE:
            return None
        with closing(self._open()) as http:
            answer = self._answer(*http.get(f"/api/fleet/requests/{action.id}"))
        return answer if isinstance(answer, Done) else None

    def _open(self) -> FeedHttp:
        if self._feed is None:
            raise RuntimeError("The ledger sends nothing to a destination that has changed")
        if self._sample:
            from andon.simulators.company.fleet import transport

            return FeedHttp(self._feed, transport(self._context))
        return FeedHttp(self._feed)

    def _answer(self, status: int, body: bytes) -> Answer:
        reply = _reply(body)
        told = reply or {}
        denied = told.get("ok") is False or told.get("success") is False or bool(told.get("error"))
        if httpx.codes.is_client_error(status) or (httpx.codes.is_success(status) and denied):
            error = str(told.get("error") or told.get("detail") or "")[:_LONGEST_ERROR]
            return Refused(messages.CONTROL_REFUSED(status=status, error=error))
        if reply is None or not httpx.codes.is_success(status) or status == httpx.codes.ACCEPTED:
            return Unknown(messages.CONTROL_UNCLEAR(status=status))
        if self.reach is Reach.OUTSIDE and reply.get("simulator") == "andon":
            return Refused(messages.SOURCE_CHANGED(source=self.destination))
        return Done(result=_time_of(reply))


def _reply(body: bytes) -> dict[str, Any] | None:
    """None where it is not the fleet API's, such as a gateway's sign-in page."""
    try:
        reply = from_json(body or "{}")
    except ValueError:
        return None
    return reply if isinstance(reply, dict) else None


def _time_of(reply: dict[str, Any]) -> dict[str, str]:
    with suppress(ValueError):
        if (time := datetime.fromisoformat(str(reply.get("acted_at") or reply.get("time")))).tzinfo:
            return {"time": time.isoformat()}
    return {}
