import io
import json
from datetime import datetime

import pytest

from andon import app
from andon.base.operations import Access
from andon.faces.cli import run

DECIDING = [each for each in app.OPERATIONS if each.access is Access.DECIDE]
# Where one of several options is needed, which a declaration does not say.
ALSO_NEEDED = {"supply settle": ["--gone"]}


def required_arguments(operation):
    yield from ALSO_NEEDED.get(operation.name, ())
    for parameter in operation.parameters:
        if not parameter.required or parameter.input.secret:
            continue
        if not parameter.positional:
            yield f"--{parameter.name.rstrip('_').replace('_', '-')}"
        if parameter.container is dict:
            yield "a=1"
        elif parameter.value_type is datetime:
            yield "2027-03-31T14:00"
        elif parameter.value_type is not bool:
            yield next(iter(getattr(parameter.value_type, "__members__", {}).values()), "1")


@pytest.mark.parametrize("operation", DECIDING, ids=lambda each: each.name)
def test_once_anyone_is_enrolled_no_decision_is_anonymous(operation, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("a long password\nanother long one\n"))
    assert run(["people", "add", "ann", "--password-stdin"]) == 0
    capsys.readouterr()
    assert run([*operation.name.split(), *required_arguments(operation), "--password-stdin", "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["error"]["code"] == "sign_in_required"
