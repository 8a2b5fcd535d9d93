"""The kinds of row that a mapping can find in an export: the plant's tables with more fields, and a few others."""

from collections.abc import Mapping
from dataclasses import replace

from andon.base.tables.specs import Column, Kind, Table
from andon.desks.supply.plant.specs import MOST_DAYS, MOST_QUANTITY, TABLES

OWNER = "_owner"  # the row on which a child row's record begins


def _texts(names: str) -> list[Column]:
    return [Column(name, Kind.TEXT, "") for name in names.split()]


def _needed(names: str) -> list[Column]:
    return [Column(name, Kind.ID, "", required=True) for name in names.split()]


def _flags(names: str) -> list[Column]:
    return [Column(name, Kind.FLAG, "") for name in names.split()]


def _numbers(names: str, *, least: float = 0, most: float = MOST_QUANTITY) -> list[Column]:
    return [
        Column(name, Kind.NUMBER, "", least=least, most=most, units="%" if name.endswith("_percent") else "")
        for name in names.split()
    ]


def _word(name: str, meanings: str) -> Column:
    return Column(name, Kind.WORD, "", words=dict.fromkeys(meanings.split(), ""))


def _wider(name: str, *added: Column, optional: str = "") -> Table:
    """One of the plant's tables. What is `optional` here is filled in from other lists."""
    table = TABLES[name]
    columns = {c.name: replace(c, required=False) if c.name in optional.split() else c for c in table.columns}
    columns |= {column.name: column for column in added}
    return replace(table, columns=tuple(columns.values()), one_of=())


def _other(name: str, *columns: Column, left_out: tuple[str, ...] = ()) -> Table:
    return Table(name, "", columns, left_out=left_out)


_ABOVE_ZERO = 1e-9
_PACK = Column("units_per_pack", Kind.NUMBER, "", most=MOST_QUANTITY)
_UNIT = (*_texts("uom"), _PACK)
_LINE_QUANTITY = Column("quantity", Kind.NUMBER, "", required=True, least=-MOST_QUANTITY, most=MOST_QUANTITY)
_EXCHANGE = (*_texts("currency company"), *_numbers("rate inverse_rate"))
_DOCUMENT = (*_UNIT, _LINE_QUANTITY, *_EXCHANGE, *_flags("finished drop_shipped"), Column("ordered", Kind.START, ""))
_VALIDITY = (Column("valid_from", Kind.START, ""), Column("valid_to", Kind.TIME, ""))
_NOT_DONE = ("draft", "waiting", "cancelled", "return")

_KINDS = (
    _wider(
        "items",
        *_texts("display_name id template purchase_uom default_bom"),
        _word("type", "stocked goods consumable service"),
        *_flags("tracked subcontracted"),
        *_numbers("on_hand", least=-MOST_QUANTITY),
        *_numbers("buy_lead_days", most=MOST_DAYS),
        *_numbers("min_quantity"),
        Column("last_price", Kind.MONEY, ""),
        Column("cost", Kind.MONEY, ""),
        optional="item",
    ),
    _other("routes", *_texts("item route")),
    _other("item_units", *_texts("item"), *_needed("pack"), _PACK),
    _other("item_suppliers", *_texts("item supplier")),
    _other("default_suppliers", *_texts("item supplier")),
    _other("reorder_rules", *_needed("item"), *_texts("location"), *_numbers("safety_stock")),
    _other(
        "units",
        *_needed("uom"),
        *_texts("id base"),
        *_numbers("size inverse_size"),
        _word("type", "bigger smaller reference"),
    ),
    _other(
        "boms",
        *_texts("id database_id label item template uom"),
        *_numbers("batch", least=_ABOVE_ZERO),
        _word("type", "make kit subcontracted"),
        _word("status", "open draft cancelled"),
        *_flags("active disabled default kit"),
        *_numbers("rank", least=-MOST_QUANTITY),
        *_numbers("lead_days", most=MOST_DAYS),
        *_numbers("loss_percent", most=90),
        *_EXCHANGE,
        left_out=("draft", "cancelled"),
    ),
    _wider(
        "bom",
        *_texts("bom component_uom only_variants"),
        *_numbers("stock_quantity"),
        _PACK,
        *_flags("supplied"),
        optional="parent quantity",
    ),
    _wider(
        "routings",
        *_texts("bom operation only_variants"),
        *_flags("per_batch fixed enabled"),
        *_numbers("position", least=-MOST_QUANTITY),
        *_numbers("units_per_cycle"),
        optional="item",
    ),
    _wider(
        "work_centers",
        *_texts("code id group holidays"),
        *_numbers("machines", most=10_000),
        *_numbers("efficiency_percent", least=1, most=10_000),
        *_numbers("setup_minutes cleanup_minutes", most=525_600),
    ),
    _other("daily_hours", *(TABLES["calendars"].by_name[name] for name in ("start", "end")), *_flags("enabled")),
    _other("holidays", *_needed("holidays"), *_texts("weekly_off"), Column("date", Kind.START, "")),
    _other("schedules", *_needed("calendar"), *_texts("id timezone"), *_flags("fortnightly")),
    _wider("calendars", *_texts("shift period heading"), optional="calendar"),
    _wider("closures", *_texts("reason resource")),
    _wider("stock", *_UNIT, *_texts("usage")),
    _other("locations", *_needed("location"), *_texts("name usage"), *_flags("rejected")),
    _wider("suppliers", *_texts("id group hold"), *_flags("disabled barred on_hold")),
    _wider(
        "offers",
        *_texts("template"),
        *_VALIDITY,
        *_flags("buying disabled"),
        _word("gives", "price discount other"),
        *_numbers("discount_percent", most=100),
        *_numbers("min_stock_quantity"),
        *_numbers("rank", least=-MOST_QUANTITY),
        optional="supplier item",
    ),
    _wider("rates", *_texts("into"), *_numbers("rate inverse_rate"), Column("date", Kind.START, ""), *_flags("buying")),
    _other("company", *_needed("company"), *_texts("currency calendar holidays")),
    _wider("purchase_orders", *_DOCUMENT, *_texts("warehouse"), *_numbers("received", least=-MOST_QUANTITY)),
    _wider("orders", *_DOCUMENT, *_texts("line_id"), *_numbers("shipped", least=-MOST_QUANTITY)),
    _wider("work_orders", *_UNIT, *_numbers("issued_quantity"), *_texts("issued_to")),
    _other(
        "transfers",
        *_texts("transfer direction supplier customer order line_id item time posted"),
        *_UNIT,
        *_numbers("quantity", least=-MOST_QUANTITY),
        _word("status", " ".join(("done", *_NOT_DONE))),
        *_flags("is_return"),
        Column("done", Kind.TIME, "", required=True),
        Column("promised", Kind.TIME, ""),
        left_out=_NOT_DONE,
    ),
    TABLES["receipts"],
    TABLES["shipments"],
    _other("field_list", *_texts("label type name options")),
)
KINDS: Mapping[str, Table] = {kind.name: kind for kind in _KINDS}
