"""An operator asks about a late delivery by the part's or the supplier's name."""

import pytest

PLANT = {
    "settings": "setting,value\nas_of,2027-03-01\ntimezone,UTC\ncurrency,EUR",
    "items": "item,name\nC1,Controller\nM1,Motor 2 kW\nM2,Motor 4 kW\nS1,Seal",
    "suppliers": "supplier,name\nAC,Acme Controls\nWM,Weser Motors",
    "offers": "supplier,item,lead_days\nAC,C1,90\nWM,M1,90\nWM,M2,90\nWM,S1,90",
    "purchase_orders": (
        "po,supplier,item,quantity,promised,expected\n"
        "PO-1,AC,C1,1,2027-03-05,2027-03-15\nPO-2,WM,M1,1,2027-03-05,2027-03-16\nPO-2,WM,M2,1,2027-03-05,"
    ),
    "orders": "order,item,quantity,due\nA,C1,1,2027-03-10\nB,M1,1,2027-03-10\nC,M2,1,2027-03-10\nD,S1,1,2027-03-10",
}


@pytest.fixture
def stored(andon, tmp_path):
    (folder := tmp_path / "plant").mkdir()
    for name, text in PLANT.items():
        (folder / f"{name}.csv").write_text(text)
    andon("supply", "import", folder)


@pytest.mark.parametrize(
    ("name", "late", "deliveries"),
    [
        ("controller", ["A"], ["C1"]),
        ("C1", ["A"], ["C1"]),
        ("PO-2", ["B"], ["M1", "M2"]),
        ("weser motors", ["B", "D"], ["M1", "M2"]),
        ("Motor 4 kW", [], ["M2"]),
    ],
)
def test_one_call_gives_the_orders_that_a_named_delivery_holds_up(agent, stored, name, late, deliveries):
    reply = agent("ops_check_plant", about=name)
    assert sorted(each["order"] for each in reply["late"]) == late
    assert (reply["about"]["orders_late"], reply["orders_late"]) == (len(late), 3)
    assert [each["item"] for each in reply["about"]["purchase_orders"]] == deliveries
    assert ("ops_what_if" if late else "`delay`") in reply["next"]


def test_delaying_an_item_delays_only_its_own_lines(agent, stored):
    reply = agent("ops_check_plant", delay={"Motor 4 kW": 10})
    assert reply["newly_late"] == ["C"]
    assert next(each["ships"] for each in reply["late"] if each["order"] == "B").startswith("2027-03-1")
    assert "name its supplier" in agent.refusal("ops_check_plant", delay={"Seal": 10})["message"]


@pytest.mark.parametrize(
    ("typed", "suggested"),
    [("motor", "'Motor 2 kW' or 'Motor 4 kW' or 'Weser Motors'?"), ("acme", "'Acme Controls'?"), ("seals", "'Seal'?")],
)
def test_part_of_a_name_is_answered_with_the_names_to_try(agent, stored, typed, suggested):
    for arguments in ({"about": typed}, {"delay": {typed: 3}}):
        refusal = agent.refusal("ops_check_plant", **arguments)
        assert refusal["message"].endswith(f"Did you mean {suggested}")
        assert "call again" in refusal["next"]


def test_a_question_about_a_demo_is_sent_to_its_case(agent):
    agent("ops_seed_demo")
    assert "ops_plan" in agent.refusal("ops_check_plant", about="controller")["next"]
