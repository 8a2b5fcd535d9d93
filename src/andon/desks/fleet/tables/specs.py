"""The fleet desk's tables."""

from functools import partial

from andon.base.tables.settings import OF_SPELLING, OF_THE_PLANT, SETTINGS
from andon.base.tables.specs import Column, Kind, Table
from andon.desks.fleet.logs.events import STATES

_id = partial(Column, kind=Kind.ID)
_pieces = partial(Column, kind=Kind.NUMBER, units="pc pcs piece pieces ea each unit units")
_seconds = partial(Column, kind=Kind.NUMBER, most=31 * 86_400, units="s sec secs second seconds")
_MACHINE = _id(
    "machine",
    help="The machine's id.",
    synonyms="machine id, machine name, equipment, equipment id, asset, asset id, device, station, maschine",
    required=True,
)
_TIME = "timestamp, ts, date time, time stamp, date, zeit, zeitstempel"
_IDEAL = "ideal cycle, ideal cycle time, ideal cycle time seconds, ideal cycle sec"
_WEEKLY = (
    Column("days", Kind.DAYS, "The days on which it starts, such as Mon-Fri.", "weekdays, day, working days", True),
    Column("start", Kind.CLOCK, "When it starts.", "start time, from", True),
    Column("end", Kind.CLOCK, "When it ends: on the next day if that is not after its start.", "end time, to", True),
)
_PERIOD = (
    Column("start", Kind.START, "The first day, or a time.", "start date, start time, from", True),
    Column("end", Kind.TIME, "The last day, or a time.", "end date, end time, to, until", True),
)
_SCOPE = _id("calendar", help="The calendar, line or machine that it is for; all if blank.", synonyms="line, machine")

SETTING_VALUES = Table(
    "settings",
    "",
    (
        *OF_THE_PLANT,
        Column("as_of", Kind.START, "When the tables were exported, if that was during a shift.", "export date"),
        _seconds("micro_stop_seconds", help="A shorter stop is a micro-stop; 120 if blank, and 0 for none."),
        Column(
            "silence_minutes",
            Kind.NUMBER,
            "A machine that reports nothing for longer is not taken to be running. If blank, its own rhythm decides.",
            least=1e-3,
            units="min mins minute minutes",
        ),
        *OF_SPELLING,
    ),
)
MACHINES = Table(
    "machines",
    "The machines, and what each can make.",
    (
        _id("machine", help=_MACHINE.help, synonyms=f"{_MACHINE.synonyms}, id, name", required=True),
        _id("line", help="The line that it is on.", synonyms="line id, production line, cell, linie"),
        _seconds("ideal_cycle_seconds", help="The shortest time for one piece.", synonyms=_IDEAL, least=1e-9),
        _pieces("target_per_shift", help="The good pieces expected of a shift.", synonyms="shift target, target"),
        Column("stage", Kind.WHOLE, "Its place along the line. A line's output is its last stage's.", most=10_000),
        _id("calendar", help="Names its shifts, where they are not everyone's."),
        _id("work_center", help="Its work centre in the supply tables.", synonyms="work centre"),
    ),
    "machine, equipment, assets",
)
SHIFTS = Table(
    "shifts",
    "The weekly shifts.",
    (_id("shift", help="The shift's name.", synonyms="shift name, name, schicht", required=True), *_WEEKLY, _SCOPE),
    "shift",
)
BREAKS = Table("breaks", "Weekly breaks, which are not planned production time.", (*_WEEKLY, _SCOPE), "break")
CLOSURES = Table("closures", "Holidays and shutdowns.", (*_PERIOD, _SCOPE), "closure, holidays, shutdowns")
OVERTIME = Table("overtime", "Time worked outside the shifts, or during a closure.", (*_PERIOD, _SCOPE))
STATE_WORDS = Table(
    "state_words",
    "What your own words or numbers in the states table mean.",
    (
        _id("word", help="As your machines write it.", synonyms="code, value, from", required=True),
        Column("state", Kind.WORD, f"One of {', '.join(STATES)}.", "means, to", True, words=dict.fromkeys(STATES, "")),
    ),
    "state map, state mapping, state codes",
)
STATE_RECORDS = Table(
    "states",
    "What each machine was doing: a row for each change with its time, or for each spell with its start and end.",
    (
        _MACHINE,
        _id("state", help=f"{', '.join(STATES)}, or a word of yours.", synonyms="status, execution", required=True),
        Column("reason", Kind.TEXT, "Why it stopped.", "stop reason, downtime reason, reason code, cause, grund"),
        Column("time", Kind.TIME, "When the state began. It holds until the machine's next row.", _TIME),
        Column("start", Kind.START, "When the spell began.", "start time, from, begin"),
        Column("end", Kind.TIME, "When it ended; blank if it goes on.", "end time, to, until"),
    ),
    "state, machine states, state log, status, events, stops, downtime",
    one_of=(("time", "start"),),
)
COUNTS = Table(
    "counts",
    "What each machine made.",
    (
        Column("time", Kind.TIME, "The end of the period, or when the counter was read.", _TIME, True),
        _MACHINE,
        _pieces("good", help="Good pieces made in the period.", synonyms="good count, good parts, good qty, ok"),
        _pieces("counter", help="A running total of good pieces.", synonyms="cumulative, part count", least=-(2**31)),
        _pieces("scrap", help="Pieces rejected in the period; 0 if blank.", synonyms="scrap count, rejects, nok"),
        _pieces("scrap_counter", help="A running total of rejected pieces.", least=-(2**31)),
        _seconds("ideal_cycle_seconds", help="Where it differs by product.", synonyms=_IDEAL, least=1e-9),
    ),
    "count, production, output, counters",
    one_of=(("good", "counter"),),
)
TELEMETRY = Table(
    "telemetry",
    "Readings of each machine's condition.",
    (
        Column("time", Kind.TIME, "When it was read.", _TIME, True),
        _MACHINE,
        Column("health", Kind.NUMBER, "From 0, worn out, to 1.", most=1),
        Column("temperature_c", Kind.NUMBER, "In degrees Celsius.", "temperature", least=-274, units="c °c"),
        Column("vibration_mms", Kind.NUMBER, "In millimetres a second.", "vibration", units="mm/s"),
        Column("hours_since_service", Kind.NUMBER, "Hours run since the last service.", units="h"),
    ),
)
SERVICES = Table(
    "services",
    "When each machine was serviced.",
    (Column("time", Kind.TIME, "When the service began.", _TIME, True), _MACHINE),
    "service, maintenance",
)

OF_LAYOUT = (MACHINES, SHIFTS, BREAKS, CLOSURES, OVERTIME, STATE_WORDS)
OF_RECORDS = (STATE_RECORDS, COUNTS, TELEMETRY, SERVICES)
TABLES = {table.name: table for table in (SETTINGS, *OF_LAYOUT, *OF_RECORDS)}
