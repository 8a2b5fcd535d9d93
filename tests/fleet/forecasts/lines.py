"""A small line to forecast and to act on: one shift a day, 06:00 to 14:00, reporting every five minutes."""

from datetime import UTC, datetime

from andon.desks.fleet.logs.events import Recorder, State
from andon.desks.fleet.logs.floor import Floor
from andon.desks.fleet.logs.layout import Layout, Machine, Weekly

FIRST_DAY = datetime(2026, 1, 5, 6, tzinfo=UTC).timestamp()
DAYS = (Weekly("day", tuple(range(7)), 6 * 3600, 14 * 3600),)


def at(day, minute):
    return FIRST_DAY + day * 86_400 + minute * 60


def work(recorder, machine, day, *, rate=2, stops=(), states=True, health=None):
    """`stops` are (from, to, state) in minutes, and `rate` is pieces a minute."""
    if states:
        recorder.state(machine, at(day, 0), State.RUNNING)
        for start, end, state in stops:
            recorder.state(machine, at(day, start), state)
            recorder.state(machine, at(day, end), State.RUNNING)
    for minute in range(5, 481, 5):
        stood = sum(max(min(end, minute) - max(start, minute - 5), 0) for start, end, _ in stops)
        recorder.reading(machine, at(day, minute), "good", rate * (5 - stood))
        if health is not None:
            recorder.reading(machine, at(day, minute), "health", health)


def worked(days, machine="A", recorder=None, **how):
    recorder = Recorder() if recorder is None else recorder
    for day in range(days):
        work(recorder, machine, day, **how)
    return recorder


def floor_of(recorder, now, *machines, **layout):
    machines = machines or (Machine("A", "L", target_per_shift=900),)
    return Floor(Layout(machines=machines, shifts=DAYS, **layout), recorder.events(), now)
