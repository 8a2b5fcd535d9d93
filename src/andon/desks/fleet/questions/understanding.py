"""What a question asks, in English or Vietnamese, with or without accents."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from andon.base.listing import fold
from andon.desks.fleet.questions.periods import Period, period_in

# In each of these, the first pattern that fits decides.
METRICS = {
    "oee": r"oee|effective\w*|efficien\w*|hieu qua|hieu suat (thiet bi )?tong the",
    "availability": r"availab\w*|uptime|utili[sz]\w*|kha dung|san sang",
    "temperature_c": r"temp|temperatures?|hot\w*|overheat\w*|cool\w*|nhiet|nong",
    "vibration_mms": r"vibrat\w*|shak\w*|rung",
    "health": r"\w*health\w*|worn|wear|need\w* (a )?(service|servicing|maintenance)|"
    r"suc khoe|hao mon|can bao (tri|duong)",
    "scrap": r"scrap\w*|defect\w*|rejects?|phe pham|hang loi",
    "quality": r"quality|yield|chat luong",
    "downtime_minutes": r"downtime|down time|(down|stop\w*) (the )?(most|longest)|"
    r"thoi gian (dung|ngung)|dung (lau|nhieu)",
    "performance": r"performance|speed|slow\w*|fast\w*|hieu suat|toc do|(cham|nhanh) nhat",
    "good": r"output|throughput|produc(e|ed|tion|ing|tive)|made|units|pieces|parts|san luong|san xuat|san pham",
}
INTENTS = {
    "recommend": r"(what|anything) (should|shall|must|to do)|should (i|we)|recommend\w*|advice|advise|suggest\w*|"
    r"nen lam|can lam|phai lam|de xuat|khuyen nghi",
    "options": r"options?|alternatives?|what (can|could) (i|we) do|phuong an|lua chon",
    "bottleneck": r"bottle ?necks?|constraint|holding (\w+ )?back|nut (that|co chai)|diem nghen",
    "losses": r"why|caus\w*|reasons?|loss|losses|lost|losing|pareto|tai sao|vi sao|nguyen nhan|ly do|ton that",
    "forecast": r"targets?|forecast\w*|chance|odds|probab\w*|predict\w*|on (track|pace|plan|schedule)|behind|ahead|"
    r"(lines?|we) (\w+ )?at risk|will|muc tieu|chi tieu|du bao|xac suat|kha nang|tien do|ke hoach",
    "attention": r"at risk|attention|problems?|trouble|wrong|warnings?|alerts?|rui ro|nguy co|chu y|van de|canh bao",
    "status": r"status|state|overview|summary|happen\w*|going on|how (is|are|s|was|were|did)|doing|"
    r"tinh (trang|hinh)|trang thai|tong quan|the nao|ra sao",
}
STATES = {
    "stopped": r"stopped|not (running|working)|standing|dang dung|bi dung|ngung|khong (chay|hoat dong)",
    "down": r"down|broken|faults?|faulty|breakdowns?|hong|su co|bi loi",
    "starved": r"starv\w*|waiting|thieu (vat|nguyen|lieu)|cho (vat|nguyen|lieu)",
    "blocked": r"blocked|bi (chan|nghen|tac)",
    "idle": r"idle|nhan roi|ranh",
    "running": r"running|working|dang chay|hoat dong",
}
_ORDERS = {
    "highest": r"highest|top|most(?! worn)|longest|hottest|fastest|healthiest|max\w*|"
    r"(cao|nhieu|lau|nong|nhanh|lon) nhat",
    "lowest": r"lowest|least|fewest|coolest|slowest|min|minimum|(thap|it|cham) nhat",
    "best": r"best|tot nhat",
    "worst": r"worst|poorest|weakest|(kem|te|xau|yeu) nhat",
}
_TREND = r"trend\w*|over time|history|chang(ed|ing)|xu huong|lich su|theo thoi gian"
_PRESENT = ("status", "states", "attention", "recommend", "options")
_MACHINE, _LINE = ("machine", "may"), ("line", "chuyen", "cell")
_VIETNAMESE = re.compile(
    r"[ăđơưĩũ\u1ea0-\u1ef9]|\b(m[aá]y n[aà]o|t[aạ]i sao|kh[oô]ng|bao nhi[eê]u|l[aà]m g[iì])\b", re.I
)
_TOKEN = re.compile(r"[^\W\d_]+|\d+")
_LIKE_AN_ID = re.compile(r"\b(?:[a-z]{1,8}-?\d+|(?:machine|line|may|chuyen) \d+)\b")
_LONGEST_NAME = 6  # tokens


class Question(NamedTuple):
    intent: str | None  # one of INTENTS, or metric, trend, states or unknown_name
    metric: str | None = None
    machines: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()
    order: str | None = None
    state: str | None = None
    by_line: bool = False
    period: Period | None = None
    stranger: str | None = None  # what looks like a name, and is none


def language_of(text: str) -> str:
    return "vi" if _VIETNAMESE.search(text) else "en"


def understand(text: str, machines: Collection[str], lines: Collection[str]) -> Question:
    tokens = _tokens(text)
    named = {
        kind: dict(_named(text, tokens, *each)) for kind, each in enumerate([(machines, _MACHINE), (lines, _LINE)])
    }
    # A machine called "Speed Mill" does not make it a question about speed.
    used = {place for found in named.values() for span in found.values() for place in span}
    words = " ".join(token for place, token in enumerate(tokens) if place not in used)
    question = Question(
        None,
        _first(METRICS, words),
        tuple(named[0]),
        tuple(line for line in named[1] if line not in named[0]),
        _first(_ORDERS, words),
        _first(STATES, words),
        by_line=_has(r"lines?|chuyen|cells?", words) and not _has(r"machines?|may", words),
        period=period_in(words),
    )
    if not used and (stranger := _LIKE_AN_ID.search(fold(text))):
        return Question("unknown_name", stranger=stranger[0].upper())
    return about_its_period(question._replace(intent=_intent(question, words)))


def about_its_period(question: Question) -> Question:
    """States and actions are the present's. Of an earlier time, such a question asks for a figure."""
    if question.period is None or question.intent not in _PRESENT:
        return question
    if question.period == Period("day", "this") or question.intent in ("recommend", "options"):
        return question._replace(period=None)
    stopped = question.state not in (None, "running")
    return question._replace(intent="metric", metric="downtime_minutes" if stopped else None)


