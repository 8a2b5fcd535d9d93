"""What a notice says of each purchase order: a new date with its evidence, or why there is none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple

from andon.base.messages import Message
from andon.desks.supply.delays import messages, passages
from andon.desks.supply.delays.dates import Mention
from andon.desks.supply.delays.letters import Letter
from andon.desks.supply.delays.passages import BLANK, DELAYED, UNCHANGED, Clause, Index, OpenLine, Passage

_FURTHEST = timedelta(days=2 * 365)
_LONGEST_QUOTE, _MOST_DATES = 400, 20
_DELIVERY = re.compile(
    r"deliver|arriv|\bship|d[ie]spatch|\bet[ad]\b|expect|ready|\bdue\b|earliest|looking at|liefer|livr|entrega|giao"
)
# A date that comes after these words is about something else.
_OTHER_MATTER = re.compile(
    r"invoice|payment|\bpay\b|\bcall\b|meeting|\b(?:update|inform|contact) you|let (?:you|us) know"
    r"|get back|\breply|respond"
    r"|\bclosed\b|holiday|office|\bdated\b|placed|ordered|\bsince $|\bshut"
    r"|\b(?:e-?mail|letter|message) (?:of|from)|confirm by"
    r"|opening hours|\btel\b|\bphone\b|\bfax\b"
    r"|\b(?:away|on leave|vacation|valid|expires?|if|unless|without)\b"
    r"|\b(?:down|stopped|broken) for $|\b(?:stopped|restarts?|resumes?) on $"
)
# These use the words of a delivery for the date of a bill, of further news, or of the supplier's own supplies.
_LOOK_ALIKE = re.compile(
    rf"\b(?:invoice|payment|rechnung|zahlung)(?:(?!deliver|arriv|ship|d[ie]spatch|liefer|goods)[^,;{BLANK}])*$"
    r"|(?:\bwill|'ll|shall|should|to) (?:confirm|advise|send|give|provide|share|have|know)\b"
    r"[^,;]{0,50}\b(?:date|eta|update|news|schedule)\b[^,;:]{0,30}\b(?:by|on|before|within|in) (?:the )?$"
    r"|(?:\bour (?:own )?(?:supplier|vendor|subcontractor)|raw material)"
    rf"(?:(?!\b(?:so|we|your?|delivery)\b)[^,;{BLANK}])*$"
    r"|\b(?:after (?:which|that)|thereafter)\b[^,;]*$"
)
_CANCELLED = re.compile(
    rf"{BLANK} (?:is|was|has been|will be|had to be|wurde|wird) (?:now )?(?:cancel|storniert)"
    rf"|\b(?:have|had|has) (?:to )?cancel\w* (?:your |the )?{BLANK}"
)
_LATE = re.compile(r"delay|postpon|verzög|verspät")
_REASON = re.compile(rf"\b(?:because|due to|owing to|as our)\b[^,;{BLANK}]*$")
_FORMER = re.compile(
    r"(?:(?:\bnot|n't|longer) (?:\w+ ){0,4}(?:arriv|deliver|ship|dispatch)(?!.*\bbefore\b)"
    r"|instead of|rather than|original|previous|initial|former|\bold\b|\bwas\b(?! (?:moved|delayed|postponed|pushed))"
    r"|\bwere\b(?! (?:moved|delayed|postponed|pushed))|\bfrom\b|\bmeet\b|\bstatt\b|\bvom\b|ursprünglich|thay vì)"
    r"(?:(?!\b(?:to|now|until|new|but|will|auf)\b)[^,;]){0,40}$"
)
_ARRIVAL = re.compile(r"arriv|deliver|\beta\b|reach|with you|receive|liefer|livr|giao")
_LEAVING = re.compile(r"\bship|d[ie]spatch|\bleav|\betd\b|ex.works|finished|versand")
_HEDGE = re.compile(
    r"\b(?:might|may be|could|probably|hopefully|at the earliest|at least|not before|about|around|approx)"
)
_PART = re.compile(
    r"\bpart(?:ial(?:ly)?|ly| of| delivery| shipment)|\bhalf of|\b\d+ (?:\w+ )?(?:out )?of (?:the )?\d+\b|teillief"
)
_REST = re.compile(r"\b(?:the rest|remain(?:ing|der)|balance|all other|the other)\b")
_NUMBERED_LINE = re.compile(r"\b(?:line|pos(?:ition)?\.?|item) ?(?:no\.? ?|#)?\d")
_AS_NEW = re.compile(r"\b(?:to|until|now|new|revised|auf)\b[^,;]{0,40}$")
_AGAIN = re.compile(r"further|another|additional|again|more|weitere|thêm")


class Change(NamedTuple):
    po: str
    lines: Sequence[tuple[OpenLine, date]]  # each with its new day
    quotes: Sequence[str]
    remarks: Sequence[Message]
    relative: bool  # read again after it was confirmed, it would move the lines once more


class Doubt(NamedTuple):
    po: str | None
    reason: Message
    quote: str | None = None


@dataclass
class Reading:
    changes: list[Change] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    named: bool = False  # it names an open purchase order
    alarming: bool = False  # it speaks of a delay


class _Said(NamedTuple):
    clause: Clause
    mention: Mention
    lead_in: str  # the words between the mention before it and this one

    @property
    def text(self) -> str:
        return self.clause.own[self.mention.start : self.mention.end]


def read(letter: Letter, index: Index, today: date, date_order: str | None = None) -> Reading:
    (opening, *rest), unknown = passages.split(letter.subject, letter.text, index, letter.written or today, date_order)
    everything = [clause for each in (opening, *rest) for clause in each.clauses]
    found = Reading(alarming=any(DELAYED.search(UNCHANGED.sub("", each.plain)) for each in everything))
    found.alarming |= any(_CANCELLED.search(each.plain) for each in everything)
    for po in dict.fromkeys(po for each in (opening, *rest) for po in each.orders if po in index.lines):
        found.named = True
        own = [each for each in (opening, *rest) if po in each.orders]
        _Order(po, index.lines[po], today, found).read(own, Passage() if opening.orders else opening)
    found.doubts += [Doubt(po, messages.UNKNOWN_ORDER(po=po)) for po in unknown]
    if not (found.named or unknown):
        found.doubts.append(Doubt(None, messages.NO_ORDER()))
    return found


class _Order:
    def __init__(self, po: str, lines: Sequence[OpenLine], today: date, found: Reading) -> None:
        self._po, self._lines, self._today, self._found = po, lines, today, found

    def read(self, own: Sequence[Passage], opening: Passage) -> None:
        """What is said of an item comes before what is said of its order, and that before the mail's opening."""
        items = {line.item for line in self._lines}
        parts: dict[tuple[str, ...], Passage] = {}
        for each in own:
            named = tuple(item for item in each.items if item in items)
            if named or not each.items or len(each.orders) == 1:
                parts.setdefault(named, Passage(items=named)).clauses.extend(each.clauses)
        whole = parts.pop((), Passage())
        spoken_for = {item for named in parts for item in named}
        for each in parts.values():
            self._conclude([line for line in self._lines if line.item in each.items], [each, whole, opening])
        others = [line for line in self._lines if line.item not in spoken_for]
        if others and (not parts or any(self._dated(whole, others))):
            self._conclude(others, [whole, opening])

    def _conclude(self, lines: Sequence[OpenLine], scopes: Sequence[Passage]) -> None:
        if cancelled := [each.sentence for each in scopes[0].clauses if _CANCELLED.search(each.plain)]:
            return self._record(Doubt(self._po, messages.CANCELLED(po=self._po), _cut(cancelled[0])))
        for scope in scopes:
            if said := list(self._dated(scope, lines)):
                return self._record(self._change(lines, scopes[0], scope, said))
            if scope.says(UNCHANGED) and not any(DELAYED.search(UNCHANGED.sub("", c.plain)) for c in scope.clauses):
                return self._record(None)
        if _confirms(scopes[0], lines):
            return self._record(None)
        quotes = [c.sentence for scope in scopes for c in scope.clauses if DELAYED.search(c.plain)]
        return self._record(
            Doubt(self._po, messages.NO_DATE(po=self._po), _cut(max(quotes, key=len, default="")) or None)
        )

    def _record(self, result: Change | Doubt | None) -> None:
        if result is None:
            self._found.unchanged.append(self._po)
        elif isinstance(result, Doubt):
            self._found.doubts.append(result)
        else:
            self._found.changes.append(result)

    def _dated(self, passage: Passage, lines: Sequence[OpenLine]) -> Iterator[_Said]:
        """The mentions that may be a new date."""
        said = list(_said(passage))
        # The one date of an order whose lines differ may be the last line's, and new for the others.
        known = lines if len(said) > 1 else [min(lines, key=lambda line: line.expected)]
        days = {day for line in known for day in (line.expected, line.promised)}
        for each in said:
            plain = each.clause.plain
            relevant = DELAYED.search(plain) or _DELIVERY.search(plain) or BLANK in plain
            former = not each.mention.shift and (_FORMER.search(each.lead_in) or _is_among(each, days))
            if (relevant or len(plain) < 2 * len(each.text)) and not _is_aside(each) and not former:
                yield each

    def _change(
        self, lines: Sequence[OpenLine], own: Passage, scope: Passage, said: list[_Said]
    ) -> Change | Doubt | None:
        po = self._po
        said = [self._narrowed(each) for each in said[:_MOST_DATES]]
        for likelier in (lambda each: each.mention.days, _arrives):
            # An outright day says more than a length of delay, and an arrival more than a departure.
            if (some := list(filter(likelier, said))) and all(e.mention.shift or _leaves(e) or e in some for e in said):
                said = some
        first, quote = said[0], _cut(said[0].clause.sentence)
        if len({(each.mention.days, each.mention.shift) for each in said}) > 1:
            return Doubt(po, messages.SEVERAL_DATES(po=po, texts=tuple(each.text for each in said[:5])), quote)
        if len(first.mention.days) > 1:
            days = tuple(day.isoformat() for day in first.mention.days)
            return Doubt(po, messages.TWO_READINGS(po=po, text=first.text, days=days), quote)
        if not (first.mention.days or first.mention.shift):
            return Doubt(po, messages.UNCLEAR(po=po, text=first.text), quote)
        if not (meant := _meant(lines, own, scope)):
            return Doubt(po, messages.WHICH_LINE(po=po), quote)
        moved = [(line, _new_day(line, first, scope)) for line in meant]
        if any(not self._today <= day <= self._today + _FURTHEST for line, day in moved if day != line.expected):
            return Doubt(po, messages.PAST(po=po, text=first.text), quote)
        # A line that is due later than the new date is not brought forward by news of a delay to its order.
        moved = [(line, day) for line, day in moved if day > line.expected or (day < line.expected and len(moved) == 1)]
        if not moved:
            return Doubt(po, messages.ALREADY_SHOWN(po=po, text=first.text), quote) if first.mention.shift else None
        if any(day < min(line.promised, line.expected) for line, day in moved) and own.says(_LATE):
            return Doubt(po, messages.SOONER(po=po, text=first.text), quote)
        naming = [each.sentence for each in own.clauses if BLANK in each.plain]
        quotes = dict.fromkeys([*naming[-1:], first.clause.sentence])
        relative = bool(first.mention.shift) or bool(first.mention.remark and "day" in first.mention.remark.values)
        return Change(po, moved, list(map(_cut, quotes)), list(_remarks(first, own, moved)), relative)

    def _narrowed(self, said: _Said) -> _Said:
        """Of two ways to read a date, one that is over is no new date."""
        possible = tuple(day for day in said.mention.days if day >= self._today)
        return said._replace(mention=said.mention._replace(days=possible or said.mention.days[:1]))


