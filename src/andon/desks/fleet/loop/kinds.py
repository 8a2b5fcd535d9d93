"""The desk's rules for its proposals. They hold however one is decided or sent."""

from datetime import datetime

from andon.base.messages import Message
from andon.desks.fleet.loop import decisions, messages, routes
from andon.ledger import outcomes
from andon.ledger.kind import Kind
from andon.ledger.records import Action, ActionStatus, Outcome, Proposal
from andon.ledger.transaction import Transaction


class FleetAction(Kind):
    name = routes.ACTION

    def why_stale(self, tx: Transaction, proposal: Proposal) -> Message | None:
        """Judged on the stored records. Files that were only read have no later ones."""
        if proposal.payload["source_kind"] == "files":
            return None
        from andon.desks.fleet.evaluating.options import LEAST_HEALTH_FOR_SPEED
        from andon.desks.fleet.logs.events import State
        from andon.desks.fleet.loop.standings import state_since
        from andon.desks.fleet.stored import event_store

        kind, machine = proposal.payload["kind"], proposal.payload["machine"]
        at, shift_end = (decisions.instant(proposal, name) for name in ("at", "shift_end"))
        floor = event_store.load(tx.context, proposal.sandbox, days=2)
        if floor and floor.now >= shift_end:
            return messages.SHIFT_OVER()
        if floor is None or machine not in floor.machines:
            return None
        log, health = floor.log(machine), floor.latest(machine, "health")
        if (
            kind == "resolve"
            and log.state is not State.UNKNOWN
            and (log.state is not State.DOWN or state_since(log) > at)
        ):
            return messages.FAULT_GONE(machine=machine)
        if kind == "speed" and health is not None and health < LEAST_HEALTH_FOR_SPEED:
            return messages.TOO_WORN(machine=machine, health=round(health, 3))
        if any(action.kind == kind and action.time > at for action in log.actions):
            return messages.DONE_MEANWHILE(machine=machine)
        return None

    def action_changed(self, tx: Transaction, proposal: Proposal, action: Action) -> None:
        if action.status is ActionStatus.EXECUTED and proposal.payload:
            facts = {"time": _source_time(tx, proposal, action).isoformat()}
            done = Outcome(key=decisions.ACTED, source=action.effect.connector, observed_at=tx.now, facts=facts)
            outcomes.record(tx, proposal, [done])


class WorkInstruction(FleetAction):
    name = routes.INSTRUCTION


def _source_time(tx: Transaction, proposal: Proposal, action: Action) -> datetime:
    """A server may keep a clock of its own, and a simulator's runs faster."""
    if "time" in action.result:
        return datetime.fromisoformat(action.result["time"])
    if proposal.payload["source_kind"] in ("files", "stored"):
        return tx.now
    return datetime.fromisoformat(proposal.payload["at"]) + (tx.now - proposal.created_at)


def kinds() -> tuple[Kind, ...]:
    return FleetAction(), WorkInstruction()
