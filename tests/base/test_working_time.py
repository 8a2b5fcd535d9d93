import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from andon.base.working_time import DAY, HOUR, Calendar, LocalTime, Shift, WorkingTime

BERLIN = ZoneInfo("Europe/Berlin")  # in 2026 its clocks change on 29 March and 25 October
ZONES = ["UTC", "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu"]
FIRST, LAST = (datetime(year, 1, 1, tzinfo=UTC).timestamp() for year in (2026, 2027))


def at(*times):
    """Berlin times in 2026, such as "03-02 08:00". 2 March is a Monday."""
    return np.array([datetime.fromisoformat(f"2026-{time}").replace(tzinfo=BERLIN).timestamp() for time in times])


def shifts(weekdays, start, end):
    return tuple(Shift(weekday, int(start * HOUR), int(end * HOUR)) for weekday in weekdays)


def working_time(shifts, *closures, zone=BERLIN):
    return WorkingTime(Calendar("works", shifts, closures), LocalTime(zone, FIRST, LAST), FIRST, LAST)


def open_hours(time, start, end):
    return np.diff(time.clock(at(start, end))).item() / HOUR


DAYS = shifts(range(5), 8, 16)
NIGHTS = shifts(range(7), 22, 30)


@pytest.mark.parametrize(
    ("start", "end", "hours"),
    [("03-21 12:00", "03-22 12:00", 8), ("03-28 12:00", "03-29 12:00", 7), ("10-24 12:00", "10-25 12:00", 9)],
)
def test_a_night_shift_across_a_clock_change_has_seven_or_nine_hours(start, end, hours):
    assert open_hours(working_time(NIGHTS), start, end) == hours


def test_overlapping_shifts_count_once():
    assert open_hours(working_time(DAYS + shifts([0], 14, 20)), "03-02 00:00", "03-03 00:00") == 12


def test_overlapping_closures_count_once():
    time = working_time(DAYS, tuple(at("03-02 12:00", "03-03 10:00")), tuple(at("03-03 09:00", "03-03 11:00")))
    assert open_hours(time, "03-02 00:00", "03-09 00:00") == 40 - 4 - 3


def test_work_ends_at_closing_time_and_starts_at_opening_time():
    time = working_time(DAYS)
    friday_done = time.clock(at("03-06 08:00")) + 8 * HOUR
    assert time.earliest(friday_done) == at("03-06 16:00")
    assert time.latest(friday_done) == at("03-09 08:00")


def test_a_closed_instant_moves_to_the_nearest_open_one():
    time, instants = working_time(DAYS), at("03-06 12:00", "03-06 16:00", "03-07 12:00")
    assert list(time.next_open(instants)) == list(at("03-06 12:00", "03-06 16:00", "03-09 08:00"))
    assert list(time.last_open(instants)) == list(at("03-06 12:00", "03-06 16:00", "03-06 16:00"))


def test_midnight_belongs_to_the_day_that_it_ends():
    instants = at("03-06 20:00", "03-07 00:00", "03-07 12:00", "03-09 00:00")
    assert list(working_time(DAYS).on_working_day(instants)) == [True, True, False, False]


@pytest.mark.parametrize(
    ("start", "days", "end"),
    [
        ("03-02 10:00", 3, "03-05 10:00"),
        ("03-06 10:00", 1, "03-09 10:00"),
        ("03-09 10:00", -2, "03-05 10:00"),
        ("03-27 10:00", 1, "03-30 10:00"),  # over the clock change
        ("04-02 10:00", 1, "04-07 10:00"),  # over the Easter closure
    ],
)
def test_working_days_keep_the_time_of_day_and_skip_days_off(start, days, end):
    time = working_time(DAYS, tuple(at("04-03 00:00", "04-07 00:00")))
    assert time.add_working_days(at(start), days) == at(end)


def test_a_day_that_is_closed_in_part_is_a_working_day():
    time = working_time(DAYS, tuple(at("03-03 08:00", "03-03 15:00")))
    assert time.add_working_days(at("03-02 10:00"), 1) == at("03-03 10:00")


@pytest.mark.parametrize("name", ZONES)
def test_wall_times_agree_with_datetime_for_a_whole_year(name):
    zone = ZoneInfo(name)
    local, seconds = LocalTime(zone, FIRST, LAST), np.arange(FIRST + DAY, LAST - DAY, HOUR / 2)
    moments = [datetime.fromtimestamp(second, UTC) for second in seconds.tolist()]
    assert local.instant(seconds).tolist() == [moment.replace(tzinfo=zone).timestamp() for moment in moments]
    assert local.wall(seconds).tolist() == [
        moment.astimezone(zone).replace(tzinfo=UTC).timestamp() for moment in moments
    ]


@pytest.mark.parametrize("seed", range(20))
def test_the_clock_agrees_with_counting_quarter_hours(seed):
    rng, quarter = random.Random(seed), HOUR / 4
    zone = ZoneInfo(rng.choice(ZONES))
    first = datetime(2026, 3, 25, tzinfo=UTC)
    instants = first.timestamp() + quarter * np.arange(14 * 96)
    week = ()
    for _ in range(3):
        start = rng.randrange(3, 24)
        week += shifts(rng.sample(range(7), 4), start, start + rng.randint(1, 24))
    closures = [tuple(sorted(rng.sample(list(instants[: 7 * 96]), 2))) for _ in range(2)]

    is_open = np.zeros(len(instants), bool)
    for day in (first.replace(tzinfo=zone) + timedelta(days=n) for n in range(-3, 16)):
        for shift in (shift for shift in week if shift.weekday == day.weekday()):
            start, end = ((day + timedelta(seconds=s)).timestamp() for s in (shift.start_seconds, shift.end_seconds))
            is_open |= (start <= instants) & (instants < end)
    for start, end in closures:
        is_open &= (instants < start) | (end <= instants)

    time = working_time(week, *closures, zone=zone)
    clock = time.clock(instants)
    assert list(np.diff(clock)) == list(is_open[:-1] * quarter)
    assert list(time.latest(clock[is_open])) == list(instants[is_open])
    assert list(time.earliest(clock[is_open] + quarter)) == list(instants[is_open] + quarter)
