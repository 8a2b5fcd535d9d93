"""Cuts from a reply the earlier mail that it quotes."""

import re

# Outlook and its like put the whole earlier mail under a rule or a block of headers, with no marks.
_UNMARKED = re.compile(
    r"(?im)^[ \t]*(-{2,40} ?(original|ursprüngliche|message d'origine|mensaje original).{0,60}$|_{20,200}[ \t]*$"
    r"|\*?(from|von|de|da|van|từ) ?:.{1,200}\n"
    r"\*?(sent|date|to|gesendet|envoyé|enviado( el)?|inviato|verzonden|đã gửi) ?:)"
)
_ATTRIBUTION = re.compile(
    r"(?m)^(On|Am|Le|El|Il|Op|Vào) (?=.{0,60}\d).{0,250}(\n.{0,250})?"
    r"(wrote|(schrieb|schreef) [^\n]{0,150}|a écrit|escribió|ha scritto|đã viết) ?:[ \t]*$"
)
FORWARDED = re.compile(r"(?i)\s*(fwd?|wg|tr|rv) ?:")


def own_words(subject: str, text: str) -> str:
    """A forwarded mail is kept whole, since it is what the sender wants read."""
    if FORWARDED.match(subject):
        return text
    text = _UNMARKED.split(text, maxsplit=1)[0]
    if found := _ATTRIBUTION.search(text):
        rest = text[found.end() :]
        # Where the quotation is marked, the answer may be under it or between its lines.
        text = text[: found.start()] + (rest if rest.lstrip().startswith(">") else "")
    kept = "\n".join(line for line in text.splitlines() if not line.lstrip().startswith(">"))
    return re.sub(r"\n{3,}", "\n\n", kept).strip()
