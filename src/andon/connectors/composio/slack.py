"""Posts to the one channel in the settings. A message ends with its key, by which it is looked up."""

from html import escape
from typing import ClassVar

from andon.base.errors import AndonError
from andon.base.settings import SETTINGS_FILE
from andon.connectors.composio.app import App
from andon.connectors.composio.client import understood
from andon.ledger.connector import Answer, Done
from andon.ledger.records import Action

_SEND, _HISTORY = "SLACK_SEND_MESSAGE", "SLACK_FETCH_CONVERSATION_HISTORY"
_MOST_PAGES = 20


class Slack(App):
    title = "Slack"
    tools: ClassVar = {_SEND: {"channel", "markdown_text"}, _HISTORY: {"channel", "oldest", "cursor"}}

    @property
    def destination(self) -> str:
        channel = self.client.settings.slack_channel
        return f"{channel} in {super().destination}" if channel else ""

    def require_ready(self) -> None:
        if not self.client.settings.slack_channel:
            raise AndonError(f"Set slack_channel under [composio] in {SETTINGS_FILE}.", code="not_set_up")
        super().require_ready()

    def carry_out(self, action: Action) -> Done:
        # Escaped, or <!channel> in a lead's name would call everyone.
        text = f"{escape(action.effect.payload['text'], quote=False)}\n\n{_mark(action)}"
        data = self.client.execute(_SEND, {"channel": self.client.settings.slack_channel, "markdown_text": text})
        posted = data.get("message")
        stamp = data.get("ts") or (posted.get("ts") if isinstance(posted, dict) else None)
        return Done(str(stamp) if stamp else None)

    def look_up(self, action: Action) -> Answer | None:
        arguments = {
            "channel": self.client.settings.slack_channel,
            "oldest": f"{self.earliest(action).timestamp():.0f}",
        }
        for _ in range(_MOST_PAGES):
            data = self.client.execute(_HISTORY, arguments)
            with understood(_HISTORY):
                for message in data.get("messages") or ():
                    if _mark(action) in (message.get("text") or ""):
                        return Done(message["ts"])
                arguments["cursor"] = (data.get("response_metadata") or {}).get("next_cursor")
            if not arguments["cursor"]:
                break
        return None


def _mark(action: Action) -> str:
    return f"(Andon {action.id})"