def _said(passage: Passage) -> Iterator[_Said]:
    for clause in passage.clauses:
        start = 0
        for mention in clause.mentions:
            yield _Said(clause, mention, clause.plain[max(start, mention.start - 120) : mention.start])
            start = mention.end


def _is_aside(said: _Said) -> bool:
    """It dates the reason for the delay, or some other matter."""
    before = said.clause.plain[max(said.mention.start - 200, 0) : said.mention.start]
    if _LOOK_ALIKE.search(before) or ((reason := _REASON.search(before)) and not DELAYED.search(reason[0])):
        return True
    since = _OTHER_MATTER.split(before)
    return len(since) > 1 and not (DELAYED.search(since[-1]) or _DELIVERY.search(since[-1]))


def _is_among(said: _Said, days: set[date]) -> bool:
    """A week is, if one of them is in it."""
    if said.mention.remark and said.mention.remark.id == messages.END_OF_WEEK.id:
        days = {day + timedelta(4 - day.weekday()) for day in days}
    return not days.isdisjoint(said.mention.days)


def _confirms(passage: Passage, lines: Sequence[OpenLine]) -> bool:
    """It gives the date that the tables have, and not as one that will be missed."""
    days, calm = {line.expected for line in lines}, not passage.says(DELAYED)
    current = (each for each in _said(passage) if _is_among(each, days) and not _FORMER.search(each.lead_in))
    return any(calm or _AS_NEW.search(each.lead_in) for each in current)


