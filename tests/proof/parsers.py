"""Each parser that we wrote, given a spoilt copy of good input. It may read it or refuse it, and nothing else."""

import json
import os
import shutil
import time
import warnings
from contextlib import closing, suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import httpx
import polars as pl
from xlsxwriter import Workbook

from andon import app
from andon.base.encoding import to_json
from andon.base.errors import AndonError
from andon.connectors.erp.settings import erp_settings
from andon.connectors.fleet_feed import FleetFeed
from andon.connectors.mail.mbox import Mbox
from andon.connectors.mail.settings import mail_settings
from andon.connectors.mtconnect import MtconnectFeed
from andon.desks.fleet.feeds import payloads
from andon.desks.fleet.feeds.declared import Feed, Topic, declared
from andon.desks.fleet.feeds.recording import FeedRecorder
from andon.desks.fleet.logs.layout import Layout
from andon.desks.fleet.loop.terms import FleetSettings
from andon.desks.roster import reading
from andon.desks.sales.settings import sales_settings
from andon.desks.scout import policy
from andon.desks.scout.listings import catalog_for
from andon.desks.supply.plant.building import build_plant
from andon.desks.supply.plant.tables import PlantTables
from andon.faces.web.guards import Exposure
from andon.ledger.address import public_url
from andon.ledger.keeping.backing_up import back_up
from andon.ledger.keeping.restoring import restore
from andon.simulators.fleet import api
from andon.simulators.fleet.floor import Floor
from tests.chain.test_notices import read as read_notice
from tests.connectors.erp.fake_erpnext import FakeErpNext
from tests.connectors.erp.fake_odoo import FakeOdoo
from tests.connectors.erp.sites import connect
from tests.fleet.feeds.test_mtconnect import Agent
from tests.ledger.workshop import Workshop
from tests.proof import samples
from tests.proof.damaging import damaged, damaged_zip

EXAMPLES = Path(__file__).parents[2] / "examples"
MAPPINGS = Path(app.__file__).parent / "desks/supply/plant/layouts/mappings"
NOW = datetime(2026, 11, 16, 8, tzinfo=UTC)
OPERATIONS = {each.name: each for each in app.OPERATIONS}
PARSERS = {}


def parser(function):
    PARSERS[function.__name__] = function
    return function


def attempt(name, random):
    """Whether the input was read."""
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="error", category=RuntimeWarning):
        try:
            PARSERS[name](random, Path(folder))
        except AndonError:
            return False
    return True


def _run(folder, command, **inputs):
    with app.open_context(folder / "data") as context:
        context.clock = lambda: NOW
        _with_store(context)
        to_json(OPERATIONS[command].run(context, inputs))


def _with_store(context):
    context.data_dir.mkdir(exist_ok=True)
    (context.data_dir / "andon.db").write_bytes(_workspace()["andon.db"])


@cache
def _workspace():
    with TemporaryDirectory() as name:
        shop = Workshop(Path(name) / "data", lambda: NOW)
        with shop.context:
            shop.propose("a")
            empty = (shop.context.data_dir / "andon.db").read_bytes()
            shop.approved("b", stamps=1)
            back_up(shop.context, Path(name) / "backup.zip")
        return {"andon.db": empty, "backup": (Path(name) / "backup.zip").read_bytes()}


def _spoilt_copy(example, random, folder):
    files = sorted(shutil.copytree(EXAMPLES / example, folder / example).iterdir())
    for file in random.sample(files, random.choice([1, 1, 2])):
        file.write_bytes(damaged(file.read_bytes(), random))
    return folder / example


def _served_by(answer, random):
    """A transport that opens no socket, and spoils some answers."""

    def respond(request):
        status, body = answer(request.url.path, dict(request.url.params))
        return httpx.Response(status, content=damaged(body.encode(), random) if random.random() < 0.4 else body)

    return httpx.MockTransport(respond)


@parser
def supply_tables(random, folder):
    _run(folder, "supply check", plant=_spoilt_copy("orange", random, folder), skip_faulty=random.random() < 0.5)


@parser
def erp_exports(random, folder):
    plant = _spoilt_copy(random.choice(["erpnext", "odoo"]), random, folder)
    _run(folder, "supply check", plant=plant, skip_faulty=random.random() < 0.5)


@parser
def erp_layouts(random, folder):
    erp = random.choice(["erpnext", "odoo"])
    (folder / "data/layouts").mkdir(parents=True)
    (folder / f"data/layouts/{erp}.toml").write_bytes(damaged((MAPPINGS / f"{erp}.toml").read_bytes(), random))
    _run(folder, "supply check", plant=EXAMPLES / erp)


@parser
def fleet_tables(random, folder):
    _run(folder, "fleet oee", logs=_spoilt_copy("fleet", random, folder))


@parser
def sales_tables(random, folder):
    _run(folder, "sales import", file=_spoilt_copy("sales", random, folder))


