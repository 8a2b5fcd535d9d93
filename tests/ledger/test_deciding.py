from datetime import timedelta

import pytest

from andon.base.errors import AndonError, ConflictError, ForbiddenError, InputError, NotFoundError
from andon.ledger import decisions, execution, reservations
from andon.ledger.connector import Reach
from andon.ledger.operations.deciding import inbox, show
from andon.ledger.operations.records import audit
from andon.ledger.records import Span


def reserved(shop, id):
    with shop.context.read() as tx:
        return [each.state for each in reservations.of(tx, id)]


def test_approving_reserves_and_records_but_sends_nothing(shop):
    id = shop.approved(stamps=4)
    assert (shop.steps(id), reserved(shop, id), shop.post.sent()) == (["approved"], ["HELD"], [])


def test_approving_twice_changes_nothing(shop):
    id = shop.approved(stamps=4)
    before = audit(shop.context)
    assert [each.id for each in decisions.approve(shop.context, [id, id.upper()])] == [id]
    assert audit(shop.context) == before


def test_looking_at_a_proposal_approves_nothing_and_uses_nothing_up(shop):
    id = shop.propose()
    before = audit(shop.context)
    assert show(shop.context, id).status == inbox(shop.context).items[0].status == "pending"
    assert audit(shop.context) == before


def test_a_stale_proposal_is_refused_and_its_desk_is_told(shop):
    id = shop.propose()
    shop.kind.stale.add("a")
    with pytest.raises(ConflictError, match="The facts have changed") as refusal:
        decisions.approve(shop.context, [id])
    assert (refusal.value.code, shop.get(id).status, shop.kind.heard) == ("stale", "stale", ["stale"])
    assert shop.propose() != id


def test_an_expired_proposal_cannot_be_approved(shop, clock):
    id = shop.propose(expires_at=clock() + timedelta(hours=1))
    clock.advance(hours=1)
    with pytest.raises(ConflictError, match="expired"):
        decisions.approve(shop.context, [id])


def test_a_desk_that_fails_takes_the_approval_back_with_it(shop):
    id = shop.propose(stamps=1)
    before = audit(shop.context)
    shop.kind.changed = lambda tx, proposal: 1 / 0
    with pytest.raises(ZeroDivisionError):
        decisions.approve(shop.context, [id])
    assert (shop.get(id).status, shop.steps(id), reserved(shop, id)) == ("pending", [], [])
    assert audit(shop.context) == before


def test_a_bulk_decision_is_whole_or_nothing_and_names_every_obstacle(shop):
    good, stale = shop.propose("a"), shop.propose("b")
    shop.kind.stale.add("b")
    with pytest.raises(NotFoundError, match=f"(?s)p-nothing.*{stale} is stale.*Nothing else"):
        decisions.approve(shop.context, [good, "p-nothing", stale])
    assert [shop.get(good).status, shop.get(stale).status] == ["pending", "stale"]


def test_two_proposals_cannot_reserve_the_same_stock(shop):
    first, second = shop.approved("a", stamps=6), shop.propose("b", stamps=5)
    with pytest.raises(ConflictError, match=f"5 of stamps, with 4 free; the rest is held by {first}"):
        decisions.approve(shop.context, [second])
    shop.approved("c", stamps=4)
    decisions.reject(shop.context, [first], "No")
    decisions.approve(shop.context, [second])
    assert [reserved(shop, first), reserved(shop, second)] == [["RELEASED"], ["HELD"]]


def test_consumed_stock_stays_consumed_and_holds_nothing(shop):
    id = shop.approved("a", stamps=10)
    with shop.context.write() as tx:
        reservations.consume(tx, shop.get(id), ["stamps"])
        reservations.release(tx, shop.get(id))
        assert reservations.held(tx, "") == []
    assert reserved(shop, id) == ["CONSUMED"]


def test_machine_time_may_touch_but_not_overlap(shop, clock):
    def on(machine, start, end):
        return Span(machine, clock() + timedelta(hours=start), clock() + timedelta(hours=end))

    shop.kind.spans = {
        "a": [on("press", 0, 8), on("press", 1, 2)],
        "b": [on("press", 8, 9), on("lathe", 0, 8)],
        "c": [on("press", 5, 6)],
    }
    first, _ = shop.approved("a"), shop.approved("b")
    with pytest.raises(ConflictError, match=f"press .* held by {first}"):
        shop.approved("c")


def test_simulated_and_real_are_never_mixed(shop):
    shop.approved("real", stamps=10)
    with pytest.raises(ForbiddenError):
        shop.approved("a", sandbox="w1")
    shop.post.reach = Reach.SIMULATED
    with pytest.raises(ForbiddenError):
        shop.approved("b")
    assert show(shop.context, shop.approved("c", sandbox="w1", stamps=10)).simulated


def test_a_rejection_needs_a_reason_and_is_possible_until_the_claim(shop):
    unsent, sent = shop.approved("a"), shop.approved("b")
    with pytest.raises(InputError):
        decisions.reject(shop.context, [unsent], " ")
    decisions.reject(shop.context, [unsent], "Too dear")
    assert (str(shop.get(unsent).note), shop.steps(unsent)) == ("Rejected: Too dear", ["cancelled"])

    def rejected_meanwhile(post, action):
        with pytest.raises(ConflictError, match="being sent"):
            decisions.reject(shop.context, [sent], "Stop")
        return post.deliver(action)

    shop.post.script = [rejected_meanwhile]
    assert execution.execute(shop.context, [sent])[0].status == "executed"
    for step in (decisions.approve, execution.execute):
        with pytest.raises(ConflictError, match="is rejected"):
            step(shop.context, [unsent])


def test_an_edit_needs_its_own_approval_and_the_original_cannot_run(shop):
    old = shop.approved(stamps=3)
    new = decisions.edit(shop.context, old, {"to": "bob@example.com"}).id
    for id in (old, new):
        with pytest.raises(ConflictError):
            execution.execute(shop.context, [id])
    assert shop.propose(stamps=3) == new
    decisions.approve(shop.context, [new])
    execution.execute(shop.context, [new])
    assert [each["to"] for each in shop.post.sent()] == ["bob@example.com"]
    assert reserved(shop, old) == ["RELEASED"]
    assert [each.id for each in show(shop.context, new).items] == [new, old]


def test_an_edit_passes_the_same_checks(shop):
    id = shop.propose()
    shop.kind.stale.add("a")
    for address in ("nobody", "bob@example.com"):
        with pytest.raises(AndonError):
            decisions.edit(shop.context, id, {"to": address})
    assert [(each.id, each.status) for each in inbox(shop.context, status="all").items] == [(id, "pending")]


def test_a_snoozed_proposal_leaves_the_inbox_and_comes_back(shop, clock):
    id = shop.propose()
    decisions.snooze(shop.context, [id], clock() + timedelta(hours=2))
    assert shop.propose() == id
    assert (inbox(shop.context).total, inbox(shop.context, status="snoozed").total) == (0, 1)
    clock.advance(hours=2)
    assert [(each.id, each.snoozed_until) for each in inbox(shop.context).items] == [(id, None)]
