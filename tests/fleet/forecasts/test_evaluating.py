import pytest

from andon.desks.fleet.evaluating.evaluation import evaluate
from andon.desks.fleet.evaluating.options import KINDS, Price, Terms
from andon.desks.fleet.evaluating.returning import expected_return
from andon.desks.fleet.forecasting.predicting import predict
from andon.desks.fleet.logs.events import Recorder, State
from andon.desks.fleet.logs.layout import Machine
from benchmarks import recommendations
from tests.fleet.forecasts.lines import at, floor_of, work, worked

FAULT = [(100, 160, State.DOWN)]


def evaluated(recorder, now, *machines, **terms):
    floor = floor_of(recorder, now, *machines)
    return evaluate(floor, "L", predict(floor).lines.get("L"), Terms(**terms))


def option(evaluation, kind):
    return next(each for each in evaluation.options if each.kind == kind)


def test_resolving_gains_what_the_fault_would_have_cost_less_its_own_time():
    found = evaluated(worked(21, stops=FAULT), at(20, 110), prices={"resolve": Price(5000, 10)})
    best = found.recommended
    assert (best.kind, best.machine, best.cost_minor) == ("resolve", "A", 5000)
    assert best.recovered == pytest.approx(2 * 40, rel=0.15)
    assert (best.recovered_low, best.recovered_high) == pytest.approx((80, 80), rel=0.15)
    assert best.chance_after > found.options[-1].chance_after
    assert [ground.learned for ground in best.grounds] == [False]
    assert sorted(each.kind for each in found.options) == sorted([*KINDS, "nothing"])


def test_doing_nothing_is_last_and_is_the_forecast():
    floor = floor_of(worked(11, stops=FAULT), at(10, 200))
    forecast = predict(floor).lines["L"]
    found = evaluate(floor, "L", forecast, Terms())
    nothing, resolve = found.options[-1], option(found, "resolve")
    assert (nothing.kind, nothing.forecast_after) == ("nothing", forecast.final.middle)
    assert not resolve.feasible
    assert (resolve.recovered, resolve.score, resolve.chance_after) == (0, 0, forecast.chance_of(900))
    assert found == evaluate(floor, "L", forecast, Terms())


def test_past_resolves_teach_how_long_one_takes_and_what_it_costs():
    recorder = worked(12, stops=FAULT)
    for day in range(12, 17):
        work(recorder, "A", day, stops=[(100, 135, State.DOWN)])
        recorder.state("A", at(day, 105), State.PLANNED, "repair")
        recorder.action("A", at(day, 105), "resolve", f"r{day}", 7000)
    work(recorder, "A", 17, stops=FAULT)
    resolve = option(evaluated(recorder, at(17, 110), prices={"resolve": Price(minutes=1)}), "resolve")
    assert str(resolve.grounds[0].text) == "Resolving ends a fault in 30 min (learned from 5 past actions)."
    assert resolve.cost_minor == 7000
    assert resolve.recovered == pytest.approx(2 * 20, rel=0.3)


@pytest.mark.parametrize(("health", "result"), [(0.699, "fail"), (0.70, "pass"), (None, "unknown")])
def test_speed_needs_a_health_of_070(health, result):
    found = evaluated(worked(6, health=health), at(5, 120), Machine("A", "L", target_per_shift=1000))
    speed = option(found, "speed")
    assert speed.recovered == pytest.approx(0.08 * 720, rel=0.05)
    assert speed.checks[0].result == result
    assert speed.feasible == (found.recommended is speed) == (result == "pass")


def test_a_higher_speed_that_gained_nothing_before_is_learned_to_be_useless():
    recorder = worked(12, health=0.9)
    for day in (2, 4, 6, 8):
        recorder.action("A", at(day, 30), "speed")
    assert option(evaluated(recorder, at(11, 120)), "speed").recovered < 0.01 * 720


def test_what_is_in_force_is_not_offered_again():
    recorder = worked(6, health=0.9)
    recorder.action("A", at(5, 30), "speed")
    assert not option(evaluated(recorder, at(5, 120)), "speed").feasible


def in_series(buffer):
    """A is fast and has a fault, and B is the bottleneck."""
    recorder = worked(21, "B", worked(21, "A", rate=6, stops=FAULT, health=0.9), health=0.9)
    recorder.reading("B", at(20, 110), "buffer", buffer)
    recorder.reading("B", at(20, 110), "buffer_capacity", 600)
    machines = Machine("A", "L", stage=0), Machine("B", "L", target_per_shift=1000, stage=1)
    return evaluated(recorder, at(20, 110), *machines, prices={"resolve": Price(minutes=10)})


def test_a_fault_costs_nothing_while_a_buffer_feeds_the_bottleneck():
    assert option(in_series(buffer=500), "resolve").recovered < 5
    assert option(in_series(buffer=0), "resolve").recovered > 60


