"""Spoils a good file a little, in the ways that reach past a parser's first check."""

import io
import re
from zipfile import ZipFile

_AWKWARD = [
    *b"0 -1 0.0000001 1e30 1e309 -1e309 nan inf NaN Infinity 99999999999 1000000000000000000000 0x10 1,5".split(),
    *b"50% null true [] {} [[1]] '' \"\" \" ' , ; \\ $ ${ < > & = # * .. {0} %s ( [ &#0;".split(),
    *b"\\u0000 \\ud800 =?x?B?=?= *a !!x".split(),
    *b"0001-01-01 9999-12-31T23:59:59-23:59 1970-01-01 2100-12-31 2026-02-30 24:00 00:00 Mon-Mon A1048577 XFE1".split(),
    *(b"", b" ", b"\0", b"\n", b"\r", b"\t", b"\xff\xfe", b"\xef\xbb\xbf", b"\xed\xa0\x80", b"9" * 5000, b"x" * 300),
    *(each.encode() for each in ("²", "٣", "İ", "ß", "\u202e", "\u2028", "😀", "e\u0301")),
    b"[" * 2000,
]
_TOKENS = [
    re.compile(each)
    for each in (rb"[\w.:+-]+", rb"[^,\n]+", rb"\d+", rb'"[^"\n]*"', rb"(?<=[=:] )[^\n,}]+", rb"<[^<>]*>", rb".*\n")
]


def damaged(data, random):
    for _ in range(random.choice([1, 1, 2, 3, 8])):
        spans = [found.span() for found in random.choice(_TOKENS).finditer(data)] or [(0, len(data))]
        start, end = random.choice(spans)
        way = random.random()
        if way < 0.55:
            new = random.choice(_AWKWARD)
            new = b'"%b"' % new if data[start : start + 1] == b'"' and random.random() < 0.7 else new
        elif way < 0.8:
            new = data[slice(*random.choice(spans))]
        elif way < 0.9:
            new = data[start:end] * random.choice([0, 2])
        elif way < 0.98:
            start = random.randint(start, end)
            end, new = start + 1, random.randbytes(1)
        else:
            end, new = len(data), b""
        data = data[:start] + new + data[end:]
    return data


def flipped(data, random):
    """The same length, with some bytes changed."""
    changed = bytearray(data)
    filled = [found.start() for found in re.finditer(rb"[^\0]", data)]
    for position in random.choices(filled, k=random.choice([1, 2, 10])):
        changed[position] = random.randrange(256)
    return bytes(changed)


def damaged_zip(data, random):
    """Mostly a sound ZIP with a spoilt member, since the checksums catch the rest."""
    if random.random() < 0.2:
        return flipped(data, random)
    with ZipFile(io.BytesIO(data)) as original, ZipFile(output := io.BytesIO(), "w") as copy:
        victim = random.choice(original.namelist())
        for name in original.namelist():
            content, spoil = original.read(name), flipped if name.endswith(".db") else damaged
            if name != victim or random.random() < 0.95:
                copy.writestr(name, spoil(content, random) if name == victim else content)
    return output.getvalue()
