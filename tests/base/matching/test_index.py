"""The engine, on a small catalog of our own: by words alone, and with the real model."""

import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from andon.base.matching import cache, lexical, semantic
from andon.base.matching.entries import Entry, sentences, version_of
from andon.base.matching.index import _blended
from andon.base.matching.models import Models, find_models
from andon.base.matching.words import Vocabulary
from andon.base.settings import Settings

CATALOG = [
    Entry("invoices", "InvoiceReader", "Extracts totals and line items from scanned supplier invoices."),
    Entry("freight", "Freight Quotes", "Compares carriers' prices for shipping pallets and parcels."),
    Entry("shifts", "Shift Roster", "Plans which employees work which shifts, with holidays and overtime."),
    Entry(
        "labels", "Label Printer", "Designs and prints barcode labels.", examples=("print stickers for these boxes",)
    ),
    Entry("energy", "Energy Monitor", "Tracks the electricity that each machine uses, and what it costs."),
    Entry("translate", "Manual Translator", "Translates product manuals.", "Also 说明书 and safety data sheets."),
]
ASIDES = "Hope you had a good weekend. It has been a mad week here and my colleague is away, so bear with me. "
CLOSING = " No rush at all, I am just about to go and get some lunch. Thanks!"


@pytest.fixture
def models(search_model, tmp_path):
    return find_models(Settings(None, 1, {}), tmp_path)


@pytest.fixture
def opened(tmp_path):
    def open_afresh(entries=CATALOG, models=None):
        cache._open.clear()
        return cache.open_index(tmp_path / "index", version_of(entries), lambda: entries, models or Models())

    return open_afresh


def best(found):
    return found.matches[0].id


@pytest.mark.parametrize(
    ("query", "id"),
    [("INVOICING reader", "invoices"), ("sticker for a box", "labels"), ("请翻译说明书", "translate")],
)
def test_words_match_by_stem_in_any_field_and_script(opened, query, id):
    found = opened().search(query)
    assert (best(found), found.method) == (id, "lexical")


def test_the_model_finds_what_shares_no_word_with_the_request(opened, models):
    query = "why is our power bill so high"
    assert opened().search(query).matches == []
    found = opened(models=models).search(query)
    assert (best(found), found.confident, found.method) == ("energy", True, "hybrid")


@pytest.mark.parametrize("query", ["hi", "Thanks!", "", "?!", "ok, go ahead"])
def test_small_talk_finds_nothing(opened, models, query):
    for found in (opened().search(query), opened(models=models).search(query)):
        assert found[:3] == ([], False, False)


def test_the_point_of_a_long_request_is_found_among_its_asides(opened, models):
    index = opened(models=models)
    fitting = index.search(f"{ASIDES}What would it cost to send four pallets to Lyon?{CLOSING}")
    assert (best(fitting), fitting.confident) == ("freight", True)
    assert not index.search(f"{ASIDES}How do I keep slugs off my lettuces?{CLOSING}").confident
    assert best(index.search(f"{ASIDES * 5000}Compare shipping prices for pallets.")) == "freight"


def test_what_several_sentences_point_to_beats_what_one_does_and_scores_no_more_for_it():
    whole, sentence_scores = [[0.3, 0.3]], [[0.4, 0.35], [0.1, 0.35], [0.1, 0.35]]
    once, thrice = _blended(np.array(whole + sentence_scores), np.zeros(4))
    assert once < thrice <= 0.4


def test_an_entry_that_is_near_everyday_talk_is_handicapped(opened, models):
    chatty = Entry("chat", "Companion", "Chats about your day, your family and anything else.")
    handicaps = opened([*CATALOG, chatty], models)._meanings[0].handicaps
    assert (handicaps.argmax(), handicaps.sum()) == (len(CATALOG), pytest.approx(0, abs=1e-5))


def test_a_near_miss_may_answer_someone_who_asks_but_is_not_proposed_unasked(opened, models):
    index = opened(models=models)
    near, exact = index.search("chase a customer's unpaid invoice"), index.search("design and print barcode labels")
    assert (best(near), near.confident, near.sure) == ("invoices", True, False)
    assert (best(exact), exact.sure) == ("labels", True)


