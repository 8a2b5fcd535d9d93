"""What the desk adds to Today, the audit trail and the policy page. None of it plans."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any, cast

from andon.base.languages import Words, _, _n
from andon.desks.supply.cases import corrections, messages, options, records, sending
from andon.desks.supply.cases.records import ENDED, Case
from andon.desks.supply.cases.results import WALKTHROUGH, State
from andon.desks.supply.delays.kinds import CHANGE_DATE, READ_NOTICE
from andon.desks.supply.learning.wording import slip_sentences
from andon.desks.supply.pages import setbacks
from andon.desks.supply.pages.option_names import option_name
from andon.desks.supply.pages.places import plant_name
from andon.desks.supply.pages.wording import describe
from andon.desks.supply.reports import OptionReport
from andon.desks.supply.stored import placed_rows, schema, sites
from andon.desks.supply.stored.documents import Document
from andon.desks.supply.stored.erp import LIVE_ERP
from andon.desks.supply.stored.messages import DIFFERS
from andon.ledger import actions, proposals, signals
from andon.ledger.context import Context
from andon.ledger.pages import Card, EffectDetails, Field, Link, Notice
from andon.ledger.records import REAL, Policy, Proposal, Risk, Status
from andon.ledger.transaction import Transaction

_CASES_SHOWN, _ORDERS_NAMED, _LINES_EDITED = 5, 8, 30
_SAMPLE_LASTS = timedelta(days=7)


def notices(context: Context) -> list[Notice]:
    cases = schema.cases.c
    is_walkthrough = cases.sandbox.startswith(WALKTHROUGH)
    with context.read() as tx:
        undecided = cases.state.in_([State.OPEN.value, State.READY.value]), ~is_walkthrough
        found = [
            notice for case in records.find(tx, *undecided, limit=_CASES_SHOWN) if (notice := _undecided(tx, case))
        ]
        walkthrough = next(iter(records.find(tx, is_walkthrough, limit=1)), None)
        if walkthrough and walkthrough.state not in ENDED:
            found.append(_invitation(walkthrough))
        site = sites.find(tx, REAL)
        found += _of_plant(tx, site) if site else _of_no_plant(tx)
    return found


def card(context: Context, proposal: Proposal) -> Card | None:
    if proposal.kind in (CHANGE_DATE, READ_NOTICE):
        return setbacks.card(proposal)
    if not proposal.subject:
        return None
    effects = [_details(proposal, position) for position in range(len(proposal.effects))]
    link = Link(f"/supply/cases/{proposal.subject}", _("Open the case"))
    quantities = _quantity_fields(sending.documents_of(proposal))
    if proposal.title.id not in (messages.PLAN.id, messages.SAVING_PLAN.id):
        return Card(effects=effects, link=link, editable=quantities)
    with context.read() as tx:
        known = options.of_case(tx, records.get(tx, proposal.subject))
    chosen, edited = proposal.payload["option"], "planned" in proposal.payload
    choices = [(each.id, _choice(each)) for each in known if each.approvable]
    return Card(
        title=_("Follow the plan, with changed purchases") if edited else _plan_title(proposal.evidence[0].values),
        summary=_plan_summary(proposal),
        effects=effects,
        facts=[fact for each in known if each.id == chosen and not edited for fact in _plan_facts(each)],
        link=Link(f"{link.path}?tab=plan", _("Compare the options")) if proposal.status is Status.PENDING else link,
        editable=[Field("option", _("Option"), chosen, choices, alone=True)] * (len(choices) > 1) + quantities,
    )


def policy(version: Policy) -> Sequence[Words]:
    cutoffs = [
        _(
            "{supplier} takes {hours} hours longer for an order placed after {cutoff}.",
            supplier=each["supplier"],
            hours=each["delay_hours"],
            cutoff=each["cutoff"],
        )
        for each in version.values.get("cutoffs", ())
    ]
    lead_times = [
        _(
            "{item} from {supplier} takes {lead}, not {stated}.",
            item=each["item"],
            supplier=each["supplier"],
            lead=messages.lead_time(each["lead_hours"], each["lead_working_days"]),
            stated=messages.lead_time(each["stated_hours"], each["stated_working_days"]),
        )
        for each in version.values.get("lead_times", ())
    ]
    slips = [sentence for each in version.values.get("slips", ()) for sentence in slip_sentences(each)]
    return [*slips, *cutoffs, *lead_times] or [_("Lead times and cutoffs are as your tables state them.")]


def _details(proposal: Proposal, position: int) -> EffectDetails:
    effect = proposal.effects[position]
    details = describe(cast(Document, effect.payload))
    if proposal.sandbox:
        return replace(details, destination=_("The simulated ERP"))
    if effect.connector == LIVE_ERP:
        return replace(details, destination=effect.destination)
    folder = _("A file in the folder {folder}", folder=effect.destination)
    return replace(details, destination=folder, file=f"/supply/order-files/{proposal.action_id(position)}")


def _plan_facts(option: OptionReport) -> list[tuple[Words, object]]:
    saved, late = option.orders_saved, [each.order for each in option.orders if each.late]
    return [(_("Orders saved"), _some(saved)), (_("Still late"), _some(late))]


def _plan_summary(plan: Proposal) -> Words:
    if (extra := sending.extra_spend(plan)).minor:
        return _(
            "It orders {cost} now. The whole plan has {extra} of extra spend, "
            "and its later purchases come to Today for approval.",
            cost=plan.cost,
            extra=extra,
        )
    return _("It orders {cost} now, with no extra spend. Later purchases come to Today for approval.", cost=plan.cost)


def _some(orders: Sequence[str]) -> object:
    shown, more = tuple(orders[:_ORDERS_NAMED]), len(orders) - _ORDERS_NAMED
    return _("{orders} and {count} more", orders=shown, count=more) if more > 0 else shown or None


def _choice(option: OptionReport) -> Words:
    name, spend = option_name(option, {}), option.incremental_cost_minor
    return _("{name}: {late} late, {spend} extra", name=name, late=option.orders_late, spend=spend)


def _quantity_fields(documents: Sequence[Document]) -> list[Field]:
    return [
        Field(f"{number}.{position}", _("Quantity of {item}", item=line["item"]), f"{line['quantity']:.15g}")
        for number, document in enumerate(documents, 1)
        if document["type"] == "purchase_order"
        for position, line in enumerate(document["lines"], 1)
    ][:_LINES_EDITED]


def _plan_title(saves: Mapping[str, Any]) -> Words:
    waiting, late = saves["waiting"], saves["late"]
    if late >= waiting:
        return _("Follow the plan on usual offers") if late == waiting else _("Follow the chosen plan")
    return _n("Save the late order", "Save {saved} of {count} late orders", count=waiting, saved=waiting - late)


def _undecided(tx: Transaction, case: Case) -> Notice | None:
    """None where its plan is already a card of its own."""
    if any(each.status is Status.PENDING and "option" in each.payload for each in proposals.about(tx, case.id)):
        return None
    return Notice(
        title=signals.get(tx, case.signal_id).title if case.signal_id else _("A case has no approved plan yet"),
        text=plant_name(case.sandbox),
        link=Link(f"/supply/cases/{case.id}?tab=plan", _("Choose a plan")),
        risk=Risk.HIGH if case.signal_id else Risk.MEDIUM,
        simulated=case.sandbox != REAL,
    )


def _of_plant(tx: Transaction, site: sites.Site) -> Iterator[Notice]:
    if count := len(placed_rows.in_doubt(tx, site.time(tx.now))):
        yield Notice(
            title=_n("{count} purchase may be counted twice", "{count} purchases may be counted twice", count=count),
            text=_("Your tables leave in doubt what became of an order that Andon placed."),
            link=Link("/supply/purchases", _("Settle the doubt")),
            risk=Risk.MEDIUM,
        )
    yield from _differences(tx)
    latest = records.latest(tx, REAL)
    if latest and latest.state is State.CLOSED and (lessons := corrections.lessons(tx, latest.id)):
        link = Link(f"/supply/cases/{latest.id}?tab=outcome", _("See the outcome"))
        yield Notice(title=_("An estimate can be corrected"), text=lessons[0], link=link, risk=Risk.MEDIUM)
    if not records.active(tx, REAL):
        text, link = _("See which orders are at risk, and what to buy."), Link("/supply/orders", _("See the orders"))
        yield Notice(title=_("Your plant has no open case"), text=text, link=link)


def _differences(tx: Transaction) -> Iterator[Notice]:
    """Orders that the ERP holds otherwise than they were approved, until their goods have come."""
    now = sites.get(tx, REAL).time(tx.now)
    cases = {each.key: each.case_id for each in placed_rows.on_their_way(tx, REAL, now)}
    for id in dict.fromkeys(key.rpartition("-")[0] for key in cases):
        for action in actions.of(tx, proposals.get(tx, id)):
            if action.id in cases and action.note and action.note.id == DIFFERS.id:
                link = Link(f"/supply/cases/{cases[action.id]}?tab=activity", _("Open the case"))
                title = _("An order differs from what was approved")
                yield Notice(title=title, text=action.note, link=link, risk=Risk.HIGH)


def _of_no_plant(tx: Transaction) -> Iterator[Notice]:
    sample = records.latest_sample(tx)
    if sample and tx.now - sample.opened_at > _SAMPLE_LASTS:
        title, link = _("The sample company's dates are in the past"), Link("/supply/cases", _("See the cases"))
        yield Notice(title=title, text=_("Cases can start it afresh, from today."), link=link, simulated=True)
    elif not records.find(tx, limit=1):
        text = _("Drop in a workbook or your ERP's exports, and Andon finds the orders that will be late.")
        yield Notice(title=_("Start with your plant"), text=text, link=Link("/supply/data", _("Add files")))


def _invitation(case: Case) -> Notice:
    label = _("Start the walkthrough") if case.state is State.OPEN else _("Go on with the walkthrough")
    return Notice(
        title=_("See the whole loop in two minutes"),
        text=_("Follow one late delivery from the warning to the outcome, and watch Andon correct its own estimate."),
        link=Link(f"/supply/cases/{case.id}", label),
        simulated=True,
    )
