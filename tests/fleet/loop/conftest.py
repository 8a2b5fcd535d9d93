import io
import json
import random
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cache
from types import SimpleNamespace

import pytest

from andon import app
from andon.ledger import signals
from andon.simulators.fleet import api, serving
from andon.simulators.fleet.floor import Floor
from tests.servers import QuietHandler, http_server
from tests.supply.cases.conftest import andon

__all__ = ["andon"]

AT = "2026-11-16T10:00"
PASSWORD = "correct horse battery"
BROKEN = "M-03"


def write_logs(folder, *, until=AT, down_from="09:00", back=None, target=400, days=14):
    """Press A and saw B make a piece a minute from 06:00 to 14:00, with a stop on most days. A is down on the last."""
    chance, last = random.Random(7), datetime.fromisoformat(until)
    states, counts = ["machine,time,state,reason"], ["machine,time,good,scrap"]
    for day in range(days, -1, -1):
        start = datetime.fromisoformat("2026-11-16T06:00") - timedelta(days=day)
        for machine in "AB":
            begins = chance.randrange(30, 330, 10)
            stop = range(begins, begins + chance.randrange(10, 120, 10))
            if day == 0:
                stop = range(_minute(down_from), _minute(back)) if machine == "A" else range(0)
            for minute in range(0, 481, 10):
                if (time := start + timedelta(minutes=minute)) > last:
                    break
                if minute == 0 or (minute in stop) != (minute - 10 in stop):
                    states.append(f"{machine},{time},{'down,jam' if minute in stop else 'running,'}")
                if minute:
                    counts.append(f"{machine},{time},{0 if minute - 10 in stop else 10},0")
    tables = {
        "settings": ["setting,value", "timezone,UTC", "company,Example Works", "currency,EUR"],
        "machines": ["machine,line,ideal_cycle_seconds,target_per_shift", f"A,Press,55,{target}", "B,Saw,55,300"],
        "shifts": ["shift,days,start,end", "day,Mon-Sun,06:00,14:00"],
        "states": states,
        "counts": counts,
    }
    folder.mkdir(exist_ok=True)
    for name, rows in tables.items():
        (folder / f"{name}.csv").write_text("\n".join(rows) + "\n")
    return folder


def _minute(time):
    return 999 if time is None else (int(time[:2]) - 6) * 60 + int(time[3:])


def values(envelope):
    items = [*envelope["observations"], *envelope["calculations"]]
    return {each.get("label") or each["metric"]: each["value"] for each in items}


def open_signals(kind):
    with app.open_context() as context, context.read() as tx:
        return signals.open_signals(tx, "fleet", kind=kind)


def run_jobs(andon):
    assert [each for each in andon("worker", "--once")["items"] if each["error"]] == []


@pytest.fixture(autouse=True)
def no_host_of_the_users(monkeypatch):
    for name in ("MINDER_URL", "MINDER_MODULE_CONNECTOR_URL", "KEYCLOAK_TOKEN_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def logs(tmp_path):
    return write_logs(tmp_path / "logs")


@cache
def _morning():
    floor = Floor.seeded(seed=3, machines=5, history_shifts=6, minutes_into_shift=120)
    api.answer(floor, "POST", f"/api/fleet/machines/{BROKEN}/inject-fault", {"minutes": 300})
    floor.advance(30)
    return floor


@pytest.fixture
def simulator(monkeypatch):
    floor = _morning().copy()
    with serving.running(floor) as url:
        monkeypatch.setenv("IIOT_FLEET_URL", url)
        yield SimpleNamespace(floor=floor, url=url)


@contextmanager
def recording(answer):
    """Serves `answer(method, target, body, headers)`. With no status, it hangs up."""

    class Handler(QuietHandler):
        def do_GET(self):
            body = self.read_body()
            status, reply = answer(self.command, self.path, body, self.headers)
            if status:
                self.send_response(status)
                self.end_headers()
                self.wfile.write((reply if isinstance(reply, str) else json.dumps(reply)).encode())

        do_POST = do_GET

    with http_server(Handler) as server:
        yield server.url


@pytest.fixture
def plant(monkeypatch):
    """Stands for real machines: the plain routes alone, and no sign of a simulator."""
    real = SimpleNamespace(floor=_morning().copy(), posts=[], control=None, change=lambda reply: reply, away=False)

    def answer(method, target, body, headers):
        if method == "POST":
            real.posts.append((target, json.loads(body)))
        if real.away or not target.startswith("/api/"):
            return 503 if real.away else 404, {}
        if method == "POST" and real.control:
            return real.control
        status, reply = api.exchange(lambda *asked: api.answer(real.floor, *asked), method, target, body, None)
        return status, real.change({name: value for name, value in reply.items() if not name.startswith("simulat")})

    with recording(answer) as real.url:
        monkeypatch.setenv("IIOT_FLEET_URL", real.url)
        yield real


@pytest.fixture
def ann(andon, monkeypatch):
    """Enrols her, and runs commands as her."""

    def typed(*words, run=andon):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(f"{PASSWORD}\n".encode())))
        return run(*words, "--password-stdin")

    typed("people", "add", "Ann")
    return lambda *words, run=andon: typed(*words, "--as", "Ann", run=run)
