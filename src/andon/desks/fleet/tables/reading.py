"""From a user's files to a floor."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

import numpy as np

from andon.base.errors import Fault, InputError
from andon.base.messages import Message
from andon.base.progress import Progress, unwatched
from andon.base.tables import limits
from andon.base.tables.finding import find_tables
from andon.base.tables.headers import TextTable, some
from andon.base.tables.settings import conventions_of, stated_in, type_settings
from andon.base.tables.sheets import Sheet, read_sheets
from andon.base.tables.slices import type_in_slices
from andon.base.tables.specs import HELP_SHEET, Table
from andon.base.tables.typed import TypedTable
from andon.desks.fleet.logs import messages
from andon.desks.fleet.logs.events import COUNTER, GOOD, STATE, Channel, Events, State, joined, reach
from andon.desks.fleet.logs.floor import Floor
from andon.desks.fleet.logs.layout import Layout
from andon.desks.fleet.tables import specs
from andon.desks.fleet.tables.layout_rows import with_settings, with_table
from andon.desks.fleet.tables.record_rows import channels_of


@dataclass(frozen=True)
class Logs:
    layout: Layout
    events: Events
    rows: Mapping[str, int]  # of each table that was given
    notes: tuple[Message, ...]


def read_logs(path: Path, *, progress: Progress = unwatched) -> Floor:
    """The floor's time is the end of the last shift with a record, or `as_of` where that is within it."""
    logs = read_tables(path, Layout(), progress)
    if not logs.events.keys() & {STATE, GOOD, COUNTER}:
        fix = " ".join(["Add a states or a counts table with rows.", *map(str, logs.notes)])
        raise InputError([Fault("It has no states and no counts", str(path), fix=fix)])
    newest = max(reach(name, channel) for name, channel in logs.events.items())
    floor = Floor(logs.layout, logs.events, newest, logs.notes)
    as_of = datetime.fromisoformat(text).timestamp() if (text := logs.layout.settings.get("as_of")) else -np.inf
    return floor.until(min(floor.end_of_shifts, as_of if as_of >= newest else np.inf))


def read_tables(path: Path, stored: Layout, progress: Progress = unwatched) -> Logs:
    """Any subset of the tables. Those of the layout replace what `stored` has of them. Raises every fault at once."""
    sheets = read_sheets(path, progress, in_slices=True)
    candidates = [sheet for sheet in sheets.sheets if sheet.name != HELP_SHEET]
    found = find_tables(candidates, list(specs.TABLES.values()), sheets.other_files)
    if not found.tables and not found.faults:
        fix = f"Name each file or sheet for its table: {', '.join(specs.TABLES)}. `andon fleet template` writes one."
        raise InputError([Fault("There is no fleet table in it", str(path), fix=fix)])
    reader = _Reader(stored, progress, list(found.faults), list(found.notes))
    texts, by_file = {text.table: text for text in found.tables}, {sheet.file: sheet for sheet in candidates}
    if "settings" in texts:
        reader.settings(texts["settings"])
    for table in (table for table in specs.OF_LAYOUT if table.name in texts):
        reader.layout_table(table, by_file[texts[table.name].file])
    for table in (table for table in specs.OF_RECORDS if table.name in texts):
        reader.records(table, by_file[texts[table.name].file])
    if reader.faults:
        raise InputError(reader.faults)
    layout, events = reader.layout, reader.events
    if STATE in events:
        layout = replace(layout, rules=replace(layout.rules, stops_only=_lists_only_stops(events[STATE], stored)))
    return Logs(layout, events, reader.rows, (*reader.notes, *_assumptions(layout, events)))


@dataclass
class _Reader:
    layout: Layout
    progress: Progress
    faults: list[Fault]
    notes: list[Message]
    events: dict[str, Channel] = field(default_factory=dict)
    rows: dict[str, int] = field(default_factory=dict)

    def settings(self, text: TextTable) -> None:
        typed = type_settings(specs.SETTING_VALUES, [text], {})
        self._report("settings", [(typed, len(typed.frame))], [])
        self.layout = with_settings(self.layout, stated_in(typed.frame))

    def layout_table(self, table: Table, sheet: Sheet) -> None:
        typed, *more = type_in_slices(table, sheet, conventions_of(self.layout.settings), lambda typed: typed)
        self.layout, faults = with_table(self.layout, table, typed)
        if more:
            faults.append(Fault(f"It is far too long for the {table.name} table", sheet.file))
        self._report(table.name, [(typed, len(typed.frame))], faults)

    def records(self, table: Table, sheet: Sheet) -> None:
        def keep(typed: TypedTable) -> tuple[tuple[TypedTable, int], dict[str, Channel], list[Fault]]:
            emptied = replace(typed, frame=typed.frame.clear())
            return (emptied, len(typed.frame)), *channels_of(table, typed, self.layout)

        slices = type_in_slices(table, sheet, conventions_of(self.layout.settings), keep, self.progress)
        self._report(table.name, [typed for typed, _, _ in slices], [each for *_, faults in slices for each in faults])
        parts: dict[str, list[Channel]] = defaultdict(list)
        while slices:
            for name, channel in slices.pop()[1].items():
                parts[name] += [channel] if len(channel) else []
        # Each step lets go of the one before, so that at most two copies of a channel are held.
        for name in [name for name in parts if parts[name]]:
            self.events[name] = joined(parts.pop(name)).tidied()

    def _report(self, table: str, slices: list[tuple[TypedTable, int]], faults: list[Fault]) -> None:
        self.rows[table] = sum(rows for _, rows in slices)
        self.notes += {str(note): note for typed, _ in slices for note in typed.notes}.values()
        faults = [*(fault for typed, _ in slices for fault in (*typed.fatal, *typed.faults)), *faults]
        self.faults += faults[: 10 * limits.FAULTS_OF_A_KIND]


def _lists_only_stops(states: Channel, stored: Layout) -> bool:
    """A later export that happens to hold no running spell does not change what earlier ones mean."""
    only_stops = State.RUNNING not in states.states and not np.isnan(states.value).all()
    return only_stops and stored.rules.stops_only is not False


def _assumptions(layout: Layout, events: Events) -> Iterator[Message]:
    if not layout.shifts:
        yield messages.WHOLE_DAYS()
    if "timezone" not in layout.settings:
        yield messages.ASSUMED_UTC()
    if layout.rules.stops_only:
        yield messages.STOPS_ONLY()
    listed = {machine.id for machine in layout.machines}
    heard = {name for channel in events.values() for name in channel.machines}
    if listed and heard - listed:
        yield messages.NOT_LISTED(machines=some(sorted(heard - listed)))
    known = {"", *heard, *(name for each in layout.machines for name in (each.id, each.line, each.calendar))}
    named = {row.calendar for row in layout.shifts + layout.breaks} | {row.calendar for row in layout.overtime}
    named |= {row.calendar for row in layout.closures} - {shift.name for shift in layout.shifts}
    if named - known:
        yield messages.UNUSED_CALENDARS(names=some(sorted(named - known)))
