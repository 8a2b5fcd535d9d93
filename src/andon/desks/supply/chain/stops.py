"""Takes a machine that is down out of the plan, and gives it back."""

import re
from dataclasses import dataclass
from datetime import datetime
from math import ceil
from typing import Annotated

import numpy as np
from annotated_types import Ge, Le
from sqlalchemy import select

from andon.base.errors import Fault, InputError, NotFoundError
from andon.base.listing import fold
from andon.base.messages import Message
from andon.base.working_time import DAY, HOUR
from andon.desks.supply.cases import records
from andon.desks.supply.chain import messages
from andon.desks.supply.chain.jobs import MACHINE_DOWN, UNMAPPED, review_setbacks
from andon.desks.supply.chain.results import MachineStop, Stops
from andon.desks.supply.planning.clocks import Clocks
from andon.desks.supply.plant.model import NONE, Plant
from andon.desks.supply.stored import setbacks, sites
from andon.desks.supply.stored.current import stored_plant
from andon.desks.supply.stored.setbacks import Outage, Setback
from andon.desks.supply.stored.sites import DESK, Site
from andon.ledger import people, schema, signals
from andon.ledger.context import Context
from andon.ledger.records import REAL, SAMPLE, Sighting, Signal
from andon.ledger.transaction import Transaction

CAPACITY_LOST = "capacity_lost"
_LONGEST = 366 * DAY
_ITS_NUMBER = re.compile(r"[\s#._-]*\d+[a-z]?$")


@dataclass(frozen=True)
class _Settings:
    short_stop_hours: Annotated[float, Ge(0), Le(1000)] = 2


def site_for(tx: Transaction, sandbox: str) -> Site | None:
    """The plant that another desk's sandbox goes with."""
    sample = records.latest_sample(tx) if sandbox.startswith(SAMPLE) else None
    return sites.find(tx, sample.sandbox if sample else sandbox)


def machines_down(tx: Transaction) -> dict[str, list[Signal]]:
    """By the sandbox of their plant."""
    found: dict[str, list[Signal]] = {}
    for signal in signals.open_of_kind(tx, MACHINE_DOWN):
        if site := site_for(tx, signal.sandbox):
            found.setdefault(site.sandbox, []).append(signal)
    return found


def keep_up(context: Context, sandbox: str) -> None:
    """It changes the plant only for a long stop: when it begins, when its end moves by as much, and when it ends."""
    settings = context.settings
    least = (settings.section(DESK, _Settings) if DESK in settings.sections else _Settings()).short_stop_hours * HOUR
    with context.read() as tx:
        site, down, known = sites.get(tx, sandbox), machines_down(tx).get(sandbox, []), _known(tx, sandbox)
        moved = {each.id: span for each in down if (span := _new_span(tx, site, each, known.get(each.id), least))}
        unmapped = signals.open_signals(tx, DESK, kind=UNMAPPED, sandbox=sandbox)
    plant = stored_plant(context, sandbox).plant if moved else None
    ours = {each.id for each in down}
    if not (moved or known.keys() - ours or any(each.caused_by not in ours for each in unmapped)):
        return
    with context.write() as tx:
        down, current = machines_down(tx).get(sandbox, []), _known(tx, sandbox)
        still = {each.id for each in down}
        signals.resolve(tx, [each.id for each in unmapped if each.caused_by not in still])
        for cause in current.keys() - still:
            setbacks.end(tx, current[cause])
            sites.revise(tx, sandbox)
        for signal in down:
            if plant and signal.id in moved and current.get(signal.id) == known.get(signal.id):
                _take_if_long(tx, sandbox, plant, signal, *moved[signal.id], least)


def listing(context: Context) -> Stops:
    with context.read() as tx:
        return Stops([_described(tx, sandbox, each) for sandbox, down in machines_down(tx).items() for each in down])


def expect(context: Context, machine: str, until: datetime) -> None:
    with people.deciding(context) as tx:
        state_return(tx, machine, until)


def state_return(tx: Transaction, machine: str, until: datetime) -> None:
    """`machine` is its name or its signal's id. A real one comes before a simulated one of that name."""
    named = (
        (sandbox, each)
        for sandbox, down in sorted(machines_down(tx).items())
        for each in down
        if fold(machine.strip()) in (fold(each.details["machine"]), each.id)
    )
    if not (found := next(named, None)):
        raise NotFoundError(f"No machine {machine!r} is known to be down. `andon supply stops` lists those that are.")
    sandbox, signal = found
    plant = stored_plant(tx.context, sandbox).plant
    if (centre := centre_of(plant, signal)) is None:
        raise NotFoundError(f"{messages.UNMAPPED(machine=signal.details['machine'])}.")
    back, now = (until if until.tzinfo else until.replace(tzinfo=plant.zone)), _now(tx, sites.get(tx, sandbox), signal)
    since = _time(signal, "since")
    if not 1971 < back.year < 2100 or not since <= back.timestamp() < now + _LONGEST:
        fix = f"Give a time after {plant.moment(since):%Y-%m-%d %H:%M}, and within a year."
        raise InputError([Fault("cannot be when it is back", value=until.isoformat(), fix=fix)])
    _take(tx, sandbox, plant, signal, centre, back.timestamp(), messages.STATED())
    review_setbacks(tx)


