"""A slice of a long table to channels."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from andon.base.errors import Fault
from andon.base.tables.faults import FaultList
from andon.base.tables.specs import FAULTY, Table
from andon.base.tables.typed import TypedTable
from andon.desks.fleet.logs.events import ACTION, NO_LABEL, STATE, STATES, Channel, Codes, Label
from andon.desks.fleet.logs.layout import Layout, id_key
from andon.desks.fleet.logs.state_words import reason_for, state_words, word_key
from andon.desks.fleet.tables import specs
from andon.desks.fleet.tables.layout_rows import refuse_backwards


def channels_of(table: Table, typed: TypedTable, layout: Layout) -> tuple[dict[str, Channel], list[Fault]]:
    """Not yet tidied. A machine's id is spelt as in the machines table, whatever its letter case here."""
    frame = typed.frame.filter(~pl.col(FAULTY)) if typed.frame[FAULTY].any() else typed.frame
    spelling = {id_key(machine.id): machine.id for machine in layout.machines}
    names, machine = _coded(frame["machine"])
    machines = tuple(spelling.get(id_key(name), name) for name in names)
    if table is specs.STATE_RECORDS:
        return _states(FaultList(frame, typed.headers), machines, machine, layout.state_words)
    time, unlabelled = frame["time"].to_numpy(), np.broadcast_to(np.int32(0), len(frame))
    if table is specs.SERVICES:
        costs = np.full(len(frame), np.nan)
        return {ACTION: Channel(machines, (("service", ""),), machine, time, costs, unlabelled)}, []
    channels = {}
    for name in (name for name in table.by_name if name not in ("time", "machine") and frame[name].count()):
        channel = Channel(machines, (NO_LABEL,), machine, time, frame[name].to_numpy(), unlabelled)
        channels[name] = channel.take(~np.isnan(channel.value)) if frame[name].has_nulls() else channel
    return channels, []


def _states(
    found: FaultList, machines: tuple[str, ...], machine: Codes, mapping: Mapping[str, str]
) -> tuple[dict[str, Channel], list[Fault]]:
    frame, known = found.frame, state_words({word: STATES[state] for word, state in mapping.items()})
    starts = frame["start"].fill_null(frame["time"])
    refuse_backwards(found, starts)
    (words, word), (reasons, reason) = _coded(frame["state"]), _coded(frame["reason"].fill_null(""))
    states = [known.get(word_key(each)) for each in words]
    # One fault for each word, at its first row.
    unknown = np.array([state is None for state in states], bool)[word]
    if unknown.any():
        fix = f"Say in a state_words table, with the columns word and state, which it is of: {', '.join(STATES)}."
        found.add(unknown & frame["state"].is_first_distinct().to_numpy(), "state", "is not a known state", fix)
    pairs, label = np.unique(word.astype(np.int64) * len(reasons) + reason, return_inverse=True)
    labels: list[Label] = []
    for at_word, at_reason in (divmod(pair, len(reasons)) for pair in pairs.tolist()):
        state = states[at_word] or STATES["unknown"]
        labels.append((state.word, reason_for(words[at_word], state, reasons[at_reason])))
    columns = (machine, starts.to_numpy(), frame["end"].to_numpy(), label.astype(np.int32))
    return {STATE: Channel(machines, tuple(labels), *columns)}, found.faults


def _coded(texts: pl.Series) -> tuple[list[str], Codes]:
    names = texts.unique()
    return names.to_list(), texts.cast(pl.Enum(names)).to_physical().to_numpy().astype(np.int32)
