import random

import pytest
from sqlalchemy import func, select

from andon.app import open_context
from andon.base.errors import AndonError
from andon.desks.fleet.logs.events import Recorder, State
from andon.desks.fleet.stored import event_store
from andon.desks.fleet.stored.blocks import unpacked
from andon.desks.fleet.stored.schema import blocks
from tests.fleet.logs.test_tables import EXAMPLE
from tests.fleet.logs.writing import at, command, write

ALONE = {"settings": None, "machines": None, "shifts": None}


def test_the_stored_fleet_measures_as_its_tables_do_and_importing_again_changes_nothing(workspace, capsys):
    assert command(capsys, "fleet", "import", EXAMPLE, "--dry-run")[1]["new_records"] == 34
    assert command(capsys, "fleet", "oee")[1]["error"]["code"] == "no_fleet"
    assert command(capsys, "fleet", "import", EXAMPLE)[1]["new_records"] == 34
    again = command(capsys, "fleet", "import", EXAMPLE)[1]
    assert (again["new_records"], again["changed"]) == (0, False)
    assert command(capsys, "fleet", "oee") == command(capsys, "fleet", "oee", EXAMPLE)
    with open_context() as context:
        floor = event_store.load(context)
    assert (floor.latest("press", "health"), floor.log("welder").actions[0].kind) == (0.74, "service")


def test_a_later_export_adds_records_corrects_others_and_keeps_the_settings(tmp_path, capsys):
    first = {"states": "machine,start,end,state\nA,09:00,10:00,running\nA,10:00,,down"}
    settings = "setting,value\ntimezone,Asia/Tokyo"
    command(
        capsys,
        "fleet",
        "import",
        write(tmp_path / "1", settings=settings, counts="time,machine,good\n10:00,A,9", **first),
    )
    later = {
        "states": "machine,start,end,state\nA,10:00,10:30,down",
        "counts": "time,machine,good\n10:00,A,8\n12:00,a,2",
    }
    assert command(capsys, "fleet", "import", write(tmp_path / "2", **ALONE, **later))[1]["new_records"] == 1
    (row,) = command(capsys, "fleet", "oee")[1]["rows"]
    assert (row["good"], row["down_minutes"], row["running_minutes"]) == (10, 30, 60)


def test_a_faulty_import_stores_nothing(tmp_path, capsys):
    assert command(capsys, "fleet", "import", write(tmp_path, counts="time,machine,good\n10:00,A,9\nx,A,1"))[0] == 1
    with open_context() as context:
        assert not event_store.has_events(context)


def test_a_window_holds_whole_shifts_with_the_state_and_counter_that_they_open_with(tmp_path, capsys):
    counts = "\n".join(f"2026-01-{day:02} {hour}:00,A,{day * 100 + hour}" for day in range(5, 10) for hour in (10, 12))
    states = "machine,start,end,state\nA,2025-10-01,2026-02-01,running"
    command(capsys, "fleet", "import", write(tmp_path, counts=f"time,machine,counter\n{counts}", states=states))
    with open_context() as context:
        log = event_store.load(context, now=at(4 * 24 + 11), days=2).log("A")
    assert log.shifts.start[0] == at(3 * 24 + 9)
    assert (log.state, log.counts.between(at(3 * 24 + 9), log.now).good.tolist()) == (State.RUNNING, [98, 2, 98])


def test_many_small_repeated_additions_make_few_blocks_and_the_last_word_holds(workspace):
    draw, expected = random.Random(1), {}
    with open_context() as context:
        with context.write() as tx:
            for step in range(100):
                recorder = Recorder()
                for machine, time in ((draw.choice("AB"), at(draw.randrange(400) / 10)) for _ in range(3)):
                    recorder.reading(machine, time, "good", step)
                    expected[machine, time] = step
                event_store.append(tx, "", recorder.events())
            assert tx.db.scalar(select(func.count()).select_from(blocks)) <= 12
        floor = event_store.load(context)
        assert event_store.load(context, "another") is None
    series = {name: floor.series(name, "good") for name in "AB"}
    assert {
        (name, t): v for name, rows in series.items() for t, v in zip(rows.time, rows.value, strict=True)
    } == expected


def test_a_block_of_the_first_format_still_opens():
    channel = unpacked(
        bytes.fromhex(
            "01785eab56ca4d4ccec8cc4b2d56b252885672548ad551502aca2f07730d419c9cc4a4d41c30375a2925"
            "bf3c4f0928969598ab141b5bcbc5c0c090723fec96239006821ff5201200eb531680"
        )
    )
    assert (channel.machines, channel.labels, channel.time.tolist()) == (("A",), (("down", "jam"),), [at(9)])
    with pytest.raises(AndonError, match="backup"):
        unpacked(b"\x01damaged")