def test_speed_is_offered_for_the_bottleneck():
    assert in_series(buffer=500).recommended.machine == "B"


def test_a_service_pays_on_a_worn_machine_early_in_the_shift_and_not_at_its_end():
    recorder = Recorder()
    for day in range(24):
        worn = day % 2
        stops = [(start, start + 30, State.DOWN) for start in ((70, 150, 250, 350) if worn else ())]
        work(recorder, "A", day, stops=stops, health=0.5 if worn else 0.95)
    early, late = (option(evaluated(recorder, at(23, minute)), "service") for minute in (20, 440))
    assert early.recovered > 50
    assert late.recovered < 0
    assert late.risk == "high"
    assert [ground.learned for ground in early.grounds] == [False, False, True]


@pytest.mark.parametrize(("supply", "batches"), [(0, None), (2, 2), (50, 7)])
def test_a_release_is_of_the_batches_needed_that_the_stores_have(supply, batches):
    recorder = worked(21, stops=[(100, 200, State.STARVED)])
    recorder.reading("L", at(20, 110), "intake_supply", supply)
    recorder.reading("L", at(20, 110), "intake_batch_size", 28)
    found = evaluated(recorder, at(20, 110), prices={"release": Price(800, 0)})
    assert option(found, "release").feasible == bool(supply)
    if supply:
        assert (found.recommended.batches, found.recommended.cost_minor) == (batches, 800 * batches)
        assert found.recommended.recovered == pytest.approx(min(28 * batches, 180), rel=0.25)


def test_an_operator_needs_one_to_spare_and_resequencing_needs_setups():
    recorder = worked(11, stops=[(200, 230, State.IDLE), (300, 340, State.SETUP)])
    recorder.reading("L", at(10, 0), "spare_operators", 0)
    found = evaluated(recorder, at(10, 60))
    assert str(option(found, "operator").rejection) == "No spare operator is available."
    assert found.recommended.kind == "resequence"
    assert option(evaluated(worked(11), at(10, 60)), "resequence").recovered == 0


def test_an_action_that_costs_more_than_it_gains_is_not_recommended():
    recorder, prices = worked(21, stops=FAULT), {"resolve": Price(50_000, 10)}
    cheap, dear = (evaluated(recorder, at(20, 110), prices=prices, unit_value_minor=value) for value in (100, 5000))
    assert not option(cheap, "resolve").worthwhile
    assert dear.recommended.kind == "resolve"
    assert dear.recommended.score == pytest.approx(dear.recommended.recovered - 10)


def test_a_line_that_is_safe_is_left_alone():
    found = evaluated(worked(21, health=0.9), at(20, 240), Machine("A", "L", target_per_shift=600))
    assert option(found, "speed").recovered > 30
    assert found.recommended.kind == "nothing"


@pytest.mark.parametrize(("state", "kind"), [(State.DOWN, "resolve"), (State.STARVED, "release")])
def test_a_single_reading_is_enough_to_act_on_a_stop_on_stated_assumptions(state, kind):
    recorder = Recorder()
    recorder.state("A", at(0, 120), state)
    recorder.reading("A", at(0, 120), "good", 150)
    best = evaluated(recorder, at(0, 120), Machine("A", "L", 30, 900)).recommended
    assert best.kind == kind
    assert not any(ground.learned for ground in best.grounds)


def test_one_machine_of_many_is_worth_resolving():
    recorder, machines = Recorder(), [Machine(f"M{number}", "L", 30, 1000) for number in range(10)]
    for machine in machines:
        work(recorder, machine.id, 0, stops=[(119, 200, State.DOWN)] if machine.id == "M3" else [])
    assert evaluated(recorder, at(0, 120), *machines).recommended.machine == "M3"


def test_with_counts_alone_a_long_pause_is_taken_for_a_fault_and_said_to_be():
    found = evaluated(worked(21, stops=[(100, 220, State.DOWN)], states=False), at(20, 130))
    assert found.recommended.kind == "resolve"
    assert [check.result for check in found.recommended.checks] == ["unknown"]
    assert "fleet.model.counts_only" in [each.id for each in found.assumptions]


def test_with_no_output_or_no_time_left_there_is_only_doing_nothing():
    for found in (evaluated(Recorder(), at(0, 60)), evaluated(worked(3), at(2, 490))):
        assert [each.kind for each in found.options] == ["nothing"]


def test_a_machine_is_expected_back_when_its_like_stops_ended():
    recorder = worked(6, stops=FAULT)
    assert expected_return(floor_of(recorder, at(5, 110)), "A") == at(5, 160)
    assert expected_return(floor_of(recorder, at(1, 110)), "A") is None
    assert expected_return(floor_of(recorder, at(5, 200)), "A") is None


def test_following_the_recommendation_gains_pieces_on_the_simulator():
    shifts = [recommendations.shift(seed, None)[1] for seed in range(3000, 3003)]
    assert sum(played["desk"].good - played["nothing"].good for played in shifts) > 0
