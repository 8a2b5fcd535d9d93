from dataclasses import replace

import numpy as np
import pytest

from andon.desks.fleet.forecasting.backtesting import Replayed, Trial, backtest, scores_of
from andon.desks.fleet.forecasting.outcome import Unmeasurable, measure_outcome
from andon.desks.fleet.forecasting.predicting import predict
from andon.desks.fleet.logs.events import Recorder, State, merged
from andon.desks.fleet.logs.floor import Floor
from andon.desks.fleet.logs.layout import Machine, Weekly
from benchmarks import factories
from benchmarks.shift_forecasts import straight_line
from tests.fleet.forecasts.lines import at, floor_of, work, worked
from tests.fleet.logs.writing import command, write

LUNCH = [(300, 360, State.IDLE)]


def forecast(recorder, now, *machines, **layout):
    return predict(floor_of(recorder, now, *machines, **layout)).lines["L"]


def test_a_pause_that_comes_in_every_shift_is_expected():
    found = forecast(worked(13, stops=LUNCH, states=False), at(12, 120))
    assert found.made == 240
    assert found.final.middle == pytest.approx(840, rel=0.02)
    assert found.chance_of(900) < 0.1 < 0.8 < found.chance_of(800)


def test_a_faster_product_is_forecast_at_its_own_pace():
    recorder = worked(12, stops=LUNCH)
    work(recorder, "A", 12, rate=5)
    assert forecast(recorder, at(12, 120)).final.middle == pytest.approx(2100, rel=0.02)


def test_a_state_tells_of_a_stop_before_the_counts_do():
    recorder = Recorder()
    for day in range(24):
        work(recorder, "A", day, stops=[(120, 320, State.DOWN)] if day % 2 else [])
    running, down = (forecast(recorder, at(day, 122)) for day in (22, 23))
    assert running.made == down.made
    assert running.final.middle - down.final.middle > 200


def test_with_no_history_the_forecast_is_wide_and_says_that_it_is_assumed():
    first, later = (forecast(worked(21), at(day, 120)) for day in (0, 20))
    assert (first.earlier_shifts, first.assumed_share) == (0, 1)
    assert later.earlier_shifts == 20
    assert later.assumed_share < 0.2
    assert first.final.high - first.final.low > 3 * (later.final.high - later.final.low) + 50


@pytest.mark.parametrize("minutes", [[240], [60, 120, 180, 240]])
def test_a_count_for_a_long_period_is_no_burst(minutes):
    recorder = Recorder()
    for minute in minutes:
        recorder.reading("A", at(0, minute), "good", 480 / len(minutes))
    found = forecast(recorder, at(0, 245))
    assert found.pace * 60 == pytest.approx(2, rel=0.05)
    assert found.final.middle == pytest.approx(960, rel=0.05)


def test_a_new_machine_learns_from_the_others():
    recorder = worked(13, "B", stops=LUNCH)
    work(recorder, "A", 12, rate=3)
    found = forecast(recorder, at(12, 120))
    assert found.earlier_shifts == 0
    assert found.final.middle == pytest.approx(1260, rel=0.06)


def test_there_is_no_forecast_where_nothing_tells_the_pace():
    recorder = worked(1, rate=0)
    assert not predict(floor_of(recorder, at(0, 60))).machines
    assert not predict(floor_of(Recorder(), at(0, 60))).lines
    assert forecast(recorder, at(0, 60), Machine("A", "L", ideal_cycle_seconds=30)).assumed_share == 1


def test_a_line_makes_what_its_last_stage_makes():
    recorder = worked(10, "C", worked(10, "B", worked(10, "A", rate=5)), rate=1)
    machines = Machine("A", "L", stage=0), Machine("B", "L", stage=1), Machine("C", "L", stage=1)
    assert forecast(recorder, at(9, 100), *machines).final.middle == 3 * 480


def test_nothing_is_expected_of_a_break_in_the_calendar():
    breaks = (Weekly("lunch", tuple(range(7)), 11 * 3600, 12 * 3600),)
    assert forecast(worked(1, stops=LUNCH), at(0, 120), breaks=breaks).seconds_left == 300 * 60


