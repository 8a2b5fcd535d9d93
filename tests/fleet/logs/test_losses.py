import math
import random

import pytest

from andon.desks.fleet.logs.events import Recorder, State
from andon.desks.fleet.logs.floor import Floor
from andon.desks.fleet.logs.layout import Layout, Machine, Weekly
from andon.desks.fleet.measures.bottleneck import bottleneck
from andon.desks.fleet.measures.losses import explain
from andon.desks.fleet.tables.reading import read_logs
from tests.fleet.logs.writing import at, write

LINE = "machine,line,stage\nA,L,1\nB,L,2\nC,L,3"


def explained(folder, hours, line="A", **tables):
    floor = read_logs(write(folder, **tables)).until(at(hours))
    return explain(floor, floor.lines[line], target=900)


def units(result):
    return {(loss.cause, loss.machine, loss.reason): round(loss.units, 6) for loss in result.losses}


def test_a_stop_costs_its_time_at_the_pace_of_the_target_and_cites_its_record(tmp_path):
    states = "machine,time,state,reason\nA,09:00,running,\nA,09:30,down,jam\nA,10:00,running,"
    result = explained(tmp_path, 11, states=states, counts="time,machine,good,scrap\n11:00,A,400,20")
    assert (result.due, result.gap) == (600, 200)
    assert units(result) == {("down", "A", "jam"): 150, ("slow", "A", ""): 30, ("scrap", "A", ""): 20}
    assert result.losses[0].evidence == (("A/state/2026-01-05T09:30:00+00:00", "A", at(9.5), at(10)),)


def test_ahead_of_target_the_losses_and_the_gain_add_up_to_the_lead(tmp_path):
    states = "machine,time,state\nA,09:00,setup\nA,09:06,running"
    result = explained(tmp_path, 10, states=states, counts="time,machine,good\n10:00,A,340")
    assert (result.gap, units(result)) == (-40, {("setup", "A", ""): 30, ("fast", "A", ""): -70})


def test_with_counts_alone_every_loss_is_marked_as_inferred(tmp_path):
    result = explained(tmp_path, 10.6, counts="time,machine,good\n09:30,A,140\n10:00,A,0\n10:30,A,150")
    assert units(result) == {("no_output", "A", ""): 150, ("uncounted", "A", ""): 30, ("slow", "A", ""): 10}
    assert not any(loss.recorded for loss in result.losses)


def test_a_starved_end_of_line_is_traced_to_the_machine_that_stopped(tmp_path):
    states = """machine,time,state,reason
        A,09:00,down,jam
        A,09:20,running,
        B,09:00,starved,
        B,09:20,running,
        C,09:00,starved,
        C,09:24,running,"""
    result = explained(tmp_path, 10, "L", machines=LINE, states=states, counts="time,machine,good\n10:00,C,180")
    assert units(result) == {("down", "A", "jam"): 100, ("starved", "C", ""): 20}


@pytest.mark.parametrize("seed", range(60))
def test_losses_always_add_up_to_the_gap(seed):
    draw, recorder = random.Random(seed), Recorder()
    machines = tuple(Machine(name, "L", stage=draw.randrange(3)) for name in "ABCD")
    for machine in machines:
        for _ in range(draw.choice([0, 3, 80])):
            recorder.state(machine.id, at(draw.uniform(8, 13)), draw.choice([*State, *[State.RUNNING] * 6]))
        for _ in range(draw.choice([0, 1, 30])):
            time = at(draw.uniform(8, 13))
            recorder.reading(machine.id, time, "good", draw.choice([0, 7, 90]))
            recorder.reading(machine.id, time, "scrap", draw.choice([0, 0, 3]))
    shifts, breaks = (Weekly("day", (0,), 32_400, 43_200),), (Weekly("", (0,), 36_000, 37_000),)
    floor = Floor(Layout(machines=machines, shifts=shifts, breaks=breaks), recorder.events(), at(draw.uniform(9, 13)))
    result = explain(floor, floor.lines["L"], draw.choice([0, 100, 5000]))
    assert math.fsum(loss.units for loss in result.losses) == pytest.approx(result.gap, abs=1e-6)
    assert sum(each.share for each in bottleneck(floor, floor.lines["L"])) <= 1 + 1e-9


def test_the_bottleneck_has_the_longest_active_periods_and_not_the_most_running_time(tmp_path):
    states = """machine,time,state
        A,09:00,running
        A,09:58,blocked
        A,10:00,running
        A,10:58,blocked
        A,11:00,running
        B,09:00,running
        B,10:00,down
        B,10:40,running
        B,11:30,starved
        C,09:00,starved"""
    floor = read_logs(write(tmp_path, machines=LINE, states=states))
    found = [(each.machine, round(each.share * 180), each.periods) for each in bottleneck(floor, floor.lines["L"])]
    assert found == [("B", 150, 1), ("A", 30, 3), ("C", 0, 0)]


def test_with_no_states_no_bottleneck_is_named(tmp_path):
    floor = read_logs(write(tmp_path, machines=LINE, counts="time,machine,good\n10:00,C,180"))
    assert bottleneck(floor, floor.lines["L"]) == []


def test_what_was_counted_while_no_state_was_known_is_not_lost(tmp_path):
    states = "machine,time,state\nA,09:00,running\nA,09:30,offline\nA,10:30,running"
    result = explained(tmp_path, 11, states=states, counts="time,machine,good\n09:30,A,150\n10:30,A,280\n11:00,A,150")
    assert units(result) == {("unknown", "A", ""): 20}
