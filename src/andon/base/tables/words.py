"""Cells with few distinct values: yes or no, a time of day, days of the week. None is a value that is not one."""

import re
import unicodedata

from andon.base.tables.specs import EXACT, name_key

WEEK = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")

_YES = "yes y true t 1 x ja j wahr oui vrai si sí sim có 是"
_NO = "no n false f 0 nein nee falsch non faux não không 否"
_FLAGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_DAY_NAMES = (
    "mon monday mo montag",
    "tue tues tuesday tu di dienstag",
    "wed weds wednesday we mi mittwoch",
    "thu thur thurs thursday th do donnerstag",
    "fri friday fr freitag",
    "sat saturday sa samstag",
    "sun sunday su so sonntag",
)
_WEEKDAYS = {name: number for number, names in enumerate(_DAY_NAMES) for name in names.split()}
_SPANS = {"daily": "mon-sun", "everyday": "mon-sun", "all": "mon-sun", "weekdays": "mon-fri", "weekends": "sat-sun"}
_CLOCK = re.compile(r"(\d{1,2}?)(?:[:.h]?([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?)? ?(?:([ap])\.?m\.?|h|uhr)?")
# A spreadsheet keeps a time as a share of a day, and shows 24:00 as its first date.
_SHARE_OF_DAY = re.compile(r"0[.,]\d+")
_FIRST_DATE = re.compile(r"(1899-12-3[01]|190[04]-01-0[12])(t|$)")


def read_flag(text: str) -> bool | None:
    if text in ("✓", "✔"):
        return True
    return _FLAGS.get(unicodedata.normalize("NFKC", text).casefold().removesuffix(".0").rstrip("."))


def read_clock(text: str) -> float | None:
    """Seconds after midnight."""
    text = unicodedata.normalize("NFKC", text).lower().replace(EXACT, "")
    if _SHARE_OF_DAY.fullmatch(text):
        return float(round(float(text.replace(",", ".")) * 86_400))
    text = {"noon": "12:00", "midnight": "24:00", "": "24:00"}.get(text := _FIRST_DATE.sub("", text), text)
    match = _CLOCK.fullmatch(text)
    if not match or (match[4] and int(match[1]) > 12):
        return None
    hour = int(match[1]) % 12 + 12 * (match[4] == "p") if match[4] else int(match[1])
    seconds = hour * 3600 + int(match[2] or 0) * 60 + int(match[3] or 0)
    return float(seconds) if seconds <= 86_400 else None


def read_days(text: str) -> str | None:
    """Each day by name, as in "Mon Tue Wed"."""
    text = _SPANS.get(name_key(text)) or unicodedata.normalize("NFKC", text).lower().replace(".", "")
    text = re.sub(r"\s*[-\u2010-\u2015]\s*|\s+(?:to|through|bis)\s+", "-", text)
    days: set[int] = set()
    for part in re.findall(r"[^\s,;/&+]+", text.replace(" and ", " ")):
        first, dash, last = part.partition("-")
        start, end = _WEEKDAYS.get(first), _WEEKDAYS.get(last if dash else first)
        if start is None or end is None:
            return None
        days |= {(start + step) % 7 for step in range((end - start) % 7 + 1)}
    return " ".join(WEEK[day] for day in sorted(days)) or None
