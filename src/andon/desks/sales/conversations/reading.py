"""A table of conversations to clean turns, with a reason for each row that cannot be used."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from andon.base.errors import Fault, InputError
from andon.base.messages import Message
from andon.base.tables.grid import Sheet
from andon.base.tables.headers import find_header, under_header
from andon.base.tables.specs import EXACT, Column, Kind, Table, keys_of, missing, name_key
from andon.desks.sales.records import BOT, CLOSED, CUSTOMER, NEEDS_REVIEW, STAFF
from andon.desks.sales.settings import SalesSettings
from andon.desks.sales.sheets import Rejections, read_times, sheets_in

_ROLE = Column(
    "role",
    Kind.WORD,
    "Who spoke.",
    "speaker,author type,sender type,from,author,sender,who",
    required=True,
    words={
        CUSTOMER: "user,client,visitor,lead,contact,end user,prospect,guest,caller,buyer,inbound",
        BOT: "assistant,chatbot,system,ai,virtual agent",
        STAFF: "agent,human,human agent,admin,operator,sales,support,rep,employee,teammate,outbound",
    },
)
_NAMES = "conversation id,chat id,chat,thread id,thread,session id,session,dialogue id,dialog id,ticket id,ticket"
TURNS = Table(
    "conversations",
    "One row for each message.",
    (
        Column("conversation", Kind.ID, "The same for all messages of one conversation.", _NAMES, required=True),
        _ROLE,
        Column("text", Kind.TEXT, "What was said.", "message,body,content,utterance,message text", required=True),
        Column("time", Kind.TIME, "When.", "timestamp,sent at,created at,datetime,date,at"),
        Column("lead", Kind.ID, "The lead's id or address.", "lead id,email,contact id,customer id,customer email"),
        Column("status", Kind.TEXT, "needs_review flags the conversation, and closed settles it."),
    ),
)
_STATUSES = {
    **dict.fromkeys(keys_of(NEEDS_REVIEW, "need review,review,to review,flagged"), NEEDS_REVIEW),
    **dict.fromkeys(keys_of(CLOSED, "resolved,reviewed,solved,done"), CLOSED),
}


@dataclass(frozen=True, eq=False)
class Turns:
    """`frame` has conversation, role, text, time (in microseconds), lead and status. Faulty rows are not in it."""

    frame: pl.DataFrame
    faults: list[Fault]
    notes: list[Message]


def read_turns(path: Path, settings: SalesSettings | None = None) -> Turns:
    """Each conversation's turns are in order: by time where all have one, and otherwise as in the file."""
    sheets = sheets_in(path)
    parts = [turns_in(sheet, settings or SalesSettings()) for sheet in list(filter(holds_turns, sheets)) or sheets[:1]]
    frame = pl.concat(part.frame for part in parts)
    return Turns(frame, [f for part in parts for f in part.faults], [note for part in parts for note in part.notes])


def holds_turns(sheet: Sheet) -> bool:
    """Also where it lacks one of the columns, so that it is refused for that, and not read as leads."""
    found = find_header(sheet, TURNS)[1]
    return "conversation" in found and len(missing(TURNS, found)) <= 1


def turns_in(sheet: Sheet, settings: SalesSettings) -> Turns:
    table = under_header(sheet, TURNS)
    if fatal := [fault for fault in table.faults if fault.value is None]:
        raise InputError(fatal)
    cells, rejections = table.cells, Rejections(sheet.file, table.cells)
    rejections.extend(table.faults)
    nothing = pl.Series(dtype=pl.String).clear(len(cells))
    given = {
        name: cells[name].str.strip_suffix(EXACT).alias(table.headers[name]) if name in cells else nothing
        for name in TURNS.by_name
    }
    for name in ("conversation", "role", "text"):
        rejections.add(
            given[name].is_null(), "The cell is empty", f"Fill in the {name}, or remove the row.", given[name]
        )
    roles = _meanings(given["role"], _ROLE.meanings)
    rejections.add(roles.is_null(), "is not a known role", "Use customer, bot or staff.", given["role"])
    times = read_times(given["time"], settings, rejections)
    frame = pl.DataFrame(given | {"role": roles, "time": times, "status": _meanings(given["status"], _STATUSES)})
    return Turns(in_order(frame.filter(~rejections.faulty)), rejections.faults, list(table.notes))


def in_order(turns: pl.DataFrame) -> pl.DataFrame:
    timed = pl.when(pl.col("time").is_not_null().all().over("conversation")).then("time")
    first_row = pl.col("_place").min().over("conversation")
    return turns.with_row_index("_place").sort(first_row, timed, "_place").drop("_place")


def _meanings(texts: pl.Series, known: dict[str, str]) -> pl.Series:
    meanings = {text: known.get(name_key(text)) for text in texts.drop_nulls().unique()}
    return texts.replace_strict(meanings, default=None, return_dtype=pl.String)
