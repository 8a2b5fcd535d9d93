"""An MQTT message to records, by its topic's mapping."""

import json
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from andon.desks.fleet.feeds.declared import Topic
from andon.desks.fleet.feeds.recording import FeedRecorder
from andon.desks.fleet.logs.events import ACTION, COUNTER, GOOD, SCRAP, SCRAP_COUNTER, STATE

WHOLE_PAYLOAD = "."
_MACHINE_LEVEL = "{machine}"
_LONGEST_PAYLOAD_BYTES = 256_000
_MILLISECONDS_FROM = 1e11
_OWN_NAMES = (
    *("machine", "time", STATE, "reason", GOOD, SCRAP, COUNTER, SCRAP_COUNTER, ACTION),
    *("health", "temperature_c", "vibration_mms", "hours_since_service"),
)


def filter_of(topic: Topic) -> str:
    return topic.topic.replace(_MACHINE_LEVEL, "+")


def record(
    recorder: FeedRecorder,
    mapping: Topic,
    topic: str,
    payload: bytes,
    *,
    arrived: float,
    retained: bool,
    zone: ZoneInfo,
) -> None:
    values = _values(mapping, payload)
    in_topic = dict(zip(mapping.topic.split("/"), topic.split("/"), strict=False)).get(_MACHINE_LEVEL, "")
    machine, reason = str(values.pop("machine", mapping.machine or in_topic)), str(values.pop("reason", ""))
    if "time" in values:
        time = recorder.believable(_instant(values.pop("time"), zone), arrived)
    else:
        time = arrived
        # The broker repeats a retained message to every new subscription, and nothing tells it from a new count.
        if retained and values:
            values = {name: value for name, value in values.items() if name not in (GOOD, SCRAP, ACTION)}
            if not values:
                return
    if not values:
        raise ValueError("it has none of the mapped fields")
    if STATE in values:
        recorder.state(machine, time, str(values.pop(STATE)), reason)
    if ACTION in values:
        recorder.action(machine, time, str(values.pop(ACTION)).lower())
    for channel, value in values.items():
        recorder.reading(machine, time, channel, value)


def _values(mapping: Topic, payload: bytes) -> dict[str, Any]:
    if len(payload) > _LONGEST_PAYLOAD_BYTES:
        raise ValueError(f"it is longer than {_LONGEST_PAYLOAD_BYTES // 1000} kB")
    try:
        document = json.loads(payload)
    except (ValueError, RecursionError):
        document = payload.decode(errors="replace").strip()
    found = {
        name: _at(document, path)
        for name, path in (mapping.fields or dict(zip(_OWN_NAMES, _OWN_NAMES, strict=True))).items()
    }
    return {name: value for name, value in found.items() if isinstance(value, str | int | float)}


def _at(document: Any, path: str) -> Any:
    if path == WHOLE_PAYLOAD:
        return document
    if isinstance(document, dict) and path in document:
        return document[path]
    for step in path.split("."):
        if isinstance(document, list):
            document = {str(position): each for position, each in enumerate(document)}
        document = document.get(step) if isinstance(document, dict) else None
    return document


def _instant(given: str | float, zone: ZoneInfo) -> float:
    try:
        number = float(given)
        return number / 1000 if number > _MILLISECONDS_FROM else number
    except (ValueError, OverflowError):
        pass
    try:
        moment = datetime.fromisoformat(str(given))
        return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).timestamp()
    except (ValueError, OverflowError):
        raise ValueError(f"{str(given)[:80]!r} is neither an ISO 8601 time nor seconds since 1970") from None
