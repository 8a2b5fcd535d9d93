import json

import numpy as np
import polars as pl
import pytest

from andon.faces.cli import run
from tests.sales.scoring.histories import hidden, history


@pytest.fixture
def ask(capsys):
    def ask(*arguments, code=0):
        assert run(["sales", *map(str, arguments), "--json"]) == code
        return json.loads(capsys.readouterr().out)

    return ask


def table(won="Closed Won", lost="Closed Lost", still_open=None):
    leads, outcomes, _ = history(1200, rate=0.3)
    is_open = hidden(outcomes)[1]
    labels = pl.Series("Deal result", np.where(is_open, still_open, np.where(outcomes, won, lost)).tolist(), pl.String)
    return leads.rename({"id": "mql_id"}).with_columns(labels, invoice=pl.Series(outcomes & ~is_open).cast(pl.Int8))


@pytest.fixture
def file(tmp_path):
    table().write_csv(tmp_path / "leads.csv")
    return tmp_path / "leads.csv"


def test_the_leads_without_a_label_are_scored_under_their_own_ids(ask, file):
    result = ask("score", file, "--label", "deal_result")
    assert result["usable"]
    assert 0.6 < result["auc"] < 0.8
    assert [each["id"] for each in result["scores"]] == [f"L{number}" for number in range(900, 1200)]
    assert [each["column"] for each in result["left_out"] if each["leaks"]] == ["invoice"]


def test_a_sheet_as_people_save_it_gives_the_same_scores(ask, file, tmp_path):
    saved = table("ja", "nein", "offen").with_columns(pl.col("noise").str.replace(".", ",", literal=True))
    (tmp_path / "saved.csv").write_text("Deal result\n\n" + saved.write_csv(separator=";"), "utf-8-sig")
    plain, other = (ask("score", each, "--label", "Deal result") for each in (file, tmp_path / "saved.csv"))
    assert [each["score"] for each in other["scores"]] == [each["score"] for each in plain["scores"]]
    assert "offen count as open" in other["notes"][0]


def test_labels_of_ones_own_can_be_named_and_a_column_ignored(ask, tmp_path):
    table("A", "B").write_csv(path := tmp_path / "own.csv")
    assert not ask("score", path, "--label", "Deal result")["usable"]
    result = ask("score", path, "--label", "Deal result", "--won", "a", "--lost", "B", "--ignore", "Region")
    assert result["usable"]
    assert "region" not in result["columns_used"]


def test_a_misspelt_label_is_refused_with_the_likely_one(ask, file):
    assert "Did you mean Deal result?" in ask("score", file, "--label", "deal reslt", code=1)["error"]["message"]


def test_rules_find_their_columns_under_a_crms_headers(ask, tmp_path):
    (path := tmp_path / "new.csv").write_text("Email,Rating,Lead Source,Won\na@works.example,Hot,Referral,\n,,Fair,\n")
    scores = ask("score", path, "--label", "won")["scores"]
    assert [(each["id"], each["score"]) for each in scores] == [("a@works.example", 0.7), ("3", 0.3)]


def test_scores_are_written_to_a_file_but_never_over_the_leads(ask, file, tmp_path, capsys):
    assert run(["sales", "score", str(file), "--label", "Deal result", "--out", str(tmp_path / "out.csv")]) == 0
    assert "The best of 300 open leads" in capsys.readouterr().out
    assert pl.read_csv(tmp_path / "out.csv").shape == (300, 3)
    ask("score", file, "--label", "Deal result", "--out", file, code=1)
    assert len(pl.read_csv(file)) == 1200


def test_a_file_of_conversations_is_ranked_and_its_bad_rows_are_named(ask, tmp_path):
    rows = "1,customer,Hello,\n1,bot,Hello,\n2,user,Hi,Needs review\n3,customer,I want a human,\n3,parrot,Hi,\n"
    (path := tmp_path / "chats.csv").write_text(f"Conversation,Role,Text,Status\n{rows}")
    result = ask("review", path)
    assert [each["conversation"] for each in result["conversations"]] == ["2", "3", "1"]
    assert result["conversations"][0]["reasons"][0] == "It is marked for review."
    assert [each["value"] for each in result["rejected"]] == ["parrot"]
