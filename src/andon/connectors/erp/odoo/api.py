"""Odoo's two transports behind one `call`: JSON-2 from version 19, and JSON-RPC for a user's name and key."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from andon.connectors.erp.settings import ErpSettings
from andon.connectors.erp.system import Api, Where, chosen
from andon.connectors.erp.wire import Wire
from andon.desks.supply.plant.layouts.live import Record

_REFUSED = (403, 404, 409, 422)


class OdooApi(Api):
    def __init__(self, erp: ErpSettings, wire: Wire) -> None:
        super().__init__(erp, wire)
        self._fields: dict[str, dict[str, Record]] = {}
        # An archived product may still be on a bill or an order. The layout knows the English words best.
        self._context: Record = {"active_test": False, "lang": "en_US"}
        if erp.user:
            self._user = self._json_rpc("common", "authenticate", erp.database, erp.user, wire.secret, {})
            if not self._user:
                raise wire.failure(401)
        else:
            wire.headers["Authorization"] = f"bearer {wire.secret}"
            wire.headers |= {"X-Odoo-Database": erp.database} if erp.database else {}
        self._context["allowed_company_ids"] = [self.company["id"]]

    @cached_property
    def company(self) -> Record:
        fields = self.having("res.company", "name", "resource_calendar_id")
        companies = self.records("res.company", self.unarchived("res.company"), fields)
        return chosen(companies, "company", self.erp.company, "name")

    def call(self, model: str, method: str, ids: Sequence[int | str] | None = None, **named: Any) -> Any:
        named["context"] = self._context
        if self.erp.user:
            # This transport takes the ids, or what is to be created, by position alone.
            first = [named.pop("vals_list")] if method == "create" else [] if ids is None else [ids]
            who = self.erp.database, self._user, self.wire.secret
            return self._json_rpc("object", "execute_kw", *who, model, method, first, named)
        status, reply = self.wire.ask("POST", f"/json/2/{model}/{method}", json=named | ({"ids": ids} if ids else {}))
        if status == 200:
            return reply
        said = reply.get("message") if isinstance(reply, dict) else None
        if said and status in _REFUSED:
            raise self.wire.refusal(said, absent=status == 404)
        raise self.wire.failure(status, said or (status == 404 and "Odoo 18 and earlier need erp.user"))

    def page(self, model: str, where: Where, fields: Sequence[str], size: int) -> list[Record]:
        return list(self.call(model, "search_read", domain=where, fields=fields, limit=size, order="id"))

    def fields(self, model: str) -> dict[str, Record]:
        """Those that this version has and this user may see."""
        if model not in self._fields:
            attributes = ["type", "relation", "relation_field", "selection"]
            self._fields[model] = self.call(model, "fields_get", attributes=attributes)
        return self._fields[model]

    def having(self, model: str, *names: str) -> list[str]:
        return [name for name in names if name in self.fields(model)]

    def unarchived(self, model: str) -> Where:
        return [["active", "=", True]] * ("active" in self.fields(model))

    def ours(self, model: str) -> Where:
        """The company's own, and those that all companies share."""
        return [["company_id", "in", [self.company["id"], False]]] if "company_id" in self.fields(model) else []

    def may(self, operation: str, model: str) -> bool:
        if self.erp.user:
            return bool(self.call(model, "check_access_rights", operation=operation, raise_exception=False))
        return bool(self.call(model, "has_access", [], operation=operation))

    def _json_rpc(self, service: str, method: str, *args: object) -> Any:
        params = {"service": service, "method": method, "args": args}
        status, reply = self.wire.ask("POST", "/jsonrpc", json={"jsonrpc": "2.0", "method": "call", "params": params})
        if status != 200 or not isinstance(reply, dict):
            raise self.wire.failure(status)
        if "error" not in reply:
            return reply.get("result")
        error = reply["error"]["data"]
        if error["name"] == "odoo.exceptions.AccessDenied":
            raise self.wire.failure(401)
        if error["name"].startswith("odoo.exceptions."):
            raise self.wire.refusal(error["message"], absent=error["message"].endswith("doesn't exist"))
        raise self.wire.failure(status, error["message"])
