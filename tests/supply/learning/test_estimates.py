"""What is learnt from receipts, and when it becomes a proposal."""

from datetime import timedelta

import pytest

from andon import app
from tests.supply.learning.histories import HEADER, TODAY, history, late_by, punctual, receipts

PLANT = {
    "offers": "supplier,item,lead_days,unit_price\nACME,FRAME,3,20",
    "orders": "order,item,quantity,due\nSO-1,FRAME,10,2026-01-10\nSO-2,FRAME,10,2026-03-01",
}
ALWAYS_LATE = receipts(history("ACME", late_by(4)))


def scores(andon, *words):
    return {each["supplier"]: each for each in andon("supply", "scorecard", *words)["suppliers"]}


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "any name.csv").write_text(text)
        return tmp_path / "any name.csv"

    return write


def test_a_backtest_beats_the_promise_of_late_suppliers_and_covers_nine_in_ten(andon, file):
    late = [
        history(f"S{n}", lambda random, _: round(random.expovariate(0.1)) % 45, 300, every_days=8) for n in range(5)
    ]
    found = andon("supply", "backtest", file(receipts(*late)))
    assert [each["start"] for each in found["periods"]] == [f"{year}-01-01" for year in range(2021, 2026)]
    assert found["p90_pinball_days"] < 0.3 * found["promise_p90_pinball_days"]
    assert 0.86 <= found["p90_coverage"] <= 0.92


def test_a_mistyped_year_takes_the_place_of_no_real_one(andon, file):
    rows = "supplier,promised,received\nA,2023-05-02,2023-05-02\nA,2024-05-02,2024-05-04\nA,2042-06-03,2024-06-03"
    found = andon("supply", "backtest", file(rows))
    assert ([each["start"] for each in found["periods"]], found["p90_pinball_days"]) == (["2024-01-01"], 1.8)


@pytest.mark.parametrize("count", [12, 40, 300])
def test_suppliers_who_keep_their_dates_are_taken_at_their_word(andon, file, count):
    slips = late_by(*[0] * 40, -1, -1, -3, 9)
    kept = [history(f"S{n}", slips, count, every_days=1800 / count) for n in range(10)]
    found = andon("supply", "backtest", file(receipts(*kept)))
    assert found["p90_pinball_days"] <= found["promise_p90_pinball_days"]


def test_nothing_from_the_predicted_year_is_known_to_its_estimate(andon, file):
    turns_late = history("A", lambda _, ordered: 30 * (ordered.year == 2025), 200)
    turns_late = [row for row in turns_late if ",2024-12-" not in row]
    # These were due before the year began, and how late they were showed only after it.
    straddling = [f"X-{n},A,PART,,2024-12-31,2025-03-01" for n in range(100)]
    last = andon("supply", "backtest", file(receipts(turns_late, straddling)))["periods"][-1]
    assert (last["p90_pinball_days"], last["p90_coverage"]) == (27, 0)


def test_a_history_within_one_year_is_tested_by_month_and_one_within_a_month_is_refused(andon, file):
    assert andon("supply", "backtest", file(receipts(history("A", late_by(3), 60))))["period_months"] == 1
    assert andon.refusal("supply", "backtest", file(f"{HEADER}\n1,A,X,,2025-01-02,2025-01-03"))["code"] == "no_evidence"
    assert "promised date" in andon.refusal("supply", "backtest", file("supplier,received\nA,2025-01-03"))["message"]


def test_a_faulty_receipt_is_named_or_left_out(andon, file):
    path = file(f"{ALWAYS_LATE}\n9,ACME,X,,soon,2025-01-03")
    assert "row 122" in andon.refusal("supply", "backtest", path)["message"]
    assert andon("supply", "backtest", path, "--skip-faulty")["p90_coverage"] == 1


def test_cutoffs_and_weekday_effects_are_found_where_they_are_and_nowhere_else(andon, file):
    noise = late_by(0, 0, 0, 0, 0, 1, 2)
    rows = receipts(
        history("CUT", lambda random, ordered: noise(random, ordered) + 2 * (ordered.hour >= 15)),
        history("FRI", lambda random, ordered: noise(random, ordered) + 3 * (ordered.weekday() == 4)),
        *(history(f"N{n}", late_by(0, 0, 0, 1, 2, 5, 14)) for n in range(40)),
    )
    assert {name: each["patterns"] for name, each in scores(andon, file(rows)).items() if each["patterns"]} == {
        "CUT": ["An order placed with CUT after 14:30 takes 2 days longer."],
        "FRI": ["An order placed with FRI on a Friday takes 3 days longer."],
    }


def test_an_estimate_that_wins_is_proposed_once_and_changes_plans_only_when_approved(andon):
    andon.load(**PLANT, receipts=ALWAYS_LATE)
    proposal = andon("supply", "learn")["proposal"]
    assert andon("supply", "learn")["proposal"] == proposal
    assert andon("supply", "check")["orders_late"] == 0
    andon("approve", proposal)
    (late,) = andon("supply", "check")["late"]
    assert (late["order"], late["ships"][:10]) == ("SO-1", "2026-01-12")
    assert "being 4 days late" in andon.text("supply", "playbook")
    assert andon("supply", "learn")["proposal"] is None
    assert scores(andon)["ACME"]["verdict"] == "plans use it"


def test_a_late_supplier_is_asked_for_its_stated_date_so_that_its_slip_counts_once(andon, tmp_path):
    andon.load(**PLANT, receipts=ALWAYS_LATE)
    andon("approve", andon("supply", "learn")["proposal"])
    assert andon("supply", "check")["order_today"][0]["arrives"][:10] == "2026-01-08"
    (option,) = andon("supply", "recover", "--out", tmp_path / "plan")["options"]
    assert [each["chance_on_time"] > 0.98 for each in option["orders"]] == [False, True]
    assert andon("supply", "verify", andon.export(**PLANT), tmp_path / "plan")["valid"]


