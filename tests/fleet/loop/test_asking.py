import pytest

from andon import app
from andon.base.operations import Caller
from andon.desks.fleet.loop import snapshots, sources
from andon.desks.fleet.questions import asking
from andon.desks.fleet.questions.understanding import understand
from tests.fleet.loop.conftest import BROKEN
from tests.fleet.loop.test_stages import Scripted

MACHINES, LINES = ["M-01", "M-08", "M-18", "Speed Mill", "A"], ["L1", "Line 2"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("How is M-08 doing?", {"intent": "status", "machines": ("M-08",)}),
        ("status of m8", {"intent": "status", "machines": ("M-08",)}),
        ("why is machine 18 down", {"intent": "status", "machines": ("M-18",)}),
        ("Is the Speed Mill ok?", {"intent": "status", "machines": ("Speed Mill",)}),
        ("Is a machine down?", {"intent": "states", "state": "down", "machines": ()}),
        ("Which machine has the worst OEE?", {"intent": "metric", "metric": "oee", "order": "worst"}),
        ("Which line has the most downtime?", {"intent": "metric", "metric": "downtime_minutes", "by_line": True}),
        ("Compare the temperature of M-01 and A", {"metric": "temperature_c", "machines": ("M-01", "A")}),
        ("Will line 2 hit its target?", {"intent": "forecast", "lines": ("Line 2",)}),
        ("Why is line 1 behind?", {"intent": "losses", "lines": ("L1",)}),
        ("What was the OEE yesterday?", {"intent": "metric", "metric": "oee", "period": ("day", "last", 1)}),
        ("OEE trend over the last three weeks", {"intent": "trend", "period": ("week", "past", 3)}),
        ("Máy nào hỏng tuần trước?", {"metric": "downtime_minutes", "period": ("week", "last", 1)}),
        ("Which machines are down today?", {"intent": "states", "period": None}),
        ("Top machines by scrap this shift", {"metric": "scrap", "order": "highest", "period": None}),
        ("What should we do?", {"intent": "recommend"}),
        ("Which machines are at risk?", {"intent": "attention"}),
        ("How is M-99?", {"intent": "unknown_name", "stranger": "M-99"}),
        ("Máy nào đang hỏng?", {"intent": "states", "state": "down"}),
        ("may nao co oee thap nhat", {"intent": "metric", "metric": "oee", "order": "lowest"}),
        ("Nhiệt độ máy 8 là bao nhiêu?", {"metric": "temperature_c", "machines": ("M-08",)}),
        ("Ca này có đạt mục tiêu không?", {"intent": "forecast"}),
        ("Tại sao chuyền 2 bị chậm?", {"intent": "losses", "lines": ("Line 2",)}),
        ("Tell me a joke", {"intent": None}),
    ],
)
def test_common_questions_are_understood_with_no_model(text, expected):
    assert expected.items() <= understand(text, MACHINES, LINES)._asdict().items()


@pytest.mark.parametrize(
    ("text", "chart", "said"),
    [
        ("Which machines are down?", "bar", "1 of 2 machines is down. A has been down (jam) since 2026-11-16 09:00."),
        ("Which machine has the lowest availability?", "bar", "Availability is lowest on A: 75%."),
        ("How many units has B made?", "line", "Good units of B: 240."),
        ("Will Saw make its target?", "fan", "Saw has made 240 good units"),
        ("Why are we behind?", "pareto", "downtime (jam) on A: 50 units"),
        ("How hot is B?", None, "Temperature of B cannot be told from the records."),
        ("Máy nào đang hỏng?", "bar", "1 trong 2 máy"),
    ],
)
def test_an_answer_has_its_figures_and_the_chart_that_fits(andon, logs, text, chart, said):
    found = andon("fleet", "ask", text, logs)
    assert said in found["answer"]
    assert [each["type"] for each in found["charts"]] == [chart] * bool(chart)
    assert all(len(row) == len(found["table"]["columns"]) for row in found["table"]["rows"])


@pytest.mark.parametrize(
    ("text", "days"), [("yesterday", [15]), ("last shift", [15]), ("last week", range(9, 16)), ("today", [16])]
)
def test_a_question_about_an_earlier_time_is_answered_from_that_time(andon, logs, text, days):
    rows = [row for row in andon("fleet", "oee", logs)["rows"] if int(row["shift_start"][8:10]) in days]
    made = {machine: sum(row["good"] for row in rows if row["machine"] == machine) for machine in "AB"}
    assert dict(andon("fleet", "ask", f"Which machine made the most {text}?", logs)["table"]["rows"]) == made


def test_losses_are_those_of_the_shift_asked_about_and_a_time_with_no_records_is_named(andon, logs):
    found = andon("fleet", "ask", "Why did Press lose output yesterday?", logs)
    assert (found["scope"]["time_start"], found["intent"]) == ("2026-11-15T06:00:00+00:00", "losses")
    assert andon("fleet", "ask", "OEE last month", logs)["answer"] == "No shift of that time has records."


@pytest.mark.parametrize("lang", ["en", "vi"])
def test_every_follow_up_can_be_answered_and_asking_proposes_nothing(andon, simulator, lang):
    with app.open_context() as context:
        reading = sources.read(context, None)
        first = asking.answer(context, reading, f"How is {BROKEN}?", lang)
        offered = {*first.follow_ups, *asking.starters(snapshots.pinned(context, first.execution_id), lang)}
        intents = [asking.answer(context, reading, text).intent for text in offered]
    assert set(intents) == {"trend", "forecast", "losses", "recommend", "bottleneck", "states", "metric"}
    assert andon("inbox")["total"] == 0


@pytest.mark.parametrize(("chosen", "intent"), [({"intent": "bottleneck"}, "bottleneck"), ({"intent": ["x"]}, None)])
def test_a_model_may_only_choose_among_the_kinds_of_answer(logs, chosen, intent):
    with app.open_context(None, Caller(model=Scripted(chosen))) as context:
        found = asking.answer(context, sources.read(context, None, logs=logs), "Where does it pinch?")
    assert (found.intent, found.source, bool(found.follow_ups)) == (intent, "fallback", True)