@cache
def _workbook():
    with TemporaryDirectory() as folder:
        with Workbook(Path(folder) / "plant.xlsx") as book:
            for file in sorted((EXAMPLES / "orange").iterdir()):
                frame = pl.read_csv(file)
                sheet = book.add_worksheet(file.stem)
                for number, row in enumerate([frame.columns, *frame.rows()]):
                    sheet.write_row(number, 0, row)
                sheet.write_row("T1", ["share", "code", "time", "sum"])
                for column, form in enumerate(["0%", "00000", "d/m/yy h:mm"], 19):
                    sheet.write(1, column, 46000.5, book.add_format({"num_format": form}))
                sheet.write_formula("W2", "=1+1", value="")
                sheet.merge_range("X1:X2", "merged")
        return (Path(folder) / "plant.xlsx").read_bytes()


@parser
def workbooks(random, folder):
    (folder / "plant.xlsx").write_bytes(damaged_zip(_workbook(), random))
    _run(folder, "supply check", plant=folder / "plant.xlsx")


@parser
def mail(random, folder):
    (folder / "mail.mbox").write_bytes(damaged(samples.MBOX, random))
    for batch in Mbox(folder / "mail.mbox").read(None):
        for message in batch.messages:
            assert "\0" not in f"{message.id}{message.sender}{message.subject}{message.text}".encode().decode()
            assert message.at is None or message.at.astimezone(UTC)


@parser
def mqtt(random, folder):
    recorder, payload = FeedRecorder(Feed("mqtt", ""), Layout(), cursor := {}), damaged(samples.MQTT, random)
    when = {"arrived": NOW.timestamp(), "retained": random.random() < 0.5, "zone": Layout().zone}
    with suppress(ValueError):  # for which the feed skips the message
        payloads.record(recorder, Topic("plant/{machine}"), "plant/M1", payload, **when)
    recorder.events()
    to_json(cursor)


@parser
def mtconnect(random, folder):
    agent, cursor = Agent(), {}
    feed = Feed("mtconnect", "http://agent.invalid", telemetry={"temperature_c": "spindle"})
    with closing(MtconnectFeed(feed, _served_by(agent, random))) as reader:
        for minute, observed in enumerate([("Execution", "ACTIVE"), ("PartCount", 7), ("Fault", "Low"), ("Normal",)]):
            agent.observe(minute, *observed)
            cursor = json.loads(to_json(reader.read(cursor, Layout()).cursor))


@parser
def fleet_api(random, folder):
    def answer(path, query):
        status, body = api.answer(floor, "GET", path, query)
        return status, json.dumps(body)

    floor, cursor = Floor.seeded(seed=1, machines=2, history_shifts=0, minutes_into_shift=20), {}
    with closing(FleetFeed(Feed("api", "http://fleet.invalid"), lambda: NOW, _served_by(answer, random))) as reader:
        for _ in range(2):
            cursor = json.loads(to_json(reader.read(cursor, Layout()).cursor))
            floor.advance(10)


@parser
def roster(random, folder):
    name, sample = random.choice([("inspector.md", samples.SPECIALIST), ("agents.json", samples.AGENTS)])
    (folder / name).write_bytes(damaged(sample, random))
    to_json(reading.read(folder))


@parser
def settings(random, folder):
    """They are only read. Nothing that they name is opened."""
    (folder / "andon.toml").write_bytes(damaged(samples.SETTINGS, random))
    context = app.open_context(folder)
    declared(context)
    context.model()
    context.open_channels(context)
    context.settings.section("fleet", FleetSettings)
    sales_settings(context.settings)
    mail_settings(context.settings)
    erp_settings(context.settings)
    Exposure.of("127.0.0.1", public_url(context.settings))
    assert isinstance(context.connector("order-files").destination, str)


@parser
def backups(random, folder):
    (folder / "backup.zip").write_bytes(damaged_zip(_workspace()["backup"], random))
    shop = Workshop(folder / "data", lambda: NOW)
    with shop.context as context:
        _with_store(context)
        restore(context, folder / "backup.zip")


@parser
def erp_replies(random, folder):
    site, spoilt = random.choice([FakeErpNext, FakeOdoo])(), random.randrange(30)

    def interfere(path, body, answer):
        status, reply = answer()
        return status, damaged(json.dumps(reply).encode(), random) if len(site.calls) == spoilt else reply

    site.interfere = interfere
    with site.serving(), mock.patch.dict(os.environ, ANDON_ERP_SECRET=site.secret):
        build_plant(connect(site, folder, page_size=1000).read_plant(PlantTables()), now=time.time())


@parser
def receipts(random, folder):
    (folder / "receipts.csv").write_bytes(damaged(samples.RECEIPTS, random))
    _run(folder, "supply backtest", receipts=folder / "receipts.csv", skip_faulty=random.random() < 0.5)


@parser
def delay_notices(random, folder):
    read_notice(damaged(samples.NOTICE, random).decode(errors="replace"))


@parser
def scout_files(random, folder):
    catalog, settings = folder / "catalog.json", folder / "pull-policy.toml"
    if random.random() < 0.5:
        catalog.write_bytes(damaged((EXAMPLES / "scout/catalog.json").read_bytes(), random))
        catalog_for("plant", catalog)
        return
    sample = Path(policy.__file__).with_name(settings.name).read_bytes()
    settings.write_bytes(damaged(sample.replace(b"enabled = false", b"enabled = true").replace(b'""', b'"a"'), random))
    with mock.patch.object(policy, "policy_file", return_value=settings):
        policy.read_policy()
