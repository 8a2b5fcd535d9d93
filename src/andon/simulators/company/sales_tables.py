"""The sample company's leads and chats. Every name is invented, and no address can receive mail."""

import math
from datetime import datetime, timedelta
from itertools import product
from random import Random

from andon.simulators.company import CUSTOMERS, SEED

Row = dict[str, str | None]

_GIVEN_NAMES = (
    "Ada Bram Cleo Dario Elin Femi Greta Hugo Ines Jonas Kaia Linh Mateo Nadia Oskar Priya Quang Rosa Sven Tomas"
)
_FAMILY_NAMES = (
    "Ashvell Brindlow Corrowen Dunmarr Eskwith Farrowick Glenmarr Hollowen Ivermere Jarrowen Kestwick Lornbeck"
)
_STEMS = (
    "Amber Birch Cinder Dapple Ember Fallow Gorse Hazel Iris Linnet Marram Nettle Osier Plover Quill Rush Sorrel Teal"
)
_ENDINGS = "wick mere holt garth combe"
# Each with what it adds to the log odds of a win.
_TRADES = {"Data Centres": 1.3, "Foods": 0.7, "Ventilation": 0.3, "Plastics": -0.3, "Logistics": -0.8, "Retail": -1.4}
_SOURCES = {"Referral": 1.6, "Quote request": 0.9, "Trade fair": 0.0, "Website": -0.4, "Bought list": -1.8}
_DECIDED, _OPEN = 360, 48

# The open leads with a story: their status, priority, hours since the last contact, and what else is known.
_STORIES: tuple[tuple[str, str, int | None, Row], ...] = (
    ("Hot", "High", 98, {"notes": "Has a rival's quote. We can go 6% lower if we must."}),
    ("Needs follow-up", "Medium", 150, {}),
    ("Contacted", "High", 20, {}),
    ("New", "Medium", None, {}),
    ("Contacted", "Medium", 30, {}),
    ("Contacted", "Low", 400, {"opted_out": "yes"}),
    ("New", "Medium", None, {}),
    ("Contacted", "Medium", 26, {}),
)
# Each chat's lead among those, how many hours ago it began, and its turns.
_CHATS = (
    (
        2,
        5,
        """customer: I need the sound level of the 630 roof fan at half speed.
        bot: Our roof fans come in eight sizes. Would you like the brochure?
        customer: That is not what I asked. I need the sound level of the 630 roof fan at half speed.
        bot: Sorry, I didn't understand. Could you rephrase that?
        customer: This is frustrating, our tender closes on Friday. Can I speak to a real person?""",
    ),
    (
        3,
        9,
        """customer: Are your axial fans certified for a paint booth?
        bot: Sorry, I don't have that information.
        customer: Are the axial fans certified for a paint booth or not?
        bot: Sorry, I didn't understand. Would you like the brochure?
        customer: Never mind. I will try another supplier.
        bot: Thank you for visiting.""",
    ),
    (
        4,
        31,
        """customer: Do you deliver to sites in Belgium?
        bot: Sorry, I can't answer that.
        customer: Can I talk to someone?
        staff: We do, usually within three weeks. Shall I send you prices?
        customer: Perfect, thank you.""",
    ),
    (
        6,
        3,
        """customer: What is the lead time for six plug fans, size 450?
        bot: Plug fans usually ship in three to four weeks.
        customer: Could you do it in two if we collect them?""",
    ),
    (
        7,
        50,
        """customer: Where can I find drawings of the heat recovery units?
        bot: They are on each product's page, under Downloads.
        customer: Great, found them. Thanks!
        bot: You are welcome.""",
    ),
)


def lead_rows(now: datetime) -> list[Row]:
    """The open leads, a contact at each customer, and the decided leads that the scores are learned from."""
    random = Random(SEED)
    firms = random.sample(list(product(_STEMS.split(), _ENDINGS.split(), _TRADES)), _OPEN + _DECIDED)
    rows = []
    for number, (stem, ending, trade) in enumerate(firms):
        source, staff = random.choice(list(_SOURCES)), 5 * round(random.lognormvariate(2.6, 0.9) + 1)
        row = _contact(random, number, f"{stem}{ending} {trade}")
        row |= {"source": source, "Industry": trade, "Employees": str(staff)}
        if number < len(_STORIES):
            status, priority, hours, more = _STORIES[number]
            row |= {"source": "Quote request" if number < 2 else "Website", "status": status, "priority": priority}
            row |= {"last_contact": _ago(now, hours), **more}
        elif number < _OPEN:
            hours = random.choice([None, random.randrange(60, 1500)])
            row |= {"status": "Contacted" if hours else "New", "last_contact": _ago(now, hours)}
        else:
            odds = math.exp(_TRADES[trade] + _SOURCES[source] + 0.6 * math.log(staff / 70) - 1.1)
            status = "Won" if random.random() < odds / (1 + odds) else "Lost"
            row |= {"status": status, "last_contact": _ago(now, random.randrange(1500, 15_000))}
        rows.append(row)
    for company in CUSTOMERS:
        known = {name: rows[len(rows) % _OPEN][name] for name in ("source", "Employees")}
        contacted = _ago(now, random.randrange(100, 900))
        rows.append(_contact(random, len(rows), company) | known | {"status": "Customer", "last_contact": contacted})
    return rows


def conversation_rows(now: datetime) -> list[Row]:
    rows: list[Row] = []
    for number, (lead, hours, turns) in enumerate(_CHATS):
        for minute, turn in enumerate(turns.splitlines()):
            role, text = turn.strip().split(": ", 1)
            said = {"role": role, "text": text, "time": _ago(now, hours - minute / 60)}
            rows.append({"conversation": f"web-{2041 + number}", "lead": _id(lead), **said})
    return rows


def _contact(random: Random, number: int, company: str) -> Row:
    given, family = random.choice(_GIVEN_NAMES.split()), random.choice(_FAMILY_NAMES.split())
    address = f"{given}@{company.replace(' ', '-')}.example".lower()
    return {"id": _id(number), "name": f"{given} {family}", "email": address, "company": company}


def _id(number: int) -> str:
    return f"SAMPLE-{1001 + number}"


def _ago(now: datetime, hours: float | None) -> str | None:
    return None if hours is None else (now - timedelta(hours=hours)).isoformat(timespec="seconds")
