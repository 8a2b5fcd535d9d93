"""From the store to what the case commands return."""

from collections.abc import Sequence

from andon.base.messages import Message
from andon.base.working_time import HOUR
from andon.desks.supply.cases import evaluation, freshness, options, records
from andon.desks.supply.cases.corrections import lessons
from andon.desks.supply.cases.records import Case
from andon.desks.supply.cases.results import CaseAction, CaseList, CaseReport, CaseSummary, Hold, Playbook, Waiting
from andon.desks.supply.review import tasks
from andon.desks.supply.stored import sites
from andon.desks.supply.stored.erp import ORDER_FILES
from andon.desks.supply.stored.sites import DESK, Site
from andon.ledger import actions, policy, proposals, reservations
from andon.ledger.context import Context
from andon.ledger.records import REAL, Proposal, Status
from andon.ledger.transaction import Transaction


def report(context: Context, id: str) -> CaseReport:
    with context.read() as tx:
        case = records.get(tx, id)
        stored, about = freshness.plant_of(tx, case), proposals.about(tx, case.id)
        plant, site = stored.plant, stored.site
        stock = zip(plant.items.id.tolist(), plant.items.stock.tolist(), strict=True)
        corrections = [each for each in about if each.kind == policy.Correction.name and each.status is Status.EXECUTED]
        return CaseReport(
            **vars(_summary(tx, case, about)),
            reading=stored.report,
            currency=plant.currency,
            now=plant.moment(plant.now),
            hour=(plant.now - site.started) / HOUR if site.simulated else None,
            stock=dict(stock) if site.simulated else None,
            reservations=_holds(tx, site, about),
            correction=[message for each in corrections for message in each.evidence],
            lessons=lessons(tx, case.id),
            current_policy_version=policy.current(tx, DESK, simulated=site.simulated).version,
            review=tasks.latest(tx, case),
        )


def listing(context: Context, limit: int, offset: int) -> CaseList:
    with context.read() as tx:
        page = records.find(tx, limit=limit, offset=offset)
        return CaseList(records.count(tx), [_summary(tx, case, proposals.about(tx, case.id)) for case in page])


def playbook(context: Context, *, simulated: bool) -> Playbook:
    """A workspace with only sandboxes has no real policy worth showing."""
    with context.read() as tx:
        simulated = simulated or (sites.find(tx, REAL) is None and records.count(tx) > 0)
        history = policy.history(tx, DESK, simulated=simulated)
        evidence: list[Message] = []
        for each in history:
            evidence += proposals.get(tx, each.proposal_id).evidence if each.proposal_id else ()
        return Playbook(
            policy_version=history[-1].version,
            simulated=simulated,
            cutoffs=history[-1].values.get("cutoffs", []),
            lead_times=history[-1].values.get("lead_times", []),
            slips=history[-1].values.get("slips", []),
            evidence=evidence,
            real_policy_version=policy.current(tx, DESK, simulated=False).version,
            simulated_policy_version=policy.current(tx, DESK, simulated=True).version,
        )


def waiting(found: Sequence[Proposal]) -> list[Waiting]:
    return [Waiting(each.id, each.kind, each.title) for each in found if each.status is Status.PENDING]


def _summary(tx: Transaction, case: Case, about: Sequence[Proposal]) -> CaseSummary:
    return CaseSummary(
        id=case.id,
        revision=case.revision,
        state=case.state,
        simulated=case.sandbox != REAL,
        workspace_id=case.sandbox or None,
        opened_at=case.opened_at,
        policy_version=case.policy_version,
        note=case.note,
        recommended=case.recommended,
        selected=case.selected,
        options=options.of_case(tx, case),
        actions=[
            CaseAction(
                each.id,
                each.status.value,
                proposal.kind,
                each.effect.title,
                each.reference,
                each.note,
                each.effect.connector == ORDER_FILES,
            )
            for proposal in about
            # A plan that was dropped with nothing sent is history, which `andon audit` has.
            if proposal.status not in (Status.STALE, Status.REJECTED, Status.SUPERSEDED)
            for each in actions.of(tx, proposal)
        ],
        proposals=waiting(about),
        evaluation=evaluation.compare(tx, case) if case.evaluated else None,
    )


def _holds(tx: Transaction, site: Site, about: Sequence[Proposal]) -> list[Hold]:
    return [
        Hold(
            each.resource,
            each.state.value,
            each.quantity,
            each.start and site.moment(each.start.timestamp()),
            each.end and site.moment(each.end.timestamp()),
        )
        for proposal in about
        if proposal.approved_at
        for each in reservations.of(tx, proposal.id)
    ]