def test_a_chance_is_certain_only_when_the_matter_is_settled():
    recorder = worked(10)
    during, after = forecast(recorder, at(9, 240)), forecast(recorder, at(9, 500))
    assert during.chance_of(480) == 1
    assert 0 < during.chance_of(10_000) < during.chance_of(481) < 1
    assert set(after.quantiles) == {960}
    assert (after.chance_of(960), after.chance_of(961)) == (1, 0)


def test_the_deadline_is_when_full_pace_would_no_longer_do():
    found = forecast(worked(20, stops=LUNCH), at(19, 120))
    assert found.deadline_minutes(800) is None
    assert found.deadline_minutes(900) == pytest.approx(210, abs=20)
    assert found.deadline_minutes(1000) == 0


@pytest.mark.parametrize("name", factories.FACTORIES)
def test_at_any_time_percentiles_rise_from_what_is_made_and_the_fan_ends_on_them(name):
    floor = factories.floor_of(factories.FACTORIES[name], seed=1, days=6)
    for now in np.random.default_rng(1).uniform(factories.START, floor.now, 6):
        for found in predict(floor.until(now)).machines.values():
            assert (np.diff([found.made, *found.quantiles]) >= 0).all()
            assert (np.diff(found.fan, axis=0) >= 0).all()
            assert found.fan[-1] == (found.shift_end, *found.quantiles[[9, 49, 89]])


