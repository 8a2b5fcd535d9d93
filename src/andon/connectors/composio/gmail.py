"""Sends and reads Gmail. Its tool takes no headers, so a mail is looked up by what it says."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, ClassVar

from andon.base.mail import Batch, Received
from andon.connectors.composio.app import App
from andon.connectors.composio.client import ComposioError, understood
from andon.connectors.mail.settings import mail_settings
from andon.ledger.connector import Answer, Done
from andon.ledger.records import Action

_SEND, _FETCH = "GMAIL_SEND_EMAIL", "GMAIL_FETCH_EMAILS"
_PAGE = 50
_OVERLAP = timedelta(minutes=15)  # since Gmail's search finds a message a little after it came


class Gmail(App):
    title = "Gmail"
    tools: ClassVar = {
        _SEND: {"recipient_email", "subject", "body", "is_html"},
        _FETCH: {"query", "max_results", "page_token", "include_payload", "verbose"},
    }

    @property
    def name(self) -> str:
        return self.destination

    def carry_out(self, action: Action) -> Done:
        mail = action.effect.payload
        arguments = {"recipient_email": mail["to"], "subject": mail["subject"], "body": mail["body"], "is_html": False}
        id = self.client.execute(_SEND, arguments).get("id")
        return _done(f"gmail:{id}") if id else Done()

    def look_up(self, action: Action) -> Answer | None:
        from andon.base.quoting import own_words

        mail, earliest = action.effect.payload, self.earliest(action)
        wanted = mail["subject"].split(), own_words(mail["subject"], mail["body"]).split()
        for page in self._pages(f'in:sent to:"{mail["to"]}" after:{earliest.timestamp():.0f}'):
            for found in page:
                same = (found.subject.split(), found.text.split()) == wanted and mail["to"].lower() in found.recipients
                if same and found.ours and found.at and found.at >= earliest:
                    return _done(found.id)
        return None

    def read(self, position: str | None) -> Iterator[Batch]:
        now = self.context.clock()
        first = now - timedelta(days=mail_settings(self.context.settings).days)
        since = datetime.fromisoformat(position) - _OVERLAP if position else first
        # Pages come in no order, so the position moves only after the last.
        yield from (Batch(page, None) for page in self._pages(f"after:{since.timestamp():.0f} -in:drafts -in:chats"))
        yield Batch([], now.isoformat())

    def _pages(self, query: str) -> Iterator[list[Received]]:
        arguments = {"query": query, "max_results": _PAGE, "include_payload": True, "verbose": True}
        seen = set()
        while True:
            data = self.client.execute(_FETCH, arguments)
            with understood(_FETCH):
                page = [message for each in data.get("messages") or () if (message := _received(each))]
            yield page
            if not (token := str(data.get("nextPageToken") or "")):
                return
            if token in seen:
                raise ComposioError("gave the same page of mail twice.", harmless=True)
            seen.add(token)
            arguments["page_token"] = token


def _done(id: str) -> Done:
    return Done(id, {"message": id})


def _received(found: Mapping[str, Any]) -> Received | None:
    """Puts the message together again, so that it is judged like any other."""
    from andon.connectors.mail.parsing import parse

    payload, is_sent = found.get("payload") or {}, "SENT" in (found.get("labelIds") or ())
    headers = {"from": found.get("sender"), "to": found.get("to"), "subject": found.get("subject")}
    headers |= {each["name"].lower(): each["value"] for each in payload.get("headers") or ()}
    kind = "html" if payload.get("mimeType") == "text/html" else "plain"
    headers |= {"content-type": f"text/{kind}; charset=utf-8", "content-transfer-encoding": "8bit"}
    if is_sent or "message-id" not in headers:
        headers["message-id"] = f"gmail:{found['messageId']}"  # which is all that sending tells us
    lines = [f"{name}: {' '.join(value.split())}" for name, value in headers.items() if value]
    message = parse("\n".join([*lines, "", found.get("messageText") or ""]).encode(errors="replace"), is_sent)
    at = found.get("messageTimestamp")
    return replace(message, at=datetime.fromisoformat(at).astimezone()) if message and at else message
