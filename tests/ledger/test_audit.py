from dataclasses import replace

import pytest
from sqlalchemy import Table, select, text

from andon.base.errors import ConflictError, NotFoundError
from andon.ledger import decisions, erasure, execution, outcomes, schema, signals
from andon.ledger.operations.deciding import show
from andon.ledger.operations.records import audit
from andon.ledger.records import Outcome
from tests.ledger.workshop import SAY, sighting, times_out_after

LAST = "(SELECT max(seq) FROM audit_entries)"
TAMPERING = {
    "UPDATE audit_entries SET actor = 'eve' WHERE seq = 2": "Entry 2 was altered",
    "UPDATE audit_entries SET at = at + 1 WHERE seq = 1": "Entry 1 was altered",
    "DELETE FROM audit_entries WHERE seq = 3": "Entry 3 is missing",
    f"DELETE FROM audit_entries WHERE seq = {LAST}": "not the last",
    "DELETE FROM audit_entries": "not the last",
    "DELETE FROM audit_head": "not the last",
    "UPDATE audit_details SET details = 'x' WHERE seq = 1": "details of entry 1 were altered",
    "DELETE FROM audit_details WHERE seq = 1": "no erasure accounts",
    "UPDATE proposal_bodies SET body = replace(body, 'ann@', 'eve@')": "not as it was made",
    "UPDATE audit_entries SET at = 9000000000000000000": "Entry 1 was altered",
    "UPDATE proposals SET cost_minor = 1": "not as it was made",
}


def everything(shop, *tables):
    with shop.context.read() as tx:
        return repr([tx.db.execute(select(table)).all() for table in tables])


def test_each_step_is_audited_in_order(shop):
    execution.execute(shop.context, [shop.approved(stamps=1)])
    trail = audit(shop.context, verify=True)
    assert trail.intact
    assert [entry.event for entry in trail.items] == [
        "proposal.created",
        "reservations.held",
        "proposal.approved",
        "action.executing",
        "proposal.executing",
        "action.executed",
        "proposal.executed",
    ]
    assert [entry.seq for entry in audit(shop.context, limit=2, before=5).items] == [3, 4]


def test_each_kind_of_tampering_is_found(shop):
    execution.execute(shop.context, [shop.approved()])
    for statement, finding in TAMPERING.items():
        with shop.context.write() as tx, tx.db.begin_nested() as undo:
            tx.db.execute(text(statement))
            trail = audit(shop.context, verify=True)
            undo.rollback()
        assert trail.intact is False
        assert finding in trail.problem
    assert audit(shop.context, verify=True).intact


def test_listing_a_trail_that_cannot_be_read_says_that_it_is_not_intact(shop):
    shop.propose()
    with shop.context.write() as tx:
        tx.db.execute(text("UPDATE audit_details SET details = 'x'"))
    assert audit(shop.context).intact is False


def test_writing_on_does_not_heal_a_cut_off_tail(shop):
    shop.approved("a")
    with shop.context.write() as tx:
        tx.db.execute(text(f"DELETE FROM audit_entries WHERE seq = {LAST}"))
    shop.approved("b")
    assert audit(shop.context, verify=True).problem == "Entry 2 is missing."


def test_a_noted_hash_shows_a_cut_that_also_rewrote_the_head(shop):
    shop.approved()
    first, noted = (entry.hash for entry in audit(shop.context).items)
    assert audit(shop.context, expect=first).intact
    with shop.context.write() as tx:
        tx.db.execute(text("DELETE FROM audit_entries WHERE seq = 2"))
        tx.db.execute(text("UPDATE audit_head SET seq = 1, hash = :hash"), {"hash": first})
    assert audit(shop.context, expect=noted).intact is False


def test_entries_hold_no_free_text_and_equal_details_get_different_digests(shop):
    decisions.reject(shop.context, [shop.propose("a"), shop.propose("b")], "Zelda asked us not to")
    assert "Zelda" not in everything(shop, schema.audit_entries)
    with shop.context.read() as tx:
        assert len(set(tx.db.scalars(select(schema.audit_entries.c.digest)))) == 4


def test_erasure_leaves_nothing_of_the_subject_and_keeps_the_chain(shop, clock, workspace):
    told = []
    shop.context.desks["workshop"] = replace(shop.desk, erase=lambda tx, subject: told.append(subject))
    about = {"to": ["zelda@example.com"], "subject": "lead-zelda", "evidence": [SAY(text="zelda wrote")]}
    sent, rejected, pending = shop.approved("a", **about), shop.propose("b", **about), shop.propose("c", **about)
    other = shop.propose("d", subject="lead-ann")
    execution.execute(shop.context, [sent])
    decisions.reject(shop.context, [rejected], "zelda is ill")
    with shop.context.write() as tx:
        signals.raise_signals(tx, [sighting(text="zelda waits", subject="lead-zelda")])
        outcomes.record(tx, shop.get(sent), [Outcome(key="r", source="mail", observed_at=clock(), facts={"zelda": 1})])
        tx.audit("lead.imported", "l-1", {"name": "zelda"}, subject="lead-zelda")

    erased = erasure.erase(shop.context, "lead-zelda")

    assert (erased.proposals, erased.signals, told) == (3, 1, ["lead-zelda"])
    assert "zelda" not in everything(shop, *(each for each in vars(schema).values() if isinstance(each, Table)))
    assert all(b"zelda" not in file.read_bytes() for file in workspace.glob("*"))
    assert audit(shop.context, verify=True).intact
    assert [show(shop.context, id).status for id in (sent, pending, other)] == ["executed", "withdrawn", "pending"]
    assert shop.propose("b") == rejected
    with pytest.raises(NotFoundError):
        erasure.erase(shop.context, "lead-zelda")


def test_what_is_in_doubt_is_settled_before_it_is_erased(shop):
    id = shop.approved()
    shop.post.script = [times_out_after]
    execution.execute(shop.context, [id])
    with pytest.raises(ConflictError, match="reconcile"):
        erasure.erase(shop.context, id)
    execution.reconcile(shop.context)
    assert erasure.erase(shop.context, id).proposals == 1