@pytest.mark.parametrize("name", ["Fast, with fixed breaks", "Manual, irregular counter", "Hourly counts"])
def test_nothing_after_its_time_changes_a_backtested_forecast(name):
    floor = factories.floor_of(factories.FACTORIES[name], seed=2, days=8)
    replayed = backtest(floor)
    for trial, quantiles in replayed[:: len(replayed) // 5]:
        known = {kind: rows.take(rows.time <= trial.at) for kind, rows in floor.events.items()}
        later = Recorder()
        for machine in (*floor.machines, "A machine to come"):
            later.reading(machine, trial.at + 1, next(iter(known)), 599_999)
            later.state(machine, trial.at + 1, State.DOWN)
        for events in (known, merged(known, later.events())):
            again = predict(Floor(floor.layout, events, floor.now).until(trial.at))
            assert again.machines[trial.machine].quantiles.tolist() == quantiles.tolist()


def test_three_weeks_of_counts_beat_a_straight_line_with_honest_intervals():
    floor = factories.floor_of(factories.FACTORIES["Fast, with fixed breaks"], seed=3)
    replayed = backtest(floor)
    ours, line = scores_of(replayed), scores_of([straight_line(floor, each) for each in replayed])
    assert ours.brier < 0.9 * line.brier
    assert ours.crps < 0.8 * line.crps
    assert 0.7 < ours.coverage < 0.9


def test_the_scores_of_a_sure_forecast_are_its_error_and_its_wrong_calls():
    trial = Trial("A", 0, 0.5, 0, final=105, earlier_finals=np.array([80.0, 90, 100, 110, 120]))
    assert scores_of([Replayed(trial, np.full(99, 95.0))]) == pytest.approx((1 / 3, 10, 0))
    assert scores_of([Replayed(replace(trial, final=95), np.full(99, 95.0))]) == (0, 0, 1)


def test_backtest_takes_shifts_with_early_output_that_have_eight_such_before_them(tmp_path, capsys):
    rows = [
        f"2026-01-{day:02} {hour}:00,A,{0 if (day, hour) in ((3, 10), (11, 10)) else 20 + day}"
        for day in range(1, 13)
        for hour in (10, 11, 12, 13)
    ]
    tables = {"shifts": "shift,days,start,end\nday,Mon-Sun,09:00,13:00", "machines": None}
    logs = write(tmp_path / "logs", counts="\n".join(["time,machine,good", *rows]), **tables)
    code, result = command(capsys, "fleet", "backtest", logs)
    assert code == 0
    times = [f"2026-01-{day}T{hour}:00:00+00:00" for day in (10, 12) for hour in (10, 11, 12)]
    assert [each["at"] for each in result["forecasts"]] == times
    first = result["forecasts"][0]
    assert (first["machine"], first["shift_start"], first["final"]) == ("A", "2026-01-10T09:00:00+00:00", 120)
    assert len(first["quantiles"]) == 99
    assert 0 <= result["brier"] < 0.25
    assert (
        command(capsys, "fleet", "backtest", logs, "--since", "2026-01-11")[1]["forecasts"] == result["forecasts"][3:]
    )
    assert command(capsys, "fleet", "backtest", logs, "--since", "2027-01-01")[1]["brier"] is None


def outcome(stops, minute, acted=125, silent_from=None, until=None):
    """Every earlier shift stood from minute 100 to 200."""
    recorder = worked(20, stops=[(100, 200, State.DOWN)])
    work(recorder, "A", 20, stops=stops)
    floor = floor_of(recorder, at(20, minute))
    fan = predict(floor.until(at(20, 120))).lines["L"].fan
    if silent_from:
        floor = replace(floor, events={k: v.take(v.time <= at(20, silent_from)) for k, v in floor.events.items()})
    return measure_outcome(floor, "L", fan, at(20, acted), until and at(20, until))


def test_an_outcome_is_the_real_output_less_the_forecast_with_no_action():
    found = outcome([(100, 130, State.DOWN)], 480)
    assert (found.start, found.end, found.actual) == (at(20, 120), at(20, 480), 700)
    assert found.low <= found.recovered <= found.high
    assert found.recovered == pytest.approx(140, abs=25)
    assert found.verdict == "helped"


def test_a_machine_that_would_have_restarted_anyway_earns_no_credit():
    assert outcome([(100, 200, State.DOWN)], 480).verdict == "unclear"


def test_a_later_action_ends_the_window():
    assert outcome([], 480, until=245).end == at(20, 240)


@pytest.mark.parametrize("how", [{"minute": 150}, {"minute": 600, "acted": 470}, {"minute": 480, "silent_from": 300}])
def test_a_short_window_or_a_silent_feed_cannot_be_measured(how):
    assert isinstance(outcome([], **how), Unmeasurable)


def test_hourly_counts_of_machines_side_by_side_are_no_burst():
    recorder = Recorder()
    for machine in "AB":
        for minute in (60, 120, 180, 240):
            recorder.reading(machine, at(0, minute), "good", 120)
    found = forecast(recorder, at(0, 240), Machine("A", "L"), Machine("B", "L"))
    assert found.pace * 60 == pytest.approx(4)
    assert 1700 < found.final.middle < found.final.high < 2000


def test_a_stop_lowers_a_forecast_that_has_no_history():
    running, down = (forecast(worked(1, stops=stops), at(0, 241)) for stops in ([], [(240, 400, State.DOWN)]))
    assert running.made == down.made
    assert down.final.middle < running.final.middle - 50


@pytest.mark.parametrize("minute", [5, 10, 60])
def test_the_time_before_the_first_record_is_no_standstill(minute):
    floor = floor_of(worked(1), at(0, minute))
    night = Weekly("night", tuple(range(7)), 22 * 3600, 6 * 3600)
    floor = replace(floor, layout=replace(floor.layout, shifts=(*floor.layout.shifts, night)))
    assert predict(floor).lines["L"].final.middle == pytest.approx(960, rel=0.08)


def test_a_backtest_that_skips_old_records_gives_predicts_own_forecast(monkeypatch):
    monkeypatch.setattr("andon.desks.fleet.forecasting.predicting._POOLED_SHIFTS", 6)
    recorder = Recorder()
    for day in range(16):
        work(recorder, "A", day, stops=[(20 * day, 25 * day + 10, State.DOWN)])
    floor = floor_of(recorder, at(15, 480))
    for trial, quantiles in backtest(floor, at(14, 0)):
        assert quantiles == pytest.approx(predict(floor.until(trial.at)).machines["A"].quantiles)