def _intent(question: Question, words: str) -> str | None:
    intent = _first(INTENTS, words)
    if _has(_TREND, words):
        return "trend"
    if intent == "losses" and question.machines and question.state and not question.period:
        return "status"
    if intent in ("recommend", "options", "bottleneck", "losses", "forecast"):
        return intent
    if question.metric or question.order:
        return "metric"
    if question.machines:
        return "status"
    if question.state:
        return "states"
    return intent or ("status" if question.lines or _has(r"machines|fleet|how many|bao nhieu may", words) else None)


def _named(text: str, tokens: list[str], names: Collection[str], nouns: Collection[str]) -> Iterator[tuple[str, range]]:
    """M-08 may be written m8, or "machine 8"."""
    whole = {"".join(_tokens(name)): name for name in names}
    endings: dict[str, list[str]] = {}
    for name in names:
        endings.setdefault("".join(_tokens(name)[-1:]), []).append(name)
    start = 0
    while start < len(tokens):
        introduced = start > 0 and tokens[start - 1] in nouns
        ends = range(min(start + _LONGEST_NAME, len(tokens)), start, -1)
        end = next((end for end in ends if "".join(tokens[start:end]) in whole), None)
        name = whole["".join(tokens[start:end])] if end else ""
        # "A" is a name and "a" is not; nor is a bare number.
        if end and (introduced or not name.isdecimal()) and (introduced or len(name) > 1 or f" {name}" in text):
            yield name, range(start, end)
        elif introduced and len(alike := endings.get(tokens[start], [])) == 1:
            yield alike[0], range(start, start + 1)
        start = end or start + 1


def _tokens(text: str) -> list[str]:
    return [token.lstrip("0") or "0" if token.isdecimal() else token for token in _TOKEN.findall(fold(text))]


def _first(patterns: Mapping[str, str], words: str) -> str | None:
    return next((name for name, pattern in patterns.items() if _has(pattern, words)), None)


def _has(pattern: str, words: str) -> bool:
    return re.search(rf"\b(?:{pattern})\b", words) is not None
