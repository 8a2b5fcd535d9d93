"""Searching through the memory API, against a fake."""

import pytest

from tests.scout.desktop import CATALOG, INVOICES, hit


def test_only_listed_words_leave_and_status_shows_them(desktop, memory, say, andon, monkeypatch):
    monkeypatch.setenv("ANDON_SCOUT_TOKEN", "t0ken")
    memory.reply = {"results": [hit()]}
    turn = f"Tell Zofia (zofia@example.com) to {INVOICES} on PO-7731"
    say(turn)
    words = "check supplier invoice purchase order goods receipt"
    assert memory.requests == [
        ("/memory/search", "Bearer t0ken", {"agent_id": "market:catalog", "query": words, "limit": 10})
    ]
    assert desktop.proposed() == ["invoice-match"]
    assert [each["outgoing"] for each in andon("scout", "status")["sent"]] == [words]
    assert andon("scout", "preview", turn)["previews"][0]["outgoing"] == words
    assert "m2.scout.intent_summary.v1" in desktop.state.read_text()


def test_with_a_catalog_nothing_leaves_even_if_the_catalog_is_missing(desktop, memory, say, andon):
    desktop.opt_in(memory_url=memory.url, catalog="gone.json")
    say(INVOICES)
    assert "gone.json" in andon("scout", "status")["problem"]
    desktop.opt_in(memory_url=memory.url)
    say(INVOICES)
    assert (memory.requests, desktop.proposed()) == ([], ["invoice-match"])
    assert andon("scout", "status")["problem"] is None


def test_a_word_catalog_lends_the_words_of_the_tenants_listings(desktop, memory, say):
    desktop.opt_in(catalog="", memory_url=memory.url, word_catalog=str(CATALOG))
    say("the stocktake of Quibble's solvents in the aisles")
    assert memory.requests[0][2]["query"] == "stocktake solvent aisle"


@pytest.mark.parametrize(
    "found",
    [
        hit(tenant_visibility=["other"]),
        hit(tenant_visibility="acme-two"),
        hit(tenant_visibility=None),
        hit(status="draft"),
        hit(score=0.2),
        hit(score="high"),
        hit(score=float("nan")),
        hit("label-printer", score=0.99),
        {"score": 1},
        7,
    ],
)
def test_a_hit_must_be_visible_published_scored_and_about_the_turn(desktop, memory, say, found, capsys):
    memory.reply = {"results": [found]}
    say(INVOICES)
    assert (len(memory.requests), desktop.calls(), capsys.readouterr().err) == (1, [], "")


@pytest.mark.parametrize(("score", "proposed"), [(0.5, []), (0.95, ["invoice-match"])])
def test_a_loose_fit_needs_the_server_to_be_sure(desktop, memory, say, score, proposed):
    memory.reply = [hit(score=score)]
    say("review the invoice backlog")
    assert desktop.proposed() == proposed


def test_small_talk_and_turns_past_a_cap_are_not_sent(desktop, memory, watch, clock):
    desktop.opt_in(catalog="", memory_url=memory.url, max_searches_per_hour=2)
    for turn in ("hi", INVOICES, INVOICES, INVOICES):
        watch(turn)
    assert len(memory.requests) == 2
    memory.reply = [hit()]
    clock.advance(hours=1)
    watch(INVOICES)
    watch(INVOICES)
    assert (len(memory.requests), desktop.proposed()) == (3, ["invoice-match"])


@pytest.mark.parametrize(("code", "reply", "problem"), [(500, [], "500"), (307, [], "307"), (200, "x", "no list")])
def test_a_failed_search_is_reported_and_no_redirect_is_followed(memory, say, andon, code, reply, problem):
    memory.code, memory.reply = code, reply
    say(INVOICES)
    assert len(memory.requests) == 1
    assert problem in andon("scout", "status")["problem"]
