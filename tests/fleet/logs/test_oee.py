from datetime import UTC, date, datetime, timedelta

import pytest

from tests.fleet.logs.writing import report

RUNNING = "machine,time,state\nA,09:00,running"
STOPPED_ONCE = {
    "changes": "machine,time,state\nA,09:00,running\nA,10:30,down\nA,11:00,running",
    "spells": "machine,start,end,state\nA,09:00,10:30,running\nA,10:30,11:00,down\nA,11:00,12:00,running",
    "stops alone": "machine,start,end,state\nA,10:30,11:00,down",
    "a stop over running": "machine,start,end,state\nA,09:00,,running\nA,10:30,11:00,down",
}


@pytest.mark.parametrize("states", STOPPED_ONCE.values(), ids=STOPPED_ONCE)
def test_three_hours_with_half_an_hour_down_give_74_074_percent(tmp_path, states):
    (row,) = report(tmp_path, states=states, counts="time,machine,good,scrap\n12:00,A,800,200").rows
    assert (row.availability, row.performance, row.quality) == pytest.approx((5 / 6, 10 / 9, 0.8))
    assert round(row.oee, 5) == 0.74074


def test_420_planned_minutes_with_47_down_give_74_79_percent(tmp_path):
    total = report(
        tmp_path,
        machines="machine,ideal_cycle_seconds\nA,1",
        shifts="shift,days,start,end\nday,Mon,06:00,14:00",
        breaks="days,start,end\nMon,08:00,08:15\nMon,10:00,10:30\nMon,12:00,12:15",
        states="machine,time,state\nA,06:00,running\nA,11:00,down\nA,11:47,running",
        counts="time,machine,good,scrap\n14:00,A,18848,423",
    ).total
    assert (total.planned_minutes, total.down_minutes, round(total.oee, 4)) == (420, 47, 0.7479)


def test_batches_with_their_own_ideal_times_split_3858_minutes_into_2470_ideal_and_1388_lost(tmp_path):
    states, counts, start = (
        ["machine,start,end,state"],
        ["time,machine,good,ideal_cycle_seconds"],
        datetime(2026, 1, 5, tzinfo=UTC),
    )
    for ideal, lost in zip([60] * 33 + [98] * 5, [36] * 37 + [56], strict=True):
        resumed, end = start + timedelta(minutes=lost), start + timedelta(minutes=lost + ideal)
        states.append(f"A,{start},{resumed},down")
        counts.append(f"{end},A,1,{ideal * 60}")
        start = end
    states.append(f"A,{start},2026-01-07,planned")
    total = report(tmp_path, shifts=None, machines=None, states="\n".join(states), counts="\n".join(counts)).total
    assert (total.planned_minutes, total.down_minutes) == (3858, 1388)
    assert total.oee * total.planned_minutes == pytest.approx(2470)


def test_overlapping_stops_count_once(tmp_path):
    states = (
        "machine,start,end,state\nA,08:00,13:00,running\nA,09:00,11:00,down\nA,09:30,11:30,down\nA,10:00,11:15,setup"
    )
    total = report(tmp_path, states=states).total
    assert (total.down_minutes, total.running_minutes) == (150, 30)


def test_a_night_shift_belongs_to_the_day_on_which_it_started(tmp_path):
    (row,) = report(
        tmp_path,
        shifts="shift,days,start,end\nnight,Mon,22:00,06:00",
        counts="time,machine,good\n23:00,A,1\n2026-01-06 03:00,A,2\n2026-01-06 06:00,A,4",
    ).rows
    assert (row.shift_start.isoformat(), row.day, row.good) == ("2026-01-05T22:00:00+00:00", date(2026, 1, 5), 7)


@pytest.mark.parametrize(("night", "hours"), [("2026-03-28", 7), ("2026-10-24", 9)])
def test_a_shift_across_a_clock_change_has_7_or_9_hours(tmp_path, night, hours):
    settings, shifts = "setting,value\ntimezone,Europe/Berlin", "shift,days,start,end\nnight,Sat,22:00,06:00"
    states = f"machine,time,state\nA,{night} 22:00,running"
    assert report(tmp_path, settings=settings, shifts=shifts, states=states).total.running_minutes == hours * 60


def test_a_stop_through_unscheduled_time_is_clipped_to_the_calendar(tmp_path):
    rows = report(tmp_path, states=f"{RUNNING}\nA,11:30,down\nA,2026-01-06 09:15,running").rows
    assert [row.down_minutes for row in rows] == [30, 15]


