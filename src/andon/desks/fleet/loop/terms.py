"""What actions cost, and which of them a source can carry out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

from andon.base.errors import Fault, InputError
from andon.base.money import Money
from andon.base.settings import SETTINGS_FILE, Settings
from andon.desks.fleet.evaluating.options import SPEED_PERCENT, Price, Terms

_ON_A_MACHINE: dict[str, tuple[str, dict[str, Any]]] = {
    "resolve": ("resolve-fault", {}),
    "service": ("maintenance", {"action": "full_service"}),
    "speed": ("speed", {"percent": SPEED_PERCENT}),
    "resequence": ("resequence", {}),
    "operator": ("operator", {}),
}
_LARGEST = 10**12


@dataclass(frozen=True)
class ActionSettings:
    cost: float | None = None
    minutes: float | None = None


@dataclass(frozen=True)
class FleetSettings:
    unit_value: float | None = None
    actions: dict[Literal["resolve", "service", "release", "speed", "resequence", "operator"], ActionSettings] = field(
        default_factory=dict
    )


class Command(NamedTuple):
    path: str
    body: Mapping[str, Any]


def terms_of(settings: Settings, snapshot: Mapping[str, Any], currency: str) -> Terms:
    """The settings beat the source's own price list."""
    own = settings.section("fleet", FleetSettings) if "fleet" in settings.sections else FleetSettings()
    given = [own.unit_value, *(value for each in own.actions.values() for value in (each.cost, each.minutes))]
    if any(value is not None and _amount(value) is None for value in given):
        raise InputError([Fault(f"Each number under [fleet] must be from 0 to {_LARGEST:,}", SETTINGS_FILE)])
    prices = {}
    for kind, listed in _object(snapshot.get("actions")).items():
        cost = _amount(_object(listed).get("cost_minor"))
        prices[kind] = Price(None if cost is None else round(cost), _amount(_object(listed).get("minutes")))
    for kind, each in own.actions.items():
        listed = prices.get(kind, Price())
        cost = listed.cost_minor if each.cost is None else Money.of(each.cost, currency).minor
        prices[kind] = Price(cost, listed.minutes if each.minutes is None else each.minutes)
    if own.unit_value is None:
        return Terms(prices, _amount(snapshot.get("unit_value_minor")))
    return Terms(prices, own.unit_value * Money.of(1, currency).minor)


def command_for(kind: str, machine: str | None, parameters: Mapping[str, Any]) -> Command:
    if kind == "release":
        return Command("/api/fleet/intake/release", parameters)
    verb, body = _ON_A_MACHINE[kind]
    return Command(f"/api/fleet/machines/{quote(machine or '', safe='')}/{verb}", body)


def served(snapshot: Mapping[str, Any]) -> dict[str, Mapping[str, Any]]:
    """The machines of a fleet API's reply, by id."""
    return {str(each.get("id")): each for each in _objects(snapshot.get("machines"))}


def products(snapshot: Mapping[str, Any]) -> dict[str, str | None]:
    """Those that can be released, the best stocked first, each with its line where that is known."""
    supply = _object(_object(snapshot.get("intake")).get("supply"))
    lines = {_object(each.get("intake")).get("product"): each.get("id") for each in _objects(snapshot.get("lines"))}
    return {name: lines.get(name) for name in sorted(supply, key=lambda name: -(_amount(supply[name]) or 0))}


def _amount(value: object) -> float | None:
    return value if isinstance(value, int | float) and 0 <= value <= _LARGEST else None


def _object(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def _objects(value: object) -> list[Mapping[str, Any]]:
    return list(map(_object, value)) if isinstance(value, list) else []
