"""A file of requests: JSON Lines, with a `query` in each line."""

import json
from io import BytesIO, TextIOWrapper
from pathlib import Path

from andon.base.errors import Fault, InputError

_LARGEST_BYTES = 50_000_000
_MOST_FAULTS = 20


def read_text(file: Path, largest_bytes: int) -> str:
    """UTF-8, or the UTF-16 that Windows' shell writes, with any line ends. Raises ValueError with what is wrong."""
    with file.open("rb") as opened:
        content = opened.read(largest_bytes + 1)
    if len(content) > largest_bytes:
        raise ValueError(f"It is larger than {largest_bytes:,} bytes")
    try:
        return TextIOWrapper(BytesIO(content), json.detect_encoding(content)).read()
    except UnicodeDecodeError:
        raise ValueError("It is not text in UTF-8") from None


def read_queries(file: Path) -> list[str]:
    try:
        lines = read_text(file, _LARGEST_BYTES).split("\n")
    except ValueError as error:
        raise InputError([Fault(str(error), file.name)]) from None
    queries = {row: _query(line) for row, line in enumerate(lines, 1) if line.strip()}
    if faulty := [row for row, query in queries.items() if query is None][:_MOST_FAULTS]:
        fix = 'Write each line like {"query": "review this contract"}.'
        raise InputError([Fault("The line has no query", file.name, row, fix=fix) for row in faulty])
    return [query for query in queries.values() if query is not None]


def _query(line: str) -> str | None:
    try:
        query = json.loads(line)["query"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    return query.encode(errors="replace").decode() if isinstance(query, str) else None
