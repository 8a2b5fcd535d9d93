"""Reads the fleet API: its snapshot, and its numbered events where it has them."""

import json
import re
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

import httpx

from andon.connectors.feed_http import FeedHttp
from andon.desks.fleet.feeds.declared import Feed
from andon.desks.fleet.feeds.reader import Batch, Json, SourceError
from andon.desks.fleet.logs import fleet_api
from andon.desks.fleet.logs.layout import Layout
from andon.ledger.records import REAL

_SNAPSHOT, _EVENTS = "/api/fleet/snapshot", "/api/fleet/events"
_PAGE = 10_000
_BATCH = 50_000  # events stored at a time, since a first reading may hold weeks of them


class FleetFeed:
    def __init__(
        self,
        feed: Feed,
        clock: Callable[[], datetime],
        transport: httpx.BaseTransport | None = None,
        sandbox: str | None = None,
    ) -> None:
        self._feed, self._clock, self._sandbox, self._http = feed, clock, sandbox, FeedHttp(feed, transport)

    def read(self, cursor: Json, tables: Layout) -> Batch:
        snapshot = self._snapshot()
        run = re.sub(r"[^A-Za-z0-9]+", "-", str(snapshot.get("run_id")))[:60]
        sandbox = self._sandbox or (f"fleet-{run}" if fleet_api.is_simulated(snapshot) else REAL)
        cursor = cursor if cursor.get("sandbox") == sandbox else {}
        try:
            events = self._events(snapshot, cursor) if fleet_api.has_events(snapshot) else []
            more = len(events) >= _BATCH and events[-1]["seq"] < snapshot["latest_seq"]
            so_far = {**snapshot, "latest_seq": events[-1]["seq"]} if more else snapshot
            read = fleet_api.interpret(so_far, events, cursor, self._clock().timestamp(), tables)
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
            problem = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise SourceError(self._feed, f"does not answer as the fleet API does: {problem[:200]}.") from None
        reached = {**read.cursor, "sandbox": sandbox}
        return Batch(read.events, reached, read.now, more=more, layout=read.layout, sandbox=sandbox, snapshot=snapshot)

    def acknowledge(self) -> None:
        """The server keeps nothing for a reader."""

    def check(self) -> str:
        snapshot = self._snapshot()
        kind = "simulated machines" if fleet_api.is_simulated(snapshot) else "machines"
        basis = "with events" if fleet_api.has_events(snapshot) else "with rates only, from which output is inferred"
        return f"It serves {len(snapshot['machines']):,} {kind}, {basis}."

    def close(self) -> None:
        self._http.close()

    def _snapshot(self) -> Json:
        snapshot = self._get(_SNAPSHOT)
        if not isinstance(snapshot.get("machines"), list) or not snapshot["machines"]:
            raise SourceError(self._feed, "gave a snapshot with no machines.")
        return snapshot

    def _events(self, snapshot: Json, cursor: Json) -> list[Json]:
        events: list[Json] = []
        since = fleet_api.seq_reached(snapshot, cursor)
        while since < snapshot["latest_seq"] and len(events) < _BATCH:
            page = self._get(_EVENTS, {"since": since, "limit": _PAGE})
            if page.get("run_id") != snapshot.get("run_id"):
                raise SourceError(self._feed, "restarted while it was read. Try again.")
            if not (fresh := [event for event in page["events"] if event["seq"] > since]):
                break
            events += fresh
            since = fresh[-1]["seq"]
        return events

    def _get(self, path: str, query: Mapping[str, int] | None = None) -> dict[str, Any]:
        status, body = self._http.get(path, query)
        try:
            answer = json.loads(body, parse_constant=lambda constant: None)
        except (ValueError, RecursionError):
            answer = None
        if status != httpx.codes.OK or not isinstance(answer, dict):
            raise SourceError(self._feed, f"answered {path} with status {status}, and not as the fleet API does.")
        return answer