def centre_of(plant: Plant, signal: Signal) -> int | None:
    """The work centre that is stated. Else the one named as the machine, as it without its number, or as its line."""
    rows = {_plain(id): row for row, id in enumerate(plant.centres.id.tolist())}
    stated, machine, line = (signal.details.get(name) or "" for name in ("work_center", "machine", "line"))
    names = [stated] if stated else [machine, _ITS_NUMBER.sub("", fold(machine)), line]
    return next((rows[name] for name in map(_plain, names) if name and name in rows), None)


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))


def _known(tx: Transaction, sandbox: str) -> dict[str, Setback]:
    return {each.outage["cause"]: each for each in setbacks.of_site(tx, sandbox) if each.outage and each.in_force}


def _time(signal: Signal, name: str) -> float:
    return datetime.fromisoformat(signal.details[name]).timestamp() if signal.details.get(name) else 0


def _now(tx: Transaction, site: Site, signal: Signal) -> float:
    """A real plant's own clock is behind by the age that its export had, and a machine's is not."""
    return max(site.time(tx.now) if site.simulated else tx.now.timestamp(), _time(signal, "since"))


def _new_span(
    tx: Transaction, site: Site, signal: Signal, known: Setback | None, least: float
) -> tuple[float, Message] | None:
    """Until when it is out and on what grounds, or None where the plan may stay as it is."""
    now, since, until = _now(tx, site, signal), _time(signal, "since"), _time(signal, "expected_return")
    if known and known.outage and known.outage["repaired"]:
        return None
    held = known.outage if known and known.outage and known.outage["until"] > now else None
    if held and (held["stated"] or until <= now or abs(until - held["until"]) < max(least, HOUR)):
        return None
    until, basis = (until, messages.FORECAST()) if until > now else (now + min(now - since, DAY), messages.ASSUMED())
    return (ceil(min(until, now + _LONGEST) / HOUR) * HOUR, basis) if known or until - since >= max(least, 1) else None


def _take_if_long(
    tx: Transaction, sandbox: str, plant: Plant, signal: Signal, until: float, basis: Message, least: float
) -> None:
    """Only the hours in which its work centre is open count."""
    centre = centre_of(plant, signal)
    if centre is None:
        if len(plant.centres):
            title = messages.UNMAPPED(machine=signal.details["machine"])
            signals.raise_signals(tx, [_sighting(UNMAPPED, sandbox, signal, title)])
        return
    edges, calendar = np.array([_time(signal, "since"), until]), plant.centres.calendar[centre]
    start, end = edges if calendar == NONE else Clocks(plant)[calendar].clock(edges)
    if end - start >= least or signal.id in _known(tx, sandbox):
        _take(tx, sandbox, plant, signal, centre, until, basis)


def _take(tx: Transaction, sandbox: str, plant: Plant, cause: Signal, row: int, until: float, basis: Message) -> None:
    machine, centre, stated = cause.details["machine"], plant.centres.id[row], basis.id == messages.STATED.id
    title = messages.CAPACITY_LOST(centre=centre, machine=machine, until=plant.moment(until), basis=basis)
    own = signals.raise_signals(tx, [_sighting(CAPACITY_LOST, sandbox, cause, title)])[0].signal.id
    rows = schema.signals.c
    signals.resolve(tx, list(tx.db.scalars(select(rows.id).where(rows.caused_by == cause.id, rows.kind == UNMAPPED))))
    known = (each for each in setbacks.of_site(tx, sandbox) if each.signal_id == own)
    setback = next(known, Setback(signal_id=own, sandbox=sandbox))
    since, repaired = _time(cause, "since"), stated and until <= _now(tx, sites.get(tx, sandbox), cause)
    setback.outage = Outage(
        cause=cause.id, machine=machine, centre=centre, since=since, until=until, stated=stated, repaired=repaired
    )
    setback.in_force, setback.looked_at = True, None
    setbacks.save(tx, setback)
    sites.revise(tx, sandbox)
    tx.audit("plant.capacity_taken", own, {"until": plant.moment(until).isoformat()}, sandbox=sandbox)


def _sighting(kind: str, sandbox: str, cause: Signal, title: Message) -> Sighting:
    return Sighting(desk=DESK, kind=kind, key=f"{kind}:{cause.id}", title=title, caused_by=cause.id, sandbox=sandbox)


def _described(tx: Transaction, sandbox: str, signal: Signal) -> MachineStop:
    site, known = sites.get(tx, sandbox), _known(tx, sandbox).get(signal.id)
    outage = known.outage if known else None
    return MachineStop(
        story=signal.id,
        machine=signal.details["machine"],
        since=site.moment(_time(signal, "since")),
        work_center=outage["centre"] if outage else None,
        until=site.moment(outage["until"]) if outage else None,
        stated=bool(outage and outage["stated"]),
        simulated=sandbox != REAL,
    )
