"""A model behind any endpoint that speaks OpenAI's chat completions."""

import json
import os
from dataclasses import dataclass, field
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

from andon.base.errors import Fault, InputError
from andon.base.loopback import is_loopback
from andon.base.models import ModelError, Prompt
from andon.base.settings import SETTINGS_FILE, Settings
from andon.connectors.replies import body_within

KEY_VARIABLE = "ANDON_MODEL_API_KEY"
_LONGEST_REPLY_BYTES = 1_000_000
_CHECK_KEY = f"Check {KEY_VARIABLE}."
_ADVICE = {401: _CHECK_KEY, 403: _CHECK_KEY, 404: "Check base_url and name under [model].", 429: "Try again later."}


@dataclass(frozen=True)
class ModelSettings:
    base_url: str
    name: str
    allow_http: bool = False


@dataclass(frozen=True)
class ChatCompletions:
    name: str
    base_url: str
    key: str | None = field(default=None, repr=False)

    def complete(self, prompt: Prompt) -> str:
        import httpx

        try:
            body = self._post({"model": self.name, "messages": prompt.messages}, prompt.timeout_seconds)
        except httpx.TimeoutException:
            raise TimeoutError from None
        except httpx.HTTPError as error:
            raise ModelError(f"The model's endpoint cannot be reached ({type(error).__name__}).") from None
        try:
            text = json.loads(body)["choices"][0]["message"]["content"]
        except (ValueError, LookupError, TypeError, RecursionError):
            text = None
        if not isinstance(text, str):
            raise ModelError("The model's endpoint did not answer with a chat completion that holds text.")
        return text

    def _post(self, request: dict[str, Any], seconds: float) -> bytes:
        import httpx

        deadline = monotonic() + seconds
        with httpx.stream(
            "POST",
            f"{self.base_url.rstrip('/')}/chat/completions",
            json=request,
            headers={"authorization": f"Bearer {self.key}"} if self.key else None,
            timeout=seconds,
            trust_env=not _is_local(self.base_url),  # what is meant for this machine never goes to a proxy
        ) as response:
            if (status := response.status_code) != httpx.codes.OK:
                raise ModelError(f"The model's endpoint answered {status}. {_ADVICE.get(status, '')}".strip())
            body = body_within(response, _LONGEST_REPLY_BYTES, deadline)
        if body is None:
            raise TimeoutError if monotonic() > deadline else ModelError("The model's answer is over 1 MB.")
        return body


def from_settings(settings: Settings) -> ChatCompletions | None:
    if "model" not in settings.sections:
        return None
    chosen = settings.section("model", ModelSettings)
    try:
        address = urlsplit(chosen.base_url)
        usable = address.scheme in ("http", "https") and address.hostname and address.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise InputError([Fault("model.base_url must look like https://HOST/v1", SETTINGS_FILE)], code="bad_settings")
    if address.scheme == "http" and not (chosen.allow_http or _is_local(chosen.base_url)):
        fix = "Use https, or on a network that you trust set allow_http = true."
        problem = "model.base_url would send the plant's data unencrypted"
        raise InputError([Fault(problem, SETTINGS_FILE, fix=fix)], code="bad_settings")
    return ChatCompletions(chosen.name, chosen.base_url, os.environ.get(KEY_VARIABLE, "").strip() or None)


def _is_local(url: str) -> bool:
    return is_loopback(urlsplit(url).hostname)
