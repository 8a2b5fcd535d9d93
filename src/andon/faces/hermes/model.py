"""The model that the user has set up in Hermes, asked once and offered no tools."""

from typing import Any

from andon.base.models import ModelError, Prompt


class HostModel:
    name = "hermes"

    def __init__(self, ctx: Any) -> None:
        self._ctx = ctx

    def complete(self, prompt: Prompt) -> str:
        # `complete_structured` would judge the answer by looser rules than ours, and hide the text when it fails.
        try:
            answer = self._ctx.llm.complete(prompt.messages, timeout=prompt.timeout_seconds, purpose=prompt.purpose)
        except TimeoutError:
            raise
        except Exception as error:
            raise ModelError(f"Hermes's model gave no answer ({type(error).__name__}).") from None
        self.name = str(answer.model or self.name)
        return str(answer.text)
