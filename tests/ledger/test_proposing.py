from dataclasses import replace
from datetime import timedelta
from itertools import chain, count
from random import Random

import pytest

from andon.base.errors import ConflictError
from andon.base.money import Money
from andon.ledger import decisions, execution, outcomes, policy, proposals, signals
from andon.ledger.context import random_id
from andon.ledger.desk import Desk
from andon.ledger.operations.deciding import inbox
from andon.ledger.records import Outcome, Risk
from tests.ledger.workshop import SAY, letter, sighting


def test_a_stored_proposal_reads_back_as_it_was_made(shop, clock):
    odd = "nul \0, lone \udc80, Nguyễn"
    draft = letter(to=[odd], forecast={"ships": [1.5, None]}, evidence=(SAY(text=odd),), cost=Money(10**14, "VND"))
    made = shop.offer(replace(draft, effects=tuple(draft.effects), expires_at=clock() + timedelta(days=1))).proposal
    assert shop.get(made.id.upper()) == made


def test_running_a_desk_twice_makes_no_duplicates(shop):
    drafts = [letter(str(n % 600)) for n in range(601)]
    with shop.context.write() as tx:
        first = proposals.propose(tx, drafts)
        again = proposals.propose(tx, [replace(draft, forecast={"moved": True}) for draft in drafts])
    assert [each.created for each in first] == [True] * 600 + [False]
    assert [(each.proposal.id, each.created) for each in again] == [(each.proposal.id, False) for each in first]


def test_a_draft_that_would_do_something_else_supersedes_the_pending_one(shop):
    old, new = shop.propose(), shop.propose(to=["new@example.com"])
    assert (shop.get(old).status, shop.get(new).supersedes) == ("superseded", old)
    with pytest.raises(ConflictError, match=f"replaced by {new}"):
        decisions.approve(shop.context, [old])


def test_what_a_person_has_decided_is_not_asked_again(shop):
    rejected, sent = shop.propose("a"), shop.approved("b")
    decisions.reject(shop.context, [rejected], "Not now")
    execution.execute(shop.context, [sent])
    assert [shop.propose(key, ["other@example.com"]) for key in "ab"] == [rejected, sent]
    assert inbox(shop.context).total == 0


def test_an_expired_proposal_may_be_made_again(shop, clock):
    old = shop.propose(expires_at=clock() + timedelta(hours=1))
    clock.advance(hours=1)
    assert shop.propose(expires_at=clock()) == old
    assert shop.propose(expires_at=clock() + timedelta(hours=1)) != old
    assert shop.get(old).status == "expired"


def test_a_sandbox_has_keys_of_its_own(shop):
    assert shop.propose() != shop.propose(sandbox="w1")


def test_an_id_that_is_taken_is_drawn_again(shop):
    shop.context.new_id = chain(["x", "x", "x"], map(str, count())).__next__
    assert [shop.propose(key) for key in "ab"] == ["p-x", "p-0"]


def test_a_seed_gives_the_same_ids():
    assert random_id(Random(1).randbytes) == random_id(Random(1).randbytes) != random_id(Random(2).randbytes)


def test_the_inbox_pages_by_risk_then_cost(shop):
    cheap, dear = shop.propose("a"), shop.propose("b", cost=Money(900, "EUR"))
    risky = shop.propose("c", risk=Risk.HIGH, cost=None)
    pages = [inbox(shop.context, limit=2, offset=offset) for offset in (0, 2)]
    assert [[item.id for item in page.items] for page in pages] == [[risky, dear], [cheap]]
    assert pages[1].total == 3


def test_seeing_a_thing_twice_makes_one_signal_with_the_latest_wording(shop):
    with shop.context.write() as tx:
        [first] = signals.raise_signals(tx, [sighting()])
        [second] = signals.raise_signals(tx, [sighting(text="Ann is still waiting")])
        assert (first.created, second.created, second.signal.id) == (True, False, first.signal.id)
        assert [str(each.title) for each in signals.open_signals(tx, "workshop")] == ["Ann is still waiting"]


def test_a_resolved_signal_withdraws_its_pending_proposals_and_can_reopen(shop):
    with shop.context.write() as tx:
        id = signals.raise_signals(tx, [sighting()])[0].signal.id
    pending, approved = shop.propose("a", signal_id=id), shop.approved("b", signal_id=id)
    with shop.context.write() as tx:
        signals.resolve(tx, [id])
        assert signals.open_signals(tx, "workshop") == []
        [again] = signals.raise_signals(tx, [sighting()])
        assert (again.created, again.signal) == (True, signals.get(tx, id))
    assert [shop.get(pending).status, shop.get(approved).status] == ["withdrawn", "approved"]


def test_a_desk_reacts_to_another_desks_signal_and_names_it_as_the_cause(shop):
    def react(tx, signal):
        signals.raise_signals(
            tx, [replace(sighting(text="So we slip"), desk="other", kind="slip", caused_by=signal.id)]
        )

    shop.context.desks["other"] = Desk(name="other", reactions={"waiting": react})
    with shop.context.write() as tx:
        signals.raise_signals(tx, [sighting()])
        [effect] = signals.open_signals(tx, "other")
        assert [str(each.title) for each in signals.chain(tx, effect.id)] == ["So we slip", "Ann is waiting"]


def test_an_outcome_is_recorded_once_and_leaves_the_forecast_alone(shop, clock):
    proposal = shop.get(shop.approved(forecast={"hours": 48}))
    seen = Outcome(key="SO-1", source="erp", observed_at=clock(), facts={"hours": 72})
    corrected = replace(seen, facts={"hours": 70})
    with shop.context.write() as tx:
        assert [outcomes.record(tx, proposal, [each]) for each in (seen, seen, corrected)] == [1, 0, 1]
        assert outcomes.of(tx, proposal.id) == [corrected]
    assert shop.get(proposal.id).forecast == {"hours": 48}


def correct(shop, values, sandbox=""):
    with shop.context.write() as tx:
        base = policy.current(tx, "workshop", simulated=bool(sandbox))
    draft = policy.correction(base, values, title=SAY(text="Add a cutoff"), evidence=[], sandbox=sandbox)
    return shop.offer(draft).proposal.id


def test_sandboxes_share_a_policy_that_never_touches_the_real_one(shop):
    for sandbox, cutoff in (("w1", 15), ("w2", 14)):
        [done] = decisions.approve(shop.context, [correct(shop, {"cutoff": cutoff}, sandbox)])
        assert done.status == "executed"
    with shop.context.read() as tx:
        history = policy.history(tx, "workshop", simulated=True)
        assert [(each.version, each.values) for each in history] == [(1, {}), (2, {"cutoff": 15}), (3, {"cutoff": 14})]
        assert policy.version(tx, "workshop", 2, simulated=True) == history[1]
        assert policy.current(tx, "workshop", simulated=False).version == 1


def test_a_correction_of_an_outdated_policy_is_stale(shop):
    first, second = correct(shop, {"cutoff": 15}), correct(shop, {"cutoff": 9})
    with pytest.raises(ConflictError):
        decisions.approve(shop.context, [first, second])
    assert shop.get(second).status == "pending"
    decisions.approve(shop.context, [first])
    with pytest.raises(ConflictError, match="now version 2"):
        decisions.approve(shop.context, [second])
