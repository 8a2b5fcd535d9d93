"""The results and views of the operations on files: templates, layouts, written plans."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING

from andon.base.messages import Message
from andon.base.money import Money
from andon.base.views import Facts, Heading, Table, View
from andon.desks.supply.checking import messages
from andon.desks.supply.plant.messages import TEMPLATE_WRITTEN

if TYPE_CHECKING:
    from andon.desks.supply.plant.layouts.mapping import ExportList, Layout


@dataclass(frozen=True, slots=True)
class Template:
    path: Path
    tables: tuple[str, ...]


def template(result: Template) -> View:
    yield TEMPLATE_WRITTEN(path=str(result.path), argument=quote(str(result.path)))


@dataclass(frozen=True, slots=True)
class MappedHeader:
    header: str
    column: str  # such as orders.due


@dataclass(frozen=True, slots=True)
class ListColumn:
    list: str
    column: str
    needed: bool
    headers: Sequence[str]


@dataclass(frozen=True, slots=True)
class KnownLayout:
    name: str
    title: str
    lists: Sequence[str]
    columns: Sequence[ListColumn]  # only where the layout was asked for by name


@dataclass(frozen=True, slots=True)
class Layouts:
    layouts: Sequence[KnownLayout]
    mapped: Sequence[MappedHeader]


def describe(
    remembered: Mapping[str, Mapping[str, str]], known: Sequence["Layout"] = (), *, with_columns: bool = False
) -> Layouts:
    described = [
        KnownLayout(
            layout.name,
            layout.title,
            [each.title for each in layout.lists],
            [column for each in layout.lists for column in _columns(each)] if with_columns else [],
        )
        for layout in known
    ]
    mapped = [MappedHeader(text, f"{table}.{name}") for table, row in remembered.items() for text, name in row.items()]
    return Layouts(described, mapped)


def _columns(export_list: "ExportList") -> list[ListColumn]:
    needed = {group[0] for group in export_list.needs}
    return [
        ListColumn(export_list.title, f"{section.kind or export_list.kinds[0]}.{field}", field in needed, labels)
        for section in export_list.sections
        for field, labels in section.columns.items()
    ]


def layouts(result: Layouts) -> View:
    yield Table(["Layout", "ERP", "Lists"], [(each.name, each.title, tuple(each.lists)) for each in result.layouts])
    columns = [(c.list, c.column, c.needed, tuple(c.headers)) for each in result.layouts for c in each.columns]
    yield Table(["List", "Column", "Needed", "Headers"], columns)
    if result.mapped:
        yield Heading("Your headers")
        yield Table(["Header", "Column"], [(each.header, each.column) for each in result.mapped])
    else:
        yield "No header of your own is mapped."


@dataclass(frozen=True, slots=True)
class Written:
    path: Path
    simulated: bool


def written(result: Written) -> View:
    yield f"Wrote {result.path}." + " It is SIMULATED." * result.simulated


@dataclass(frozen=True, slots=True)
class Breach:
    rule: str
    message: Message


@dataclass(frozen=True, slots=True)
class Verified:
    valid: bool
    breaches: Sequence[Breach]
    as_of: datetime
    orders_late: int
    orders_unshipped: int
    late_days: float
    currency: str
    late_cost_minor: Money
    incremental_cost_minor: Money
    purchase_value_minor: Money
    mean_order_day: float


def verified(result: Verified) -> View:
    yield messages.VALID() if result.valid else messages.INVALID(count=len(result.breaches))
    rows = [(breach.rule, breach.message) for breach in result.breaches]
    yield Table(["Rule", "What is wrong"], rows, limit=20, rest="Add --json to see them all.")
    yield Facts(
        [
            ("As of", result.as_of),
            ("Orders late", result.orders_late),
            ("Of which never ship", result.orders_unshipped or None),
            ("Late days", result.late_days),
            ("Late cost", result.late_cost_minor),
            ("Extra spend", result.incremental_cost_minor),
            ("Purchase value", result.purchase_value_minor),
            ("Mean order day", result.mean_order_day),
        ]
    )
