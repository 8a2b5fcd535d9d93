"""The feeds that the settings declare. An address never comes from anywhere else."""

import os
import re
from dataclasses import dataclass, field, replace
from typing import Literal
from urllib.parse import urlsplit

from andon.base.errors import Fault, InputError, NotFoundError
from andon.base.settings import SETTINGS_FILE, Settings
from andon.desks.fleet.logs.events import STATES
from andon.ledger.context import Context

URL_VARIABLE = "IIOT_FLEET_URL"
API = "api"  # the type of the fleet API's feeds, and the name of the one that the variable declares
DEMO = "demo"
READER = "machine_feed"
_SCHEMES = {API: ("http", "https"), "mtconnect": ("http", "https"), "mqtt": ("mqtt", "mqtts")}
_NAME = r"[a-z][a-z0-9_-]{0,39}"
_TAKEN = (DEMO, "stored", "logs")


@dataclass(frozen=True)
class Topic:
    topic: str  # a filter, in which {machine} stands for the level that names the machine
    machine: str = ""
    fields: dict[str, str] = field(default_factory=dict)  # each of our names, and its path in the payload


@dataclass(frozen=True)
class Feed:
    type: Literal["api", "mqtt", "mtconnect"]
    url: str
    name: str = ""
    poll_seconds: float = 10
    states: dict[str, str] = field(default_factory=dict)  # the machines' word, and the state's
    machines: dict[str, str] = field(default_factory=dict)  # the source's name for a machine, and ours
    telemetry: dict[str, str] = field(default_factory=dict)  # MTConnect: our name, and the data item's
    topics: tuple[Topic, ...] = ()
    protocol: Literal["5", "3.1.1"] = "5"
    username: str = ""
    allow_plain_password: bool = False
    ca_file: str = ""

    @property
    def password_variable(self) -> str:
        return f"ANDON_FEED_{self.name.upper().replace('-', '_')}_PASSWORD"


def declared(context: Context) -> dict[str, Feed]:
    found = _in_settings(context.settings) if context.settings.sections.get("feeds") else {}
    if url := os.environ.get(URL_VARIABLE, "").strip():
        found[API] = Feed("api", url)
    found = {name: replace(feed, name=name) for name, feed in found.items()}
    faults = [
        Fault(problem, URL_VARIABLE if url and name == API else SETTINGS_FILE)
        for name, feed in found.items()
        for problem in _problems(feed)
    ]
    if faults:
        raise InputError(faults, code="bad_settings")
    return found


def named(context: Context, name: str) -> Feed:
    if name == DEMO:
        return Feed("api", "http://sample.invalid", DEMO)
    feeds = declared(context)
    if name not in feeds:
        advice = f"There are: {', '.join(feeds)}." if feeds else f"Declare one under [feeds.NAME] in {SETTINGS_FILE}."
        raise NotFoundError(f"There is no feed {name!r}. {advice}")
    return feeds[name]


def _in_settings(settings: Settings) -> dict[str, Feed]:
    return settings.section("feeds", dict[str, Feed])


def _problems(feed: Feed) -> list[str]:
    schemes, key = _SCHEMES[feed.type], f"feeds.{feed.name}"
    try:
        address = urlsplit(feed.url)
        usable = address.scheme in schemes and address.hostname and address.port != 0 and "@" not in address.netloc
    except ValueError:
        usable = False
    channels = [*feed.telemetry, *(name for topic in feed.topics for name in topic.fields)]
    sound = {
        f"{key}: a feed's name is lower-case letters, digits, - and _, and none of {', '.join(_TAKEN)}": (
            re.fullmatch(_NAME, feed.name) and feed.name not in _TAKEN
        ),
        f"{key}.url must look like {schemes[0]}://HOST:PORT, with no password in it": usable,
        f"{key}.poll_seconds must be from 1 to 60": 1 <= feed.poll_seconds <= 60,
        f"{key}.states may only give {', '.join(STATES)}": set(feed.states.values()) <= STATES.keys(),
        f"{key} needs [[{key}.topics]] if its type is mqtt, and otherwise has none": (
            bool(feed.topics) == (feed.type == "mqtt")
        ),
        f"{key}: the name of a field is lower-case letters, digits and _": all(
            re.fullmatch(_NAME, c) for c in channels
        ),
    }
    for topic in feed.topics:
        levels = re.sub(r"(^|/)#$", "", topic.topic).replace("{machine}", "+").split("/")
        is_filter = topic.topic and all(level == "+" or not re.search(r"[+#{}\0]", level) for level in levels)
        sound[f"{key}.topics: {topic.topic!r} is not a topic filter, such as plant/{{machine}}/state"] = is_filter
    return [problem for problem, holds in sound.items() if not holds]
