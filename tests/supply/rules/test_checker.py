"""The checker on a plan that was worked out by hand, and on that plan broken in each way."""

import ast
import json
from pathlib import Path

import pytest

from andon.desks.supply import checking
from andon.desks.supply.checking.reading import read_plan
from andon.desks.supply.checking.verdict import rule_of, verify
from andon.faces.cli import run
from tests.supply.plants import plant_of, write_plant

# It is Monday 5 January 2026, 00:00.
PLANT = {
    "settings": "setting,value\ncalendar,works\nexpedite_limit,100",
    "calendars": "calendar,days,start,end\nworks,Mon-Fri,08:00,16:00",
    "closures": "start,end\n2026-02-02,2026-02-03",
    "rates": "currency,rate\nUSD,0.5",
    "items": """item,source,safety_stock,lead_days
        PUMP,,,
        KIT,phantom,,
        SEAL,,2,
        MOTOR,,,
        GLUE,untracked,,
        CASE,make,,2""",
    "stock": "item,quantity\nKIT,1\nSEAL,2",
    "bom": "parent,component,quantity\nPUMP,KIT,1\nPUMP,MOTOR,1\nPUMP,GLUE,1\nPUMP,CASE,1\nKIT,SEAL,2\nCASE,GLUE,1",
    "routings": """item,step,work_center,run_minutes,setup_minutes,wait_hours,supplier,lead_days,unit_price
        PUMP,10,BENCH,60,120,2,,,
        PUMP,20,,,,1,PAINT,1,3""",
    "work_centers": "work_center,machines\nBENCH,2",
    "suppliers": "supplier,approved,cutoff\nSEALS,,\nSLOW,,\nFAST,,12:00\nSHADY,no,\nPAINT,,",
    "offers": "offer,supplier,item,lead_days,lead_working_days,unit_price,min_quantity,max_quantity,"
    """expedite_fee,currency,units_per_pack
        ,SEALS,SEAL,1,,8,,,,,4
        ,SEALS,SEAL,1,,6,10,,,,4
        slow,SLOW,MOTOR,30,,20,,,,,
        fast,FAST,MOTOR,,5,50,2,5,60,USD,
        shady,SHADY,MOTOR,1,,20,,,,,
        pump,SLOW,PUMP,1,,0,,,,,""",
    "purchase_orders": "po,item,quantity,promised,pull_in_to,pull_in_fee\nPO,MOTOR,2,2026-02-20,2026-01-10,15",
    "work_orders": "work_order,item,quantity,finishes,material_issued\nWO,CASE,5,2026-01-09,no",
    "orders": """order,line,item,quantity,due,late_cost_per_day
        SO,1,PUMP,5,2026-01-14T00:00,40
        SO,2,GLUE,1,2026-01-14T00:00,""",
}
PLAN = {
    "purchases": """offer,supplier,item,quantity,ordered,arrives,order_quantity,unit_price,currency
        fast,FAST,MOTOR,3,2026-01-05T08:00,2026-01-12T08:00,3,50,USD
        ,SEALS,SEAL,8,2026-01-08T08:00,2026-01-09T08:00,,,""",
    "pull_ins": "po,item\nPO,MOTOR",
    "jobs": """item,step,work_center,machine,quantity,start,end,work_order
        CASE,,,,5,2026-01-07T00:00,2026-01-09T00:00,WO
        PUMP,10,BENCH,1,2,2026-01-12T08:00,2026-01-12T12:00,
        PUMP,10,BENCH,2,3,2026-01-12T11:59,2026-01-13T09:00,
        PUMP,20,,,5,2026-01-13T11:00,2026-01-14T11:00,""",
    "shipments": """order,line,item,quantity,ships
        SO,1,PUMP,5,2026-01-14T12:00
        SO,2,GLUE,1,2026-01-05T00:00""",
}
LAST_PURCHASE = "2026-01-09T08:00,,,"


def edited(tables, old, new):
    [name] = (name for name, text in tables.items() if old in text)
    assert tables[name].count(old) == 1
    return tables | {name: tables[name].replace(old, new)}


def written(plan, folder):
    folder.mkdir()
    for name, text in plan.items():
        (folder / f"{name}.csv").write_text("\n".join(line.strip() for line in text.splitlines()))
    return folder


def verdict_on(folder, plant=PLANT, plan=PLAN):
    model = plant_of(**plant)
    return verify(model, read_plan(written(plan, folder / "plan"), model))


def also_buying(row):
    return LAST_PURCHASE, f"{LAST_PURCHASE}\n{row},,,"


def test_a_sound_plan_is_valid_and_its_figures_are_worked_out(tmp_path):
    verdict = verdict_on(tmp_path)
    assert verdict.breaches == ()
    assert (verdict.late_orders, verdict.late_days, verdict.late_cost) == ({"SO"}, 0.5, 20)
    assert verdict.extra_spend == 60  # a fee of 30, 3 x (25 - 20), and 15 for the pull-in
    assert verdict.purchase_value == 106  # 3 x 25, 2 packs at 8, and 5 x 3 for paint
    assert verdict.mean_order_day == pytest.approx((75 / 3 + 16 * 10 / 3) / 91)


