"""Reads an MTConnect agent: its probe, its buffer of numbered observations, and its current values."""

import math
from collections.abc import Iterator, Mapping
from copy import deepcopy
from datetime import UTC, datetime
from typing import Any
from xml.etree.ElementTree import Element, ParseError

import httpx
from defusedxml.ElementTree import fromstring

from andon.connectors.feed_http import FeedHttp
from andon.desks.fleet.feeds.declared import Feed
from andon.desks.fleet.feeds.reader import Batch, Json, SourceError
from andon.desks.fleet.feeds.recording import FeedRecorder
from andon.desks.fleet.logs.events import COUNTER, HEARD, SCRAP_COUNTER, STATE, State
from andon.desks.fleet.logs.layout import Layout

_PAGE = 1_000
_FAULT = "fault"
_UNAVAILABLE = "UNAVAILABLE"


class MtconnectFeed:
    """Its cursor has the agent's instance and next number, what each data item is for, and each machine's status."""

    def __init__(self, feed: Feed, transport: httpx.BaseTransport | None = None) -> None:
        self._feed, self._http = feed, FeedHttp(feed, transport)

    def read(self, cursor: Json, tables: Layout) -> Batch:
        try:
            return self._read(deepcopy(dict(cursor)), tables)
        except (KeyError, ValueError) as error:
            raise SourceError(self._feed, f"sent a header that cannot be read ({str(error)[:100]}).") from None

    def acknowledge(self) -> None:
        """The agent keeps nothing for a reader."""

    def check(self) -> str:
        roles = list(self._roles(self._document("/probe")).values())
        states, counters = (sum(role == wanted for _, role in roles) for wanted in (STATE, COUNTER))
        return f"Devices with an execution state: {states:,}. With a part count: {counters:,}."

    def close(self) -> None:
        self._http.close()

    def _read(self, cursor: dict[str, Any], tables: Layout) -> Batch:
        streams = self._going_on(cursor)
        recorder = FeedRecorder(self._feed, tables, cursor)
        if streams is None:
            # It has restarted, or its buffer has passed us by. Take all that it still holds.
            recorder.lose_track()
            probe = self._document("/probe")
            page = min(_PAGE, int(_header(probe).get("bufferSize", _PAGE)))
            cursor |= {
                "roles": self._roles(probe),
                "page": page,
                "status": {},
                "behind": True,
            }
            cursor["wanted"] = self._feed.telemetry
            streams = self._document("/sample", {"count": page})
        header = _header(streams)
        now = _record(recorder, cursor, streams)
        more = int(header["nextSequence"]) <= int(header["lastSequence"])
        if cursor["behind"] and not more:
            # A value that has not changed since before the buffer began is only in this.
            streams, since = self._document("/current"), cursor.pop("lost_at", -math.inf)
            header, cursor["status"], cursor["behind"] = _header(streams), {}, False
            now = _record(recorder, cursor, streams, since)
        cursor |= {"instance": header["instanceId"], "next": int(header["nextSequence"])}
        if not more:
            for machine, status in cursor["status"].items():
                if status["execution"] != _UNAVAILABLE:
                    recorder.reading(machine, now, HEARD, 1)
            cursor["time"] = now
        return Batch(recorder.events(), cursor, cursor.get("time", now), more, recorder.skipped)

    def _going_on(self, cursor: Json) -> Element | None:
        if "next" not in cursor or cursor["wanted"] != self._feed.telemetry:
            return None
        answer = self._parsed("/sample", {"from": cursor["next"], "count": cursor["page"]})
        if _name(answer) == "MTConnectError" or _header(answer)["instanceId"] != cursor["instance"]:
            return None
        return answer if int(_header(answer)["firstSequence"]) <= cursor["next"] else None

    def _roles(self, probe: Element) -> dict[str, list[str]]:
        """For each data item that is used, its device and what it tells."""
        roles: dict[str, list[str]] = {}
        for device in probe.iterfind("{*}Devices/{*}Device"):
            name, items = device.get("name", ""), [item.attrib for item in device.iterfind(".//{*}DataItem")]
            counts = {item.get("subType", "ALL"): item for item in reversed(items) if item.get("type") == "PART_COUNT"}
            chosen = {
                STATE: next((item for item in items if item.get("type") == "EXECUTION"), None),
                COUNTER: counts.get("GOOD") or counts.get("ALL"),
                # A count of all parts has the bad ones in it already.
                SCRAP_COUNTER: counts.get("BAD") if "GOOD" in counts else None,
            }
            for channel, wanted in self._feed.telemetry.items():
                chosen[channel] = next((item for item in items if wanted in (item.get("name"), item.get("id"))), None)
            if chosen[STATE]:
                roles |= {item["id"]: [name, _FAULT] for item in items if item.get("category") == "CONDITION"}
            roles |= {item["id"]: [name, role] for role, item in chosen.items() if item}
        if not roles:
            raise SourceError(self._feed, "has no device with an execution state or a part count.")
        return roles

    def _document(self, path: str, query: Mapping[str, int] | None = None) -> Element:
        answer = self._parsed(path, query)
        if _name(answer) == "MTConnectError":
            raise SourceError(self._feed, f"refused {path}: {' '.join(''.join(answer.itertext()).split())[:200]}")
        return answer

    def _parsed(self, path: str, query: Mapping[str, int] | None) -> Element:
        status, body = self._http.get(path, query)
        try:
            answer: Element | None = fromstring(body, forbid_dtd=True)
        except (ParseError, ValueError, LookupError):
            answer = None
        if answer is None or not _name(answer).startswith("MTConnect"):
            raise SourceError(self._feed, f"answered {path} with status {status}, and no MTConnect document.")
        return answer


