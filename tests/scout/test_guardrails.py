"""What the hooks do, and above all what they do not."""

import json
import subprocess
import sys
import threading

import pytest

from andon.faces.hermes.scouting import Lookout
from tests.scout.desktop import INVOICES, LABELS, QUOTE, ROSTER, fake_herdr


def test_with_no_policy_the_hooks_start_no_thread_and_write_nothing(desktop, say):
    threads = set(threading.enumerate())
    say(INVOICES)
    assert set(threading.enumerate()) <= threads
    assert [each.name for each in desktop.home.iterdir()] == ["bin"]


@pytest.mark.parametrize(
    "keys",
    [
        {"enabled": False},
        {"enabled": "true"},
        {"tenant_id": " "},
        {"max_proposals_per_day": -1},
        {"raw_keystrokes": True},
        {"raw_client_data": True},
        {"raw_screen": "yes"},
    ],
    ids=str,
)
def test_scout_fails_closed(desktop, memory, say, keys):
    for catalog in ({}, {"catalog": ""}):
        desktop.opt_in(memory_url=memory.url, **catalog, **keys)
        say(INVOICES)
    assert (desktop.calls(), memory.requests, desktop.state.parent.exists()) == ([], [], False)


def test_a_raw_flag_in_any_table_is_refused_with_the_reason_once(desktop, say, capsys, caplog, andon):
    desktop.opt_in()
    desktop.policy.write_text(f"{desktop.policy.read_text()}[privacy]\nraw_keystrokes = true\n")
    say(INVOICES, LABELS)
    assert capsys.readouterr().err.count("refuses to start") == 1
    assert "raw_keystrokes" in caplog.text
    assert andon("scout", "status")["status"] == "refused"
    assert desktop.calls() == []


def test_a_proposal_is_shown_with_its_link_and_recorded_without_the_turn(desktop, watch):
    desktop.opt_in(desktop_id="desk-1", operator_id="op-1")
    watch(f"{INVOICES} for Quibble")
    (event,) = desktop.outbox()
    assert (event["event"], event["schema"]) == ("proposal_shown", "m2.scout.proposal.v1")
    assert [event[key] for key in ("tenant_id", "desktop_id", "operator_id")] == ["acme", "desk-1", "op-1"]
    link = f"m2store://listing/invoice-match?proposal_id={event['proposal_id']}&source=scout"
    ((*_, title, body),) = desktop.calls()
    assert (title, body.split()[0], event["deep_link"]) == ("Scout: Invoice Matcher", link, link)
    assert (desktop.state.parent / "outbox/2026-11-16.jsonl").exists()
    assert "quibble" not in (json.dumps(event) + desktop.state.read_text()).lower()
    assert desktop.calls("m2-market") == []


@pytest.mark.parametrize("turn", ["hi", "thanks!", "", None, QUOTE])
def test_small_talk_and_another_tenants_listing_get_no_proposal(desktop, say, turn):
    desktop.opt_in()
    say(turn)
    assert desktop.calls() == []


def test_a_tenant_gets_its_own_listing_also_from_a_message_with_a_picture(desktop, say):
    desktop.opt_in(tenant_id="example-works")
    say([{"type": "text", "text": QUOTE}, {"type": "image_url", "image_url": {"url": "data:"}}])
    assert desktop.proposed() == ["job-quoter"]


@pytest.mark.parametrize("platform", ["cron", "subagent", "telegram", "webhook"])
def test_turns_that_no_operator_typed_are_not_watched(desktop, say, platform):
    desktop.opt_in()
    say(INVOICES, platform=platform)
    assert desktop.calls() == []


@pytest.mark.parametrize(
    "opening",
    [
        "[ASYNC DELEGATION COMPLETE]\n",
        "[IMPORTANT: Background process 7 ended. Output:\n",
        "[The user attached an image. ",
        "have a look\n\n--- Attached Context ---\n\n",
    ],
)
def test_what_hermes_adds_to_a_message_is_not_read(memory, say, opening):
    say(f"{opening}{INVOICES}", f"[urgent] {LABELS}")
    assert ["label" in body["query"] for *_, body in memory.requests] == [True]


def test_opting_out_takes_effect_in_a_running_session(desktop, say):
    desktop.opt_in(cooldown_minutes=0)
    say(INVOICES)
    desktop.opt_in(cooldown_minutes=0, enabled=False)
    say(LABELS)
    assert desktop.proposed() == ["invoice-match"]


def test_the_hook_returns_while_the_search_is_still_unanswered(memory):
    memory.answering.clear()
    lookout = Lookout()
    assert lookout.post_llm_call(user_message=INVOICES) is None
    assert not lookout.finish(0.2)
    memory.answering.set()
    assert lookout.finish(60)
    assert len(memory.requests) == 1


