"""Chances of shipping on time, against a replay that shares no code with Andon."""

import csv
from datetime import datetime, timedelta
from random import Random

import pytest

from andon.desks.supply.learning import assurance
from tests.supply.learning.histories import TODAY, history, late_by, punctual, receipts
from tests.supply.plants import ORANGE

PO = "po,supplier,item,quantity,promised"
HALF_LATE = late_by(0, 9)
TRUTHS = {
    "STEADY": late_by(*[0] * 9, 2),
    "SKEWED": lambda random, _: min(round(random.expovariate(1 / 4)), 40),
    "EITHER": lambda random, _: round(random.gauss(1, 3)),
    "LUMPY": lambda random, _: 12 * (random.random() < 0.25),
}


def chances(option):
    return {each["order"]: each["chance_on_time"] for each in option["orders"]}


def recommended(report):
    return next(each for each in report["options"] if each["id"] == report["recommended"])


def random_plant(random, count=12):
    """Each product takes two parts of its own and a day on the one press. Some parts are on order."""
    bom, offers, open_orders, orders = [], [], [], []
    for n in range(count):
        day = 14 + 2 * n + random.randrange(2)
        orders.append(f"SO-{n},P{n},1,{TODAY + timedelta(day):%F}")
        for part, supplier in zip((f"A{n}", f"B{n}"), random.sample(sorted(TRUTHS), 2), strict=True):
            bom.append(f"P{n},{part},1")
            if random.random() < 0.5:
                offers.append(f"{supplier},{part},{random.randint(3, 10)},5")
            else:
                open_orders.append(f"PO-{part},{supplier},{part},1,{TODAY + timedelta(day - random.randint(1, 9)):%F}")
    return {
        "bom": "\n".join(["parent,component,quantity", *bom]),
        "routings": "\n".join(["item,work_center,run_minutes", *(f"P{n},press,1440" for n in range(count))]),
        "offers": "\n".join(["supplier,item,lead_days,unit_price", *offers]),
        "purchase_orders": "\n".join([PO, *open_orders]),
        "orders": "\n".join(["order,item,quantity,due", *orders]),
    }


def real_frequencies(tables, plan, runs=3000):
    """Whole days. Each morning the press takes the earliest planned job that is released and has its parts.

    A job that is planned to end late is released at once.
    """

    def day(text):
        return (datetime.fromisoformat(text[:19]) - TODAY) / timedelta(1) + (len(text) == 10)

    def rows(text):
        return list(csv.DictReader(text.splitlines()))

    coming = [(each["item"], each["supplier"], day(each["promised"])) for each in rows(tables["purchase_orders"])]
    bought = rows((plan / "purchases.csv").read_text("utf-8-sig"))
    coming += [(each["item"], each["supplier"], day(each["arrives"])) for each in bought]
    jobs = sorted((day(each["start"]), each["item"][1:]) for each in rows((plan / "jobs.csv").read_text("utf-8-sig")))
    due = {each["item"][1:]: day(each["due"]) for each in rows(tables["orders"])}
    jobs = [(start * (start + 1 <= due[n]), n) for start, n in jobs]
    random, on_time = Random(1), dict.fromkeys(due, 0)
    for _ in range(runs):
        there = {item: promised + TRUTHS[supplier](random, None) for item, supplier, promised in coming}
        waiting, now = [(max(start, there[f"A{n}"], there[f"B{n}"]), n) for start, n in jobs], 0
        while waiting:
            now = max(now, min(waiting)[0])
            waiting.remove(job := next(each for each in waiting if each[0] <= now))
            now += 1
            on_time[job[1]] += now <= due[job[1]]
    return {f"SO-{n}": count / runs for n, count in on_time.items()}


@pytest.mark.parametrize(("seed", "asked"), [(0, ()), (1, ()), (2, ()), (3, ("--sure", 90))])
def test_stated_chances_are_within_five_points_of_real_frequencies(andon, tmp_path, seed, asked):
    tables = random_plant(Random(seed))
    past = receipts(*(history(name, slip, 1000, seed=seed, every_days=0.4) for name, slip in TRUTHS.items()))
    report = andon("supply", "recover", andon.export(**tables, receipts=past), "--out", tmp_path / "plan", *asked)
    real = real_frequencies(tables, tmp_path / "plan")
    assert min(real.values()) < 0.8
    assert chances(recommended(report)) == pytest.approx(real, abs=0.05)


