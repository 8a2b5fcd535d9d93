import pytest

from andon import app
from andon.base.messages import Phrase
from andon.desks.supply.chain import following
from andon.desks.supply.recovery.options import Budget
from andon.ledger import signals, worker
from andon.ledger.records import Sighting
from tests.supply.cases.conftest import andon  # noqa: F401
from tests.web.serving import browser, client, page, site  # noqa: F401

DOWN = Phrase("test.chain.down", "{machine} is down")

# Each order takes one of the two presses for ten hours. The clock stands at Monday 16 November, 08:00.
PLANT = {
    "settings": "setting,value\nsafety_margin_days,0",
    "items": "item,name\nLID,Steel lid\nPUMP,Pump\nCTRL,Controller\nSHEET,Sheet",
    "stock": "item,quantity\nSHEET,100",
    "bom": "parent,component,quantity\nLID,SHEET,1\nPUMP,CTRL,1",
    "routings": "item,work_center,run_minutes\nLID,Press,600\nPUMP,Bench,60",
    "work_centers": "work_center,machines\nPress,2\nBench,1",
    "suppliers": "supplier,email\nAcme,orders@acme.example\nQuick,",
    "offers": "offer,supplier,item,lead_days,unit_price,expedite_fee,max_quantity\n"
    "usual,Acme,CTRL,40,10,,\nrush,Quick,CTRL,8,10,50,2",
    "purchase_orders": "po,supplier,item,quantity,promised\nPO-1042,Acme,CTRL,4,2026-11-18",
    "orders": """order,customer,item,quantity,due,priority
        SO-1,Alder Ltd,LID,2,2026-11-17T06:00,1
        SO-2,Birch GmbH,LID,2,2026-11-17T06:00,2
        SO-3,Alder Ltd,PUMP,2,2026-11-24,1
        SO-4,Cedar,PUMP,2,2026-11-24,2""",
}
LEADS = """id,name,email,company,status,notes
1,Ann Lee,ann@alder.example,Alder Ltd,Customer,
2,Bo Berg,bo@birch.example,Birch,Customer,Slow payer
3,Cy Cole,cy@birch.example,Birch,New,
"""


class Works:
    """A real plant with its customers. Machines are reported down as the fleet desk reports them."""

    def __init__(self, andon, folder):  # noqa: F811
        self.andon, self._folder = andon, folder
        andon.load("2026-11-16T08:00", **PLANT)
        self.add_leads(LEADS)

    def add_leads(self, text):
        (self._folder / "leads.csv").write_text(text)
        self.andon("sales", "import", self._folder / "leads.csv")

    def down(self, until, machine="Press 1", sandbox="", **details):
        since = details.pop("since", "2026-11-16T08:00")
        details |= {"machine": machine, "since": f"{since}Z", "expected_return": until and f"{until}Z"}
        title = DOWN(machine=machine)
        seen = Sighting(desk="fleet", kind="machine_down", key=machine, title=title, details=details, sandbox=sandbox)
        with app.open_context() as context, context.write() as tx:
            id = signals.raise_signals(tx, [seen])[0].signal.id
        self.work()
        return id

    def back(self, id):
        with app.open_context() as context, context.write() as tx:
            signals.resolve(tx, [id])
        self.work()

    def work(self):
        with app.open_context() as context:
            jobs = worker.all_jobs(context)
            for name in ("supply.replan", "supply.chain", "sales.late_orders"):
                jobs[name].run(context)

    def waiting(self, kind, status="pending"):
        items = self.andon("inbox", "--status", status)["items"]
        return [self.andon("show", each["id"]) for each in items if each["kind"] == kind]

    def late(self):
        return {each["order"]: each["ships"][:16] for each in self.andon("supply", "check")["late"]}

    def events(self):
        return [each["event"] for each in self.andon("audit")["items"]]


@pytest.fixture
def short_search(monkeypatch):
    """By steps, so that a busy machine finds the same plan."""
    follow = following.follow
    monkeypatch.setattr(following, "follow", lambda context, sandbox, _: follow(context, sandbox, Budget(None, 4)))


@pytest.fixture
def works(andon, tmp_path, short_search):  # noqa: F811
    return Works(andon, tmp_path)
