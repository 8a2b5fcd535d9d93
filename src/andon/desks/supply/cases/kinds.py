"""The desk's rules for its proposals. They hold however a proposal is decided: by a case command or the inbox."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from andon.base.errors import ConflictError
from andon.base.messages import Message
from andon.base.money import Money
from andon.desks.supply.cases import deciding, editing, freshness, holds, messages, records, sending
from andon.desks.supply.cases.records import ENDED, Basis, Case
from andon.desks.supply.cases.results import State
from andon.desks.supply.cases.sending import CHASE, PLAN, RELEASE
from andon.desks.supply.planning.plan import Plan
from andon.desks.supply.plant.model import Plant
from andon.desks.supply.stored import sites
from andon.desks.supply.stored.choices import find_choices
from andon.desks.supply.stored.current import stored_plant
from andon.desks.supply.stored.documents import Chase
from andon.desks.supply.stored.sites import Checked
from andon.ledger import policy, proposals
from andon.ledger.kind import Kind
from andon.ledger.records import Action, ActionStatus, Draft, Proposal, Quantity, Span, Status
from andon.ledger.transaction import Transaction

_DROPPED = frozenset({Status.REJECTED, Status.STALE, Status.EXPIRED, Status.WITHDRAWN, Status.SUPERSEDED})


class Release(Kind):
    """The purchases of an approved plan whose day has come."""

    name = RELEASE

    def why_stale(self, tx: Transaction, proposal: Proposal) -> Message | None:
        site, basis = sites.get(tx, proposal.sandbox), cast(Basis, proposal.payload["basis"])
        last = site.checked
        if last is None or last["proposal"] != proposal.id:
            last = Checked(proposal=proposal.id, revision=basis["revision"], good_until=basis["good_until"])
        if not freshness.untouched(site, site.time(tx.now), last["revision"], last["good_until"]):
            plant, plan = _as_of_now(tx, proposal)
            if reason := freshness.why_stale(plant, plan, basis, sending.planned_documents(proposal)):
                return reason
            until = freshness.good_until(plant, plan, max(basis["horizon"], plant.now))
            last = Checked(proposal=proposal.id, revision=site.revision, good_until=until)
        site.checked = last
        sites.save(tx, site)
        return None

    def why_stop(self, tx: Transaction, proposal: Proposal, action: Action) -> Message | None:
        """The rest of a plan that is partly sent cannot be judged by itself, so it goes out soon or not at all."""
        site = sites.get(tx, proposal.sandbox)
        last, started = site.checked, site.time(tx.now) - freshness.GRACE_SECONDS
        ours = last if last and last["proposal"] == proposal.id else None
        if ours and freshness.untouched(site, started, ours["revision"], ours["good_until"]):
            return None
        return messages.LEFT_TOO_LONG()

    def reserves(self, tx: Transaction, proposal: Proposal) -> Sequence[Quantity | Span]:
        # Until it is placed, a purchase is in no table, and a second plan would buy it again.
        for other in sending.in_flight(tx, proposal.sandbox):
            raise ConflictError(
                f"{other.id} of case {other.subject} is {other.status}, and its orders are not all placed. "
                f"Execute or reconcile that case, or reject {other.id}, before you approve more purchases.",
                code="in_flight",
            )
        return ()

    def edit(self, tx: Transaction, proposal: Proposal, changes: Mapping[str, str]) -> Draft:
        return editing.edit(tx, _case(tx, proposal), proposal, changes)

    def action_changed(self, tx: Transaction, proposal: Proposal, action: Action) -> None:
        if action.status is ActionStatus.EXECUTED:
            sending.record_placed(tx, proposal, action)

    def changed(self, tx: Transaction, proposal: Proposal) -> None:
        case = _case(tx, proposal)
        if case.selected and case.state not in ENDED and (state := _state(tx, case)) is not case.state:
            case.state = state
            records.revise(tx, case, "moved")


class Selection(Release):
    """One option of a case. It orders what is due now, and holds what its orders rely on."""

    name = PLAN
    done_on_approval = True

    def commits(self, proposal: Proposal) -> Money | None:
        """Its rush purchases may come a few a day, each under a limit that the decision to make them is above."""
        if not (proposal.cost and proposal.payload):  # it was erased
            return proposal.cost
        return max(proposal.cost, sending.extra_spend(proposal), key=lambda each: each.minor)

    def edit(self, tx: Transaction, proposal: Proposal, changes: Mapping[str, str]) -> Draft:
        case, quantities = _case(tx, proposal), dict(changes)
        draft: Draft = proposal
        if "option" in changes:
            draft = replace(deciding.option_draft(tx, case, quantities.pop("option")), key=proposal.key)
        return editing.edit(tx, case, draft, quantities) if quantities else draft

    def reserves(self, tx: Transaction, proposal: Proposal) -> Sequence[Quantity | Span]:
        super().reserves(tx, proposal)
        case = _case(tx, proposal)
        if "planned" in proposal.payload:
            plant, plan = editing.once_placed(tx, case, freshness.plant_of(tx, case).plant, proposal)
        else:
            plant, plan = _as_of_now(tx, proposal)
        return holds.share_out(tx, case, proposal, plant, plan)

    def changed(self, tx: Transaction, proposal: Proposal) -> None:
        case = _case(tx, proposal)
        if case.state in ENDED:
            return
        if proposal.status is Status.APPROVED:
            case.selected, case.proposal_id, case.note = proposal.payload["option"], proposal.id, None
            case.state = State.EXECUTING
            records.revise(tx, case, "selected", {"option": case.selected})
            for kind in (PLAN, RELEASE):
                sending.withdraw_pending(tx, case.sandbox, kind, messages.REPLANNED())
        elif proposal.status in (Status.STALE, Status.REJECTED) or (
            proposal.status in _DROPPED and proposal.id == case.proposal_id
        ):
            _undecide(tx, case, proposal)
        else:
            super().changed(tx, proposal)


class Chasing(Kind):
    name = CHASE

    def why_stale(self, tx: Transaction, proposal: Proposal) -> Message | None:
        if sites.get(tx, proposal.sandbox).revision == proposal.forecast["revision"]:
            return None
        plant = stored_plant(tx.context, proposal.sandbox).plant
        lines = plant.purchase_orders.take(plant.purchase_orders.expected < plant.now)
        overdue = set(zip(lines.po, plant.items.id[lines.item], strict=True))
        for line in cast(Chase, proposal.effects[0].payload)["lines"]:
            if (line["po"], line["item"]) not in overdue:
                return messages.NOT_OVERDUE(po=line["po"], item=line["item"])
        return None


KINDS = (Selection(), Release(), Chasing(), policy.Correction())


def _case(tx: Transaction, proposal: Proposal) -> Case:
    return records.get(tx, proposal.payload["case"])


def _as_of_now(tx: Transaction, proposal: Proposal) -> tuple[Plant, Plan]:
    case = _case(tx, proposal)
    plant = freshness.plant_of(tx, case).plant
    if proposal.kind == RELEASE:
        return plant, freshness.plan_again(plant, freshness.choices_left(tx, case, plant))
    choices = find_choices(plant, records.plan_of(tx, case, proposal.payload["option"])["choices"])
    return plant, freshness.plan_again(plant, choices)


def _undecide(tx: Transaction, case: Case, proposal: Proposal) -> None:
    """Nothing was sent. A search is too slow for this transaction, so a stale case is left open for the next one."""
    held = proposal.id == case.proposal_id
    case.selected = case.proposal_id = None
    case.state, case.note, case.evaluated = State.READY, proposal.note, False
    if proposal.status is Status.STALE:
        case.state, case.recommended = State.OPEN, None
        records.replace_options(tx, case, [])
        sending.withdraw_pending(tx, case.sandbox, PLAN, messages.REPLANNED())
    records.revise(tx, case, "reopened")
    if held:
        holds.give_back(tx, case.sandbox)


def _state(tx: Transaction, case: Case) -> State:
    statuses = {each.status for each in proposals.about(tx, case.id) if each.kind in (PLAN, RELEASE)}
    if statuses & {Status.UNCERTAIN, Status.FAILED}:
        return State.NEEDS_ATTENTION
    return State.EXECUTING if statuses & {Status.APPROVED, Status.EXECUTING} else State.OBSERVING