def two_parts(andon, second_line, past):
    open_orders = f"{PO}\nPO-1,ACME,A,1,2026-01-15\n{second_line}"
    tables = {
        "bom": "parent,component,quantity\nP,A,1\nP,B,1",
        "orders": "order,item,quantity,due\nSO-1,P,1,2026-01-20",
    }
    report = andon("supply", "recover", andon.export(**tables, purchase_orders=open_orders, receipts=receipts(past)))
    return chances(report["options"][0])["SO-1"]


def test_deliveries_slip_together_only_where_they_have_in_the_past(andon):
    apart, in_spells = history("ACME", HALF_LATE, 600, every_days=1), lambda _, ordered: 9 * (ordered.month % 6 < 3)
    same_order, other_order = "PO-1,ACME,B,1,2026-01-15", "PO-2,ACME,B,1,2026-01-16"
    assert two_parts(andon, same_order, apart) == pytest.approx(0.5, abs=0.05)
    assert two_parts(andon, other_order, apart) == pytest.approx(0.25, abs=0.05)
    assert two_parts(andon, same_order, history("ACME", HALF_LATE, 600, lines=2)) == pytest.approx(0.25, abs=0.05)
    assert two_parts(andon, other_order, history("ACME", in_spells, 720, every_days=1)) == pytest.approx(0.5, abs=0.08)


def test_an_overdue_order_is_as_late_as_those_that_were_that_late_before(andon):
    def chance(promised):
        past = history("ACME", late_by(0, 0, 0, 0, 10, 30), 600, every_days=1)
        return two_parts(andon, f"PO-2,ACME,B,1,{promised}", past)

    assert chance("2026-01-01") == pytest.approx(4 / 6 * 0.5, abs=0.05)
    assert chance("2025-11-01") is None


def test_a_subcontractor_s_slips_count(andon):
    tables = {
        "routings": "item,supplier,lead_days\nP,ACME,5",
        "orders": "order,item,quantity,due\nSO-1,P,1,2026-01-20",
        "receipts": receipts(history("ACME", HALF_LATE, 600, every_days=1)),
    }
    assert chances(andon("supply", "recover", andon.export(**tables))["options"][0])["SO-1"] == pytest.approx(0.5, 0.1)
    assert recommended(andon("supply", "recover", andon.export(**tables), "--sure", 90))["sure"]


def test_where_there_is_no_evidence_there_is_no_chance(andon):
    bare = andon("supply", "recover", andon.export(**ORANGE), "--sure", 90)
    assert {chance for each in bare["options"] for chance in chances(each).values()} == {None}
    assert (bare["recommended"], bare["sure"][:26]) == ("economy", "No plan can be called sure")
    past = receipts(history("SUP-PRI", punctual), history("SUP-ECO", punctual, 4))
    report = andon("supply", "recover", andon.export("2026-11-16T16:00", **ORANGE, receipts=past), "--sure", 90)
    options = {each["id"]: each for each in report["options"]}
    assert (chances(options["economy"]), options["economy"]["sure"]) == ({"WR-104": 1, "SO-208": None}, False)
    assert report["recommended"] == "priority"


SHAKY = {
    "offers": """offer,supplier,item,lead_days,unit_price,expedite_fee
        usual,ACME,FRAME,3,20,
        cheap,SHADY,FRAME,2,20,10
        dear,SOLID,FRAME,2,20,50
        dearer,SOLID,FRAME,1,20,80""",
    "orders": "order,item,quantity,due\nSO-1,FRAME,10,2026-01-09\nSO-2,FRAME,10,2026-02-20",
    "receipts": receipts(history("ACME", HALF_LATE), history("SHADY", late_by(0, 0, 7)), history("SOLID", punctual)),
}


