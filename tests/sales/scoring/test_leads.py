import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from andon.desks.sales.scoring.leads import score_leads
from andon.desks.sales.scoring.outcomes import read_outcome
from andon.desks.sales.scoring.validation import auc
from tests.sales.scoring.histories import CODE_STYLES, hidden, history

LEADS, WON, CHANCES = history(4000, rate=0.2)
OUTCOMES, OPEN = hidden(WON)
LUCK = np.random.default_rng(1).random(len(WON))
NOISE = np.random.default_rng(2).normal(size=len(WON))


def with_column(values, name="extra", **options):
    texts = pl.Series(name, [None if value is None else str(value) for value in values], pl.String)
    return score_leads(LEADS.with_columns(texts), OUTCOMES, **options)


def leaks(scores):
    return [each.column for each in scores.left_out if each.leaks]


def test_auc_counts_a_tie_as_half():
    assert auc(np.array([1.0, 2, 2, 3]), np.array([False, False, True, True])) == 0.875


@pytest.mark.parametrize("style", CODE_STYLES)
@pytest.mark.parametrize("rate", [0.04, 0.4])
def test_a_code_with_hundreds_of_values_is_learned_however_it_is_spelt(style, rate):
    leads, won, chances = history(8000, style=style, rate=rate, codes=400)
    outcomes, is_open = hidden(won)
    scores, without = score_leads(leads, outcomes), score_leads(leads.drop("page"), outcomes)
    assert leaks(scores) == []
    assert scores.auc > without.auc + 0.03
    assert np.corrcoef(scores.scores, chances[is_open])[0, 1] > 0.65


def test_the_reported_auc_and_the_chances_come_true_on_new_leads():
    leads, won, _ = history(20_000, rate=0.2, codes=1500)
    outcomes, is_open = hidden(won, 0.7)
    scores, truth = score_leads(leads, outcomes), won[is_open]
    assert scores.auc == pytest.approx(auc(scores.scores, truth), abs=0.025)
    for fifth in np.array_split(scores.scores.argsort(), 5):
        assert scores.scores[fifth].mean() == pytest.approx(truth[fifth].mean(), abs=0.04)


def test_what_matters_only_in_combination_is_learned():
    small, abroad = LUCK < 0.5, NOISE > 0
    won = np.random.default_rng(3).random(len(LUCK)) < np.where(small == abroad, 0.7, 0.2)
    scores = score_leads(pl.DataFrame({"small": small, "abroad": abroad}).cast(pl.String), hidden(won)[0])
    assert scores.auc > 0.72
    assert " and " in str(scores.reasons()[0][0])


@pytest.mark.parametrize("rows", [40, 200, 2000])
def test_shuffled_labels_are_refused(rows):
    for seed in range(12):
        leads, won, _ = history(rows, seed=seed, rate=0.4)
        scores = score_leads(leads, hidden(np.random.default_rng(seed + 50).permutation(won))[0])
        assert (scores.usable, scores.method, leaks(scores)) == (False, "rules", [])


@pytest.mark.parametrize(
    "values",
    [
        pytest.param(np.where(WON, "signed", "gone"), id="a copy"),
        pytest.param(np.where(WON ^ (LUCK < 0.04), "a", "b"), id="a copy with slips"),
        pytest.param(np.where(WON, 1000 + 9000 * LUCK, 0).round(), id="an amount"),
        pytest.param([f"INV-{n}" if won else None for n, won in enumerate(WON)], id="an invoice number"),
        pytest.param(np.where(WON & (LUCK < 0.1), "gold", None), id="filled for a few wins"),
        pytest.param(np.where(~WON & (LUCK < 0.2), "price", None), id="a reason for losing"),
        pytest.param(np.where(WON & (LUCK < 0.6), "yes", "no"), id="true of wins alone"),
        pytest.param(np.where(OPEN, None, (WON + NOISE).round(1)), id="blank while open"),
        pytest.param(np.where(OPEN, 0, (5 + 2 * WON + NOISE).round()), id="zero while open"),
        pytest.param(np.where(OPEN, "new", np.where(WON ^ (LUCK < 0.2), "a", "b")), id="other words while open"),
    ],
)
def test_a_column_that_gives_the_outcome_away_is_left_out_and_named(values):
    scores, plain = with_column(values), score_leads(LEADS, OUTCOMES)
    assert leaks(scores) == ["extra"]
    assert scores.auc == plain.auc
    assert "The column extra is left out" in str(scores.notes[1])


@pytest.mark.parametrize(
    "values",
    [
        pytest.param((1.9 * WON + NOISE).round(2), id="a measure"),
        pytest.param(np.where(WON ^ (LUCK < 0.13), "yes", "no"), id="a flag"),
        pytest.param(np.where(np.where(WON, 0.5, 0.02) > LUCK, "partner", None), id="mostly blank"),
    ],
)
def test_a_strong_honest_column_is_kept(values):
    scores = with_column(values)
    assert leaks(scores) == []
    assert scores.auc > 0.8


