"""A language model, as the desks see it: one prompt in, text out, and no tools."""

import json
import re
from collections.abc import Mapping
from contextvars import copy_context
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, Protocol

from andon.base.encoding import from_json
from andon.base.errors import AndonError

_FENCE = re.compile(r"^\s*```(json)?|```\s*$")


class ModelError(AndonError):
    """The model gave no answer. The text may be stored and shown, so it holds no key and no provider's reply."""

    code = "model_unavailable"


@dataclass(frozen=True, slots=True)
class Prompt:
    purpose: str  # letters and underscores, such as "evidence_review"
    instructions: str  # ours alone
    data: str  # JSON, which may hold users' text
    schema: Mapping[str, Any] | None = None  # of the JSON answer; the caller still checks what comes back
    timeout_seconds: float = 60

    @property
    def messages(self) -> list[dict[str, str]]:
        """Endpoints differ in which `response_format` they refuse. Every one takes a schema in the instructions."""
        form = f"\n\nThe answer must match this JSON Schema:\n{json.dumps(self.schema)}" if self.schema else ""
        return [{"role": "system", "content": self.instructions + form}, {"role": "user", "content": self.data}]


class Model(Protocol):
    @property
    def name(self) -> str: ...

    def complete(self, prompt: Prompt) -> str:
        """The answer exactly as the model wrote it. Raises `ModelError`, or `TimeoutError`."""


def ask(model: Model, prompt: Prompt) -> str:
    """Waits no longer than the prompt allows, whatever the model does. An answer that comes later is dropped."""
    answers: SimpleQueue[str | Exception] = SimpleQueue()

    def complete() -> None:
        try:
            answers.put(model.complete(prompt))
        except Exception as error:
            answers.put(error)

    # A host keeps its current profile in context variables.
    Thread(target=copy_context().run, args=(complete,), name="andon-model", daemon=True).start()
    try:
        answer = answers.get(timeout=prompt.timeout_seconds)
    except Empty:
        answer = TimeoutError()
    match answer:
        case str():
            return answer
        case ModelError():
            raise answer
        case TimeoutError():
            raise ModelError(f"The model did not answer in {prompt.timeout_seconds:g} seconds.", code="model_timeout")
        case _:
            raise ModelError(f"The model gave no text ({type(answer).__name__}).")


def json_in(answer: str) -> Any:
    """Models often put it in a code fence. Raises ValueError."""
    return from_json(_FENCE.sub("", answer))