@pytest.mark.parametrize(
    ("rule", "old", "new"),
    [
        ("unknown_item", *also_buying(",SEALS,SEEL,4,2026-01-08T08:00,2026-01-09T08:00")),
        ("no_quantity", *also_buying(",SEALS,SEAL,0,2026-01-08T08:00,2026-01-09T08:00")),
        ("part_of_a_unit", *also_buying("slow,SLOW,MOTOR,1.5,2026-01-05T08:00,2026-02-04T08:00")),
        ("in_the_past", "2026-01-08T08:00", "2026-01-02T08:00"),
        ("in_the_past", "2026-01-07T00:00", "2026-01-04T00:00"),
        ("in_the_past", "GLUE,1,2026-01-05T00:00", "GLUE,1,2026-01-04T00:00"),
        ("unknown_offer", "fast,FAST", "slow,FAST"),
        ("unknown_offer", ",SEALS,SEAL", ",SLOW,SEAL"),
        ("not_bought", *also_buying("pump,SLOW,PUMP,1,2026-01-08T08:00,2026-01-09T08:00")),
        ("unapproved", *also_buying("shady,SHADY,MOTOR,1,2026-01-08T08:00,2026-01-09T08:00")),
        ("under_minimum", *also_buying("fast,FAST,MOTOR,1,2026-01-05T08:00,2026-01-12T08:00")),
        ("not_a_multiple", "SEAL,8", "SEAL,9"),
        ("over_maximum over_limit", *also_buying("fast,FAST,MOTOR,3,2026-01-05T08:00,2026-01-12T08:00")),
        ("too_soon", "2026-01-08T08:00", "2026-01-08T08:01"),
        ("too_soon", "2026-01-05T08:00,2026-01-12T08:00", "2026-01-05T08:00,2026-01-09T16:00"),
        ("too_soon", *also_buying("fast,FAST,MOTOR,2,2026-01-05T12:01,2026-01-13T12:00")),
        ("too_soon", *also_buying("fast,FAST,MOTOR,2,2026-01-28T08:00,2026-02-05T08:00")),  # over the closure
        ("closed", "2026-01-08T08:00", "2026-01-08T07:00"),
        ("closed", LAST_PURCHASE, "2026-01-10T08:00,,,"),
        ("wrong_terms", "3,50,USD", "3,25,USD"),
        ("wrong_terms", "3,50,USD", "3,50,EUR"),
        ("wrong_terms", LAST_PURCHASE, "2026-01-09T08:00,8,,"),
        ("no_pull_in", "PO,MOTOR", "PO,MOTOR\nPO,SEAL"),
        ("not_made", ",WO", ",WO\nKIT,,,,1,2026-01-12T08:00,2026-01-12T08:00,"),
        ("unknown_step", ",WO", ",WO\nPUMP,30,BENCH,1,1,2026-01-20T08:00,2026-01-20T16:00,"),
        ("unknown_step", ",WO", ",WO\nPUMP,10,LATHE,1,1,2026-01-20T08:00,2026-01-20T16:00,"),
        ("unknown_machine", "BENCH,2", "BENCH,3"),
        ("unknown_machine", "BENCH,2", "BENCH,0"),
        ("too_short", "2026-01-12T12:00", "2026-01-12T11:59"),
        ("too_short", "2026-01-13T09:00", "2026-01-13T08:58"),
        ("too_short", "2026-01-14T11:00", "2026-01-14T10:59"),
        ("too_short", "2026-01-09T00:00", "2026-01-08T23:59"),
        ("double_booked", "BENCH,2", "BENCH,1"),
        ("step_too_early", "2026-01-13T11:00", "2026-01-13T10:59"),
        ("unfinished short", "PUMP,20,,,5", "PUMP,20,,,4"),
        ("unknown_work_order work_not_done", ",WO", ",WO-9"),
        ("work_not_done", ",WO", ","),
        ("not_ordered", "GLUE,1", "GLUE,2"),
        ("not_ordered", "SO,2", "SO,3"),
        ("short", "2026-01-14T12:00", "2026-01-14T11:59"),
        ("short", "PO,MOTOR", ""),
        ("short", "SEAL,8", "SEAL,4"),
        ("short", "2026-01-12T08:00,2026-01-12T12:00", "2026-01-12T07:00,2026-01-12T12:00"),  # pulled in to Saturday
    ],
)
def test_a_broken_plan_is_caught(tmp_path, rule, old, new):
    verdict = verdict_on(tmp_path, plan=edited(PLAN, old, new))
    assert {rule_of(breach) for breach in verdict.breaches} == set(rule.split())
    assert all(str(breach).endswith(".") for breach in verdict.breaches)


