"""A stand-in for Composio's HTTP API, with a Gmail, a Slack, a HubSpot and a Google Sheet behind it."""

import json
import re
import threading
from contextlib import contextmanager
from datetime import UTC, datetime
from urllib.parse import urlsplit

from tests.servers import QuietHandler, http_server

KEY = "ak_not_a_real_key"
SILENCE = "silence"
_PAGE = 2  # whatever is asked for, so that paging is always tried


class FakeComposio:
    """`answers` replaces a tool's reply by a status and a body, or by SILENCE after the work is done."""

    def __init__(self):
        self.calls, self.answers = [], {}
        self.mails, self.posts, self.contacts, self.cells = [], [], [], []
        self.schemas = {
            "GMAIL_SEND_EMAIL": "recipient_email subject body is_html cc bcc",
            "GMAIL_FETCH_EMAILS": "query max_results page_token label_ids include_payload verbose",
            "SLACK_SEND_MESSAGE": "channel markdown_text thread_ts",
            "SLACK_FETCH_CONVERSATION_HISTORY": "channel oldest latest cursor",
            "HUBSPOT_SEARCH_CONTACTS_BY_CRITERIA": "filterGroups properties sorts limit after query",
            "HUBSPOT_CREATE_CONTACT": "properties",
            "HUBSPOT_UPDATE_CONTACT": "contactId properties",
            "GOOGLESHEETS_BATCH_GET": "spreadsheet_id ranges",
        }
        self.closing = threading.Event()

    @contextmanager
    def serving(self):
        with http_server(_Handler, fake=self) as server:
            self.url = server.url
            try:
                yield self
            finally:
                self.closing.set()

    def bodies(self, tool):
        return [body for name, body in self.calls if name == tool]

    def add_mail(self, sender, to, subject, text, label="INBOX", **headers):
        self.mails.append(
            {
                "messageId": f"m{len(self.mails)}",
                "messageTimestamp": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
                "sender": sender,
                "to": to,
                "subject": subject,
                "messageText": text,
                "labelIds": [label],
                "payload": {"headers": [{"name": k.replace("_", "-"), "value": v} for k, v in headers.items()]},
            }
        )
        return self.mails[-1]

    def gmail_send_email(self, recipient_email, subject, body, is_html):
        return {"id": self.add_mail("me@example.com", recipient_email, subject, body, "SENT")["messageId"]}

    def gmail_fetch_emails(self, query, page_token=0, **rest):
        after = datetime.fromtimestamp(int(re.search(r"after:(\d+)", query)[1]), UTC)
        found = [each for each in reversed(self.mails) if datetime.fromisoformat(each["messageTimestamp"]) > after]
        end = int(page_token) + _PAGE
        return {"messages": found[end - _PAGE : end], "nextPageToken": str(end) * (end < len(found))} if found else {}

    def slack_send_message(self, channel, markdown_text):
        self.posts.append({"channel": channel, "text": markdown_text, "ts": f"17.{len(self.posts)}"})
        return {"channel": channel, "message": self.posts[-1]}

    def slack_fetch_conversation_history(self, channel, **rest):
        return {"messages": [each for each in self.posts if each["channel"] == channel]}

    def hubspot_search_contacts_by_criteria(self, properties, **rest):
        (rule,) = rest["filterGroups"][0]["filters"]
        found = [
            {"id": str(id), "properties": {name: each.get(name) for name in properties}}
            for id, each in enumerate(self.contacts, 1)
            if (id > int(rule["value"]) if rule["operator"] == "GT" else each[rule["propertyName"]] == rule["value"])
        ]
        return {"total": len(found), "results": found[:_PAGE]}

    def hubspot_create_contact(self, properties=None, **flat):
        self.contacts.append(properties or flat)
        return {"id": str(len(self.contacts))}

    def hubspot_update_contact(self, properties, **rest):
        self.contacts[int(rest["contactId"]) - 1].update(properties)
        return {"id": rest["contactId"]}

    def googlesheets_batch_get(self, spreadsheet_id, ranges):
        first, last = map(int, re.search(r"A(\d+):ZZ(\d+)$", ranges[0]).groups())
        rows = self.cells[first - 1 : last]
        return {"valueRanges": [{"values": rows} if rows else {}]}


class _Handler(QuietHandler):
    def do_GET(self):
        names = self.server.fake.schemas[urlsplit(self.path).path.removeprefix("/api/v3.1/tools/")].split()
        self._answer(200, {"input_parameters": {"properties": {name: {} for name in names}}})

    def do_POST(self):
        fake, tool = self.server.fake, self.path.removeprefix("/api/v3.1/tools/execute/")
        body = json.loads(self.read_body())
        fake.calls.append((tool, body))
        answer = fake.answers.get(tool)
        if tool not in fake.schemas:
            answer = 404, {"error": {"message": "Tool not found"}}
        elif not (body["user_id"] and body["version"] and set(body["arguments"]) <= set(fake.schemas[tool].split())):
            answer = 400, {"error": {"message": "Validation error"}}
        if answer in (None, SILENCE) and self.headers["x-api-key"] == KEY:
            data = getattr(fake, tool.lower())(**body["arguments"])
            if answer == SILENCE:
                return fake.closing.wait()
            answer = 200, {"data": data, "error": None, "successful": True, "log_id": "log_1"}
        return self._answer(*answer or (401, {}))

    def _answer(self, status, body):
        if self.headers["x-api-key"] != KEY:
            status, body = 401, {"error": {"message": f"Invalid API key: {self.headers['x-api-key']}"}}
        self.send_response(status)
        self.send_header("Location", self.path)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())
