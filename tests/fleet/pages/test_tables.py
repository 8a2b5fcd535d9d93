import csv
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from andon.desks.fleet.stored import event_store
from tests.supply.pages.browsing import download, press, tab
from tests.web.serving import settled

MARKUP = "\"'><img src=x class=planted></svg></title>{{7*7}}{x}%s&amp;/../?#"
PRESS, LINE = f"Press{MARKUP}", f"Line{MARKUP}"
START = datetime(2026, 3, 2, 6, tzinfo=UTC)


def stamp(day, minutes):
    return (START + timedelta(days=day, minutes=minutes)).isoformat()


def write(folder, only=None):
    """Ten days, each with an hour's fault. The last ends 20 minutes into its fault."""
    counts = [(stamp(day, at), PRESS, 0 if 120 < at <= 180 else 9) for day in range(10) for at in range(10, 490, 10)]
    changes = ((0, "running", ""), (120, "down", MARKUP), (180, "running", ""))
    states = [(PRESS, stamp(day, at), state, reason) for day in range(10) for at, state, reason in changes]
    tables = {
        "settings": [("setting", "value"), ("timezone", "UTC"), ("company", MARKUP)],
        "shifts": [("shift", "days", "start", "end"), (f"Day{MARKUP}", "Mon-Sun", "06:00", "14:00")],
        "machines": [("machine", "line", "ideal_cycle_seconds", "target_per_shift"), (PRESS, LINE, 60, 400)],
        "counts": [("time", "machine", "good"), *(each for each in counts if each[0] <= stamp(9, 140))],
        "states": [("machine", "time", "state", "reason"), *states[:-1]],
    }
    for name in only or tables:
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows(tables[name])
    return sorted(folder.iterdir())


def upload(page, files):
    page.goto("/fleet/data")
    page.set_input_files("input[type=file]", files)
    press(page, "Import")


def visit_all(page):
    """Each tab of both screens, the machine's own page and an answer."""

    def check():
        settled(page)
        expect(page.locator(".finding")).to_be_visible()
        expect(page.locator(".planted, [role=alert]")).to_have_count(0)

    for name in ("Decisions", "Performance", "History"):
        tab(page, name)
        check()
    press(page, "Monitor")
    page.locator(".tile").first.click()
    check()
    for name in ("Machine timeline", "Ask"):
        tab(page, name)
        check()
    page.locator(".suggestions a").first.click()
    expect(page.locator(".lead")).to_be_visible()
    check()


def test_a_machine_that_cannot_be_controlled_gets_an_instruction_and_its_names_stay_text(page, tmp_path):
    upload(page, write(tmp_path))
    expect(page.locator("#recommendation")).to_have_text(f"Resolve the fault on {PRESS}")
    expect(page.locator(".planted, .badge.simulated")).to_have_count(0)
    page.get_by_role("button", name="Approve the instruction").click()
    expect(page.locator(".finding")).to_contain_text("To be confirmed")
    press(page, "It was done")
    expect(page.get_by_text("The outcome is not measured yet")).to_be_visible()
    press(page, "Back to the shift")
    visit_all(page)


def test_counts_alone_give_a_forecast_at_any_time_that_is_chosen(page, tmp_path):
    upload(page, write(tmp_path, only=("settings", "shifts", "counts")))
    page.get_by_label("Look at").fill("2026-03-10T10:00")
    press(page, "Show")
    expect(page.locator(".finding")).to_contain_text("As of 10 Mar 2026, 10:00")
    expect(page.locator(".figures > div", has_text="Made so far").locator("strong")).to_have_text("162")
    expect(page.locator(".band")).to_have_count(1)
    tab(page, "Decisions")
    expect(page.locator(".alternatives button")).to_have_count(0)
    visit_all(page)


def test_a_line_that_reported_nothing_is_not_said_to_have_made_nothing(page, tmp_path):
    files = write(tmp_path)
    with (tmp_path / "counts.csv").open("a") as file:
        file.write(f"{stamp(8, 60)},Saw,5\n")
    upload(page, files)
    page.goto("/fleet/shift?line=Saw")
    expect(page.locator(".finding h2")).to_have_text("Saw has no records in this shift")
    expect(page.locator(".figures > div", has_text="Made so far").locator("strong")).to_have_text("\N{EN DASH}")


def test_the_template_imports_as_it_is(page, tmp_path):
    page.goto("/fleet/data")
    name, path = download(page, "Download the template")
    upload(page, path.rename(tmp_path / name))
    visit_all(page)


def test_a_faulty_file_is_named_and_nothing_is_stored(site, page, tmp_path):
    files = write(tmp_path)
    with (tmp_path / "counts.csv").open("a") as file:
        file.write("yesterday,Press,3\n")
    upload(page, files)
    expect(page.get_by_role("alert")).to_contain_text("counts.csv")
    expect(page.get_by_role("alert")).to_contain_text("yesterday")
    assert not event_store.has_events(site.context)
