"""Decides which rows are the same lead, and what each changes. A blank cell changes nothing."""

import json
from collections import Counter
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field

from andon.base.errors import Fault
from andon.base.listing import fold

_REPLACED = ("name", "first_name", "company", "phone", "source", "priority", "notes", "status", "created_at")
_LATEST = ("last_contact", "last_reply")


@dataclass(slots=True)
class Card:
    """What a file can say of a lead. Times are in microseconds, and `fields` is JSON."""

    reference: str | None
    name: str | None
    first_name: str | None
    email: str | None
    company: str | None
    phone: str | None
    source: str | None
    priority: str | None
    notes: str | None
    status: str | None
    fields: str
    created_at: int | None
    last_contact: int | None
    last_reply: int | None
    opted_out: bool
    bounced: bool
    id: str | None  # Andon's, which a row has only in a file that Andon exported


@dataclass
class Merged:
    new: list[Card] = field(default_factory=list)
    changed: list[Card] = field(default_factory=list)
    rejected: list[Fault] = field(default_factory=list)
    rows: Counter[str] = field(default_factory=Counter)  # created, updated, unchanged and duplicates


class _ClashError(Exception):
    """The row's id and its address name two people."""


def merge(stored: Iterable[Card], rows: Iterable[tuple[int, Card]], file: str) -> Merged:
    """A row counts as an update only if its lead ends up changed, so a file that is read twice changes nothing."""
    index, merged = _Index(stored), Merged()
    before: dict[int, tuple[Card, Card]] = {}
    changing: Counter[int] = Counter()
    seen: set[int] = set()
    matched = 0
    for number, row in rows:
        try:
            lead = index.find(row)
        except _ClashError as clash:
            fix = "Correct the row, or leave its id empty to match by address alone."
            merged.rejected.append(Fault(str(clash), file, number, "id", row.reference, fix))
            continue
        if lead is None:
            lead, row.id = row, None
            merged.new.append(lead)
            index.add(lead)
        else:
            matched += 1
            merged.rows["duplicates"] += id(lead) in seen
            old = None if _repeats(row, lead) else copy(lead)
            if old and _absorb(lead, row, index.holds(row.reference)) != old:
                before.setdefault(id(lead), (old, lead))
                changing[id(lead)] += 1
                index.move(old, lead)
        seen.add(id(lead))
    changed = [lead for old, lead in before.values() if lead.id is None or lead != old]
    updated = sum(changing[id(lead)] for lead in changed)
    merged.changed = [lead for lead in changed if lead.id]
    merged.rows.update(created=len(merged.new), updated=updated, unchanged=matched - updated)
    return merged


def _repeats(row: Card, lead: Card) -> bool:
    row.id = lead.id
    return row == lead


def _absorb(lead: Card, row: Card, reference_is_taken: bool) -> Card:
    for name in _REPLACED:
        if (value := getattr(row, name)) is not None:
            if name == "name" and fold(value) != fold(lead.name or ""):
                lead.first_name = None
            setattr(lead, name, value)
    for name in _LATEST:
        setattr(lead, name, max(getattr(lead, name) or 0, getattr(row, name) or 0) or None)
    if not reference_is_taken:
        lead.reference = lead.reference or row.reference
    if row.email and row.email.lower() != (lead.email or "").lower():
        lead.email, lead.bounced = row.email, False
    if row.fields not in ("{}", lead.fields):
        held = json.loads(lead.fields)
        if (both := held | json.loads(row.fields)) != held:
            lead.fields = json.dumps(both, ensure_ascii=False, separators=(",", ":"))
    lead.opted_out |= row.opted_out
    lead.bounced |= row.bounced
    return lead


class _Index:
    """Finds a lead by Andon's id, by address, by the user's id, and failing those by name with company or phone."""

    def __init__(self, leads: Iterable[Card]) -> None:
        self._by_id: dict[str | None, Card] = {}
        self._by_address: dict[str, Card] = {}
        self._by_reference: dict[str | None, Card] = {}
        self._by_name: dict[tuple[str, str], Card] = {}
        for lead in leads:
            self._by_id[lead.id] = lead
            self.add(lead)

    def add(self, lead: Card) -> None:
        if lead.email:
            self._by_address[lead.email.lower()] = lead
        if lead.reference:
            self._by_reference[lead.reference] = lead
        self._by_name.setdefault(_name_key(lead), lead)

    def move(self, old: Card, lead: Card) -> None:
        if old.email:
            del self._by_address[old.email.lower()]
        self.add(lead)

    def holds(self, reference: str | None) -> bool:
        return reference in self._by_reference

    def find(self, row: Card) -> Card | None:
        if row.email and (lead := self._by_address.get(row.email.lower())):
            other = self._by_reference.get(row.reference, lead)
            if other is not lead and not _differ(row.name, other.name):
                raise _ClashError(f"is the id of one lead, and {row.email} is the address of another")
            return lead
        if lead := self._by_id.get(row.id):
            return lead
        if lead := self._by_reference.get(row.reference):
            # Two sheets that both count from 1 must not overwrite each other's people.
            if _differ(row.name, lead.name) and (_differ(row.email, lead.email) or _differ(row.company, lead.company)):
                raise _ClashError(f"is already the id of {lead.name}, who has another name and address")
            return lead
        lead = self._by_name.get(key := _name_key(row))
        if lead is None or not any(key) or (row.email and lead.email) or (row.reference and lead.reference):
            return None
        return lead if all(key) or not (row.email or lead.email) else None


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and fold(one) != fold(other))


def _name_key(lead: Card) -> tuple[str, str]:
    place = lead.company or "".join(filter(str.isdigit, lead.phone or ""))
    return (lead.name or "").casefold(), place.casefold()
