"""Runs a workflow. Each is safe to repeat: what is already proposed or was rejected is not proposed again."""

from collections.abc import Callable, Mapping

from andon.base.errors import NotFoundError
from andon.base.tools import fields_of
from andon.desks.sales import messages, profile
from andon.desks.sales.results import Profile, Run
from andon.desks.sales.workflows import briefing, detecting, inbound, letters, outbound, runs, survey
from andon.desks.sales.workflows.letters import Plan
from andon.desks.sales.workflows.runs import AGENTS, BRIEFING, INBOUND, OUTBOUND
from andon.desks.sales.workflows.wording import Letter
from andon.ledger import lifecycle, proposals
from andon.ledger.context import Context
from andon.ledger.records import REAL
from andon.ledger.transaction import Transaction

WORKFLOWS = tuple(AGENTS)
_NAMED = 20  # of the proposals that a run made


def _look_around(tx: Transaction, sandbox: str) -> Plan:
    detected = detecting.detect(tx.context, sandbox)
    return Plan(detected.created, detected.resolved)


_PLANS: dict[str, Callable[[Transaction, str], Plan]] = {
    INBOUND: inbound.plan,
    OUTBOUND: outbound.plan,
    BRIEFING: _look_around,
}


def run(context: Context, workflow: str, *, use_model: bool = False, sandbox: str = REAL) -> Run:
    if workflow not in _PLANS:
        raise NotFoundError(f"There is no workflow {workflow!r}. There are: {', '.join(WORKFLOWS)}.")
    earlier, worded = Plan(), dict[str, Letter]()
    if workflow == OUTBOUND:
        from andon.desks.sales.workflows import scores

        earlier = Plan(notes=scores.renew(context, sandbox))
    if use_model and workflow != BRIEFING:
        with context.write() as tx:
            first = _plan(tx, workflow, sandbox, earlier)
            held = {each.key for each in letters.proposed_mail(tx, sandbox) if not each.is_a_template}
        worded, notes = letters.ask_model(context, [each for each in first.mail if each.key not in held], sandbox)
        earlier = first._replace(notes=[*earlier.notes, *notes])
    # What was planned before the model wrote may have changed, so it is planned again.
    with context.write() as tx:
        context.caller.progress("Drafting", 0, 1)
        return _carry_out(tx, workflow, _plan(tx, workflow, sandbox, earlier), worded, sandbox)


def _plan(tx: Transaction, workflow: str, sandbox: str, earlier: Plan) -> Plan:
    lifecycle.expire_due(tx)
    plan = _PLANS[workflow](tx, sandbox)
    return plan._replace(
        signals_created=earlier.signals_created + plan.signals_created,
        signals_resolved=earlier.signals_resolved + plan.signals_resolved,
        notes=[*earlier.notes, *plan.notes],
    )


def _carry_out(tx: Transaction, workflow: str, plan: Plan, worded: Mapping[str, Letter], sandbox: str) -> Run:
    drafts = [*letters.drafts(tx, plan.mail, worded, AGENTS[workflow], sandbox), *plan.others]
    made = [proposal.id for proposal, created in proposals.propose(tx, drafts) if created]
    notes = list(plan.notes)
    if known := plan.held_back + len(drafts) - len(made):
        notes.append(messages.ALREADY_PROPOSED(count=known))
    if plan.mail and profile.read(tx, sandbox) == Profile():
        notes.append(messages.NO_PROFILE())
    counts = {
        "signals_created": plan.signals_created,
        "signals_resolved": plan.signals_resolved,
        "proposals_created": len(made),
    }
    content = survey.survey(tx, sandbox) if workflow == BRIEFING else None
    past = runs.record(tx, workflow, sandbox, counts, notes, plan.batches, content)
    return Run(**fields_of(past), proposals=made[:_NAMED], briefing=briefing.read(tx, past.id) if content else None)
