"""Suppliers' notices and machines that are down: their page, and their cards on Today."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from andon.base.languages import Words, _
from andon.desks.supply.delays import kinds, messages
from andon.desks.supply.delays.results import Notices
from andon.desks.supply.operations import setbacks
from andon.desks.supply.pages.places import Place
from andon.ledger.context import Context
from andon.ledger.pages import Card, Field, Go, Link, Show, Visit, Work
from andon.ledger.records import Proposal


def setbacks_page(context: Context, visit: Visit, place: Place, read: Notices | None = None) -> Show:
    stops = [each for each in setbacks.stops(context).stops if each.simulated == place.simulated]
    return Show("supply/setbacks.html", place=place, stops=stops, read=read, typed=visit.form)


def paste(context: Context, visit: Visit, place: Place) -> Work:
    def run(own: Context) -> Show | Go:
        read = visit.run(setbacks.notice, own, workspace_id=place.sandbox)
        if len(read.proposals) == 1 and not (read.unclear or read.notes):
            return Go(f"/proposals/{read.proposals[0].id}")
        return setbacks_page(own, visit, place, read)

    return Work(_("Reading the notice"), run)


def expect(context: Context, visit: Visit, place: Place) -> Go:
    visit.run(setbacks.expect, context)
    return Go(place.link("setbacks"), _("The plan counts it as down until then."))


def card(proposal: Proposal) -> Card:
    quoted = [(_("The notice says"), each.values["text"]) for each in proposal.evidence if each.id == messages.QUOTE.id]
    remarks: Sequence[tuple[Words, object]] = [
        (_("Note"), each) for each in proposal.evidence if each.id != messages.QUOTE.id
    ]
    if proposal.kind == kinds.READ_NOTICE:
        return Card(
            summary=_("No date could be taken from it. Approving records that you have read it."),
            facts=[*quoted, *remarks],
            link=Link(Place(proposal.sandbox).link("setbacks"), _("Enter a delay")),
        )
    lines = [
        (each["item"], datetime.fromisoformat(each["was"]), datetime.fromisoformat(each["arrives"]))
        for each in proposal.payload["lines"]
    ]
    moved = [(item, _("From {was} to {arrives}", was=was, arrives=arrives)) for item, was, arrives in lines]
    return Card(
        summary=_("Once you approve, the plan counts on this date until your tables show another."),
        facts=[*quoted, *remarks, *moved],
        editable=[Field("date", _("Arrives"), (lines[0][2] - timedelta(seconds=1)).date().isoformat())],
    )
