"""Proposals and audit entries as people read them, with what their desks add."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from andon.base.languages import Words
from andon.faces.web.pages import words
from andon.faces.web.room import Room
from andon.ledger.context import Context
from andon.ledger.pages import Card, EffectDetails
from andon.ledger.records import Proposal


def card_of(room: Room, context: Context, proposal: Proposal) -> Card:
    desk = room.desks.get(proposal.desk)
    erased = not proposal.payload and not any(effect.payload for effect in proposal.effects)
    card = (desk.card(context, proposal) if desk and not erased else None) or Card()
    # A person approves exactly what is sent, so an effect that its desk does not describe is shown as it is.
    plain = [EffectDetails(facts=labelled(effect.payload)) for effect in proposal.effects[len(card.effects) :]]
    return replace(card, title=card.title or proposal.title, effects=[*card.effects, *plain])


def event_words(room: Room, event: str) -> Words:
    worded = (each[event] for each in (words.EVENTS, *(desk.events for desk in room.desks.values())) if event in each)
    return next(worded, words.plainly(event))


def labelled(data: Mapping[str, Any]) -> list[tuple[Words, object]]:
    return [(words.plainly(name), _flat(value)) for name, value in data.items()]


def _flat(value: object) -> object:
    match value:
        case Mapping():
            return ", ".join(f"{label}: {part}" for label, part in labelled(value) if part is not None)
        case list():
            return "\n".join(str(_flat(part)) for part in value)
        case bool():
            return "✓" if value else "✗"
    return value
