"""A request's body, within its limits."""

import shutil
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import parse_qs

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.requests import Request

from andon.base.encoding import from_json
from andon.base.errors import AndonError, Fault, InputError
from andon.base.tables.limits import FILES

BODY_BYTES = 64 * 1024
UPLOAD_BYTES = 200_000_000
UPLOAD_PREFIX = "andon-upload-"  # of the temporary folder
_LONGEST_NAME = 200  # bytes
_NOT_IN_A_NAME = str.maketrans(dict.fromkeys('<>:"|?*', "_"))

Fields = dict[str, list[str]]


def is_upload(request: Request) -> bool:
    return _media_type(request) == "multipart/form-data"


async def read_json(request: Request) -> dict[str, Any]:
    body = await _read(request)
    if body and _media_type(request) != "application/json":
        raise InputError([Fault("The body must be sent as application/json")])
    try:
        given = from_json(body or "{}")
    except ValueError:
        raise InputError([Fault("The body is not JSON, or names a key twice")]) from None
    if not isinstance(given, dict):
        raise InputError([Fault("The body must be a JSON object")])
    return given


async def read_form(request: Request) -> Fields:
    fields = parse_qs((await _read(request)).decode(errors="replace"), keep_blank_values=True)
    if any("\0" in value for values in fields.values() for value in values):
        raise InputError([Fault("A field holds bytes that are not text")])
    return fields


async def read_upload(request: Request, cleanup: ExitStack) -> tuple[Fields, Path]:
    """The form's texts, and a folder of its files that lasts as long as `cleanup`."""
    if not 0 <= _length(request) <= UPLOAD_BYTES:
        raise AndonError(f"An upload states its length, and holds up to {UPLOAD_BYTES // 10**6} MB.", code="too_large")
    folder = Path(cleanup.enter_context(TemporaryDirectory(prefix=UPLOAD_PREFIX)))
    fields: Fields = {}
    async with request.form(max_files=FILES, max_part_size=BODY_BYTES) as form:
        for name, value in form.multi_items():
            if isinstance(value, str):
                fields.setdefault(name, []).append(value)
            elif value.filename:
                await run_in_threadpool(_save, value, folder)
    return fields, folder


def _save(upload: UploadFile, folder: Path) -> None:
    last_part = (upload.filename or "").replace("\\", "/").rpartition("/")[2]
    name = "".join(filter(str.isprintable, last_part)).translate(_NOT_IN_A_NAME).strip(". ")
    if not 0 < len(name.encode()) <= _LONGEST_NAME:
        raise InputError([Fault("cannot be a file's name", value=last_part[:_LONGEST_NAME], fix="Rename it.")])
    if (folder / name).exists():
        raise InputError([Fault("is the name of two files", value=name, fix="Rename one of them.")])
    with (folder / name).open("xb") as file:
        shutil.copyfileobj(upload.file, file)


def refuse_if_long(request: Request, received: int = 0) -> None:
    if max(_length(request), received) > BODY_BYTES:
        raise AndonError(f"A body holds up to {BODY_BYTES // 1024} KiB.", code="too_large")


async def _read(request: Request) -> bytes:
    refuse_if_long(request)
    body = b""
    async for chunk in request.stream():
        body += chunk
        refuse_if_long(request, len(body))
    return body


def _length(request: Request) -> int:
    stated = request.headers.get("content-length", "")
    return int(stated[:20]) if stated.isdecimal() else -1


def _media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()
