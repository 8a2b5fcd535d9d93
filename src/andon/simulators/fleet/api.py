"""The routes of the fleet API, with no socket."""

import json
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, unquote, urlsplit

from andon.base.errors import AndonError, ConflictError, NotFoundError
from andon.simulators.fleet import controls, readings
from andon.simulators.fleet.controls import Done, Fields, number
from andon.simulators.fleet.floor import Floor
from andon.simulators.fleet.readings import Reading

if TYPE_CHECKING:
    import httpx

Reply = tuple[int, Reading]
# Takes the method, the path, the query or the body, and the request key.
Answer = Callable[[str, str, Fields, str | None], Reply]

KEY_HEADER = "Idempotency-Key"

_LONGEST_STEP_MINUTES = 1440


def answer(floor: Floor, method: str, path: str, fields: Fields | None = None, key: str | None = None) -> Reply:
    fields = dict(fields or {})
    key = str(fields.pop("request_key", None) or key or "") or None
    # Under this prefix a client reaches this run of a simulator or nothing, so it can never move a real machine.
    path = path.removeprefix(f"/simulated/{floor.run_id}")
    try:
        body = _read(floor, path, fields) if method == "GET" else _control(floor, path, fields, key)
    except AndonError as error:
        return refusal(error)
    minute = (floor.now - floor.origin) // 60
    stamp = {"simulated": True, "run_id": floor.run_id, "time": floor.spell(floor.now), "simulation_minute": minute}
    return 200, {"ok": True, "simulator": "andon"} | stamp | body


def refusal(error: AndonError) -> Reply:
    status = {NotFoundError: 404, ConflictError: 409}.get(type(error), 400)
    return status, {"ok": False, "simulated": True, "error": str(error), "code": error.code}


def exchange(answering: Answer, method: str, target: str, content: bytes, key: str | None) -> Reply:
    """Answers a request as it came over HTTP."""
    try:
        parts = urlsplit(target)
        fields = dict(parse_qsl(parts.query)) if method == "GET" else json.loads(content or b"{}")
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        return refusal(AndonError("The body must be a JSON object.", code="bad_input"))
    return answering(method, parts.path, fields, key)


def transport(floor: Floor | Answer) -> "httpx.BaseTransport":
    import httpx

    answering = partial(answer, floor) if isinstance(floor, Floor) else floor

    def handle(request: httpx.Request) -> httpx.Response:
        key = request.headers.get(KEY_HEADER)
        status, body = exchange(answering, request.method, str(request.url), request.read(), key)
        return httpx.Response(status, json=body)

    return httpx.MockTransport(handle)


def _read(floor: Floor, path: str, fields: Fields) -> Reading:
    match _parts(path):
        case ["health"]:
            return {}
        case ["api", "fleet", "snapshot"]:
            return readings.snapshot(floor)
        case ["api", "fleet", "summary"]:
            return readings.summary(floor)
        case ["api", "fleet", "intake"]:
            return readings.intake(floor)
        case ["api", "fleet", "events"]:
            return _events(floor, fields, 10_000)
        case ["api", "v2", "operations", "events"]:
            return _events(floor, fields, 500)
        case ["api", "fleet", "requests", key]:
            if key not in floor.requests:
                raise NotFoundError(f"No request with the key {key!r} was carried out in this run.")
            return floor.requests[key][1]
    raise NotFoundError(f"There is no route GET {path}. Try /api/fleet/snapshot.", code="no_route")


def _events(floor: Floor, fields: Fields, most: int) -> Reading:
    given = {name: value for name, value in fields.items() if value != ""}
    return readings.events(floor, int(number(given, "since", 0, 0, 2**53)), int(number(given, "limit", 500, 1, most)))


def _control(floor: Floor, path: str, fields: Fields, key: str | None) -> Reading:
    if key in floor.requests:
        asked, first = floor.requests[key]
        if asked != (path, fields):
            raise ConflictError(f"The key {key!r} was used for another request.", code="key_reused")
        return first | {"repeated": True}
    reply: Reading = {"repeated": False}
    if _parts(path) == ["api", "fleet", "control", "step"]:
        floor.advance(int(number(fields, "minutes", 1, 1, _LONGEST_STEP_MINUTES)))
    else:
        action, machine, cost_minor = _act(floor, path, fields)
        floor.record(machine, "action", action, cost_minor, key)
        reply |= {"action": action, "machine": machine.station.id, "line": machine.line, "cost_minor": cost_minor}
        reply |= {"seq": floor.latest_seq, "acted_at": floor.spell(floor.now)}
    if key:
        floor.requests[key] = ((path, fields), reply)
    return reply


def _act(floor: Floor, path: str, fields: Fields) -> Done:
    match _parts(path):
        case ["api", "fleet", "intake", "release"]:
            return controls.release(floor, fields)
        case ["api", "fleet", "machines", name, verb] if verb in controls.ON_A_MACHINE:
            if name not in floor.machines:
                raise NotFoundError(f"There is no machine {name!r}. See /api/fleet/snapshot.")
            return controls.ON_A_MACHINE[verb](floor, floor.machines[name], fields)
    raise NotFoundError(f"There is no route POST {path}.", code="no_route")


def _parts(path: str) -> list[str]:
    return [unquote(part) for part in path.strip("/").split("/")]
