import json
import re
import socket

from playwright.sync_api import expect

from andon.desks.fleet.loop import decisions, wording
from andon.ledger import people
from andon.simulators.company import fleet_demo
from andon.simulators.fleet import api
from tests.ledger.workshop import PASSWORD
from tests.supply.pages.browsing import press, row, tab
from tests.web.serving import settled


def sent(floor):
    """What the simulator was asked to do by Andon."""
    events = api.answer(floor, "GET", "/api/fleet/events", {"limit": 10_000})[1]["events"]
    return [(each["action"], each["machine"]) for each in events if each.get("request_key")]


def form_of(html):
    return dict(re.findall(r'name="(execution|action)" value="([^"]+)"', html)[:2])


def figure(page, label):
    return page.locator(".figures > div", has_text=label).locator("strong").first


def test_the_demo_goes_from_the_recommendation_to_a_measured_outcome_by_keyboard(page, sample):
    page.goto("/fleet/shift")
    expect(page.locator(".finding h2")).to_have_text("Welding is likely to miss its target")
    expect(page.locator(".topbar")).to_contain_text("Simulated")
    for key, shown in (("w", "Why it is happening"), ("e", "This is a ratio, not a chance.")):
        expect(page.get_by_text(shown)).to_be_hidden()
        page.keyboard.press(key)
        expect(page.get_by_text(shown)).to_be_visible()
    page.keyboard.press("Shift+A")
    expect(page.get_by_text("The outcome is not measured yet")).to_be_visible()
    expect(page.locator(".finding h2")).to_have_text("Resolve the fault on Welding 1")
    press(page, "Run to the end of the shift")
    measured = figure(page, "Measured gain").inner_text()
    press(page, "History")
    expect(row(page, "Resolve the fault")).to_contain_text(measured)
    expect(figure(page, "Forecasts scored")).to_have_text("48")


def test_the_demo_is_set_up_once_and_keeps_a_visitors_decision(site, client, sample):
    fleet_demo.set_up(site.context)
    (waiting,) = decisions.history(site.context).items
    assert client.get("/").text.count("Welding is expected to gain") == 1
    client.post("/fleet/approve", data=form_of(client.get("/fleet/shift").text))
    fleet_demo.set_up(site.context)
    assert [(each.id, each.status) for each in decisions.history(site.context).items] == [(waiting.id, "dispatched")]


def test_a_line_in_trouble_with_no_proposal_is_a_notice_on_today(page, sample):
    page.goto("/fleet/shift")
    press(page, "Reject or snooze")
    press(page, "Reject")
    page.get_by_label("Reason").first.fill("The fitter is on his way")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Welding 1 on Welding has been down")).to_be_visible()
    press(page, "See what can be done")
    expect(page.locator("#recommendation")).not_to_have_text("Resolve the fault on Welding 1")


def test_an_alternative_is_sent_as_it_was_shown_and_one_that_is_ruled_out_has_no_button(page, floor):
    for machine in floor.machines.values():
        machine.health = 0.6
    floor.advance(5)
    page.goto("/fleet/shift")
    tab(page, "Decisions")
    expect(page.locator(".barred", has_text="8%")).to_contain_text("Ruled out")
    expect(page.locator(".barred button")).to_have_count(0)
    chosen = page.locator(".alternatives > li", has=page.get_by_role("heading", name="Service"))
    machine = chosen.locator("h3").inner_text().removeprefix("Service ")
    floor.advance(10)
    chosen.get_by_role("button", name="Approve and send").click()
    settled(page)
    assert sent(floor) == [("service", machine)]


def test_the_tabs_share_a_snapshot_until_it_is_refreshed(page, floor):
    page.goto("/fleet/shift")
    floor.advance(30)
    tab(page, "Performance")
    expect(page.locator(".finding")).to_contain_text("09:20")
    press(page, "Refresh")
    expect(page.locator(".finding")).to_contain_text("09:50")


def test_approving_twice_sends_once_and_the_page_then_offers_no_button(client, floor):
    form = form_of(client.get("/fleet/shift").text)
    first, second = (client.post("/fleet/approve", data=form).json() for _ in range(2))
    assert (first["go"], sent(floor)) == (second["go"], [("resolve", "M-03")])
    assert "Approve and send" not in client.get("/fleet/shift", params={"execution": form["execution"]}).text


def test_nothing_is_sent_for_a_fault_that_ended_while_the_page_was_open(client, floor):
    form = form_of(client.get("/fleet/shift").text)
    floor.advance(200)
    assert "is over" in json.dumps(client.post("/fleet/approve", data=form).json())
    assert sent(floor) == []


def test_a_form_that_names_no_kept_snapshot_approves_nothing(site, client, floor):
    form = form_of(client.get("/fleet/shift").text)
    for wrong in ({"execution": "OPT-L1-000000"}, {"action": ""}, {"action": "ACT-000"}):
        assert "refused" in client.post("/fleet/approve", data=form | wrong).json()
    assert (decisions.history(site.context).total, sent(floor)) == (0, [])


def test_once_anyone_is_enrolled_approving_needs_a_sign_in(site, client, floor):
    people.add(site.context, "Ann", PASSWORD)
    form = form_of(client.get("/fleet/shift").text)
    assert client.post("/fleet/approve", data=form).json()["refused"]["code"] == "sign_in_required"
    assert sent(floor) == []
    client.post("/sign-in", data={"name": "Ann", "password": PASSWORD})
    client.post("/fleet/approve", data=form)
    assert (decisions.history(site.context).items[0].approved_by, len(sent(floor))) == ("Ann", 1)


def test_a_model_words_the_story_only_when_asked_and_never_with_a_figure_of_its_own(site, client, sample, monkeypatch):
    asked = []

    def answer(model, prompt):
        asked.append(prompt)
        return json.dumps({"explain": "A welder has stopped.", "predict": "It will make 987654 units."})

    monkeypatch.setattr(type(site.context), "model", lambda self: object())
    monkeypatch.setattr(wording, "ask", answer)
    assert ("Have the model word this" in client.get("/fleet/shift").text, asked) == (True, [])
    shown = client.get("/fleet/shift?worded=1").text
    assert ("A welder has stopped." in shown, "987654" in shown) == (True, False)


def test_a_failed_live_source_shows_its_error_and_none_of_the_demo(page, sample, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("IIOT_FLEET_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        page.goto("/fleet/shift?source=demo")
        pinned = page.locator("[name=execution]").first.input_value()
        press(page, "Live")
        for path in (page.url, "/fleet/shift", f"/fleet/shift?source=live&execution={pinned}", "/fleet/monitor"):
            page.goto(path)
            expect(page.get_by_role("alert")).to_contain_text("The live source is not answering")
            expect(page.locator(".fleet-switch [aria-current]")).to_have_text("Live")
            expect(page.locator("main")).not_to_contain_text("Welding")
    press(page, "Demo")
    expect(page.locator(".tile")).to_have_count(13)


def test_an_empty_workspace_offers_the_demo(page):
    page.goto("/fleet/shift")
    press(page, "See the demo")
    press(page, "Set up its machines")
    press(page, "Let an hour pass")
    expect(page.locator(".finding")).to_contain_text("12:00")
