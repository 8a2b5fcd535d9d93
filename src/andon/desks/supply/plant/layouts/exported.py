"""The typed rows of all the exports, and what is found wrong or left out while they become the plant's tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from andon.base.errors import Fault
from andon.base.messages import Message, Phrase
from andon.base.tables import limits
from andon.base.tables.faults import FaultList, Wording
from andon.base.tables.headers import TextTable, some
from andon.base.tables.specs import FAULTY, FILE, ROW
from andon.base.tables.typed import Conventions, TypedTable, completed, schema_of, type_table
from andon.desks.supply.plant.layouts import messages
from andon.desks.supply.plant.layouts.kinds import KINDS, OWNER
from andon.desks.supply.plant.layouts.mapping import Layout
from andon.desks.supply.plant.specs import TABLES
from andon.desks.supply.plant.tables import PlantTables


class Exported:
    def __init__(self, layout: Layout, parts: Sequence[TextTable], beside: PlantTables, now: float) -> None:
        """`beside` has the stored tables, replaced by those of our own layout that lie beside the exports."""
        self.layout, self.beside, self.now = layout, beside, now
        self.notes: list[Message] = []
        self._typed = {
            kind: _typed(kind, own, beside.settings.conventions)
            for kind in KINDS
            if (own := [part for part in parts if part.table == kind])
        }
        self._faults = {kind: list(typed.faults) for kind, typed in self._typed.items()}
        self.fatal = [fault for typed in self._typed.values() for fault in typed.fatal]

    def __contains__(self, kind: str) -> bool:
        return kind in self._typed

    def __getitem__(self, kind: str) -> pl.DataFrame:
        if kind in self._typed:
            return self._typed[kind].frame
        return pl.DataFrame(schema=schema_of(KINDS[kind]) | {OWNER: pl.UInt32()})

    def header(self, kind: str, field: str) -> str | None:
        """What the exports call a field, if any of them has it."""
        return next((headers[field] for headers in self._headers(kind).values() if field in headers), None)

    def lacks(self, kind: str, field: str) -> pl.Series:
        """The files of a kind that have no column for the field."""
        return pl.Series([file for file, headers in self._headers(kind).items() if field not in headers])

    def title(self, kind: str) -> str:
        """The list that the layout has for a kind."""
        lists = [each for each in self.layout.lists if kind in each.kinds]
        return min(lists, key=lambda each: each.record.kind not in (kind, f"{kind}s", "")).title if lists else kind

    def refuse(
        self, kind: str, rows: pl.DataFrame, wrong: pl.Expr, field: str, problem: Wording, fix: Wording = ""
    ) -> pl.DataFrame:
        """Marks the rows as faulty. One that is so already, or that its status leaves out, is passed over."""
        unused = pl.col("status").is_in(KINDS[kind].left_out).fill_null(False) if KINDS[kind].left_out else False
        flags = rows.select(wrong.fill_null(False) & ~pl.col(FAULTY) & ~pl.any_horizontal(unused)).to_series()
        if not flags.any():
            return rows
        found = FaultList(rows, self._headers(kind))
        found.add(flags.to_numpy(), field, problem, fix, quote=rows[field].filter(flags).count() > 0)
        self._faults.setdefault(kind, []).extend(found.faults)
        return rows.with_columns(pl.col(FAULTY) | flags)

    def require(self, kind: str, rows: pl.DataFrame, field: str, where: pl.Expr | bool = True) -> pl.DataFrame:
        return self.refuse(kind, rows, pl.col(field).is_null() & where, field, "The cell is empty", "Fill it in.")

    def leave_out(self, kind: str, rows: pl.DataFrame, unwanted: pl.Expr, why: Phrase | None = None) -> pl.DataFrame:
        """Drops rows, and with them their faults. With `why`, the report counts them."""
        flags = rows.select(unwanted.fill_null(False)).to_series()
        if not flags.any():
            return rows
        gone = rows.filter(flags)
        # A longer list is cut short, and would then say nothing of rows that remain.
        if 0 < len(self._faults.get(kind, ())) <= limits.FAULTS_OF_A_KIND:
            places = set(gone.filter(FAULTY).select(FILE, ROW).rows())
            self._faults[kind] = [fault for fault in self._faults[kind] if (fault.file, fault.row) not in places]
        if why:
            for file, count in gone.group_by(FILE, maintain_order=True).len().rows():
                self.notes.append(messages.LEFT_OUT(count=count, file=file, why=why()))
        return rows.filter(~flags)

    def mention(self, phrase: Phrase, names: pl.Series) -> None:
        if distinct := names.drop_nulls().unique(maintain_order=True).to_list():
            self.notes.append(phrase(count=len(distinct), names=some(distinct)))

    def table(self, name: str, rows: pl.DataFrame, kind: str | None = None) -> TypedTable:
        """One of the plant's tables, which takes over its own faults and the notes so far, to be stored with it."""
        kind = kind or name
        frame = completed(TABLES[name], rows.to_dict(), len(rows)).with_columns(pl.col(FAULTY).fill_null(False))
        files = frame[FILE].drop_nulls().unique(maintain_order=True)
        headers: dict[str, Mapping[str, str]] = {file: {} for file in files} | dict(self._headers(kind))
        notes, self.notes = tuple(self.notes), []
        return TypedTable(frame, headers, notes, tuple(self._faults.pop(name, ())))

    @property
    def other_faults(self) -> list[Fault]:
        """Those that no table has taken over. Nothing says which orders they bear on, so they cannot be skipped."""
        return [*self.fatal, *(fault for faults in self._faults.values() for fault in faults)]

    def _headers(self, kind: str) -> Mapping[str, Mapping[str, str]]:
        return self._typed[kind].headers if kind in self._typed else {}


def _typed(kind: str, parts: Sequence[TextTable], conventions: Conventions) -> TypedTable:
    typed = type_table(KINDS[kind], parts, conventions)
    return replace(typed, frame=typed.frame.with_columns(pl.concat(part.cells[OWNER] for part in parts)))


def with_owner(rows: pl.DataFrame, records: pl.DataFrame, field: str, owner_field: str | None = None) -> pl.DataFrame:
    """Where a child row's `field` is blank, it takes its record's."""
    owners = records.select(FILE, OWNER, of_owner=owner_field or field).unique([FILE, OWNER], keep="first")
    joined = rows.join(owners, on=[FILE, OWNER], how="left", maintain_order="left")
    return joined.with_columns(pl.coalesce(field, "of_owner")).drop("of_owner")


def renamed(rows: pl.DataFrame, field: str, ids: pl.DataFrame, *others: str) -> pl.DataFrame:
    """Cites each record by `ids[field]` where the rows use what one of its other columns has, and no other's."""
    aliases = pl.concat(
        ids.select(alias=pl.col(other).str.replace(r"^(\d+)$", "ID $1") if other == "id" else other, id=field)
        for other in others
    )
    aliases = (
        aliases.drop_nulls().unique().filter(pl.col("alias").is_unique() & ~pl.col("alias").is_in(ids[field].implode()))
    )
    return rows.with_columns(pl.col(field).replace(aliases["alias"], aliases["id"]))


def only(values: pl.Series) -> str | None:
    distinct = values.drop_nulls().unique()
    return str(distinct[0]) if len(distinct) == 1 else None


def stacked(*frames: pl.DataFrame) -> pl.DataFrame:
    return pl.concat(frames, how="diagonal_relaxed")
