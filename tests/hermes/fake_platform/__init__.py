"""A chat platform for Hermes's real gateway. It reads messages from a folder and writes the replies to a file."""

import asyncio
import json
import os
from pathlib import Path

from gateway.config import Platform
from gateway.platforms.base import BasePlatformAdapter, MessageEvent, SendResult


class FakeChat(BasePlatformAdapter):
    def __init__(self, config):
        super().__init__(config, Platform("fakechat"))
        self.folder = Path(os.environ["FAKECHAT_FOLDER"])

    async def connect(self, *, is_reconnect=False):
        self.listening = asyncio.create_task(self.listen())
        self._mark_connected()
        return True

    async def disconnect(self):
        self.listening.cancel()

    async def listen(self):
        while True:
            for path in sorted(self.folder.glob("*.message")):
                message = json.loads(path.read_text())
                path.unlink()
                source = self.build_source(chat_id=path.stem, **message["from"])
                await self.handle_message(MessageEvent(text=message["text"], source=source, message_id=path.stem))
            await asyncio.sleep(0.02)

    async def send(self, chat_id, content, reply_to=None, metadata=None):
        (self.folder / "writing").write_text(content)
        (self.folder / "writing").rename(self.folder / f"{chat_id}.reply")
        return SendResult(success=True, message_id="1")

    async def get_chat_info(self, chat_id):
        return {"name": chat_id, "type": "dm"}


def register(ctx):
    variables = {"allowed_users_env": "FAKECHAT_ALLOWED_USERS", "cron_deliver_env_var": "FAKECHAT_HOME_CHANNEL"}
    ctx.register_platform("fakechat", "Fake chat", FakeChat, lambda: True, **variables)