def test_a_learnt_cutoff_and_weekday_delay_an_order_placed_then(andon):
    slip = lambda _, ordered: 2 * (ordered.hour >= 15) + 3 * (ordered.weekday() == 0)  # noqa: E731
    andon.load("2026-01-05T16:00", **PLANT, receipts=receipts(history("ACME", slip)))
    andon("approve", andon("supply", "learn")["proposal"])
    assert andon("supply", "check")["late"][0]["ships"][:16] == "2026-01-13T16:00"
    assert andon("supply", "learn")["proposal"] is None


def test_an_estimate_is_taken_back_when_its_supplier_mends_its_ways(andon):
    andon.load(**PLANT, receipts=ALWAYS_LATE)
    andon("approve", andon("supply", "learn")["proposal"])
    later = receipts(history("ACME", punctual, 700, seed=1, every_days=1, until=TODAY + timedelta(750)))
    andon.load("2028-01-24", receipts=later)
    andon("approve", andon("supply", "learn")["proposal"])
    assert andon("supply", "playbook")["slips"] == []


@pytest.mark.parametrize("rows", [history("ACME", late_by(9), 4), history("ACME", late_by(*[0] * 19, 30))])
def test_a_few_late_receipts_propose_nothing(andon, rows):
    andon.load(**PLANT, receipts=receipts(rows))
    assert andon("supply", "learn")["proposal"] is None


def test_a_rejected_estimate_does_not_return_with_the_next_receipt(andon):
    andon.load(**PLANT, receipts=ALWAYS_LATE)
    andon("reject", andon("supply", "learn")["proposal"], "--reason", "They have a new carrier")
    andon.load(**PLANT, receipts=receipts(history("ACME", late_by(5, 6))))
    assert andon("supply", "learn") == {"simulated": False, "suppliers": ["ACME"], "proposal": None, "evidence": []}


def test_the_job_keeps_one_proposal_waiting_and_leaves_sandboxes_alone(andon, workspace):
    def pending():
        with app.open_context(workspace) as context:
            next(job for job in context.desks["supply"].jobs() if job.name == "learn").run(context)
        return [each["id"] for each in andon("inbox")["items"] if each["kind"] == "correction"]

    andon("supply", "seed", andon.export(**PLANT, receipts=ALWAYS_LATE))
    assert pending() == []
    andon.load(**PLANT, receipts=ALWAYS_LATE)
    (first,) = pending()
    andon.load(**PLANT, receipts=receipts(history("ACME", late_by(7))))
    (second,) = pending()
    assert first != second


def test_nothing_learnt_in_a_sandbox_changes_the_real_policy(andon):
    andon.load(**PLANT)
    andon("supply", "seed", andon.export(**PLANT, receipts=ALWAYS_LATE), "--workspace-id", "trial")
    andon("approve", andon("supply", "learn", "--workspace-id", "trial")["proposal"])
    playbook = andon("supply", "playbook")
    assert (playbook["real_policy_version"], playbook["simulated_policy_version"], playbook["slips"]) == (1, 2, [])
    assert (scores(andon), andon("supply", "check")["orders_late"]) == ({}, 0)


def test_a_receipt_is_held_to_the_first_promise_that_the_erp_has_overwritten(andon):
    andon.load(**PLANT, purchase_orders="po,supplier,item,quantity,promised\nPO-1,ACME,FRAME,5,2026-01-08")
    came = f"{HEADER}\nPO-1,acme,FRAME,,2026-01-15,2026-01-15"
    andon.load("2026-01-20", purchase_orders="po,item,quantity,promised", receipts=came)
    assert scores(andon)["ACME"]["on_time"] == 0


def test_with_no_promise_on_record_the_stated_lead_time_is_the_promise(andon):
    offers = "supplier,item,lead_working_days\nACME,FRAME,3"
    rows = "supplier,item,ordered,received\nACME,FRAME,2025-12-05,2025-12-10\nACME,FRAME,2025-12-05,2025-12-11"
    found = andon("supply", "scorecard", andon.export(offers=offers, receipts=f"{rows}\nACME,BELL,,2025-12-11"))
    assert (found["suppliers"][0]["on_time"], found["receipts_without_promise"]) == (0.5, 1)


def test_overdue_orders_count_against_a_supplier_unless_they_were_long_forgotten(andon):
    def score(month):
        overdue = "\n".join(f"PO-{n},ACME,FRAME,1,{month}-{n:02}" for n in range(1, 11))
        tables = {"purchase_orders": f"po,supplier,item,quantity,promised\n{overdue}"}
        return scores(andon, andon.export(**tables, receipts=receipts(history("ACME", punctual, 20))))["ACME"]

    assert (score("2025-12")["overdue_lines"], score("2025-12")["p90_slip_days"] > 20) == (10, True)
    assert (score("2024-12")["overdue_lines"], score("2024-12")["p90_slip_days"]) == (0, 0)


def test_receipts_outlive_an_export_that_holds_only_the_latest_and_count_once(andon):
    rows = history("ACME", late_by(4), 30)
    for part in (rows[10:], rows[:15], rows[:5], rows):
        andon.load(**PLANT, receipts=receipts(part))
        assert scores(andon)["ACME"]["deliveries"] == (20 if len(part) == 20 else 30)
    assert andon("supply", "track-record")["deliveries"]["lines"] <= 30
    andon("supply", "import", andon.export(**PLANT, receipts=receipts(rows[:5])), "--replace-all")
    assert scores(andon)["ACME"]["deliveries"] == 5