def test_a_column_named_for_the_course_of_the_sale_is_left_out_unless_it_is_vouched_for():
    values = np.where(WON ^ (LUCK < 0.3), "Meeting", "Call")
    assert leaks(with_column(values, "Last Activity")) == ["Last Activity"]
    assert leaks(with_column(values, "Last Activity", keep=["Last Activity"])) == []
    assert leaks(with_column(values, "Employment status")) == []


def test_a_file_sorted_by_outcome_does_not_teach_its_row_numbers():
    won = np.sort(WON)
    scores = score_leads(pl.DataFrame({"Lead Number": np.arange(len(won))}).cast(pl.String), pl.Series(won))
    assert not scores.usable


def test_no_score_reads_as_certain_and_each_cites_the_record():
    scores = with_column((2 * WON + NOISE).round(2))
    assert {round(100 * scores.scores.min()), round(100 * scores.scores.max())} <= set(range(1, 100))
    best = scores.reasons()[scores.scores.argmax()]
    assert str(best[0]).startswith("Higher because extra is from ")
    assert all(scores.reasons())


def test_with_no_history_the_stated_points_add_up_to_the_score():
    leads = pl.DataFrame(
        {
            "priority": ["High", None, "low"],
            "source": ["Referral", None, None],
            "email": ["a@works.example", "b@gmail.com", None],
            "opted_out": [None, None, "yes"],
        }
    )
    scores = score_leads(leads, pl.Series([None] * 3, dtype=pl.Boolean))
    assert (scores.usable, scores.auc) == (False, None)
    assert scores.scores.round(2).tolist() == [0.7, 0.3, 0.01]
    assert [reason.values["points"] for reason in scores.reasons()[0]] == [20, 15, 5, 30]


@pytest.mark.parametrize(
    ("meaning", "labels"),
    [
        (True, "1|1.0|Yes|TRUE|won|Closed Won|closed_won|6. Closed - Won|Closed - Converted|Customer|Gewonnen"),
        (False, "0|0,0|n|False|LOST|Closed - Not Converted|Lost (price)|Lost - no budget|Unqualified|did not convert"),
        (None, "Open|New|Working - Contacted|Closed|pending|?|Not contacted|2|Potential customer"),
    ],
)
def test_labels_are_read_as_people_write_them(meaning, labels):
    assert {label: read_outcome(label) for label in labels.split("|")} == dict.fromkeys(labels.split("|"), meaning)


CELLS = st.sampled_from(
    [None, "0", "1", "-3", "1e308", "nan", "inf", "1,5", "2026-01-31", "9999-01-01", "a@b", "é", "€5"]
)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(st.lists(CELLS, min_size=1, max_size=5), max_size=4), st.integers(0, 300), st.integers(0, 9))
def test_any_cells_give_a_sound_score_for_each_open_lead(palettes, rows, seed):
    random = np.random.default_rng(seed)
    picks = [random.integers(len(palette), size=rows) for palette in palettes]
    columns = [pl.Series(f"c{n}", palettes[n], pl.String).gather(pick) for n, pick in enumerate(picks)]
    won = random.random(rows) < np.where(picks[0] == 0, 0.8, 0.2) if picks else random.random(rows) < 0.5
    outcomes, is_open = hidden(won)
    scores = score_leads(pl.DataFrame([pl.Series("id", range(rows)).cast(pl.String), *columns]), outcomes)
    assert len(scores.scores) == len(scores.reasons()) == is_open.sum()
    assert ((scores.scores > 0.005) & (scores.scores < 0.995)).all()
    assert all(map(str, scores.reason_list))


def test_a_source_that_brings_most_of_the_rare_wins_is_kept():
    luck = np.random.default_rng(4).random((2, 20_000))
    source = np.select([luck[0] < 0.05, luck[0] < 0.35], ["Referral", "Search"], "Bought list")
    won = luck[1] < np.select([source == "Referral", source == "Search"], [0.3, 0.015], 0.0005)
    scores = score_leads(pl.DataFrame({"source": source}), hidden(won)[0])
    assert (scores.usable, leaks(scores)) == (True, [])


def test_a_code_still_counts_when_the_open_leads_are_the_newest_and_some_of_its_values_are_new():
    order = LEADS["created"].arg_sort().to_numpy()
    renamed = pl.when(pl.Series(OPEN & (LUCK < 0.4))).then(pl.col("page") + "-new").otherwise("page")
    scores = score_leads(LEADS[order].with_columns(page=renamed), hidden(WON[order])[0])
    assert "page" in scores.used
    assert auc(scores.scores, WON[order][OPEN]) > 0.65
