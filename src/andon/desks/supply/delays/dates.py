"""Finds the days that a text names, as people write them in a mail."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from andon.base.messages import Message
from andon.base.tables.times import MONTHS
from andon.desks.supply.delays import messages


class Shift(NamedTuple):
    length: int
    unit: str  # D, W, M, or B for working days

    def after(self, day: date) -> date:
        if self.unit == "M":
            first = _month(day.year, day.month + self.length)
            return min(first + timedelta(day.day - 1), _month(first.year, first.month + 1) - timedelta(1))
        if self.unit != "B":
            return day + timedelta(self.length * (7 if self.unit == "W" else 1))
        for _ in range(self.length):
            day += timedelta({4: 3, 5: 2}.get(day.weekday(), 1))
        return day


class Mention(NamedTuple):
    """With neither days nor a shift, it is too vague to use."""

    start: int
    end: int
    days: tuple[date, ...] = ()  # each way of reading it
    shift: Shift | None = None  # later by so much
    remark: Message | None = None


_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_SMALL = "one two three four five six seven eight nine ten eleven twelve"
_COUNTS = {
    word: number
    for words in (_SMALL, "eine zwei drei vier fünf sechs", "une deux trois quatre", "một hai ba bốn", "a", "an")
    for number, word in enumerate(words.split(), 1)
} | {"another": 1, "fourteen": 14, "fifteen": 15, "twenty": 20, "thirty": 30}
_UNITS = {
    "B": r"(?:working|business|work) ?days?|(?:werk|arbeits)tagen?|ngày làm việc",
    "D": r"(?:calendar )?days?|tagen?|jours?|días?|dagen|ngày",
    "W": r"weeks?|wks?|wochen?|semaines?|semanas?|weken|tuần",
    "F": r"fortnights?",
    "M": r"months?|monaten?|mois|meses",
}
# Those that are also everyday words count only in full.
_MONTH = "(?:{})\\b\\.?(?! (?:be|not|have|also|need|still)\\b)".format(
    "|".join(sorted(MONTHS.keys() - {"set", "ago", "mag", "gen"}, key=len, reverse=True))
)
_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
_FULL_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_NTH = r"\d{1,2}(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?:,? (?:de )?|[-/])(?P<year>20\d\d\b|(?<=[-/])\d\d\b)"
_BEFORE = (
    r"(?P<week>(?:week (?:of|commencing|beginning|starting)|w/c|w/b) )?"
    rf"(?:(?P<weekday>{_WEEKDAY})\.?,? )?(?:the )?"
)
_COUNT = rf"(?:\d{{1,3}}|{'|'.join(_COUNTS)})"
_UNIT = "|".join(_UNITS.values())
_TO = r" ?(?:[-\u2013/]|to|or|and|bis) ?"
_WEEK = r"(?:(?:calendar )?week|[ck]w|wk|woche|semaine|semana|tuần)\.? ?(?:no\.? ?|#)?"
_VAGUE = (
    rf"{_COUNT}{_TO}{_COUNT} (?:{_UNIT})|\d+[.,]\d+ (?:{_UNIT})"
    rf"|(?:few|several|some|couple of|a half|half a) (?:{_UNIT})"
    rf"|{_WEEK}\d\d?{_TO}\d\d?\b(?![-/.]\d)|{_NTH}{_TO}(?:the )?{_NTH} (?:of )?{_MONTH}"
    rf"|{_MONTH} {_NTH}{_TO}{_NTH}\b(?![-/])"
    rf"|(?:early|mid|late|beginning of|middle of|anfang|mitte)[ -](?:{_MONTH}|next (?:month|year))|next (?:month|year)"
)
_AS_SHIFT = re.compile(
    r"(?:\bby|\bfor|delay(?:ed)?(?: of| is)?|slip(?:ped|s)?|back|\bout|postponed|late|\bum|\bde|\bmet|trễ|chậm|thêm|\+)"
    r"(?: (?:about|around|approx\.?|approximately|roughly|an?|another|further|additional|at least|ca\.|etwa))* ?$"
)
_THEN_SHIFT = re.compile(r"['\u2019]?s? (?:of )?(?:late|later|delay|behind|longer|später)\b")
_AS_WAIT = re.compile(r"\b(?:in|within)(?: about| around)? $")
_LOOK_BACK = 50


class _Finder:
    def __init__(self, text: str, written: date, order: str | None) -> None:
        self._text, self._written, self._order = text, written, order

    def numeric(self, found: re.Match[str]) -> Mention | None:
        first, second, year = int(found["a"]), int(found["b"]), found["year"]
        if not year and found["mark"] != "/" and not found["point"]:
            return None
        # Nobody puts the month first between points.
        ways = {"dmy": self._day(year, second, first), "mdy": found["mark"] != "." and self._day(year, first, second)}
        days = [day for day in ways.values() if day]
        if len(days) > 1 and self._order:
            days = [day for order, day in ways.items() if order == self._order and day]
        return self._days(found, *days) if days or year else None

    def named(self, found: re.Match[str]) -> Mention:
        month = found["month"].rstrip(".")
        day = int(re.sub(r"\D", "", found["day"]))
        return self._days(found, self._day(found["year"], int(month) if month.isdigit() else MONTHS[month], day))

    def week(self, found: re.Match[str]) -> Mention:
        fridays = []
        for year in self._years(found["year"]):
            with suppress(ValueError):
                fridays.append(date.fromisocalendar(year, int(found["number"]), 5))
        return Mention(*found.span(), tuple(filter(None, [self._nearest(fridays)])), remark=messages.END_OF_WEEK())

    def end_of_month(self, found: re.Match[str]) -> Mention:
        month = MONTHS[found["month"].rstrip(".")] if found["month"] else self._written.month
        last = self._nearest([_month(year, month + 1) - timedelta(1) for year in self._years(found["year"])])
        return Mention(*found.span(), tuple(filter(None, [last])), remark=messages.END_OF_MONTH())

    def relative(self, found: re.Match[str]) -> Mention:
        words, written = found[0], self._written
        monday = written - timedelta(written.weekday())
        named = re.search(_FULL_WEEKDAY, words)
        weekday = _WEEKDAYS.index(named[0][:3]) if named else 4
        coming, next_week = (
            written + timedelta((weekday - written.weekday() - 1) % 7 + 1),
            monday + timedelta(7 + weekday),
        )
        if "tomorrow" in words:
            days = [written + timedelta(1 + ("after" in words))]
        elif "week" in words:
            days = [next_week if "next" in words else monday + timedelta(weekday)]
        else:
            days = sorted({coming, next_week}) if "next" in words else [coming]
        by_week = "week" in words and not named
        remark = messages.END_OF_WEEK() if by_week else messages.COUNTED_FROM(day=written.isoformat())
        return Mention(*found.span(), tuple(days), remark=remark)

    def length(self, found: re.Match[str]) -> Mention | None:
        """A length of time that is no delay, such as a lead time, is not a date."""
        unit = next(unit for unit, words in _UNITS.items() if re.fullmatch(words, found["unit"]))
        count = _COUNTS.get(found["count"]) or int(found["count"])
        shift = Shift(2 * count, "W") if unit == "F" else Shift(count, unit)
        before = self._text[max(found.start() - _LOOK_BACK, 0) : found.start()]
        if _AS_SHIFT.search(before) or _THEN_SHIFT.match(self._text, found.end()):
            return Mention(*found.span(), shift=shift)
        if _AS_WAIT.search(before):
            remark = messages.COUNTED_FROM(day=self._written.isoformat())
            return Mention(*found.span(), (shift.after(self._written),), remark=remark)
        return None

    def vague(self, found: re.Match[str]) -> Mention:
        return Mention(*found.span())

    def _days(self, found: re.Match[str], *readings: date | None) -> Mention:
        """A weekday that the date does not fall on makes it unusable."""
        days = [day for day in dict.fromkeys(readings) if day]
        if weekday := found["weekday"]:
            days = [day for day in days if day.weekday() == _WEEKDAYS.index(weekday[:3])]
        if not found["week"]:
            return Mention(*found.span(), tuple(days))
        fridays = tuple(day + timedelta((4 - day.weekday()) % 7) for day in days)
        return Mention(*found.span(), fridays, remark=messages.END_OF_WEEK())

    def _years(self, stated: str | None) -> list[int]:
        return [2000 + int(stated) % 100] if stated else [self._written.year + step for step in (-1, 0, 1)]

    def _day(self, year: str | None, month: int, day: int) -> date | None:
        days = []
        for each in self._years(year):
            with suppress(ValueError):
                days.append(date(each, month, day))
        return self._nearest(days)

    def _nearest(self, days: list[date]) -> date | None:
        """A day with no year is in the four months before the mail, or the eight after it."""
        return min(days, key=lambda day: abs(day - self._written - timedelta(60)), default=None)


_Reader = Callable[[_Finder, re.Match[str]], Mention | None]
# Where two overlap, the first here counts.
_FORMS: tuple[tuple[str, _Reader], ...] = (
    (rf"{_BEFORE}(?P<year>20\d\d)[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:t[\d:]+)?\b", _Finder.named),
    (_VAGUE, _Finder.vague),
    (rf"{_BEFORE}(?P<day>\d\d?) tháng (?P<month>\d\d?)(?:,? (?:năm )?(?P<year>20\d\d))?", _Finder.named),
    (rf"{_BEFORE}(?P<day>{_NTH})(?: of | de |[-/ ]?)(?P<month>{_MONTH})(?:{_YEAR})?", _Finder.named),
    (rf"{_BEFORE}(?P<month>{_MONTH})[- ]?(?:the )?(?P<day>\d\d?(?:st|nd|rd|th)?)\b(?:{_YEAR})?", _Finder.named),
    (
        rf"(?:{_WEEK}|w(?=\d\d\b))(?P<number>\d\d?)\b"
        r"(?:(?:,? | of |/)(?P<year>20\d\d|(?<=/)\d\d)\b)?(?![/.]\d)",
        _Finder.week,
    ),
    (
        rf"{_BEFORE}(?<![/.,-])(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)"
        r"(?:(?P=mark)(?P<year>20\d\d|\d\d)\b|(?P<point>(?<=\.\d\d)\.|(?<=\.\d)\.)|\b)"
        r"(?![/.,-]?\d|[\"\u201d]| ?in(?:ch)?\b)",
        _Finder.numeric,
    ),
    (rf"(?:end of|ende) (?:(?P<month>{_MONTH})(?:{_YEAR})?|(?:the|this) month)", _Finder.end_of_month),
    (rf"(?P<count>{_COUNT})[- ]?(?:more |further |additional |extra |weitere )?(?P<unit>{_UNIT})\b", _Finder.length),
    (
        rf"(?:{_FULL_WEEKDAY},? (?:of )?)?(?:next|this) week\b(?:,? (?:on )?{_FULL_WEEKDAY})?"
        rf"|(?:next )?{_FULL_WEEKDAY}\b|(?:day after )?tomorrow",
        _Finder.relative,
    ),
    (rf"(?:in|until|till|to) {_MONTH}|the \d\d?(?:st|nd|rd|th)\b(?! (?:quarter|time|floor))", _Finder.vague),
)
_COMPILED = [(re.compile(rf"(?<!\w)(?:{form})"), read) for form, read in _FORMS]


def mentions(text: str, written: date, order: str | None) -> Iterator[Mention]:
    """`text` is in lower case, with single spaces. `order` is dmy or mdy, where that is known."""
    finder, taken, found = _Finder(text, written, order), bytearray(len(text)), []
    for pattern, read in _COMPILED:
        for match in pattern.finditer(text):
            if not any(taken[match.start() : match.end()]) and (mention := read(finder, match)):
                taken[match.start() : match.end()] = b"\1" * len(match[0])
                found.append(mention)
    return iter(sorted(found, key=lambda each: each.start))


def _month(year: int, month: int) -> date:
    return date(year + (month - 1) // 12, (month - 1) % 12 + 1, 1)