def test_the_sure_plan_pays_the_least_that_makes_it_so_and_orders_ahead_where_that_is_enough(andon):
    plant = andon.export(**SHAKY)
    assert max(chances(recommended(andon("supply", "recover", plant))).values()) < 0.6
    option = recommended(andon("supply", "recover", plant, "--sure", 90))
    assert (option["sure"], option["incremental_cost_minor"], min(chances(option).values()) >= 0.9) == (
        True,
        5000,
        True,
    )
    assert recommended(andon("supply", "recover", plant, "--sure", 60))["incremental_cost_minor"] == 1000
    assert "50 to 99" in andon.refusal("supply", "recover", plant, "--sure", 0.9)["message"]


@pytest.mark.parametrize("asked", [(), ("--sure", 90)])
def test_searching_and_sampling_share_one_time_limit(andon, monkeypatch, asked):
    searches, search = [], assurance.recover

    def watched(plant, budget, progress):
        searches.append(budget.seconds)
        return search(plant, budget, progress)

    monkeypatch.setattr(assurance, "recover", watched)
    assert recommended(andon("supply", "recover", andon.export(**SHAKY), "--time-limit", 8, *asked))["samples"]
    assert 0 < sum(searches) <= 4


def test_few_samples_claim_no_more_certainty_than_they_have(andon):
    tables = SHAKY | {"receipts": receipts(history("ACME", punctual))}
    said = andon.text("supply", "recover", andon.export(**tables), "--time-limit", 0)
    assert ("20 samples" in said, ">95%" in said, ">99%" in said) == (True, True, False)


def test_when_no_plan_is_sure_it_says_so_and_what_one_would_cost(andon):
    report = andon("supply", "recover", andon.export(**SHAKY), "--sure", 90, "--expedite-limit", 20)
    assert not recommended(report)["sure"]
    assert report["sure"].startswith("No plan was found in which each order is 90% sure")
    assert report["sure"].endswith("A sure plan needs EUR 50.00 of extra spend.")
    assert [each["approvable"] for each in report["options"] if each["sure"]] == [False]


def test_an_order_that_needs_several_suppliers_needs_each_to_be_surer(andon):
    parts = [f"S{n}" for n in range(4)]
    tables = {
        "bom": "\n".join(["parent,component,quantity", *(f"P,{each},1" for each in parts)]),
        "offers": "\n".join(
            ["supplier,item,lead_days,expedite_fee", *(f"{each},{each},3,\nSOLID,{each},3,10" for each in parts)]
        ),
        "orders": "order,item,quantity,due\nSO-1,P,1,2026-01-10",
        "receipts": receipts(
            history("SOLID", punctual, 400),
            *(history(each, late_by(*[0] * 14, 9), 400, every_days=1) for each in parts),
        ),
    }
    option = recommended(andon("supply", "recover", andon.export(**tables), "--sure", 90))
    assert (option["sure"], option["incremental_cost_minor"]) == (True, 3000)


def test_a_sure_plan_is_approved_placed_and_held_to_its_chances(andon):
    id = andon("supply", "open", andon.export(**SHAKY))["id"]
    andon("supply", "plan", id, "--sure", 90)
    case = andon("supply", "plan", id)
    assert (case["recommended"], recommended(case)["sure_percent"]) == ("sure", 90)
    assert "SOLID" in andon.place(case)["actions"][0]["title"]

    rest = "order,item,quantity,due\nSO-2,FRAME,10,2026-02-20"
    came = "supplier,item,quantity,received\nSOLID,FRAME,10,2026-01-12"
    stock, shipments = "item,quantity", "order,shipped\nSO-1,2026-01-12"
    andon.load("2026-01-13", orders=rest, receipts=came, shipments=shipments, stock=stock)
    record = andon("supply", "track-record")
    assert (record["orders_shipped"], record["orders_unsettled"], record["called_right"]) == (1, 1, 0)
    assert (record["brier"] > 0.9, record["bands"][0]["on_time"]) == (True, 0)
    solid = next(each for each in andon("supply", "scorecard")["suppliers"] if each["supplier"] == "SOLID")
    assert (solid["deliveries"], solid["on_time"] < 1) == (121, True)
    assert andon.refusal("supply", "correction", id, "--expected-policy-version", 1)["code"] == "no_evidence"
    # The later purchase is still placed ahead of its supplier's slip.
    assert andon.load("2026-02-08", stock=stock)["proposals"]