def test_times_and_counts_are_added_before_they_are_divided(tmp_path):
    total = report(
        tmp_path,
        machines="machine,ideal_cycle_seconds\nA,10\nB,30",
        states=f"{RUNNING}\nB,09:00,planned\nB,11:00,down\nB,11:30,running",
        counts="time,machine,good,scrap\n12:00,A,900,100\n12:00,B,10,10",
    ).total
    assert (total.availability, total.quality) == pytest.approx((210 / 240, 910 / 1020))
    assert (total.performance, total.oee) == pytest.approx((10_600 / (210 * 60), 9_300 / (240 * 60)))


def test_performance_over_100_percent_is_shown_and_flagged(tmp_path):
    result = report(tmp_path, states=RUNNING, counts="time,machine,good\n12:00,A,2160")
    assert (result.rows[0].performance, result.rows[0].flags) == (2, ("performance_over_100",))
    assert "ideal cycle is likely wrong" in str(result.warnings[0])


def test_a_shift_with_no_record_is_left_out(tmp_path):
    result = report(tmp_path, states=f"{RUNNING}\nA,2026-01-08 10:00,running")
    assert [(row.day.day, row.running_minutes, row.unknown_minutes) for row in result.rows] == [
        (5, 180, 0),
        (8, 120, 60),
    ]


def test_what_the_records_cannot_give_is_missing_and_said_to_be(tmp_path):
    result = report(tmp_path, counts="time,machine,good\n12:00,A,540\n12:00,B,7")
    assert [(row.availability, row.performance, row.oee) for row in result.rows] == [(None, None, 0.5), (None,) * 3]
    assert (result.total.oee, result.total.good) == (0.5, 547)
    assert "no performance or OEE for B" in " ".join(map(str, result.warnings))


def test_a_holiday_is_no_shift_and_overtime_is_one(tmp_path):
    rows = report(
        tmp_path,
        closures="start,end\n2026-01-06,2026-01-06\n2026-01-07 11:00,2026-01-07",
        overtime="start,end\n12:00,13:00\n2026-01-10 08:00,2026-01-10 10:00",
        states="machine,start,end,state\nA,2026-01-05,2026-01-07,running\nA,2026-01-10,2026-01-11,running",
    ).rows
    expected = [(5, "day", 240), (7, "day", 120), (10, "overtime", 120)]
    assert [(row.day.day, row.shift, row.planned_minutes) for row in rows] == expected


def test_a_calendar_row_can_single_out_a_line_a_machine_or_a_shift(tmp_path):
    rows = report(
        tmp_path,
        machines="machine,line\nA,one\nB,two\nC,two",
        shifts="shift,days,start,end,line\nday,Mon,09:00,12:00,\nlate,Mon,12:00,15:00,\nlong,Mon,06:00,18:00,two",
        closures="calendar,start,end\nC,06:00,08:00\nlate,2026-01-05,2026-01-05",
        states="machine,start,end,state\n" + "\n".join(f"{name},00:00,23:00,running" for name in "ABC"),
    ).rows
    assert [(row.machine, row.planned_minutes) for row in rows] == [("A", 180), ("B", 720), ("C", 600)]


def test_a_split_shift_is_one_and_a_handover_is_not_counted_twice(tmp_path):
    shifts = "shift,days,start,end\nday,Mon,06:00,10:00\nday,Mon,10:30,14:15\nlate,Mon,14:00,22:00"
    rows = report(tmp_path, shifts=shifts, states="machine,start,end,state\nA,00:00,23:00,running").rows
    assert [(row.shift, row.planned_minutes) for row in rows] == [("day", 450), ("late", 480)]


def test_a_stop_under_two_minutes_is_a_micro_stop_and_costs_performance(tmp_path):
    stops = "A,09:10:00,down\nA,09:10:30,starved\nA,09:11:30,running\nA,10:00,down\nA,10:02,running"
    tables = {"states": f"{RUNNING}\n{stops}", "counts": "time,machine,good\n12:00,A,900"}
    total = report(tmp_path, **tables).total
    assert (total.micro_stops, total.micro_stop_minutes, total.running_minutes) == (1, 1.5, 178)
    without = report(tmp_path, settings="setting,value\nmicro_stop_seconds,0", **tables).total
    assert (without.micro_stops, without.running_minutes, without.oee) == (0, 176.5, total.oee)


def test_pieces_counted_outside_every_shift_are_reported(tmp_path):
    result = report(tmp_path, states=RUNNING, counts="time,machine,good\n12:00,A,5\n13:00,A,40")
    assert result.total.good == 5
    assert "Left out 40 good pieces" in str(result.warnings[-1])


def test_an_export_made_during_a_shift_is_measured_up_to_as_of(tmp_path):
    assert report(tmp_path, settings="setting,value\nas_of,10:00", states=RUNNING).total.planned_minutes == 60
