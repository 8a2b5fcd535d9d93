"""Text, dates, numbers and money in a reader's language. Babel and the catalogs load only when they are used."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

from andon.base.messages import Message
from andon.base.money import Money, decimals

PACKAGE = Path(__file__).parent.parent


@dataclass(frozen=True, slots=True)
class Wording:
    """Text that is shown and never stored, so its English is its key in the catalogs."""

    text: str
    one: str | None
    values: Mapping[str, Any]


Words = str | Message | Wording


def _(text: str, /, **values: Any) -> Wording:
    return Wording(text, None, values)


def _n(one: str, many: str, /, *, count: float, **values: Any) -> Wording:
    return Wording(many, one, {"count": count, **values})


@dataclass(frozen=True)
class Language:
    code: str
    name: str  # in itself
    date_pattern: str
    short_date_pattern: str
    money_pattern: str

    def say(self, value: object) -> str:
        match value:
            case str():
                return value
            case None:
                return ""
            case Message():
                return self._fill(value.id, value.phrase.text, value.phrase.one, value.values)
            case Wording():
                return self._fill(None, value.text, value.one, value.values)
            case Money():
                amount = self.number(value.major, "#,##0." + "0" * decimals(value.currency))
                return self.money_pattern.format(amount=amount, currency=value.currency).strip()
            case datetime():
                # A bare date in a table means the end of that day, so midnight is shown as the day that it ends.
                return f"{self.day(value)}, {value:%H:%M}".replace(" 00:00", " 24:00")
            case date():
                return self.day(value)
            case int() | float() | Decimal():
                return self.number(value)
            case tuple() | list():
                return ", ".join(map(self.say, value))
        return str(value)

    def number(self, value: float | Decimal, pattern: str = "#,##0.######") -> str:
        from babel.numbers import format_decimal

        return format_decimal(value, pattern.rstrip("."), locale=self._locale)

    def day(self, value: date, *, short: bool = False) -> str:
        from babel.dates import format_date

        if isinstance(value, datetime) and value.hour == value.minute == 0:
            value -= timedelta(days=1)
        return format_date(value, self.short_date_pattern if short else self.date_pattern, locale=self._locale)

    def relative(self, ahead: timedelta) -> str:
        from babel.dates import format_timedelta

        if abs(ahead) < timedelta(minutes=1):
            return self.say(_("just now"))
        return format_timedelta(ahead, add_direction=True, threshold=1, locale=self._locale)

    def _pattern(self, id: str | None, text: str, one: str | None = None, count: object = None) -> str:
        forms = self._catalog.get((id, text)) or (one or text, text)
        return forms[0 if count == 1 else -1]

    def _fill(self, id: str | None, text: str, one: str | None, values: Mapping[str, Any]) -> str:
        pattern = self._pattern(id, text, one, values.get("count"))
        return pattern.format_map({name: self.say(value) for name, value in values.items()})

    @cached_property
    def _locale(self) -> Any:
        from babel import Locale

        return Locale(self.code)

    @cached_property
    def _catalog(self) -> dict[tuple[str | None, str], tuple[str, ...]]:
        if self is ENGLISH:
            return {}
        from babel.messages.pofile import read_po

        found = {}
        for path in sorted(PACKAGE.rglob(f"{self.code}.po")):
            with path.open("rb") as file:
                for entry in read_po(file):
                    if all(forms := forms_of(entry.string)):
                        found[entry.context, forms_of(entry.id)[-1]] = forms
        return found


def forms_of(text: Any) -> tuple[str, ...]:
    """A catalog holds one text, or one for each plural form."""
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


ENGLISH = Language("en", "English", "d MMM y", "d MMM", "{currency}\N{NO-BREAK SPACE}{amount}")
VIETNAMESE = Language("vi", "Tiếng Việt", "dd/MM/y", "dd/MM", "{amount}\N{NO-BREAK SPACE}{currency}")
LANGUAGES = {each.code: each for each in (ENGLISH, VIETNAMESE)}
