"""Where notices go: the addresses under `[notices]`, and a webhook."""

import os
from dataclasses import asdict, dataclass
from functools import partial

from andon.base.errors import AndonError, Fault, InputError
from andon.base.loopback import is_loopback
from andon.base.mail import Outgoing, is_address
from andon.base.settings import SETTINGS_FILE
from andon.ledger.connector import Done
from andon.ledger.context import Context
from andon.ledger.notices import Channel, Notice
from andon.ledger.post import post_office

WEBHOOK_VARIABLE = "ANDON_NOTICE_WEBHOOK"  # its URL is its secret
_TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class _Settings:
    mail: tuple[str, ...] = ()


def channels(context: Context) -> dict[str, Channel]:
    addresses = context.settings.section("notices", _Settings).mail if "notices" in context.settings.sections else ()
    if faults := [Fault("is not an address", SETTINGS_FILE, value=each) for each in addresses if not is_address(each)]:
        raise InputError(faults, code="bad_settings")
    found: dict[str, Channel] = {f"mail:{each}": partial(_mail, context, each) for each in addresses}
    if url := os.environ.get(WEBHOOK_VARIABLE, "").strip():
        found["webhook"] = partial(_post, url)
    return found


def _mail(context: Context, address: str, notice: Notice) -> None:
    headers = {"Auto-Submitted": "auto-generated"}
    mail = Outgoing(key=notice.key, to=address, subject=notice.subject, body=notice.text, headers=headers)
    if not isinstance(answer := post_office(context).deliver(mail), Done):
        raise AndonError(str(answer.reason), code="notice_failed")


def _post(url: str, notice: Notice) -> None:
    import httpx

    try:
        target = httpx.URL(url)
        local = is_loopback(target.host)
        if not (local or target.scheme == "https"):
            raise AndonError(f"{WEBHOOK_VARIABLE} must begin with https://, except on loopback.", code="bad_settings")
        body = {"text": notice.text, **asdict(notice)}
        with httpx.stream("POST", target, json=body, timeout=_TIMEOUT_SECONDS, trust_env=not local) as response:
            if not response.is_success:
                raise AndonError(f"The webhook answered {response.status_code}.", code="notice_failed")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise AndonError(f"The webhook was not reached ({type(error).__name__}).", code="notice_failed") from None
