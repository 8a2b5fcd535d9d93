"""What the desk adds to Today. None of it reads a machine or forecasts."""

import json
from urllib.parse import urlencode

from andon.base.languages import Words, _
from andon.desks.fleet.loop import routes
from andon.desks.fleet.loop.figures import odds, units
from andon.ledger import proposal_rows, schema, signals
from andon.ledger.context import Context
from andon.ledger.pages import Card, EffectDetails, Link, Notice
from andon.ledger.records import REAL, SAMPLE, Proposal, Risk, Signal, Status

_LINES_SHOWN = 3  # of the real ones, and of the simulated


def notices(context: Context) -> list[Notice]:
    """One for each line in trouble, unless a proposal for that line already waits."""
    rows = schema.proposals.c
    with context.read() as tx:
        raised = [each for each in signals.open_signals(tx, routes.FLEET) if "line" in each.details]
        pending = proposal_rows.where(tx, rows.desk == routes.FLEET, rows.status == Status.PENDING.value)
    answered = {(each.sandbox, each.payload.get("line")) for each in pending}
    worst: dict[tuple[str, str], Signal] = {}
    for signal in sorted(raised, key=lambda each: each.details.get("chance", -1)):
        worst.setdefault((signal.sandbox, signal.details["line"]), signal)
    found = [_notice(signal) for line, signal in worst.items() if line not in answered]
    real, simulated = ([each for each in found if each.simulated is wanted] for wanted in (False, True))
    return real[:_LINES_SHOWN] + simulated[:_LINES_SHOWN]


def card(context: Context, proposal: Proposal) -> Card:
    given, (effect,) = proposal.payload, proposal.effects
    facts: list[tuple[Words, object]] = [(_("Line"), given["line"]), (_("Machine"), given["machine"])]
    if proposal.kind == routes.INSTRUCTION:
        details = EffectDetails(facts=facts, destination=_("A person, who does it and then confirms it"))
    else:
        request = f"POST {effect.payload['path']} {json.dumps(effect.payload['body'], ensure_ascii=False)}"
        simulated = _("The simulated machines") if proposal.sandbox else None
        details = EffectDetails(facts=[*facts, (_("Request"), request)], destination=simulated)
    link = Link(f"/fleet/shift/history/{proposal.id}", _("See the decision"))
    if proposal.status is Status.PENDING and given["source_kind"] != "files":
        query = {
            "source": given["source"],
            "line": given["line"],
            "execution": proposal.forecast["execution_id"],
        }
        link = Link(f"/fleet/shift?{urlencode(query)}", _("See the shift"))
    return Card(summary=_summary(proposal), effects=[details], link=link)


def _summary(proposal: Proposal) -> Words | None:
    expected, line = proposal.forecast["expected_effect"], proposal.payload["line"]
    if not expected:
        return None
    gain, after = units(expected["recovered_units"]), expected["target_attainment_probability_after"]
    before = proposal.forecast["current_state"]["target_attainment_probability"]
    if before is None or after is None:
        return _("{line} is expected to gain {gain} units in this shift.", line=line, gain=gain)
    return _(
        "{line} is expected to gain {gain} units in this shift. Its chance of target goes from {before}% to {after}%.",
        line=line,
        gain=gain,
        before=odds(before),
        after=odds(after),
    )


def _notice(signal: Signal) -> Notice:
    query = {"source": "demo" if signal.sandbox == SAMPLE else "live", "line": signal.details["line"]}
    return Notice(
        title=signal.title,
        link=Link(f"/fleet/shift?{urlencode(query)}", _("See what can be done")),
        risk=Risk.HIGH if "machine" in signal.details else Risk.MEDIUM,
        simulated=signal.sandbox != REAL,
    )
