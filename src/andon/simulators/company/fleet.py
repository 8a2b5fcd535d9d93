"""The sample company's machines: its work centres on the fleet simulator, with no socket and a clock that waits.

The workspace keeps the first day and each request that changed the floor. Every process replays them from the seed.
"""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from datetime import date, datetime, time, timedelta
from functools import lru_cache, partial
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from andon.ledger.context import Context
from andon.simulators.company import CURRENCY, NAME, ZONE
from andon.simulators.company.products import CALENDARS, CENTRES
from andon.simulators.fleet import api
from andon.simulators.fleet.controls import Fields
from andon.simulators.fleet.floor import Floor
from andon.simulators.fleet.layout import Layout, LinePlan, ShiftPlan, Station

if TYPE_CHECKING:
    import httpx

DATABASE_FILE = "simulated-fleet.db"

# What each work centre makes, and the ideal seconds for one.
_WORK = {
    "Laser cutting": ("Sheet blanks", 30),
    "Forming": ("Blades", 45),
    "Welding": ("Impeller seams", 70),
    "Powder coating": ("Coated panels", 50),
    "Balancing": ("Balancing runs", 110),
    "Wiring": ("Looms", 120),
    "Final assembly": ("Subassemblies", 150),
    "Test bay": ("Test runs", 130),
}
_SEED = 5  # with this one, the morning has no trouble but the two that are scripted
_TARGET_SHARE = 0.73
_SHIFT = "Day shift"
_AGEING, _FAILING = "Forming 2", "Welding 1"


def transport(context: Context) -> "httpx.BaseTransport":
    return api.transport(partial(_answer, context))


def advance(context: Context, minutes: int) -> None:
    _answer(context, "POST", "/api/fleet/control/step", {"minutes": minutes}, None)


def minutes_left(context: Context) -> int:
    snapshot = _answer(context, "GET", "/api/fleet/snapshot", {}, None)[1]
    now, end = map(datetime.fromisoformat, (snapshot["time"], snapshot["shift"]["end"]))
    return (end - now) // timedelta(minutes=1)


def _answer(context: Context, method: str, path: str, fields: Fields, key: str | None) -> api.Reply:
    file, today = context.data_dir / DATABASE_FILE, context.clock().astimezone(ZoneInfo(ZONE)).date()
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with closing(sqlite3.connect(file, timeout=30, isolation_level="IMMEDIATE")) as journal, journal:
        journal.execute("CREATE TABLE IF NOT EXISTS journal (number INTEGER PRIMARY KEY, entry TEXT NOT NULL)")
        journal.execute("INSERT OR IGNORE INTO journal VALUES (1, ?)", [today.isoformat()])
        day, *requests = (entry for (entry,) in journal.execute("SELECT entry FROM journal ORDER BY number"))
        floor = _replayed(date.fromisoformat(day), tuple(requests))
        if method == "GET":
            return api.answer(floor, method, path, fields, key)
        status, body = api.answer(floor.copy(), method, path, fields, key)
        if status == 200 and not body["repeated"]:
            journal.execute("INSERT INTO journal (entry) VALUES (?)", [json.dumps([path, fields, key])])
        return status, body


@lru_cache(maxsize=2)
def _replayed(day: date, requests: Sequence[str]) -> Floor:
    floor = _bad_morning(day).copy()
    for request in requests:
        api.answer(floor, "POST", *json.loads(request))
    return floor


@lru_cache(maxsize=1)
def _bad_morning(day: date) -> Floor:
    floor = Floor(_layout(), _SEED, day, history_shifts=15, run_id=f"sample-{day}")
    floor.age(floor.machines[_AGEING])
    floor.advance(165)
    api.answer(floor, "POST", f"/api/fleet/machines/{_FAILING}/inject-fault", {"minutes": 150})
    floor.advance(15)
    return floor


def _layout() -> Layout:
    lines = []
    for centre, (machines, _calendar) in CENTRES.items():
        product, seconds = _WORK[centre]
        stations = [Station(f"{centre} {number + 1}", centre, 0, seconds) for number in range(machines)]
        lines.append(LinePlan(centre, product, round(_TARGET_SHARE * machines * 3600 / seconds), stations))
    start, end = map(time.fromisoformat, CALENDARS[_SHIFT])
    return Layout(NAME, ZONE, CURRENCY, [ShiftPlan(_SHIFT, "Mon Tue Wed Thu Fri", start, end)], lines)
