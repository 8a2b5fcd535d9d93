"""A refusal as a status code, as JSON, and in a page's words."""

import os
import re
import traceback
from collections.abc import Callable

from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException
from starlette.responses import Response

from andon.base.encoding import refusal, to_json
from andon.base.errors import AndonError, ConflictError, ForbiddenError, NotFoundError
from andon.base.languages import Language, Words, _
from andon.faces.web.bodies import UPLOAD_PREFIX
from andon.faces.web.plain_words import plain

_STATUS_BY_CODE = {
    "transfer_encoding": 400,
    "sign_in_required": 401,
    "bad_token": 401,
    "method_not_allowed": 405,
    "too_large": 413,
    "throttled": 429,
    "busy": 429,
    "internal_error": 500,
    "store_unavailable": 503,
}
_STATUS_BY_KIND = ((NotFoundError, 404), (ConflictError, 409), (ForbiddenError, 403))

# These say all that there is to say.
_WHOLE = {
    "bad_credentials": _("The name or the password is wrong."),
    "bad_recovery_code": _("The name or the recovery code is wrong."),
    "busy": _("Andon is busy with other work. Try again when that has finished."),
    "claimed": _("It is being sent, or may have been. Recover it first."),
    "csrf": _("Andon was restarted since this page was opened. Try again."),
    "enrolment_required": _("This needs an enrolled person. Add one in Settings."),
    "in_flight": _("Purchases that were approved earlier have not all gone out. Send, recover or reject those first."),
    "internal_error": _("Something went wrong in Andon. The terminal that runs it says more."),
    "not_approved": _("It has not been approved yet."),
    "not_found": _("There is nothing here."),
    "only_admin": _("This is the only admin. Make someone else an admin first."),
    "passwords_differ": _("The two passwords differ."),
    "role_required": _("Your role does not allow this."),
    "short_password": _("A password needs at least 8 characters."),
    "sign_in_required": _("Sign in to continue."),
    "throttled": _("Too many wrong passwords. Wait 15 minutes, then try again."),
    "too_few_people": _("That takes two people who may approve. Add another first."),
}
# These introduce the refusal's own message.
_LEADS = {
    "bad_input": _("Some of that needs correcting."),
    "expired": _("It has expired."),
    "over_limit": _("That is above your spending limit."),
    "stale": _("Things have changed since this was planned, so nothing was sent."),
    "too_large": _("That is too large."),
}
_UPLOAD_FOLDER = re.compile(rf"[^\s\"']{{0,200}}{UPLOAD_PREFIX}\w+([/\\]*)")
_MOST_LINES = 20


def status_of(error: AndonError) -> int:
    by_kind = (status for kind, status in _STATUS_BY_KIND if isinstance(error, kind))
    return _STATUS_BY_CODE.get(error.code) or next(by_kind, 422)


def as_json(error: AndonError) -> Response:
    status = status_of(error)
    headers = {"www-authenticate": "Bearer"} if status == 401 else None
    return Response(_without_upload_folder(to_json(refusal(error))), status, headers, "application/json")


def unexpected(error: Exception, report: Callable[[str], None]) -> AndonError:
    """Any failure as a refusal. What a fault says goes to whoever runs the server, never to the caller."""
    if isinstance(error, AndonError):
        return error
    if isinstance(error, MultiPartException):
        return AndonError(f"The upload cannot be read. {error.message}", code="bad_input")
    if isinstance(error, HTTPException):
        code = {404: "not_found", 405: "method_not_allowed"}.get(error.status_code, "bad_input")
        return (NotFoundError if error.status_code == 404 else AndonError)(error.detail, code=code)
    if os.environ.get("ANDON_DEBUG"):
        traceback.print_exception(error)
    report(f"This is a fault in Andon: {error!r}. Run it with ANDON_DEBUG=1 to see where.")
    return AndonError("This is a fault in Andon. The terminal that runs it says more.", code="internal_error")


def in_words(error: AndonError, language: Language) -> tuple[str, list[str]]:
    """A heading in the reader's language, and the particulars, which are in English."""
    if error.code in _WHOLE:
        return language.say(_WHOLE[error.code]), []
    lead: Words = _LEADS.get(error.code) or _("That could not be done.")
    lines = map(plain, _without_upload_folder(str(error)).splitlines()[:_MOST_LINES])
    return language.say(lead), [line for line in lines if line]


def _without_upload_folder(text: str) -> str:
    """The sender knows their files by name alone."""
    return _UPLOAD_FOLDER.sub(lambda found: "" if found[1] else "the upload", text) if UPLOAD_PREFIX in text else text
