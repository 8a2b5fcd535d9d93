"""The small tables to a layout."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from andon.base.errors import Fault
from andon.base.tables.faults import FaultList
from andon.base.tables.specs import FAULTY, Table
from andon.base.tables.typed import TypedTable
from andon.base.tables.words import WEEK
from andon.desks.fleet.logs.layout import Layout, Machine, Period, Rules, Weekly, id_key
from andon.desks.fleet.logs.state_words import word_key
from andon.desks.fleet.tables import specs


def with_settings(layout: Layout, stated: Mapping[str, str]) -> Layout:
    silence = stated.get("silence_minutes")
    rules = Rules(
        float(stated.get("micro_stop_seconds", Rules().micro_stop_seconds)),
        float(silence) * 60 if silence else None,
        layout.rules.stops_only,
    )
    timezone, company, currency = stated.get("timezone", "UTC"), stated.get("company", ""), stated.get("currency", "")
    return replace(layout, timezone=timezone, company=company, currency=currency, rules=rules, settings=stated)


def with_table(layout: Layout, table: Table, typed: TypedTable) -> tuple[Layout, list[Fault]]:
    """The table replaces what the layout has of it."""
    found = FaultList(
        typed.frame.filter(~pl.col(FAULTY)).unique(list(table.by_name), maintain_order=True), typed.headers
    )
    rows = found.frame.to_dicts()
    match table:
        case specs.MACHINES:
            _refuse_repeats(found, "machine", [id_key(row["machine"]) for row in rows])
            given = ({name: row[name] for name in table.by_name if row[name] is not None} for row in rows)
            machines = tuple(Machine(row.pop("machine"), **row) for row in given)
            staged = tuple(replace(each, stage=None if each.stage is None else int(each.stage)) for each in machines)
            layout = replace(layout, machines=staged)
        case specs.SHIFTS | specs.BREAKS:
            weekly = tuple(
                Weekly(row.get("shift", ""), _weekdays(row["days"]), row["start"], row["end"], row["calendar"] or "")
                for row in rows
            )
            layout = replace(layout, shifts=weekly) if table is specs.SHIFTS else replace(layout, breaks=weekly)
        case specs.CLOSURES | specs.OVERTIME:
            refuse_backwards(found, found.frame["start"])
            periods = tuple(Period(row["start"], row["end"], row["calendar"] or "") for row in rows)
            layout = replace(layout, closures=periods) if table is specs.CLOSURES else replace(layout, overtime=periods)
        case _:
            _refuse_repeats(found, "word", [word_key(row["word"]) for row in rows])
            layout = replace(layout, state_words={row["word"]: row["state"] for row in rows})
    return layout, found.faults


def refuse_backwards(found: FaultList, starts: pl.Series) -> None:
    backwards = (found.frame["end"] < starts).fill_null(False).to_numpy()
    found.add(backwards, "end", "It ends before it starts", "Check both dates.", quote=False)


def _refuse_repeats(found: FaultList, column: str, keys: list[str]) -> None:
    repeated = ~pl.Series(keys, dtype=pl.String).is_first_distinct().to_numpy()
    found.add(repeated, column, "is in an earlier row with other values", "Keep one.")


def _weekdays(days: str) -> tuple[int, ...]:
    return tuple(map(WEEK.index, days.split()))
