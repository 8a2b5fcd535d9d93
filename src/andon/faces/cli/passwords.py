"""Passwords come from a hidden prompt or from standard input, never from the command line."""

import sys

import click

from andon.base.errors import AndonError
from andon.faces.cli.commands import Request

LONGEST_LINE = 4096


def read_passwords(request: Request) -> tuple[str | None, dict[str, str]]:
    """The password of the person named by `--as`, then the operation's secret inputs."""
    secrets = {each.name: each.name.replace("_", " ") for each in request.operation.parameters if each.input.secret}
    name = request.name
    if not (name or secrets):
        return None, {}
    if sys.stdin.isatty():
        own = _prompt(f"Password for {name}") if name else None
        return own, {key: _prompt(label.capitalize(), twice=True) for key, label in secrets.items()}
    if not request.password_stdin:
        raise AndonError("A password is needed. Add --password-stdin and pipe it in.", code="password_required")
    wanted = [f"{name}'s password"] * bool(name) + [f"the {label}" for label in secrets.values()]
    lines = [_line() for _ in wanted]
    if not all(lines):
        missing, order = wanted[lines.index("")], ", then ".join(wanted)
        advice = f" Give one on each line: {order}." if len(wanted) > 1 else ""
        raise AndonError(f"Standard input did not hold {missing}.{advice}", code="password_required")
    own = lines.pop(0) if name else None
    return own, dict(zip(secrets, lines, strict=True))


def _prompt(label: str, *, twice: bool = False) -> str:
    return str(click.prompt(label, hide_input=True, confirmation_prompt=twice, err=True))


def _line() -> str:
    try:
        line = sys.stdin.readline(LONGEST_LINE)
        line.encode()
    except UnicodeError:
        raise AndonError("The password on standard input is not UTF-8 text.", code="bad_input") from None
    if len(line) == LONGEST_LINE:
        raise AndonError(f"A password must be shorter than {LONGEST_LINE:,} characters.", code="bad_input")
    # Windows tools add a byte order mark and a carriage return. Spaces belong to the password.
    return line.removeprefix("\ufeff").rstrip("\r\n")
