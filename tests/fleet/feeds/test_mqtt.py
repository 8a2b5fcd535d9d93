import getpass
import json
import os
import shutil
import subprocess
import threading
import time
from contextlib import closing

import pytest
from paho.mqtt import publish

from andon.base.errors import AndonError
from andon.desks.fleet.feeds import live, progress, standing
from andon.desks.fleet.feeds.declared import named
from andon.desks.fleet.logs.events import State
from andon.desks.fleet.logs.layout import Layout
from andon.desks.fleet.stored import event_store
from tests.servers import eventually, free_port, is_listening, missing

TOPICS = """
    states = {3 = "down", 1 = "running"}
    [[feeds.hall.topics]]
    topic = "plant/{machine}/status"
    fields = {state = "data.mode", reason = "data.alarms.0", time = "ts", counter = "data.parts"}
    [[feeds.hall.topics]]
    topic = "plant/{machine}/made"
    fields = {good = "."}
    [[feeds.hall.topics]]
    topic = "own/#"
"""


class Broker:
    def __init__(self, program, folder):
        self.program, self.folder, self.port = program, folder, free_port()

    def start(self, *lines):
        settings = [
            f"listener {self.port} 127.0.0.1",
            f"user {getpass.getuser()}",
            *(lines or ["allow_anonymous true"]),
        ]
        (self.folder / "mosquitto.conf").write_text("\n".join(settings) + "\n")
        self.process = subprocess.Popen([self.program, "-c", self.folder / "mosquitto.conf"], stderr=subprocess.DEVNULL)
        eventually(lambda: is_listening(self.port))

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def send(self, *messages, retain=False):
        rows = [(topic, body if isinstance(body, bytes) else json.dumps(body), 1, retain) for topic, body in messages]
        publish.multiple(rows, "127.0.0.1", self.port)

    def feed(self, extra="", scheme="mqtt"):
        return f'[feeds.hall]\ntype = "mqtt"\nurl = "{scheme}://127.0.0.1:{self.port}"\n{extra}\n{TOPICS}'


