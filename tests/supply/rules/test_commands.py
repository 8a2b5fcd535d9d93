"""`supply check` and `supply recover` as users run them. The plant starts on Monday 5 January 2026."""

import csv
import json

import pytest

from andon.faces.cli import run
from tests.supply.plants import write_plant
from tests.supply.rules.judging import tables

# X needs B and Y needs C. Both come from ACME on the 8th: X has two days to spare, and Y has twelve.
PLANT = tables(
    bom="parent,component,quantity | A,B,1",
    routings="item,work_center,run_minutes | A,W,144",
    offers="offer,supplier,item,lead_days,unit_price,expedite_fee | usual,ACME,B,30,10, | fast,RAPID,B,2,12,40 "
    "| screws,OTHER,=D,3,0.5,",
    purchase_orders="po,supplier,item,quantity,promised | PO-1,ACME,B,10,2026-01-08 | PO-2,ACME,C,5,2026-01-08",
    orders="order,item,quantity,due,late_cost_per_day | X,A,10,2026-01-11, | Y,C,5,2026-01-20,3 | 007,=D,4,2026-01-20,",
)
SLIPPED = PLANT | {"purchase_orders": PLANT["purchase_orders"].replace("B,10,2026-01-08", "B,10,2026-01-18")}


@pytest.fixture
def andon(tmp_path, capsys):
    def command(verb, plant, *options):
        folder = write_plant(tmp_path / "plant", **plant)
        code = run(["--data-dir", str(tmp_path / "data"), "supply", verb, str(folder), *map(str, options), "--json"])
        result = json.loads(capsys.readouterr().out)
        assert code == ("error" in result)
        return result

    return command


def test_check_reports_late_orders_as_a_result_and_stores_nothing(andon, tmp_path):
    result = andon("check", SLIPPED)
    [late] = result["late"]
    assert (result["orders_total"], result["orders_late"]) == (3, 1)
    assert (late["order"], late["due"], late["ships"]) == (
        "X",
        "2026-01-12T00:00:00+00:00",
        "2026-01-20T00:00:00+00:00",
    )
    assert "PO-1" in late["cause"]
    assert not list((tmp_path / "data").rglob("*"))


@pytest.mark.parametrize(
    ("delays", "causes"),
    [
        (["PO-1=2"], {}),
        (["PO-1=2.5"], {"X": "PO-1"}),
        (["PO-2=5"], {}),
        (["ACME=5"], {"X": "PO-1"}),  # Y moves too, and stays in time
        (["ACME=13"], {"X": "PO-1", "Y": "PO-2"}),
        (["PO-1=3", "PO-2=13"], {"X": "PO-1", "Y": "PO-2"}),
        (["OTHER=14"], {"007": "OTHER"}),  # new purchases slip too: 3 + 14 days, and there are 16
    ],
)
def test_a_delay_reports_the_orders_that_cross_their_due_date_each_with_its_cause(andon, delays, causes):
    late = andon("check", PLANT, *(f"--delay={delay}" for delay in delays))["late"]
    assert [row["order"] for row in late] == list(causes)
    assert all(causes[row["order"]] in row["cause"] for row in late)


def test_a_delay_of_something_unknown_is_refused_by_name(andon):
    assert "PO-9" in andon("check", PLANT, "--delay", "PO-9=3")["error"]["message"]


def test_out_writes_the_four_tables(andon, tmp_path):
    andon("check", PLANT, "--out", tmp_path / "plan")
    headers = {path.stem: next(csv.reader(path.read_text().splitlines())) for path in (tmp_path / "plan").glob("*.csv")}
    assert {"offer", "supplier", "item", "quantity", "ordered", "arrives"} <= set(headers["purchases"])
    assert {"po", "item"} <= set(headers["pull_ins"])
    assert {"item", "step", "work_center", "machine", "quantity", "start", "end"} <= set(headers["jobs"])
    assert {"order", "line", "item", "quantity", "ships"} <= set(headers["shipments"])


@pytest.mark.parametrize("name", ["plan", "plan.xlsx"])
@pytest.mark.parametrize(("verb", "figures"), [("check", [1, 0, 200]), ("recover", [0, 6000, 12200])])
def test_what_out_writes_passes_verify(andon, tmp_path, name, verb, figures):
    andon(verb, SLIPPED, "--out", tmp_path / name)
    result = andon("verify", SLIPPED, tmp_path / name)
    assert result["breaches"] == []
    assert [result[field] for field in ("orders_late", "incremental_cost_minor", "purchase_value_minor")] == figures


def test_out_replaces_the_whole_of_an_earlier_plan(andon, tmp_path):
    andon("recover", SLIPPED, "--out", tmp_path / "plan")
    andon("check", PLANT, "--out", tmp_path / "plan")
    assert andon("verify", PLANT, tmp_path / "plan")["incremental_cost_minor"] == 0


def test_out_never_overwrites_the_plants_own_tables(andon, tmp_path):
    history = "order,item,quantity,shipped\nOLD,A,1,2025-12-01\n"
    andon("check", PLANT | {"shipments": history}, "--out", tmp_path / "plant")
    assert (tmp_path / "plant" / "shipments.csv").read_text() == history


def test_recover_gives_each_options_figures_in_minor_units(andon):
    result = andon("recover", SLIPPED)
    options = {option["id"]: option for option in result["options"]}
    fields = ("feasible", "orders_late", "incremental_cost_minor", "purchase_value_minor", "late_cost_minor")
    assert result["recommended"] == "fast"
    assert [options["wait"][field] for field in fields] == [False, 1, 0, 200, 0]
    assert [options["fast"][field] for field in fields] == [True, 0, 6000, 12200, 0]  # 40 + 10 x 2, and 10 x 12 + 2
    assert (options["wait"]["proven_best"], options["fast"]["proven_best"]) == (False, True)
    assert {order["order"] for order in options["fast"]["orders"]} == {"X", "Y", "007"}


def test_a_limit_on_the_command_line_replaces_the_plants(andon):
    limited = SLIPPED | {"settings": SLIPPED["settings"] + "\nexpedite_limit,10"}
    assert andon("recover", limited)["recommended"] == "wait"
    assert andon("recover", limited, "--expedite-limit", 60)["recommended"] == "fast"


def test_skip_faulty_holds_back_only_the_orders_that_depend_on_the_row(andon):
    faulty = PLANT | {"bom": "parent,component,quantity\nA,B,several"}
    assert "several" in andon("check", faulty)["error"]["message"]
    result = andon("check", faulty, "--skip-faulty")
    assert [row["order"] for row in result["reading"]["not_planned"]] == ["X"]
    assert result["orders_late"] == 0
