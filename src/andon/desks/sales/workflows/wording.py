"""Fills a template for a lead. A line whose placeholder has no value is left out."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from andon.desks.sales.records import Lead
from andon.desks.sales.results import Profile, Template
from andon.desks.sales.templates import DEFAULTS, OF_THE_LEAD, placeholders

# People put remarks in a name's cell, as in "Ann Lee (slow payer)" or "Acme - do not discount".
_REMARK = re.compile(r"\s*([(\[{<|*!#/:;]|\s[-\u2013\u2014]+\s).*", re.DOTALL)
_NAME = re.compile(r"[^\W\d_]++(?:(?:[ '\u2019-]|\. ?)[^\W\d_]++){0,4}\.?")
_NO_NAME = frozenset(("unknown", "test", "info", "sales", "admin", "not provided", "no name", "tbd", "na"))
_TITLES = frozenset(("mr", "mrs", "ms", "miss", "dr", "prof", "herr", "frau", "sir"))
_FORMAL = re.compile(r"(?i)(?<!not )\bformal")
_GAPS = re.compile(r"\n{3,}")
_LONGEST_NAME = 60


class Letter(NamedTuple):
    subject: str
    body: str


class Wording:
    def __init__(self, template: Template, profile: Profile) -> None:
        self._template, self._formal = template, bool(_FORMAL.search(profile.tone))
        signed = (profile.sender_name, profile.sender_title, profile.company, profile.address, profile.phone)
        self._ours = {
            "our_company": profile.company,
            "products": profile.products.rstrip("."),
            "sender_name": profile.sender_name,
            "phone": profile.phone,
            "website": profile.website,
            "closing": "Yours sincerely," if self._formal else "Kind regards,",
            "signature": "\n".join(filter(None, (*signed, profile.website))) or "The sales team",
        }
        self._fitted: dict[tuple[bool, ...], Letter] = {}

    def facts(self, lead: Lead) -> dict[str, str]:
        """All that a mail may say of the lead and of us."""
        name = _personal(lead.name)
        first_name = _personal(lead.first_name) or _first_of(name)
        if self._formal:
            greeting = f"Dear {name or 'Sir or Madam'},"
        else:
            greeting = f"Hello {first_name}," if first_name else "Hello,"
        company = _REMARK.sub("", lead.company or "")[:_LONGEST_NAME]
        return {"greeting": greeting, "name": name, "first_name": first_name, "company": company, **self._ours}

    def letter(self, lead: Lead, more: Mapping[str, str] = {}) -> Letter:
        facts = {**self.facts(lead), **more}
        known = tuple(bool(facts[name]) for name in OF_THE_LEAD)
        if known not in self._fitted:
            self._fitted[known] = self._fit({name for name, value in facts.items() if value})
        subject, body = self._fitted[known]
        return Letter(subject.format_map(facts), body.format_map(facts))

    def _fit(self, known: set[str]) -> Letter:
        """Of a subject's lines the first that can be filled is used."""

        def fillable(text: str) -> list[str]:
            return [line for line in text.split("\n") if placeholders(line) <= known]

        default = DEFAULTS[self._template.name]
        subject = next(filter(str.strip, fillable(f"{self._template.subject}\n{default.subject}")))
        body = "\n".join(fillable(self._template.body)).strip() or "\n".join(fillable(default.body))
        return Letter(subject, _GAPS.sub("\n\n", body))


def _personal(cell: str | None) -> str:
    """The name in a cell, or nothing where it does not look like one."""
    name = _REMARK.sub("", (cell or "")[: 2 * _LONGEST_NAME])
    family, comma, given = name.partition(", ")
    if comma:
        name = f"{given} {family}" if " " not in family + given else family
    if len(name) > _LONGEST_NAME or name.lower() in _NO_NAME or not _NAME.fullmatch(name):
        return ""
    return name.title() if name.islower() or (name.isupper() and len(name) > 2) else name


def _first_of(name: str) -> str:
    """In a longer name the given one may come last, so it is used whole."""
    words = name.split()
    return (
        words[0]
        if len(words) == 2 and len(words[0]) > 1 and "." not in words[0] and words[0].lower() not in _TITLES
        else name
    )