def _record(recorder: FeedRecorder, cursor: Json, streams: Element, since: float = -math.inf) -> float:
    """Returns the agent's time. What was observed before `since` is taken to hold from then on."""
    now = _instant(_header(streams)["creationTime"])
    for observed in sorted(_observations(streams, cursor["roles"]), key=lambda each: int(each.attrib["sequence"])):
        (device, role), text = cursor["roles"][observed.attrib["dataItemId"]], (observed.text or "").strip()
        try:
            time = max(recorder.believable(_instant(observed.get("timestamp", "")), now), since)
            if role in (STATE, _FAULT):
                status = cursor["status"].setdefault(device, {"execution": _UNAVAILABLE, "faults": {}})
                _observe_state(recorder, device, time, status, observed, text if role == STATE else None)
            elif text != _UNAVAILABLE:
                recorder.reading(device, time, role, text)
        except ValueError as error:
            recorder.skip(f"{device}: {error}")
    return now


def _observe_state(
    recorder: FeedRecorder, device: str, time: float, status: dict[str, Any], observed: Element, execution: str | None
) -> None:
    """A machine that stands with a fault is down, whatever its execution says."""
    before, item = deepcopy(status), observed.attrib["dataItemId"]
    key = f"{item}/{observed.get('conditionId') or observed.get('nativeCode', '')}"
    if execution is not None:
        status["execution"] = execution
    elif _name(observed) == "Fault":
        status["faults"][key] = (observed.text or "").strip() or observed.get("nativeCode") or observed.get("type", "")
    else:
        # With no code, a normal or unavailable condition clears every fault of its data item.
        clears_all = key.endswith("/") and _name(observed) != "Warning"
        cleared = [each for each in status["faults"] if each == key or (clears_all and each.startswith(key))]
        status["faults"] = {each: text for each, text in status["faults"].items() if each not in cleared}
    if execution is None and status == before:
        return
    if status["faults"] and recorder.meaning(status["execution"]) not in (State.RUNNING, State.UNKNOWN):
        recorder.state(device, time, State.DOWN.word, next(iter(status["faults"].values())))
    else:
        recorder.state(device, time, status["execution"])


def _observations(streams: Element, roles: Json) -> Iterator[Element]:
    return (each for each in streams.iter() if each.get("dataItemId") in roles)


def _header(document: Element) -> dict[str, str]:
    header = document.find("{*}Header")
    return {} if header is None else header.attrib


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _instant(text: str) -> float:
    """The standard has times in UTC, and some agents leave that unsaid."""
    moment = datetime.fromisoformat(text)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
