"""A channel's stored form, which every later release must read.

Format 1 is its byte, then under zlib: a line of JSON with the machines, their row counts and the labels; each time's
bits less those of the one before; the values; the labels' positions. Numbers are little-endian.
"""

import json
import zlib

import numpy as np

from andon.base.errors import AndonError
from andon.desks.fleet.logs.events import Channel

_FORMAT = b"\x01"


def packed(channel: Channel) -> bytes:
    counts = np.bincount(channel.machine)
    used = np.bincount(channel.label) > 0
    names = {
        "machines": [channel.machines[code] for code in np.flatnonzero(counts).tolist()],
        "rows": counts[counts > 0].tolist(),
        "labels": [channel.labels[code] for code in np.flatnonzero(used).tolist()],
    }
    steps = np.diff(channel.time.view(np.int64), prepend=0).astype("<i8")
    columns = (steps, channel.value.astype("<f8"), (np.cumsum(used) - 1)[channel.label].astype("<i4"))
    return _FORMAT + zlib.compress(b"".join([json.dumps(names).encode(), b"\n", *map(np.ndarray.tobytes, columns)]), 3)


def unpacked(data: bytes) -> Channel:
    try:
        if data[:1] != _FORMAT:
            raise ValueError("its format is not known")
        body = zlib.decompress(data[1:])
        start = body.index(b"\n") + 1
        names = json.loads(body[:start])
        size = sum(names["rows"])
        return Channel(
            tuple(names["machines"]),
            tuple((first, second) for first, second in names["labels"]),
            np.repeat(np.arange(len(names["rows"]), dtype=np.int32), names["rows"]),
            np.cumsum(np.frombuffer(body, "<i8", size, start)).view(np.float64),
            np.frombuffer(body, "<f8", size, start + 8 * size),
            np.frombuffer(body, "<i4", size, start + 16 * size),
        )
    except (ValueError, zlib.error) as error:
        problem = f"Stored machine records cannot be read ({error}). Restore the workspace from a backup."
        raise AndonError(problem, code="store_unavailable") from None