@pytest.fixture
def broker(tmp_path):
    if not (program := shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")):
        missing("Mosquitto is not installed")
    broker = Broker(program, tmp_path)
    broker.start()
    yield broker
    broker.stop()


def status(seconds, mode, parts, *alarms):
    return "plant/P1/status", {"ts": seconds * 1000, "data": {"mode": mode, "parts": parts, "alarms": alarms}}


def made(context):
    floor = event_store.load(context, now=time.time() + 1)
    return sum(log.counts.good.sum() for log in floor.logs()) if floor else 0


@pytest.mark.parametrize("protocol", ["5", "3.1.1"])
def test_messages_sent_while_nobody_listens_are_stored_once_by_their_mapping(broker, declare, protocol):
    context, start = declare(broker.feed(f'protocol = "{protocol}"')), int(time.time()) - 900
    live.poll(context, "hall")
    readings = [status(start + step, 1, 100 + step) for step in range(50)]
    broker.send(status(start + 600, 3, 150, "door open"), *readings, *readings)
    broker.send(("own/x", {"machine": "P2", "state": "Setup", "health": 0.8, "action": "service"}))
    floor, _ = live.current(context, "hall")
    assert (floor.log("P1").state, floor.log("P1").reason, made(context)) == (State.DOWN, "door open", 50)
    assert (floor.log("P2").state, floor.latest("P2", "health")) == (State.SETUP, 0.8)
    assert floor.log("P2").actions[0].kind == "service"


def test_what_was_read_but_not_stored_comes_again(broker, declare):
    context = declare(broker.feed())
    live.poll(context, "hall")
    broker.send(*[("plant/P1/made", 1)] * 5)
    with context.read() as tx:
        cursor = progress.cursor_of(tx, named(context, "hall"))
    with closing(live.open_reader(context, named(context, "hall"))) as killed:
        assert len(killed.read(cursor, Layout()).events["good"]) == 5
    for _ in range(2):
        live.poll(context, "hall")
        assert made(context) == 5


def test_a_retained_count_is_not_counted_at_each_connection(broker, declare):
    context = declare(broker.feed())
    live.poll(context, "hall")
    broker.send(("plant/P1/made", 7), retain=True)
    for _ in range(2):
        live.poll(context, "hall")
    assert made(context) == 7


def test_bad_messages_are_skipped_and_counted_and_the_rest_are_kept(broker, declare):
    context = declare(broker.feed())
    live.poll(context, "hall")
    bad = [b"\xff\x00", b"[" * 100_000, b"9" * 300_000, b"NaN", b"-1", b"1e999", b"9" * 400, {"a": 1}]
    broker.send(*(("plant/P1/made", body) for body in bad), ("own/x", {"good": 1}), ("plant/P1/made", 2))
    broker.send(status(time.time() + 86_400, 1, 5), status(time.time(), 9, 5))
    floor, _ = live.current(context, "hall")
    told = standing.standing_of(context, named(context, "hall"))
    assert (made(context), told.skipped, floor.log("P1").state) == (2, len(bad) + 3, State.UNKNOWN)
    assert "the state '9' is not known" in told.last_skipped


def test_a_follower_outlives_the_broker_and_the_gap_is_unknown(broker, declare):
    context, stop = declare(broker.feed()), threading.Event()
    feed = named(context, "hall")
    follower = threading.Thread(target=context.desks["fleet"].listen, args=(context.for_caller(context.caller), stop))
    live.poll(context, "hall")
    follower.start()
    try:
        broker.send(("own/x", {"machine": "P1", "state": "running", "good": 3}))
        eventually(lambda: made(context) == 3)
        assert live.current(context, "hall")[0].log("P1").state is State.RUNNING
        broker.stop()
        eventually(lambda: standing.standing_of(context, feed).failure)
        with pytest.raises(AndonError, match="The feed hall"):
            live.poll(context, "hall")
        broker.start()
        eventually(lambda: not standing.standing_of(context, feed).failure)
        broker.send(("plant/P1/made", 4))
        eventually(lambda: made(context) == 7)
        assert live.current(context, "hall")[0].log("P1").state is State.UNKNOWN
    finally:
        stop.set()
        follower.join()
    assert not standing.standing_of(context, feed).followed


def test_a_password_comes_from_the_environment_and_a_certificate_is_checked(broker, declare, tmp_path, monkeypatch):
    key, certificate, passwords = (tmp_path / name for name in ("key.pem", "certificate.pem", "passwords"))
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=broker -addext"
    made_out = ["subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*making.split(), *made_out], check=True, capture_output=True)
    subprocess.run(["mosquitto_passwd", "-b", "-c", passwords, "andon", "right"], check=True)
    broker.stop()
    broker.start(f"password_file {passwords}", f"certfile {certificate}", f"keyfile {key}")

    def said(password, trusts=f'ca_file = "{certificate}"'):
        monkeypatch.setenv("ANDON_FEED_HALL_PASSWORD", password)
        return next(standing.check(declare(broker.feed(f'username = "andon"\n{trusts}', "mqtts"))))[1]

    assert "accepts the connection" in said("right")
    assert "ANDON_FEED_HALL_PASSWORD" in said("wrong")
    assert "certificate" in said("right", trusts="")


def test_a_password_is_never_sent_unencrypted_off_this_machine(declare, monkeypatch):
    monkeypatch.setenv("ANDON_FEED_HALL_PASSWORD", "right")
    monkeypatch.setattr("paho.mqtt.client.Client.connect", lambda *_, **__: pytest.fail("It connected"))
    context = declare(f'[feeds.hall]\ntype = "mqtt"\nurl = "mqtt://broker.invalid"\nusername = "andon"\n{TOPICS}')
    with pytest.raises(AndonError, match="unencrypted"):
        live.poll(context, "hall")
