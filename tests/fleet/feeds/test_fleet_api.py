import json

import pytest

from andon.base.errors import AndonError, InputError
from andon.desks.fleet.feeds import live
from andon.desks.fleet.feeds.declared import declared
from andon.desks.fleet.logs.events import State
from andon.desks.fleet.measures.oee import shift_so_far
from andon.desks.fleet.measures.report import oee_report
from andon.desks.fleet.stored import event_store
from andon.simulators.fleet import api
from andon.simulators.fleet.floor import Floor
from benchmarks import recommendations
from tests.fleet.feeds.serving import serving
from tests.fleet.logs.writing import command, write


def simulator(seed=1):
    return Floor.seeded(seed=seed, machines=4, history_shifts=2, minutes_into_shift=60)


def served(floors):
    def answer(path, query):
        status, body = api.answer(floors[-1], "GET", path, query)
        return status, json.dumps(body)

    return serving(answer)


def feed(url):
    return f'[feeds.plant]\ntype = "api"\nurl = "{url}"'


@pytest.mark.parametrize("batch", [300, 50_000])
def test_polling_often_or_once_gives_the_servers_own_counts_in_a_sandbox(workspace, declare, monkeypatch, batch):
    monkeypatch.setattr("andon.connectors.fleet_feed._PAGE", min(batch, 10_000))
    monkeypatch.setattr("andon.connectors.fleet_feed._BATCH", batch)
    plant = simulator()
    with served([plant]) as url:
        context = declare(feed(url))
        for minutes in (0, 0, 7, 0, 23, 30):
            plant.advance(minutes)
            floor, polled = live.current(context, "plant")
    _, once = recommendations.read(plant)
    assert oee_report(floor).rows == oee_report(once).rows
    for machine in polled.snapshot["machines"]:
        log = floor.log(machine["id"])
        assert (shift_so_far([log]).good, log.state.word) == (machine["shift_good"], machine["state"])
        assert floor.latest(machine["id"], "health") == pytest.approx(machine["health"], abs=0.01)
    assert (floor.simulated, event_store.has_events(context)) == (True, False)


def test_a_fault_and_its_repair_at_one_instant_leave_the_later_state(declare):
    plant = simulator()
    with served([plant]) as url:
        context = declare(feed(url))
        for path in ("inject-fault", "maintenance"):
            api.answer(plant, "POST", f"/api/fleet/machines/M-01/{path}", {"action": "full_service"})
            floor, polled = live.current(context, "plant")
            assert floor.log("M-01").state.word == polled.snapshot["machines"][0]["state"]
    assert [action.kind for action in floor.log("M-01").actions[-2:]] == ["inject_fault", "service"]


class Bare:
    """A server with the fields of the contract, and no clock, counts or events."""

    def __init__(self):
        self.minute = 100
        self.machine = {"id": "M-08", "cell": "A", "status": "running", "target_per_hour": 120, "oee": 0.7}
        self.machine |= {"throughput_per_hour": 90, "defect_rate": 10, "health": None, "hours_since_service": 40}

    def __call__(self, path, query):
        assert path == "/api/fleet/snapshot"
        return 200, json.dumps(
            {"simulation_minute": self.minute, "machines": [self.machine], "intake": {"queue_len": 0}}
        )


def test_a_server_with_rates_alone_gives_output_that_is_said_to_be_inferred(declare, clock, monkeypatch):
    server, context = Bare(), declare()
    context.clock = clock
    with serving(server) as url:
        monkeypatch.setenv("IIOT_FLEET_URL", url)
        live.poll(context, "api")
        for _ in range(4):
            server.minute += 0.5
            live.poll(context, "api")
        server.minute += 8
        server.machine |= {"status": "idle", "throughput_per_hour": 0, "hours_since_service": 0}
        live.poll(context, "api")
        floor, _ = live.current(context, "api")
    log, figures = floor.log("M-08"), shift_so_far(floor.logs())
    assert (figures.good, figures.quality, figures.running_minutes) == pytest.approx((150 + 15, 0.9, 100 + 10))
    assert (log.state, log.actions[0].kind, floor.latest("M-08", "health")) == (State.STARVED, "service", None)
    assert (floor.lines["A"].target_per_shift, floor.simulated) == (960, False)
    assert len(log.counts) == 100 // 5 + 3
    assert "Output is inferred" in str(floor.notes[0])


def test_the_users_tables_overrule_the_feed_and_a_stopped_feed_leaves_no_running_time(declare, clock, tmp_path, capsys):
    with serving(Bare()) as url:
        context = declare(feed(url))
        context.clock = clock
        command(capsys, "fleet", "import", write(tmp_path, machines="machine,target_per_shift\nM-08,500"))
        polled = live.poll(context, "plant")
    floor = event_store.load(context, now=polled.now + 2 * 3600)
    assert (floor.lines["A"].target_per_shift, floor.log("M-08").state) == (500, State.UNKNOWN)


@pytest.mark.parametrize(
    "reply",
    [
        (500, "{}"),
        (302, ""),
        (200, "<html>"),
        (200, '{"machines": []}'),
        (200, '{"machines": [3]}'),
        (200, '{"machines": [{}]}'),
        (200, '{"machines": [{"id": 1}], "timezone": "Mars"}'),
        (200, '{"machines": [{"id": 1}], "latest_seq": 0, "time": "soon"}'),
    ],
)
def test_a_failed_source_is_an_error_that_is_remembered(declare, capsys, reply):
    with serving(lambda *_: reply) as url:
        declare(feed(url))
        code, result = command(capsys, "fleet", "oee", "--feed", "plant")
    assert (code, result["error"]["code"]) == (1, "source_unavailable")
    assert command(capsys, "fleet", "feeds")[1]["feeds"][0]["failure"] == result["error"]["message"]


def test_what_is_stored_never_stands_in_for_a_source_that_has_stopped(declare, capsys):
    with served([simulator()]) as url:
        context = declare(feed(url))
        assert command(capsys, "fleet", "follow", "--once")[1]["feeds"][0]["machines"] == 4
        assert "It serves 4 simulated machines" in json.dumps(command(capsys, "doctor"))
    with pytest.raises(AndonError, match="cannot be reached"):
        live.current(context, "plant")
    assert "cannot be reached" in json.dumps(command(capsys, "doctor"))


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ('type = "api"\nurl = "file:///x"', "must look like http"),
        ('type = "api"\nurl = "http://ann:secret@plant.invalid"', "no password"),
        ('type = "opc"\nurl = "http://plant.invalid"', "type"),
        ('type = "api"\nurl = "http://plant.invalid"\npol_seconds = 3', "pol_seconds"),
        ('type = "api"\nurl = "http://plant.invalid"\nstates = {3 = "broke"}', "may only give"),
        ('type = "mqtt"\nurl = "mqtt://plant.invalid"', "topics"),
        ('type = "mqtt"\nurl = "mqtt://plant.invalid"\ntopics = [{topic = "a/m-{machine}"}]', "not a topic filter"),
        ('type = "mqtt"\nurl = "mqtt://plant.invalid"\ntopics = [{topic = "a#"}]', "not a topic filter"),
    ],
)
def test_a_feed_that_is_declared_wrongly_is_refused_by_name(declare, settings, said):
    with pytest.raises(InputError, match=said) as refusal:
        declared(declare(f"[feeds.plant]\n{settings}"))
    assert "secret" not in str(refusal.value)
