"""Listings, from a catalog file or a search's hits, and which of them a tenant may see."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from andon.base.errors import Fault, InputError
from andon.base.matching.entries import Entry, version_of
from andon.base.text_files import read_json
from andon.desks.scout.redacting import Redactor

LONGEST_ID = 120  # its link must fit in a toast
_LARGEST_BYTES = 50_000_000
_MOST_LISTINGS = 50_000
_MOST_FAULTS = 20


class Listing(NamedTuple):
    entry: Entry
    tenants: tuple[str, ...]
    published: bool

    def is_for(self, tenant: str) -> bool:
        return self.published and (tenant in self.tenants or "*" in self.tenants)


@dataclass(frozen=True)
class Catalog:
    """What one tenant may see. Nothing else is indexed, or lends its words."""

    entries: dict[str, Entry]

    @cached_property
    def version(self) -> str:
        return version_of(self.entries.values())

    @cached_property
    def redactor(self) -> Redactor:
        return Redactor(self.entries.values())


def catalog_for(tenant: str, file: Path) -> Catalog:
    saved = file.stat()
    return _read(tenant, file, saved.st_mtime_ns, saved.st_size)


def listing_from(given: object) -> Listing:
    """Raises ValueError with what is wrong."""
    if not isinstance(given, dict):
        raise ValueError("is not an object")
    named = given.get("listing_id")
    id = str(named) if type(named) in (str, int) else ""
    if not (id.strip() and id.isprintable() and len(id) <= LONGEST_ID):
        raise ValueError(f"needs a listing_id of up to {LONGEST_ID} characters")
    title, description = (" ".join(_texts(given, key)) for key in ("title", "description"))
    entry = Entry(id, title or id, description, examples=_texts(given, "examples"))
    status = " ".join(_texts(given, "status")) or "published"
    return Listing(entry, _texts(given, "tenant_visibility"), status.lower() == "published")


def _texts(given: dict[str, Any], key: str) -> tuple[str, ...]:
    found = [] if (value := given.get(key)) is None else value if isinstance(value, list) else [value]
    if not all(isinstance(each, str) for each in found):
        raise ValueError(f"has something other than text in {key}")
    return tuple(each.encode(errors="replace").decode().strip() for each in found if each.strip())


@lru_cache(maxsize=1)
def _read(tenant: str, file: Path, modified: int, size: int) -> Catalog:
    listings, problems = [], []
    for number, given in enumerate(_items(file), 1):
        try:
            listings.append(listing_from(given))
        except ValueError as error:
            problems.append(f"Listing {number} {error}")
    uses = Counter(each.entry.id for each in listings)
    problems += [f"The listing_id {id!r} is used {count} times" for id, count in uses.items() if count > 1]
    if problems:
        raise InputError([Fault(each, file.name) for each in problems[:_MOST_FAULTS]])
    return Catalog({each.entry.id: each.entry for each in listings if each.is_for(tenant)})


def _items(file: Path) -> list[object]:
    items = read_json(file, _LARGEST_BYTES)
    if not isinstance(items, list) or len(items) > _MOST_LISTINGS:
        raise InputError([Fault(f"A catalog is a JSON list of up to {_MOST_LISTINGS:,} listings", file.name)])
    return items
