from sqlalchemy import select

from andon import app
from andon.store.schema import metadata

LEAD = (
    "id,name,email,company,phone,priority,notes,Hobby\nQQid,QQname Lee,qq@x.example,QQfirm,QQ555,high,QQnote,QQgolf\n"
)
CHAT = "conversation,role,text,time,lead,status\nQQchat,customer,QQwords?,2026-01-01 10:00,QQid,needs_review\n"


def test_erasure_leaves_no_trace_but_an_intact_trail_and_the_opt_out(sales, agent, workspace):
    sales.load(CHAT)
    sales.inbound()
    sales.load(LEAD + "2,Bo,bo@x.example,,,high,,\n")
    sales.mail("qq@x.example", "us@us.example", "QQreply?", subject="QQsubject", hours_ago=60)
    for workflow in ("outbound_growth", "inbound_sales", "daily_ops_briefing"):
        sales("run", workflow)
    agent("hbo_propose_action", kind="send_slack", leadId="QQid", text="Call QQname", reason="QQreason")
    sales("opt-out", "QQid")
    sales("erase", "QQ@x.example")
    with app.open_context() as context, context.read() as tx:
        stored = {table.name: repr(tx.db.execute(select(table)).all()) for table in metadata.tables.values()}
    traces = ("QQ", "qq@", "qqname")
    assert [name for name, rows in stored.items() if any(trace in rows for trace in traces)] == []
    assert not any(b"QQname" in file.read_bytes() for file in workspace.glob("andon.db*"))
    assert sales.andon("audit", "--verify")["intact"]
    assert "(erased)" in str(sales("briefing")["priorities"])
    assert list(sales.mails()) == ["bo@x.example"]
    sales.load(LEAD)
    assert sales.lead("qq@x.example")["opted_out"]


def test_an_address_can_opt_out_before_it_is_a_lead(sales):
    sales("opt-out", "QQ@x.example")
    sales.load(LEAD)
    assert sales.lead("QQid")["opted_out"]
