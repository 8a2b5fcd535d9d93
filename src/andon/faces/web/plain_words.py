"""A sentence that was written for a terminal, as a page shows it."""

import re

_COMMAND = r"(?:`andon [^`]*`[^.]*\.?|run: andon \S+ .*)"
_CLAUSE = re.compile(r"; `andon [^`]*`[^.]*")
_SENTENCE = re.compile(rf"(?:^|(?<=[.:] ))[^.:`]*{_COMMAND}")
_ID = re.compile(r"(?P<first>^|(?<=[.:] ))?\b(?:(?P<case>[Cc]ase c-[0-9a-z]{8})|p-[0-9a-z]{8}(?:-\d+)?)\b")


def without_commands(text: str) -> str:
    return _SENTENCE.sub("", _CLAUSE.sub("", text)).strip(" :") if "andon " in text else text


def plain(text: str) -> str:
    """Without Andon's own ids as well."""

    def name(id: re.Match[str]) -> str:
        return f"{'the' if id['first'] is None else 'The'} {'case' if id['case'] else 'proposal'}"

    return _ID.sub(name, without_commands(text))
