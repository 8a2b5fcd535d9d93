"""Scout's hooks in the published Hermes, with a fake notifier and a fake memory API."""

import pytest

from tests.scout.desktop import INVOICES, Desktop, fake_memory, hit


@pytest.fixture
def desktop(host):
    desktop = Desktop(host.folder)
    host.env["PATH"] = f"{desktop.programs}:{host.env['PATH']}"
    return desktop


def ask(host, **env):
    return host.run("hermes", "chat", "-Q", "-q", f"{INVOICES} for Zofia", **env)


def test_a_turn_gets_a_proposal_and_the_model_hears_nothing_of_it(host, desktop, search_model):
    desktop.opt_in()
    assert "Scout" not in ask(host, HF_HUB_CACHE=search_model).stdout + str(host.model.turns)
    assert (desktop.proposed(), len(desktop.calls()), desktop.calls("m2-market")) == (["invoice-match"], 1, [])


def test_a_raw_flag_stops_scout_but_not_the_chat_and_without_it_only_listed_words_leave(host, desktop):
    with fake_memory() as memory:
        memory.reply = {"results": [hit()]}
        host.env["ANDON_TEST_PORTS"] += f" {memory.server_port}"
        desktop.opt_in(catalog="", memory_url=memory.url, raw_keystrokes=True)
        assert "Scout refuses to start" in ask(host).stderr
        assert (memory.requests, desktop.calls()) == ([], [])
        desktop.opt_in(catalog="", memory_url=memory.url)
        ask(host)
    assert [body["query"] for *_, body in memory.requests] == ["check supplier invoice purchase order goods receipt"]
    assert desktop.proposed() == ["invoice-match"]
