"""The text of a mail that has only HTML, with what it quotes marked as plain mail marks it."""

import re
from html import unescape

_TAG = re.compile(r"<(/?)([a-zA-Z!?][\w:]*+)[^<>]*+>")
_HIDDEN = ("head", "style", "script")
_BREAKS = frozenset({"br", "p", "div", "tr", "li", "hr", "blockquote", "h1", "h2", "h3"})


def html_text(html: str) -> str:
    """Not html.parser, which in many Pythons takes quadratic time on unclosed tags, and anyone can send a mail."""
    first, *rest = _TAG.split(html)
    lines, quoted, hidden = [(False, [first])], 0, ""
    for closing, tag, text in zip(rest[::3], map(str.lower, rest[1::3]), rest[2::3], strict=True):
        if hidden and not (closing and tag == hidden):
            continue
        hidden = tag if tag in _HIDDEN and not closing else ""
        if tag == "blockquote":
            quoted = max(0, quoted + (-1 if closing else 1))
        if tag in _BREAKS:
            lines.append((quoted > 0, []))
        if not hidden:
            lines[-1][1].append(f" {text}" if tag == "td" else text)
    spelled = ((quote, " ".join(unescape("".join(pieces)).split())) for quote, pieces in lines)
    return "\n".join(f"> {line}" if quote else line for quote, line in spelled if line)