@pytest.mark.parametrize(
    ("rule", "old", "new"),
    [
        ("over_limit", "expedite_limit,100", "expedite_limit,59.99"),
        ("short", "KIT,SEAL,2\n", ""),  # a phantom with no BOM has only its stock
        ("not_refilled", "SEAL,,2,", "SEAL,,3,"),
        ("not_refilled", "KIT,1\nSEAL", "KIT,0\nSEAL"),
        ("too_short", "2026-02-02,2026-02-03", "2026-01-12T09:00,2026-01-12T10:00"),
    ],
)
def test_a_plan_for_a_slightly_different_plant_is_caught(tmp_path, rule, old, new):
    assert [rule_of(breach) for breach in verdict_on(tmp_path, plant=edited(PLANT, old, new)).breaches] == [rule]


@pytest.mark.parametrize(("arrives", "valid"), [("2026-01-07T00:00", False), ("2026-01-07T16:00", True)])
def test_waiting_for_midnight_does_not_dodge_a_cutoff(tmp_path, arrives, valid):
    plant = {
        "settings": "setting,value\nas_of,2026-01-05T16:00",
        "suppliers": "supplier,cutoff\nS,15:00",
        "offers": "supplier,item,lead_days\nS,B,1",
        "orders": "order,item,quantity,due\nSO,B,1,2026-01-20",
    }
    plan = {"purchases": f"supplier,item,quantity,ordered,arrives\nS,B,1,2026-01-06T00:00,{arrives}"}
    assert verdict_on(tmp_path, plant, plan).valid is valid


def test_a_purchase_with_no_offer_id_gets_the_price_break_that_it_reaches(tmp_path):
    verdict = verdict_on(tmp_path, plan=edited(PLAN, "SEAL,8", "SEAL,40"))
    assert (verdict.valid, verdict.purchase_value, verdict.extra_spend) == (True, 150, 60)  # 10 packs at 6


def test_an_order_that_ships_in_part_is_unshipped_and_breaks_no_rule(tmp_path):
    verdict = verdict_on(tmp_path, plan=edited(PLAN, "SO,1,PUMP,5", "SO,1,PUMP,4"))
    assert (verdict.valid, verdict.unshipped_orders, verdict.late_orders) == (True, {"SO"}, {"SO"})


@pytest.fixture
def verify_command(tmp_path, capsys):
    def command(plan, *options, plant=PLANT):
        folders = write_plant(tmp_path / "plant", **plant), written(plan, tmp_path / "plan")
        code = run(["--data-dir", str(tmp_path / "data"), "supply", "verify", *map(str, folders), *options])
        return code, capsys.readouterr().out

    return command


def test_the_command_reports_breaches_and_figures(verify_command):
    code, out = verify_command(PLAN, "--expedite-limit", "50", "--json")
    result = json.loads(out)
    assert (code, result["valid"], result["orders_late"]) == (0, False, 1)
    assert result["breaches"] == [
        {"rule": "over_limit", "message": "The extra spend of EUR 60.00 is over the limit of EUR 50.00."}
    ]
    assert [result[f"{name}_minor"] for name in ("late_cost", "incremental_cost", "purchase_value")] == [
        2000,
        6000,
        10600,
    ]


def test_the_command_names_the_table_and_row(verify_command):
    assert "jobs, row 4" in verify_command(edited(PLAN, "BENCH,2", "BENCH,3"))[1]


@pytest.mark.parametrize(("plan", "named"), [({}, "plan"), (edited(PLAN, "SEAL,8", "SEAL,eight"), "eight")])
def test_a_plan_that_cannot_be_read_is_refused(verify_command, plan, named):
    code, out = verify_command(plan, "--json")
    assert code == 1
    assert named in json.loads(out)["error"]["message"]


@pytest.mark.parametrize(
    ("options", "answer"),
    [
        ([], "Give --as-of"),
        (["--as-of", "9999-01-05"], "is not in the years"),
        (["--as-of", "2026-01-05T00:00"], '"valid": true'),
        (["--as-of", "2026-01-05T09:00"], "in_the_past"),
    ],
)
def test_a_plant_with_no_time_of_its_own_is_judged_at_the_time_that_is_given(verify_command, options, answer):
    timeless = PLANT | {"settings": PLANT["settings"] + "\nas_of,"}
    assert answer.replace(" ", "") in verify_command(PLAN, *options, "--json", plant=timeless)[1].replace(" ", "")


def test_the_checker_borrows_nothing_from_the_planner():
    trees = [ast.parse(path.read_text()) for path in Path(checking.__file__).parent.glob("*.py")]
    imports = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    words = {word for node in imports for word in (*node.module.split("."), *(alias.name for alias in node.names))}
    assert not words & {"planning", "recovery", "WorkingTime", "LocalTime"}
