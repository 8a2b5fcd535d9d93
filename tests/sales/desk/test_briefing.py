import pytest

from andon import app
from andon.desks.sales.messages import BOT_QA
from andon.ledger import signals
from andon.ledger.records import Sighting
from tests.sales.desk.conftest import EXAMPLE


def texts(briefing, section):
    return [point["text"] for point in briefing[section]]


def test_the_briefing_names_every_desks_priorities_however_long_one_list_is(sales, workspace):
    sales.load("name,priority\n" + "".join(f"Lead {number},high\n" for number in range(30)))
    with app.open_context() as context, context.write() as tx:
        signals.raise_signals(tx, [Sighting(desk="fleet", kind="slow", key="m1", title=BOT_QA(conversation="M1"))])
    briefing = sales("run", "daily_ops_briefing")["briefing"]
    assert briefing["open_signals"] == 31
    assert [point["desk"] for point in briefing["priorities"][:2]] == ["fleet", "sales"]
    assert texts(briefing, "priorities")[-1] == "More open signals of the sales desk: 23"
    assert "Run inbound_sales" in texts(briefing, "next_actions")[-1]


def test_simulated_work_is_labelled_and_counted_apart(sales, agent):
    agent.propose()
    briefing = sales("brief")
    assert briefing["pending_approvals"] == 0
    assert [(point["desk"], point["simulated"]) for point in briefing["pending"]] == [("supply", True)]
    assert "Simulated: " in sales.andon.text("sales", "briefing")


def test_briefings_are_kept_and_tell_what_changed_since_the_last(sales, workspace, clock):
    sales("import", EXAMPLE)
    made = sales.inbound()["proposals"]
    first = sales("brief")
    assert (first["pending_approvals"], "Proposals made: 5" in texts(first, "changes")) == (5, True)
    clock.advance(days=2)
    sales.andon("approve", made[0])
    clock.advance(days=4, hours=1)
    second = sales("brief")
    assert texts(second, "changes") == ["Proposals approved: 1"]
    assert texts(second, "risks")[0] == "Expires within a day: Follow up with Gus Invented"
    assert "open for more than 3 days: 3" in texts(second, "risks")[-1]
    assert texts(second, "next_actions")[0].startswith("Execute what is approved (1)")
    assert (sales("briefing", first["id"]), sales("briefing")) == (first, second)


@pytest.mark.parametrize("workflow", ["inbound_sales", "outbound_growth", "daily_ops_briefing"])
def test_each_workflow_runs_in_an_empty_workspace(sales, workflow):
    assert sales.andon.text("sales", "run", workflow)
    (run,) = sales("runs")["runs"]
    assert (run["workflow"], run["signals_created"], run["proposals_created"]) == (workflow, 0, 0)