def _leaves(said: _Said) -> bool:
    leaving = [each.end() for each in _LEAVING.finditer(said.lead_in)]
    return bool(leaving) and not _ARRIVAL.search(said.lead_in, leaving[-1])


def _arrives(said: _Said) -> bool:
    return bool(said.mention.days and _ARRIVAL.search(said.lead_in)) and not _leaves(said)


def _meant(lines: Sequence[OpenLine], own: Passage, scope: Passage) -> Sequence[OpenLine]:
    """None of them, where it speaks of a part that cannot be told from the rest."""
    days = {day for each in _said(scope) for day in each.mention.days}
    dated = [line for line in lines if line.expected in days]
    lines = dated if dated and len(days) > 1 else lines
    scheduled = len({(line.item, line.expected) for line in lines}) > len({line.item for line in lines})
    by_number = len(lines) > 1 and not own.items and (own.says(_NUMBERED_LINE) or own.says(_REST))
    split = len(lines) == 1 and any(_REST.search(each.lead_in) for each in list(_said(scope))[1:])
    return () if scheduled or by_number or split or own.says(_PART) or scope.says(_PART) else lines


def _new_day(line: OpenLine, said: _Said, scope: Passage) -> date:
    """A delay that the tables already show is not added to itself."""
    if not (shift := said.mention.shift):
        return said.mention.days[0]
    known = shift.after(line.promised) == line.expected and not _AGAIN.search(said.clause.plain)
    from_promise = any(each.mention.days == (line.promised,) for each in _said(scope))
    return shift.after(line.promised if known or from_promise else line.expected)


def _remarks(said: _Said, own: Passage, moved: Sequence[tuple[OpenLine, date]]) -> Iterator[Message]:
    if said.mention.remark:
        yield said.mention.remark
    if _leaves(said) and not said.mention.shift:
        yield messages.LEAVES()
    if _HEDGE.search(said.clause.plain):
        yield messages.HEDGED()
    if len(moved) > 1 and not own.items:
        yield messages.ALL_LINES(count=len(moved))


def _cut(sentence: str) -> str:
    return sentence if len(sentence) <= _LONGEST_QUOTE else f"{sentence[:_LONGEST_QUOTE]}\N{HORIZONTAL ELLIPSIS}"