def test_chance_is_measured_for_each_catalog(opened, models):
    subjects = ["cooking", "gardening", "pets", "travel", "weather", "music", "sport", "health", "cars", "chatting"]
    broad = [*CATALOG, *(Entry(each, each, f"Answers everyday questions about {each}.") for each in subjects)]
    assert opened(broad, models).chance["hybrid"] > opened(CATALOG, models).chance["hybrid"] + 0.05


def test_a_search_can_be_narrowed(opened, models):
    index = opened(models=models)
    assert {each.id for each in index.search("scanned invoices and their cost", among=[1, 4]).matches} == {
        "freight",
        "energy",
    }
    assert index.search("scanned invoices", among=[]).matches == []


def test_a_slip_of_the_finger_is_mended_in_a_rich_catalog_alone(opened):
    draw = random.Random(1)
    jargon = " ".join("".join(draw.choices("bcdfghjklm", k=9)) for _ in range(6000))
    assert opened().search("elecrticity").matches == []
    assert best(opened([*CATALOG, Entry("jargon", "Jargon", "", jargon)]).search("elecrticity")) == "energy"


def test_only_a_changed_entry_is_worked_out_again(opened, models, monkeypatch, tmp_path):
    opened(models=models)
    worked, count, embed = [], lexical.count_terms, semantic.embed
    monkeypatch.setattr(lexical, "count_terms", lambda entry: worked.append(entry.id) or count(entry))
    monkeypatch.setattr(semantic, "embed", lambda entry, **how: worked.append(entry.id) or embed(entry, **how))
    changed = [CATALOG[0]._replace(description="Welds aluminium frames."), *CATALOG[2:]]
    found = opened(changed, models).search("weld a frame")
    assert (best(found), worked) == ("invoices", ["invoices", "invoices"])
    assert cache.open_index(tmp_path / "other", "1", lambda: changed, models).search("weld a frame") == found
    with closing(sqlite3.connect(tmp_path / "index" / "entries.db")) as db:
        assert db.execute("SELECT count(DISTINCT digest) FROM parts").fetchone() == (len(changed) + 1,)


def test_a_saved_index_opens_without_its_entries(opened, models, tmp_path):
    found = opened(models=models).search("barcodes")
    cache._open.clear()
    assert cache.open_index(tmp_path / "index", version_of(CATALOG), pytest.fail, models).search("barcodes") == found


@pytest.mark.parametrize("kept_bytes", [0, 10, 1000])
def test_a_damaged_cache_is_rebuilt(opened, tmp_path, kept_bytes):
    found = opened().search("barcodes")
    for file in (tmp_path / "index").iterdir():
        file.write_bytes(file.read_bytes()[:kept_bytes])
    assert opened().search("barcodes") == found


def test_indexing_one_catalog_does_not_hold_up_another(opened, tmp_path):
    with ThreadPoolExecutor(1) as pool:

        def entries():
            return [CATALOG[0]._replace(id=best(pool.submit(opened).result(10).search("barcodes")))]

        assert cache.open_index(tmp_path / "slow", "1", entries, Models()).ids == ["labels"]


def test_threads_share_an_index(opened, models):
    index, queries = opened(models=models), [each.description for each in CATALOG] * 5
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(index.search, queries)) == list(map(index.search, queries))


@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.text(max_size=20), st.text(), st.text()), max_size=4), st.text())
def test_any_text_gives_ordered_matches_and_sure_implies_confident(opened, models, texts, query):
    entries = [Entry(str(number), *each) for number, each in enumerate(texts)]
    for found in (opened(entries).search(query), opened(entries, models).search(query)):
        scores = [each.score for each in found.matches]
        assert scores == sorted(scores, reverse=True)
        assert found.sure <= found.confident <= bool(scores)


def test_a_long_request_with_no_full_stops_is_read_to_its_end():
    numbers = list(map(str, range(100)))
    assert {word for piece in sentences(" ".join(numbers)) for word in piece.split()} == set(numbers)


def test_a_vocabulary_gives_its_own_spelling_or_none():
    vocabulary = Vocabulary(["Reads the invoices, or one invoice."])
    assert [vocabulary.spelling(word) for word in ("Invoicing", "Smith", "the")] == ["invoice", None, None]
