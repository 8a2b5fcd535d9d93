import random
from dataclasses import astuple

import numpy as np
import pytest

from andon.desks.fleet.logs.counters import made_by_counter
from andon.desks.fleet.logs.events import COUNTER, Recorder, State
from andon.desks.fleet.logs.floor import Floor
from andon.desks.fleet.logs.layout import Layout, Machine, Weekly
from andon.desks.fleet.measures.oee import tallies
from tests.fleet.logs.writing import MONDAY, at, report

RUNNING = "machine,time,state\nA,09:00,running"
LAYOUT = Layout(machines=(Machine("A", ideal_cycle_seconds=10),), shifts=(Weekly("day", (0, 1, 2), 32_400, 43_200),))


def every_ten_minutes(values, column="counter"):
    rows = (f"{9 + step // 6:02}:{step % 6}0,A,{value}" for step, value in enumerate(values) if value is not None)
    return "\n".join([f"time,machine,{column}", *rows])


@pytest.mark.parametrize("ideal", [10, None])
@pytest.mark.parametrize(
    ("readings", "made", "found"),
    [
        ([1000, 1050, 1100, 20, 70], 170, ["counter_reset"]),
        ([1000, 1050, 1100, 0, 50], 150, ["counter_reset"]),
        ([0, 50, 0, 50, 100], 150, ["counter_reset"]),
        ([60000, 60050, 60100, 20, 70], 170, ["counter_reset"]),
        ([65400, 65450, 65500, 14, 64], 200, ["counter_rollover"]),
        ([32700, 32750, -32736, -32686], 150, ["counter_rollover"]),
        ([2**32 - 80, 2**32 - 30, 20, 70], 150, ["counter_rollover"]),
        ([100, 150, 599999, 250, 300], 200, ["counter_spike"]),
        ([100, 150, 599999, 599999, 599999, 350, 400], 300, ["counter_spike"]),
        ([599999, 150, 200, 250], 100, ["counter_jump"]),
        ([100, 150, 200, 250, 599999], 150, ["counter_jump"]),
        ([100, 150, 200, 599999, 600049], 150, ["counter_jump"]),
        ([1000, 1050, 0, 1150, 1200], 200, ["counter_spike"]),
        ([1000, 1050, 1100, 1099, 1150], 150, ["counter_spike"]),
        ([65400, 65450, 65500, 599999, 64, 114], 250, ["counter_spike", "counter_rollover"]),
        ([1000, 1050, 1100, 599999, 30, 80], 180, ["counter_spike", "counter_reset"]),
        ([0, 1, 2, 3, 4, 5, 6, 7, 40, 41], 41, []),
        ([0, 0, 0, 500, 500, 500, 1000], 1000, []),
    ],
)
def test_resets_rollovers_and_spikes_are_told_apart(readings, made, found, ideal):
    steps, doubts = made_by_counter(np.arange(len(readings)) * 600.0, np.array(readings, float), ideal)
    assert steps.sum() == made
    assert [doubt.kind for doubt in doubts] == found


def test_a_spike_is_seen_in_three_readings(tmp_path):
    result = report(tmp_path, states=RUNNING, counts="time,machine,counter\n09:00,A,100\n10:30,A,599999\n12:00,A,900")
    assert (result.total.good, result.rows[0].flags) == (800, ("counter_spike",))


@pytest.mark.parametrize("seed", range(40))
def test_a_troubled_counter_gives_exactly_what_was_made(seed):
    draw, value, readings, made = random.Random(seed), 64_000, [], 0
    for step in range(200):
        pieces = draw.choice([0, draw.randint(1, 30), draw.randint(40, 60), draw.randint(40, 60)]) * bool(step)
        reset = step % 10 == 5 and 500 < value < 60_000 and draw.random() < 0.2
        value, made = ((0 if reset else value) + pieces) % 2**16, made + pieces
        readings.append(599_999 if step % 10 == 2 and draw.random() < 0.3 else value)
    assert made_by_counter(np.arange(200) * 600.0, np.array(readings, float), 10)[0].sum() == made


def test_a_counter_that_stands_still_while_the_machine_runs_is_flagged(tmp_path):
    counts = every_ten_minutes([0, 50, 100, 150, *[150] * 15])
    assert report(tmp_path, states=RUNNING, counts=counts).rows[0].flags == ("stuck_counter",)
    assert report(tmp_path, states=f"{RUNNING}\nA,09:30,down", counts=counts).rows[0].flags == ()


