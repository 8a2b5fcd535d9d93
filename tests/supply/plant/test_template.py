import json
from pathlib import Path

import pytest

from andon.desks.supply.plant.settings import SETTING_VALUES
from andon.desks.supply.plant.specs import TABLES
from andon.faces.cli import run


def answer(capsys, *arguments):
    code = run([*map(str, arguments), "--json"])
    return code, json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("name", ["plant.xlsx", "folder"])
def test_the_template_plans_as_it_is_with_nothing_ignored(tmp_path, capsys, name):
    assert answer(capsys, "supply", "template", tmp_path / name)[1]["tables"] == list(TABLES)
    code, checked = answer(capsys, "supply", "check", tmp_path / name)
    assert (code, checked["orders_total"], [late["order"] for late in checked["late"]]) == (0, 3, ["SO-102"])
    assert not checked["reading"]["always_open"]
    assert not [note for note in checked["reading"]["notes"] if "Ignored" in note]


@pytest.mark.parametrize(("target", "existing"), [("plant.xlsx", "plant.xlsx"), (".", "orders.csv")])
def test_the_template_overwrites_nothing_unasked(tmp_path, capsys, target, existing):
    (tmp_path / existing).write_bytes(b"mine")
    code, refusal = answer(capsys, "supply", "template", tmp_path / target)
    assert (code, refusal["error"]["code"]) == (1, "conflict")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"mine"]
    assert answer(capsys, "supply", "template", tmp_path / target, "--overwrite")[0] == 0
    assert (tmp_path / existing).read_bytes() != b"mine"


def test_the_manual_describes_every_column():
    manual = (Path(__file__).parents[3] / "docs" / "tables.md").read_text(encoding="utf-8")
    for name, table in (TABLES | {"settings": SETTING_VALUES}).items():
        section = manual.split(f"### {name}\n")[1].split("\n#")[0]
        assert [column.name for column in table.columns if f"`{column.name}`" not in section] == []
