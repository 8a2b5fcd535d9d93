"""The promises, checked after real processes have been through a fault."""

from collections import Counter

from andon.ledger import execution
from andon.ledger.health import CHECKS, Health
from andon.ledger.operations.deciding import inbox
from andon.ledger.operations.records import audit


def settle(shop):
    """As a person would afterwards. `shop`'s clock must be past every lease."""
    while in_doubt := [each for each in execution.reconcile(shop.context) if each.status == "uncertain"]:
        sent = shop.post.sent_keys()
        for proposal in in_doubt:
            for position, status in enumerate(shop.steps(proposal.id)):
                if status == "uncertain":
                    key = proposal.action_id(position)
                    execution.resolve(shop.context, key, happened=key in sent)
    for status in ("approved", "failed"):
        execution.execute(shop.context, [each.id for each in inbox(shop.context, status=status, limit=10**6).items])


def check(shop, acknowledged):
    """`acknowledged` has the event and id of each thing that a caller was told had been done."""
    trail, sent = audit(shop.context, verify=True, limit=10**9), Counter(shop.post.sent_keys())
    first = {(entry.event, entry.about): entry.seq for entry in reversed(trail.items)}
    assert trail.intact, trail.problem
    assert set(acknowledged) <= first.keys(), "lost"
    assert set(sent.values()) == {1}, "twice"
    for key in sent:
        approved = first["proposal.approved", key.rpartition("-")[0]]
        assert approved < first["action.executing", key] < first["action.executed", key]
    assert {about for event, about in first if event == "action.executed"} == sent.keys()
    stored = inbox(shop.context, status="all", limit=10**6).items
    assert {each.id for each in stored} == {about for event, about in first if event == "proposal.created"}
    for each in stored:
        assert each.status == ("executed" if ("proposal.approved", each.id) in first else "pending")
    store = next(each for each in CHECKS if each.name == "database")
    assert [health for health, _ in store.run(shop.context)] == [Health.OK]