def test_a_silent_feed_is_flagged_and_is_not_running_time(tmp_path):
    counts = every_ten_minutes([None, *[50] * 6, *[None] * 6, *[50] * 6], "good")
    (row,) = report(tmp_path, states=RUNNING, counts=counts).rows
    assert (row.running_minutes, row.unknown_minutes, row.flags) == (120, 60, ("silent_feed", "unknown_time"))


def test_a_polled_state_that_stops_coming_is_silence(tmp_path):
    states = every_ten_minutes(["running"] * 7, "state")
    assert report(tmp_path, states=states).total.running_minutes == 60


def test_the_user_can_say_how_long_silence_is(tmp_path):
    settings = "setting,value\nsilence_minutes,45"
    assert report(tmp_path, settings=settings, states=f"{RUNNING}\nA,09:30,running").total.running_minutes == 30


def test_time_between_spells_is_unknown(tmp_path):
    states = "machine,start,end,state\nA,09:00,10:00,running\nA,11:00,12:00,running"
    assert report(tmp_path, states=states).total.availability == 2 / 3


@pytest.mark.parametrize("seed", range(5))
def test_rows_out_of_order_or_repeated_give_the_same_result(tmp_path, seed):
    def shuffled(text):
        header, *rows = text.split("\n")
        return "\n".join([header, *random.Random(seed).sample(rows * 2, 2 * len(rows))])

    tables = {
        "states": f"{RUNNING}\nA,10:00,down\nA,10:00,idle\nA,10:20,running\nB,09:30,setup",
        "counts": every_ten_minutes([65_400, 65_450, 65_500, 14, 599_999, 114, 5]),
    }
    assert report(tmp_path, **{name: shuffled(text) for name, text in tables.items()}) == report(tmp_path, **tables)


def random_records(seed):
    draw, rows = random.Random(seed), []
    for _ in range(draw.randint(1, 60)):
        start = at(8) + 60 * draw.randrange(300) + 86_400 * draw.randrange(3)
        rows.append((start, start + 60 * draw.randrange(90), draw.choice([*State, State.RUNNING, State.RUNNING])))
    return draw, rows


@pytest.mark.parametrize("seed", range(30))
def test_every_instant_has_the_weightiest_state_that_covers_it(seed):
    recorder, rows = Recorder(), {(start, end): state for start, end, state in random_records(seed)[1]}
    for (start, end), state in rows.items():
        recorder.state("A", start, state, end=end)
    log = Floor(LAYOUT, recorder.events(), at(72)).log("A")
    expected = np.zeros(len(State))
    for minute in (at(24 * day + 9) + 60 * step for day in range(3) for step in range(180)):
        expected[max((state for (start, end), state in rows.items() if start <= minute < end), default=0)] += 60
    seconds = log.shifts.clock(log.spells.end) - log.shifts.clock(log.spells.start)
    assert np.bincount(log.spells.state, seconds, len(State)).tolist() == expected.tolist()
    assert tallies(log, log.shifts.start < at(72)).seconds.sum() == 9 * 3600


@pytest.mark.parametrize("seed", range(40))
def test_nothing_after_a_cut_shows_in_it(seed):
    draw, rows = random_records(seed)
    cut, whole, known = at(9) + 60 * draw.randrange(180) + 86_400 * draw.randrange(3), Recorder(), Recorder()
    for start, end, state in rows:
        end = end if seed % 2 and draw.random() < 0.7 else None
        whole.state("A", start, state, end=end)
        if start <= cut:
            known.state("A", start, state, end=end)
    for step in range(800):
        reading = draw.choice([step * 20] * 20 + [599_999, 0])
        for recorder in (whole, known) if MONDAY + step * 300 <= cut else (whole,):
            recorder.reading("A", MONDAY + step * 300, COUNTER, reading)

    def seen(floor):
        log = floor.log("A")
        arrays = (*astuple(log.counts), *astuple(tallies(log)), log.spells.start, log.spells.state, log.spells.micro)
        return [np.nan_to_num(each).tolist() for each in arrays], log.doubts

    assert seen(Floor(LAYOUT, whole.events(), at(72)).until(cut)) == seen(Floor(LAYOUT, known.events(), cut))
