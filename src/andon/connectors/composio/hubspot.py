"""Changes and lists HubSpot's contacts, which are known by their address."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from andon.base.errors import AndonError
from andon.connectors.composio.app import App
from andon.connectors.composio.client import ComposioError, understood
from andon.desks.sales.records import Contact
from andon.ledger.connector import Answer, Done
from andon.ledger.records import Action

_SEARCH, _CREATE, _UPDATE = "HUBSPOT_SEARCH_CONTACTS_BY_CRITERIA", "HUBSPOT_CREATE_CONTACT", "HUBSPOT_UPDATE_CONTACT"
_PAGE, _MOST_CONTACTS = 100, 1_000_000
# Each property that is read, with its header in HubSpot's own export, so that both ways give the same lead.
_HEADERS = {
    "hs_object_id": "Record ID",
    "firstname": "First Name",
    "lastname": "Last Name",
    "email": "Email",
    "company": "Company Name",
    "phone": "Phone Number",
    "jobtitle": "Job Title",
    "industry": "Industry",
    "hs_lead_status": "Lead Status",
    "lifecyclestage": "Lifecycle Stage",
    "hs_analytics_source": "Original Source",
    "notes_last_contacted": "Last Contacted",
    "createdate": "Create Date",
    "hs_email_optout": "Unsubscribed from all email",
}


class HubSpot(App):
    title = "HubSpot"
    tools: ClassVar = {
        _SEARCH: {"filterGroups", "properties", "sorts", "limit"},
        _UPDATE: {"contactId", "properties"},
        _CREATE: set(),  # whose schema is read as it is called
    }

    def carry_out(self, action: Action) -> Done:
        email, properties = action.effect.payload["email"], action.effect.payload["properties"]
        try:
            contact = self._contact(action)
            # Its versions differ on whether the properties are nested.
            nested = contact is None and "properties" in self.client.arguments_of(_CREATE)
        except ComposioError as error:
            error.harmless = True  # nothing has been written yet
            raise
        if contact:
            self.client.execute(_UPDATE, {"contactId": contact["hs_object_id"], "properties": properties})
            return Done(contact["hs_object_id"])
        whole = {"email": email, **properties}
        id = self.client.execute(_CREATE, {"properties": whole} if nested else whole).get("id")
        return Done(str(id) if id else None)

    def look_up(self, action: Action) -> Answer | None:
        contact, wanted = self._contact(action), action.effect.payload["properties"]
        if contact and all((contact.get(name) or "") == value for name, value in wanted.items()):
            return Done(contact["hs_object_id"])
        return None

    def contacts(self) -> Iterator[Contact]:
        """Paged by id, since HubSpot's own paging of a search stops at 10,000."""
        last = 0
        for _ in range(_MOST_CONTACTS // _PAGE):
            page = self._search("hs_object_id", "GT", str(last), list(_HEADERS))
            with understood(_SEARCH):
                highest = max((int(each["hs_object_id"] or 0) for each in page), default=last)
            if highest <= last:
                return
            yield from ({header: each.get(name) for name, header in _HEADERS.items()} for each in page)
            last = highest
        raise AndonError(f"HubSpot has over {_MOST_CONTACTS:,} contacts. Export those that you need, and import that.")

    def _contact(self, action: Action) -> Contact | None:
        wanted = action.effect.payload
        return next(iter(self._search("email", "EQ", wanted["email"].lower(), list(wanted["properties"]))), None)

    def _search(self, name: str, operator: str, value: str, properties: Sequence[str]) -> list[Contact]:
        arguments: dict[str, Any] = {
            "filterGroups": [{"filters": [{"propertyName": name, "operator": operator, "value": value}]}],
            "sorts": [{"propertyName": "hs_object_id", "direction": "ASCENDING"}],
            "properties": properties,
            "limit": _PAGE,
        }
        data = self.client.execute(_SEARCH, arguments)
        with understood(_SEARCH):
            found = [{**each["properties"], "hs_object_id": each["id"]} for each in data["results"]]
        return [{name: None if value is None else str(value) for name, value in each.items()} for each in found]
