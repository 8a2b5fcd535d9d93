"""Reads an mbox file, or one saved message, a piece at a time."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from andon.base.errors import Fault, InputError, system_error
from andon.base.mail import Batch
from andon.connectors.mail.parsing import LONGEST_BYTES, parse

_BATCH = 500
_MARK_BYTES = 4096
_LEAD_IN = re.compile(rb"(\xef\xbb\xbf)?\s*")
# Not every program escapes a line of text that begins with "From", so a separator must also hold a time.
_SEPARATOR = re.compile(rb"From \S* +\w{3},? .{0,20}\d:\d\d")
_ESCAPED = re.compile(rb"(?m)^>(>*From )")
_SENDER = re.compile(rb"(?im)^From:")


@dataclass(frozen=True)
class Mbox:
    path: Path

    @property
    def name(self) -> str:
        return str(self.path.absolute())

    def read(self, position: str | None) -> Iterator[Batch]:
        try:
            with self.path.open("rb") as file:
                file.seek(self._start(file, position))
                messages = _messages(file)
                while some := list(islice(messages, _BATCH)):
                    found = [message for raw, _ in some if (message := parse(raw))]
                    yield Batch(found, _position(file, some[-1][1]))
        except OSError as error:
            raise system_error(error) from None

    def _start(self, file: BinaryIO, position: str | None) -> int:
        """A file that was rewritten, rather than added to, is read from its beginning."""
        if position and position == _position(file, offset := int(position.partition(" ")[0])):
            return offset
        head = file.read(LONGEST_BYTES)
        start = _LEAD_IN.match(head).end()  # type: ignore[union-attr]
        if head[start:] and not _SENDER.search(re.split(rb"\n\r?\n", head[start:], maxsplit=1)[0]):
            fix = "Export the mail as mbox, or save one message as .eml. Unpack an archive first."
            raise InputError([Fault("This is not a file of mail", self.path.name, fix=fix)])
        return start


def _messages(file: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """Each with the offset at which it ends."""
    offset, kept = file.tell(), bytearray()
    while line := file.readline(LONGEST_BYTES):
        if line.startswith(b"From ") and _SEPARATOR.match(line):
            if kept:
                yield _ESCAPED.sub(rb"\1", kept), offset
            kept = bytearray()
        elif len(kept) < LONGEST_BYTES:
            kept += line
        offset += len(line)
    if kept:
        yield _ESCAPED.sub(rb"\1", kept), offset


def _position(file: BinaryIO, offset: int) -> str:
    here = file.tell()
    file.seek(max(0, offset - _MARK_BYTES))
    mark = hashlib.sha256(file.read(min(offset, _MARK_BYTES))).hexdigest()
    file.seek(here)
    return f"{offset} {mark}"
