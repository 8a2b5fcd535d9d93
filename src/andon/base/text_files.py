"""Text and JSON files that a person may have saved by hand."""

import json
from io import BytesIO, TextIOWrapper
from pathlib import Path

from andon.base.errors import Fault, InputError


def read_text(file: Path, largest_bytes: int) -> str:
    """UTF-8, or the UTF-16 that Windows' shell writes, with any line ends. Raises ValueError with what is wrong."""
    with file.open("rb") as opened:
        too_large = file.stat().st_size > largest_bytes
        content = b"" if too_large else opened.read(largest_bytes + 1)  # a pipe states no size
    if too_large or len(content) > largest_bytes:
        raise ValueError(f"It is larger than {largest_bytes:,} bytes")
    try:
        return TextIOWrapper(BytesIO(content), json.detect_encoding(content)).read()
    except UnicodeDecodeError:
        raise ValueError("It is not text in UTF-8") from None


def read_json(file: Path, largest_bytes: int) -> object:
    try:
        return json.loads(read_text(file, largest_bytes))
    except (ValueError, RecursionError) as error:
        raise InputError([Fault(f"It cannot be read as JSON: {error}", file.name)]) from None
