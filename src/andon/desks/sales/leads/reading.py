"""A sheet of leads to clean rows, with a reason for each row that cannot be used."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from andon.base.errors import Fault
from andon.base.mail import is_address
from andon.base.messages import Message
from andon.base.tables import limits
from andon.base.tables import messages as table_messages
from andon.base.tables.asides import without_asides
from andon.base.tables.grid import Sheet
from andon.base.tables.headers import overflow, some
from andon.base.tables.specs import ROW, name_key
from andon.base.tables.words import read_flag
from andon.desks.sales import messages
from andon.desks.sales.leads import standing
from andon.desks.sales.leads.columns import LEADS, meanings
from andon.desks.sales.settings import SalesSettings
from andon.desks.sales.sheets import Rejections, column, read_times, without_blanks

# The first address in a cell such as "Ann <ann@example.com>" or "ann@example.com; sales@example.com".
_FIRST_ADDRESS = r"""(?i)^(?:[^<@]*<)?(?:mailto:)?["']?([^\s<>,;"]+@[^\s<>,;"']*[^\s<>,;"'.])["'>.]*(?:\s*[,;/ ].*)?$"""
_ROUNDED_BY_A_SPREADSHEET = r"^\d[.,]\d+E\+\d+$"
_ALSO_KEPT = ("lifecycle", "converted", "consent")


@dataclass(frozen=True, eq=False)
class LeadRows:
    """`frame` has the usable rows: the columns of `merging.Card`, with times in microseconds, and `ROW`."""

    file: str
    frame: pl.DataFrame
    rejected: list[Fault]
    opt_outs: list[str]  # addresses, those of rejected rows too
    columns: dict[str, str]
    notes: list[Message]


def read_leads(sheet: Sheet, header_at: int, settings: SalesSettings) -> LeadRows:
    return _Reader(sheet, header_at, settings).read()


class _Reader:
    def __init__(self, sheet: Sheet, header_at: int, settings: SalesSettings) -> None:
        self._sheet, self._settings, self._header = sheet, settings, sheet.top[header_at]
        self._found = meanings(self._header)
        first = {name: positions[0] for name, positions in self._found.items()}
        self._body, self._skipped = without_asides(sheet.cells.slice(header_at + 1), LEADS, first, self._header)
        self._rejections = Rejections(sheet.file, self._body)
        self._nothing = pl.Series(dtype=pl.String).clear(len(self._body))

    def read(self) -> LeadRows:
        self._rejections.extend(overflow(self._sheet, self._body, self._header))
        others = self._other_columns()
        dated = [*self._all("created"), *(each for each in others if "date" in each.name.lower())]
        columns = {
            "reference": self._reference(),
            "name": self._name(),
            "first_name": self._first("first_name"),
            "email": self._email(),
            **{name: self._first(name) for name in ("company", "phone", "source", "priority", "notes")},
            "fields": _json(others, len(self._body)),
            "created_at": read_times(self._first("created"), self._settings, None, self._all("last_contact")),
            "last_contact": read_times(self._first("last_contact"), self._settings, self._rejections, dated),
            "last_reply": read_times(self._first("last_reply"), self._settings, None, dated),
            "opted_out": self._any("opted_out", standing.read_opt_out)
            | self._any("consent", standing.withholds_consent)
            | self._any("status", standing.refuses),
            "bounced": self._any("bounced", lambda text: read_flag(text) is not False)
            | self._any("consent", lambda text: name_key(text) == "bounced"),
            "id": self._first("andon_id"),
            ROW: self._body[ROW],
        }
        frame = pl.DataFrame(columns)
        self._reject_unknowable(frame)
        frame = frame.with_columns(status=self._status())
        return LeadRows(
            self._sheet.file,
            frame.filter(~self._rejections.faulty),
            self._rejections.faults,
            frame.filter("opted_out")["email"].drop_nulls().to_list(),
            {str(self._header[at]): name for name, positions in self._found.items() for at in positions},
            self._notes([each.name for each in others]),
        )

    def _all(self, meaning: str) -> list[pl.Series]:
        return [without_blanks(column(self._body, at, str(self._header[at]))) for at in self._found.get(meaning, ())]

    def _first(self, meaning: str) -> pl.Series:
        given = self._all(meaning)
        return pl.select(pl.coalesce(given)).to_series().alias(given[0].name) if given else self._nothing

    def _any(self, meaning: str, holds: Callable[[str], bool]) -> pl.Series:
        found = self._nothing.is_not_null()
        for texts in self._all(meaning):
            found |= _where(texts, holds)
        return found

    def _reference(self) -> pl.Series:
        ids = self._first("id")
        long = ids.str.len_chars() > limits.ID_CHARACTERS
        self._rejections.add(long, f"is longer than {limits.ID_CHARACTERS} characters", "Shorten it.", ids)
        # Many long ids round to the same one, which would make one lead of several people.
        return ids.set(ids.str.contains(_ROUNDED_BY_A_SPREADSHEET).fill_null(False), None)

    def _name(self) -> pl.Series:
        first, last, name = self._first("first_name"), self._first("last_name"), self._first("name")
        joined = pl.concat_str(pl.lit(first), pl.lit(last), separator=" ", ignore_nulls=True).replace("", None)
        return pl.select(pl.coalesce(pl.lit(name), joined)).to_series()

    def _email(self) -> pl.Series:
        texts = self._first("email")
        emails = texts.str.extract(_FIRST_ADDRESS)
        sound = emails.str.contains(r"@.+\.") & pl.Series(
            [is_address(each or "") for each in emails.to_list()], dtype=pl.Boolean
        )
        sound = sound.fill_null(False)
        fix = "Correct it, or leave the cell empty."
        self._rejections.add(texts.is_not_null() & ~sound, "is not an email address", fix, texts)
        return emails.set(~sound, None)

    def _status(self) -> pl.Series:
        """A lead that became a customer is won, whatever the status that it was left in."""
        status, converted = self._first("status"), self._first("converted")
        said = _where(status, standing.is_closed)
        for outcome in (self._first("lifecycle"), converted):
            status = outcome.zip_with(_where(outcome, standing.is_closed) & ~said, status)
        status = status.set(_where(converted, lambda text: read_flag(text) is True) & ~said, "won")
        # Where no lead's cell is blank, a no only means "not yet". A report's footer is no lead, and the blanks in
        # Andon's own export are those of leads from other files.
        if converted.filter(~self._rejections.faulty).has_nulls() and "andon_id" not in self._found:
            status = status.set(_where(converted, lambda text: read_flag(text) is False) & ~said, "lost")
        return status

    def _reject_unknowable(self, frame: pl.DataFrame) -> None:
        """A lone cell of text is a report's footer or a remark, and no lead."""
        filled = self._body.select(pl.sum_horizontal(pl.exclude(ROW).is_not_null())).to_series()
        reachable = frame["email"].is_not_null() | frame["phone"].is_not_null()
        named = frame.select(pl.any_horizontal(pl.col("reference", "name", "company").is_not_null())).to_series()
        fix = "Fill in its email, or its name and company, or remove the row."
        self._rejections.add(~reachable & ~(named & (filled > 1)), "The row does not say who the lead is", fix)

    def _other_columns(self) -> list[pl.Series]:
        used = {positions[0] for name, positions in self._found.items() if name not in _ALSO_KEPT}
        used.update(self._found.get("opted_out", ()), self._found.get("bounced", ()))
        others: dict[str, pl.Series] = {}
        for position, text in enumerate(self._header):
            if position not in used and self._body[str(position)].count():
                name = text if text and text not in others else f"{text or 'column'} {position + 1}"
                others[name] = column(self._body, position, name)
        return list(others.values())

    def _notes(self, kept: list[str]) -> list[Message]:
        file, notes = self._sheet.file, []
        if not self._sheet.encoding.startswith(("ascii", "utf")):
            notes.append(table_messages.ENCODING(file=file, encoding=self._sheet.encoding))
        if self._skipped:
            notes.append(table_messages.SKIPPED_ROWS(count=len(self._skipped), file=file, rows=some(self._skipped)))
        if "email" not in self._found:
            notes.append(messages.NO_EMAIL_COLUMN(file=file))
        return [*notes, messages.KEPT_COLUMNS(columns=some(kept, 40))] if kept else notes


def _where(texts: pl.Series, holds: Callable[[str], bool]) -> pl.Series:
    return texts.is_in([text for text in texts.drop_nulls().unique() if holds(text)]).fill_null(False)


def _json(columns: list[pl.Series], rows: int) -> pl.Series:
    """Each row's filled cells as a JSON object."""
    if not columns:
        return pl.repeat("{}", rows, eager=True)
    members = pl.DataFrame(
        each.to_frame()
        .to_struct()
        .struct.json_encode()
        .str.slice(1)
        .str.head(-1)
        .set(each.is_null(), None)
        .alias(str(at))
        for at, each in enumerate(columns)
    )
    return members.select("{" + pl.concat_str(pl.all(), separator=",", ignore_nulls=True) + "}").to_series()
