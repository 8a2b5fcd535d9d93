"""Frappe's REST API, in its first version, which every site has."""

import html
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any
from urllib.parse import quote

from andon.connectors.erp.settings import ErpSettings
from andon.connectors.erp.system import Api, Where, chosen, grouped
from andon.connectors.erp.wire import Wire
from andon.desks.supply.plant.layouts.live import Record

_REFUSED = (403, 404, 409, 417)
_NO_COLUMN = re.compile(r".* Break|Table.*|HTML|Button|Image|Fold|Heading")


class FrappeApi(Api):
    key = "name"

    def __init__(self, erp: ErpSettings, wire: Wire) -> None:
        super().__init__(erp, wire)
        wire.headers |= {"Authorization": f"token {wire.secret}", "Accept": "application/json"}
        self._fields: dict[str, dict[str, Record]] = {}
        self.company = str(chosen(self.records("Company", [], []), "company", erp.company, "name")["name"])

    @cached_property
    def timezone(self) -> str | None:
        return self.call("frappe.client.get_time_zone")["message"]["time_zone"] or None

    def call(self, method: str, **arguments: object) -> Record:
        """By POST, since a list of names would not fit in an address."""
        return self._ask("POST", f"/api/method/{method}", json=arguments)

    def resource(self, verb: str, *path: str, body: Record | None = None) -> Record:
        address = "/".join(quote(part, safe="") for part in path)
        return dict(self._ask(verb, f"/api/resource/{address}", json=body)["data"])

    def page(self, model: str, where: Where, fields: Sequence[str], size: int) -> list[Record]:
        # A list of child rows must name the doctype that they belong to.
        parent = next(({"parent": value} for field, _, value in where if field == "parenttype"), {})
        asked = {"doctype": model, "filters": where, "fields": fields, "limit_page_length": size, **parent}
        return list(self.call("frappe.client.get_list", order_by="name asc", **asked).get("message", ()))

    def fields(self, doctype: str) -> dict[str, Record]:
        if doctype not in self._fields:
            for each in self.call("frappe.desk.form.load.getdoctype", doctype=doctype)["docs"]:
                self._fields[each["name"]] = {field["fieldname"]: field for field in each["fields"]}
        return self._fields[doctype]

    def columns(self, doctype: str) -> list[str]:
        fields = self.fields(doctype).items()
        return [name for name, e in fields if not (e.get("is_virtual") or _NO_COLUMN.fullmatch(e["fieldtype"]))]

    def ours(self, doctype: str, where: Where, fields: Sequence[str]) -> list[Record]:
        return self._of_company(self.records(doctype, where, [*fields, *self._company_field(doctype)]))

    def add_rows(self, doctype: str, records: Sequence[Record], child: str, fields: Sequence[str]) -> None:
        table, names = self.fields(doctype)[child]["options"], [each["name"] for each in records]
        where = ["parenttype", "=", doctype], ["parentfield", "=", child]
        rows = self.among(table, "parent", names, ["idx", *fields, *self._company_field(table)], *where)
        by_owner = grouped(sorted(self._of_company(rows), key=lambda row: row["idx"]), lambda row: row["parent"])
        for record in records:
            record[child] = by_owner[record["name"]]

    def _company_field(self, doctype: str) -> list[str]:
        return ["company"] * ("company" in self.fields(doctype))

    def _of_company(self, records: Sequence[Record]) -> list[Record]:
        """The company's own, and those that all companies share."""
        return [each for each in records if each.get("company") in (None, "", self.company)]

    def _ask(self, verb: str, path: str, **content: Any) -> Record:
        status, reply = self.wire.ask(verb, path, **content)
        if not isinstance(reply, dict):
            raise self.wire.failure(status)
        if status == 200:
            return reply
        if status in _REFUSED and "exc_type" in reply:
            raise self.wire.refusal(_said(reply))
        raise self.wire.failure(status, reply.get("exc_type"))


def _said(reply: Record) -> str:
    """Frappe's messages are HTML, in JSON, in JSON."""
    with suppress(LookupError, TypeError, ValueError):
        text = " ".join(json.loads(each)["message"] for each in json.loads(reply["_server_messages"]))
        return html.unescape(re.sub(r"<[^<>]*>", "", text))
    return str(reply.get("_error_message") or reply["exc_type"])
