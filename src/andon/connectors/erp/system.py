"""What differs from one ERP to the next. One object is one session."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple, TypeVar

from andon.connectors.erp.settings import ErpSettings
from andon.connectors.erp.wire import ErpError, Wire
from andon.desks.supply.plant.layouts.live import Record
from andon.desks.supply.plant.layouts.recognition import Match
from andon.desks.supply.stored.documents import PurchaseOrder
from andon.desks.supply.stored.matching import keys_in
from andon.desks.supply.stored.read_back import HeldOrder

Where = list[Any]  # conditions, in the ERP's own form
Found = TypeVar("Found")

MOST_RECORDS = 2_000_000
_SALES_HISTORY_DAYS = 30  # a case keeps the shipments that it has seen


class Source(NamedTuple):
    title: str
    read: Callable[[], Sequence[Match]]  # nothing where the site has no such module
    moves: bool = False  # receiving, making or shipping changes it along with the stock


class Api(ABC):
    """Lists that are read a page at a time, each from the last key on, so that no change shifts a row out of view."""

    key = "id"

    def __init__(self, erp: ErpSettings, wire: Wire) -> None:
        self.erp, self.wire = erp, wire
        self.sampling = False  # one record of each list will do

    @abstractmethod
    def page(self, model: str, where: Where, fields: Sequence[str], size: int) -> list[Record]:
        """In the order of `key`."""

    def records(self, model: str, where: Where, fields: Sequence[str], *, whole: bool = False) -> list[Record]:
        wanted, found = list(dict.fromkeys([self.key, *fields])), list[Record]()
        if self.sampling and not whole:
            return self.page(model, where, wanted, 1)
        # A server may give fewer than were asked for, so only an empty page is the end.
        while page := self.page(model, [*where, *self._after(found)], wanted, self.erp.page_size):
            if len(found) > MOST_RECORDS or (found and page[-1][self.key] == found[-1][self.key]):
                raise ErpError(f"The list {model} does not end within {MOST_RECORDS:,} records.")
            found += page
        return found

    def among(self, model: str, field: str, values: Sequence[Any], fields: Sequence[str], *where: Any) -> list[Record]:
        return [
            record
            for start in range(0, len(values), self.erp.page_size)
            for record in self.records(
                model, [[field, "in", values[start : start + self.erp.page_size]], *where], [field, *fields]
            )
        ]

    def _after(self, found: Sequence[Record]) -> Where:
        return [[self.key, ">", found[-1][self.key]]] if found else []


class System(ABC):
    def __init__(self, api: Api) -> None:
        self._api = api

    @property
    @abstractmethod
    def company(self) -> str: ...

    @property
    @abstractmethod
    def timezone(self) -> str | None: ...

    @property
    def unique_keys(self) -> bool:
        return False

    @abstractmethod
    def stock(self) -> Source: ...

    @abstractmethod
    def sources(self, today: date) -> Sequence[Source]:
        """Every list but the stock."""

    @abstractmethod
    def find(self, key: str) -> list[HeldOrder]:
        """In every state."""

    @abstractmethod
    def prepare(self, key: str, order: PurchaseOrder) -> Record:
        """What `create` sends. It only reads."""

    @abstractmethod
    def create(self, draft: Record) -> None:
        """One call, which leaves a draft that bears the key."""

    @abstractmethod
    def confirm(self, held: HeldOrder) -> None: ...

    @abstractmethod
    def lacking_rights(self) -> Iterator[str]:
        """What ordering needs and this user may not do."""

    def sample(self) -> None:
        self._api.sampling = True

    def close(self) -> None:  # noqa: B027
        """Only some sign out."""


def history_starts(erp: ErpSettings, today: date) -> tuple[date, date]:
    """From when purchases and sales that are no longer open are read."""
    return today - timedelta(erp.history_days), today - timedelta(min(erp.history_days, _SALES_HISTORY_DAYS))


def grouped(records: Sequence[Record], key: Callable[[Record], Any]) -> dict[Any, list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[key(record)].append(record)
    return groups


def has_key(reference: str | None, key: str) -> bool:
    """As a whole word, since p-x-1 is a part of p-x-12."""
    return key in keys_in(reference or "")


def only(found: Sequence[Found], what: str, fix: str = "") -> Found:
    if len(found) != 1:
        raise ErpError(f"The ERP has {'more than one' if found else 'no'} {what}. {fix}".strip())
    return found[0]


def chosen(records: Sequence[Record], setting: str, name: str, *fields: str) -> Record:
    """The record that a setting names by any of these fields, or else the only one."""
    named = [each for each in records if not name or name in (each[field] for field in fields)]
    names = ", ".join(str(each[fields[0]]) for each in records[:10]) or "(this user sees none)"
    return only(named, f"{setting} {name}".strip(), f"Set erp.{setting} to one of: {names}.")
