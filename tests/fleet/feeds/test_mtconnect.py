from datetime import UTC, datetime

import pytest

from andon.base.errors import AndonError
from andon.desks.fleet.feeds import live
from andon.desks.fleet.logs.events import State
from tests.fleet.feeds.serving import serving
from tests.fleet.logs.writing import at

DEVICES = """<Devices><Device name="Mill"><Components><Path><DataItems>
    <DataItem id="x" type="EXECUTION" category="EVENT"/><DataItem id="n" type="PART_COUNT" category="EVENT"/>
    <DataItem id="t" name="spindle" type="TEMPERATURE" category="SAMPLE"/>
    <DataItem id="c" type="SYSTEM" category="CONDITION"/>
    </DataItems></Path></Components></Device></Devices>"""
ITEMS = {"Execution": "x", "PartCount": "n", "Temperature": "t", "Fault": "c", "Normal": "c"}


def stamp(minute):
    return datetime.fromtimestamp(at(9) + 60 * minute, UTC).isoformat().replace("+00:00", "Z")


class Agent:
    """Answers by the standard's rules, three observations at a time."""

    def __init__(self):
        self.instance, self.minute, self.observed, self.size = 1, 0, [], 8

    def observe(self, minute, tag, text=""):
        self.minute, item = minute, ITEMS[tag]
        about = f'dataItemId="{item}" sequence="{len(self.observed) + 1}" timestamp="{stamp(minute)}"'
        self.observed.append((item, f"<{tag} {about}>{text}</{tag}>"))

    def __call__(self, path, query):
        last = len(self.observed)
        first = max(last - self.size + 1, 1)
        start = int(query.get("from", first))
        if path == "/probe":
            kind, body, following = "Devices", DEVICES, 0
        elif path == "/current":
            kind, body, following = "Streams", "".join(dict(self.observed).values()), last + 1
        elif first <= start <= last + 1:
            page = self.observed[start - 1 : start + 2]
            kind, body, following = "Streams", "".join(text for _, text in sorted(page)), start + len(page)
        else:
            kind, body, following = "Error", '<Error errorCode="OUT_OF_RANGE">No such sequence</Error>', 0
        header = f'instanceId="{self.instance}" creationTime="{stamp(self.minute)}" bufferSize="{self.size}" '
        header += f'firstSequence="{first}" lastSequence="{last}" nextSequence="{following}"'
        root = f'<MTConnect{kind} xmlns="urn:mtconnect.org:MTConnect{kind}:2.0">'
        return 400 if kind == "Error" else 200, f"{root}<Header {header}/>{body}</MTConnect{kind}>"


@pytest.fixture
def agent(declare):
    agent = Agent()
    agent.observe(0, "Execution", "ACTIVE")
    agent.observe(0, "PartCount", 100)
    with serving(agent) as url:
        settings = 'machines = {Mill = "M1"}\ntelemetry = {temperature_c = "spindle"}'
        context = declare(f'[feeds.cnc]\ntype = "mtconnect"\nurl = "{url}"\n{settings}')
        agent.floor = lambda: live.current(context, "cnc")[0]
        agent.floor()
        yield agent


def spells(floor):
    found = floor.log("M1").spells.between(at(9) + 1, floor.now + 1)
    rows = enumerate(zip(found.start, found.state, strict=True))
    return [(round((start - at(9)) / 60), State(state).word, found.reason(row)) for row, (start, state) in rows]


def test_every_observation_between_two_polls_is_stored_once(agent):
    agent.observe(5, "PartCount", 103)
    agent.observe(10, "Execution", "READY")
    agent.observe(15, "Fault", "Coolant low")
    agent.observe(20, "Normal")
    agent.observe(21, "Temperature", 41.5)
    agent.observe(25, "Execution", "UNAVAILABLE")
    agent.observe(25, "PartCount", "UNAVAILABLE")
    agent.floor()
    agent.observe(30, "Execution", "ACTIVE")
    floor = agent.floor()
    assert spells(floor) == [
        (0, "running", ""),
        (10, "idle", "READY"),
        (15, "down", "Coolant low"),
        (20, "idle", "READY"),
        (25, "unknown", ""),
        (30, "running", ""),
    ]
    assert (floor.log("M1").counts.good.sum(), floor.latest("M1", "temperature_c")) == (3, 41.5)


def test_after_a_restart_the_time_since_the_last_poll_is_unknown(agent):
    agent.minute = 10
    agent.floor()
    agent.instance, agent.observed = 2, []
    for minute, count in ((40, 120), (41, 121), (42, 122)):
        agent.observe(minute, "PartCount", count)
    agent.observe(45, "Execution", "ACTIVE")
    floor = agent.floor()
    assert spells(floor) == [(0, "running", ""), (10, "unknown", ""), (45, "running", "")]
    assert floor.log("M1").counts.good.sum() == 22


def test_a_state_that_outlasts_the_buffer_is_taken_from_current(agent):
    agent.observe(3, "Execution", "FEED_HOLD")
    for step in range(12):
        agent.observe(4 + step, "Temperature", 20)
    assert spells(agent.floor()) == [(0, "unknown", ""), (3, "idle", "FEED_HOLD")]


@pytest.mark.parametrize(
    "body",
    [
        '<!DOCTYPE a [<!ENTITY b "c">]><MTConnectDevices>&b;</MTConnectDevices>',
        "<MTConnectDevices",
        "<html/>",
        "<MTConnectDevices/>",
        f"<MTConnectDevices>{DEVICES}</MTConnectDevices>",
    ],
)
def test_a_document_with_entities_or_without_its_parts_is_an_error(declare, body):
    with serving(lambda *_: (200, body)) as url, pytest.raises(AndonError) as refusal:
        live.poll(declare(f'[feeds.cnc]\ntype = "mtconnect"\nurl = "{url}"'), "cnc")
    assert refusal.value.code == "source_unavailable"