def test_each_cooldown_and_cap_holds_until_its_time_is_up(desktop, watch, clock):
    desktop.opt_in(max_proposals_per_day=3)
    receivables = "chase the customers whose invoices are overdue with reminder letters"
    for minutes, turn, proposed in [
        (0, INVOICES, 1),
        (9, LABELS, 1),  # the pause after any proposal
        (1, INVOICES, 1),  # the listing's own
        (0, LABELS, 2),
        (49, ROSTER, 2),  # the hour's cap
        (1, ROSTER, 3),
        (22 * 60, receivables, 3),  # the day's
        (60, receivables, 4),
        (6 * 24 * 60, INVOICES, 5),
    ]:
        clock.advance(minutes=minutes)
        watch(turn)
        assert len(desktop.calls()) == proposed, (minutes, turn)


def test_a_cap_holds_across_processes_that_end_right_after_their_turn(desktop):
    desktop.opt_in(cooldown_minutes=0, max_proposals_per_hour=1)
    script = """if True:
        import sys, andon.desks.scout.watching
        from andon.faces.hermes.scouting import Lookout
        print(flush=True)
        Lookout().post_llm_call(user_message=input())
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    racers = {turn: subprocess.Popen([sys.executable, "-c", script], **pipes) for turn in (INVOICES, LABELS, ROSTER)}
    for racer in racers.values():
        racer.stdout.readline()
    for turn, racer in racers.items():
        print(turn, file=racer.stdin, flush=True)
    for racer in racers.values():
        racer.communicate()
    assert len(desktop.calls()) == len(desktop.outbox()) == 1


def test_a_muted_listing_stays_quiet_until_it_is_unmuted(desktop, say, andon):
    desktop.opt_in()
    assert andon("scout", "mute", "invoice-match")["muted"] == ["invoice-match"]
    say(INVOICES)
    assert andon("scout", "preview", INVOICES)["previews"][0]["proposal"] is None
    assert desktop.calls() == []
    andon("scout", "unmute", "invoice-match")
    say(INVOICES)
    assert desktop.proposed() == ["invoice-match"]
    assert andon("scout", "unmute", "invoice-match", code=1)["error"]["code"] == "not_found"


def test_a_damaged_state_keeps_scout_quiet_and_is_not_overwritten(desktop, say, andon):
    desktop.opt_in()
    desktop.state.parent.mkdir(parents=True)
    desktop.state.write_text('{"muted": [')
    say(INVOICES)
    assert andon("scout", "status", code=1)["error"]["code"] == "bad_state"
    assert (desktop.calls(), desktop.state.read_text()) == ([], '{"muted": [')


@pytest.mark.parametrize("notifier", ["works", "fails", "missing"])
def test_herdr_shows_only_what_notify_send_could_not(desktop, say, notifier):
    desktop.opt_in()
    desktop.program("notify-send", code=int(notifier == "fails"))
    if notifier == "missing":
        (desktop.programs / "notify-send").unlink()
    (desktop.home / ".config/herdr").mkdir()
    with fake_herdr(desktop.home / ".config/herdr/herdr.sock") as herdr:
        say(INVOICES)
    (event,) = desktop.outbox()
    toasts = [(each["method"], each["params"]["body"].split()[0]) for each in herdr.requests]
    expected = ("notify-send", []) if notifier == "works" else ("herdr", [("notification.show", event["deep_link"])])
    assert (event["shown_by"], toasts) == expected


def test_a_proposal_that_nothing_showed_is_not_recorded_as_shown(desktop, watch, clock, monkeypatch, andon):
    desktop.opt_in()
    desktop.program("notify-send", code=1)
    monkeypatch.setenv("HERDR_SOCKET_PATH", str(desktop.home / "s"))
    with fake_herdr(desktop.home / "s") as herdr:
        herdr.reply = {"result": {"shown": False, "reason": "no_foreground_client"}}
        watch(INVOICES)
    assert len(herdr.requests) == 1
    assert "Neither" in andon("scout", "status")["problem"]
    desktop.program("notify-send")
    clock.advance(minutes=10)
    watch(INVOICES)
    assert [each["event"] for each in desktop.outbox()] == ["proposal_undelivered", "proposal_shown"]


def test_a_listings_text_stays_text_in_the_notice_and_the_link(desktop, say):
    listing = {"listing_id": "a/b?x=1&y", "title": "--help <b>\x1b[2J", "description": LABELS, "tenant_visibility": "*"}
    (desktop.home / "odd.json").write_text(json.dumps([listing]))
    desktop.opt_in(catalog="~/odd.json")
    say(LABELS)
    ((*_, end_of_options, title, body),) = desktop.calls()
    assert (end_of_options, title) == ("--", "Scout: --help <b> [2J")
    assert body.startswith("m2store://listing/a%2Fb%3Fx%3D1%26y?proposal_id=")
