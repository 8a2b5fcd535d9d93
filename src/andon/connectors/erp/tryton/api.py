"""Tryton's JSON-RPC, with its tagged values."""

import json
from base64 import b64encode
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any
from urllib.parse import quote

from andon.connectors.erp.settings import ErpSettings
from andon.connectors.erp.system import Api, Where, chosen
from andon.connectors.erp.wire import Wire
from andon.desks.supply.plant.layouts.live import Record

_REFUSALS = ("UserError", "UserWarning", "ConcurrencyException")


class TrytonApi(Api):
    def __init__(self, erp: ErpSettings, wire: Wire) -> None:
        super().__init__(erp, wire)
        wire.headers["Content-Type"] = "application/json"
        user, token, *_ = self._rpc("common.db.login", [erp.user, {"password": wire.secret}])
        wire.headers["Authorization"] = "Session " + b64encode(f"{erp.user}:{user}:{token}".encode()).decode()
        # An archived product may still be on a bill or an order. Units are known by their English names.
        self.context: Record = {"active_test": False, "language": "en"}
        self.context["company"] = self.company["id"]

    @cached_property
    def company(self) -> Record:
        fields = ["rec_name", "currency.code", "currency.rate", "timezone"]
        return chosen(self.records("company.company", [], fields), "company", self.erp.company, "rec_name")

    def call(self, model: str, method: str, *arguments: object, **context: object) -> Any:
        return self._rpc(f"model.{model}.{method}", [*arguments, self.context | context])

    def page(self, model: str, where: Where, fields: Sequence[str], size: int) -> list[Record]:
        return list(self.call(model, "search_read", where, 0, size, [["id", "ASC"]], fields))

    def sign_out(self) -> None:
        self._rpc("common.db.logout", [])

    def _rpc(self, method: str, params: Sequence[object]) -> Any:
        body = json.dumps({"id": 1, "method": method, "params": params}, default=_tagged)
        status, reply = self.wire.ask(
            "POST", f"/{quote(self.erp.database, safe='')}/rpc/", hook=_untagged, content=body
        )
        if status != 200 or not isinstance(reply, dict):
            raise self.wire.failure(status)
        if "error" not in reply:
            return reply["result"]
        kind, details = reply["error"][:2]
        if kind in _REFUSALS:
            raise self.wire.refusal(details if isinstance(details, str) else details[kind == "UserWarning"])
        raise self.wire.failure(status, kind)


def at(record: Record | None, path: str) -> Any:
    """Asking for `party.name` gives it under the key `party.`."""
    *links, field = path.split(".")
    for link in links:
        record = record and record[f"{link}."]
    return record and record[field]


def item_of(record: Record, link: str = "product.") -> str:
    """A product goes by its code, or by its name where it has none."""
    return str(at(record, f"{link}code") or at(record, f"{link}name") or "")


def _tagged(value: object) -> Record:
    if isinstance(value, Decimal):
        return {"__class__": "Decimal", "decimal": str(value)}
    assert isinstance(value, date)
    day = {"year": value.year, "month": value.month, "day": value.day}
    if isinstance(value, datetime):
        return {"__class__": "datetime", **day, **dict.fromkeys(("hour", "minute", "second", "microsecond"), 0)}
    return {"__class__": "date", **day}


def _untagged(value: Record) -> object:
    match value.get("__class__"):
        case "Decimal":
            return Decimal(value["decimal"])
        case "date":
            return date(value["year"], value["month"], value["day"])
        case "timedelta":
            return timedelta(seconds=value["seconds"])
    return value
