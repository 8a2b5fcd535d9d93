import re
from html import unescape

import pytest

from andon.base.errors import InputError
from andon.desks.supply.operations import cases, stored
from andon.desks.supply.pages import scenes
from andon.ledger.operations.deciding import edit
from andon.simulators.company.supply import set_up
from tests.supply.plants import ORANGE, write_plant
from tests.supply.random_plants import random_plant

LISTS = ("orders", "parts", "load", "suppliers", "track-record", "what-if", "cases", "data")


def links(client, path):
    reply = client.get(path)
    assert reply.status_code == 200, (path, reply.text[-600:])
    return [unescape(each) for each in re.findall(r'href="(/supply/[^"]+)"', reply.text)]


def kind_of(link):
    return re.sub(r"=[^&]*", "", link) if "tab=" not in link else re.sub(r"(option|sort)=[^&]*", "", link)


def walk(client, each_kind=2):
    """Follows the links from every list, a few of each kind."""
    waiting, seen = [f"/supply/{name}" for name in LISTS], {}
    while waiting:
        link = waiting.pop()
        own = seen.setdefault(kind_of(link), set())
        if link not in own and len(own) < each_kind and link.count("&") < 3:
            own.add(link)
            waiting += links(client, link)
    return seen


def test_every_list_has_something_to_say_with_no_plant(client):
    assert "There is no plant yet" in client.get("/supply/orders").text
    assert "Start with your plant" in client.get("/").text
    assert len(walk(client)) >= len(LISTS)


@pytest.mark.parametrize("seed", range(4))
def test_every_link_of_any_plant_leads_to_a_page(seed, site, client, tmp_path):
    random_plant(seed, tmp_path)
    cases.open_case(site.context, tmp_path, time_limit=0.1)
    assert any("timeline" in kind for kind in walk(client))


def test_the_server_plans_ahead_of_the_pages_and_once_until_the_plant_changes(site, client, tmp_path, monkeypatch):
    planned, plan = [], scenes.freshness.plan_again
    monkeypatch.setattr(scenes.freshness, "plan_again", lambda *given: planned.append(1) or plan(*given))
    stored.import_plant(site.context, write_plant(tmp_path / "a", **ORANGE))
    site.room.prepare()
    assert len(planned) == 1
    assert all(client.get(f"/supply/{name}").status_code == 200 for name in LISTS)
    assert "1 of 2 orders will be late" in client.get("/supply/orders").text
    assert len(planned) == 1
    stored.import_plant(site.context, write_plant(tmp_path / "b", **ORANGE | {"stock": "item,quantity\nCTRL-01,12"}))
    assert "All 2 orders ship on time" in client.get("/supply/orders").text


def test_the_real_plant_comes_before_the_sample_and_is_never_labelled_simulated(site, client, tmp_path):
    set_up(site.context)
    stored.import_plant(site.context, write_plant(tmp_path / "plant", **ORANGE))
    real, sample = client.get("/supply/orders").text, client.get("/supply/orders?plant=sample").text
    assert ("SO-208" in real, "badge simulated" in real) == (True, False)
    assert ("Brightvane" in sample, "badge simulated" in sample) == (True, True)
    assert all("plant=sample" in link for link in links(client, "/supply/orders?plant=sample") if "?o" in link)


def test_tables_search_sort_and_page_on_the_server(workspace, site, client):
    def orders(query):
        return re.findall(r'class="row-link"[^>]*>(SO-\d+)', client.get(f"/supply/orders?show=all&{query}").text)

    set_up(site.context)
    listed = orders("sort=-order") + orders("sort=-order&page=2")
    assert (len(listed), listed) == (99, sorted(listed, reverse=True))
    assert len(orders("q=po-7714")) == 3
    assert orders("sort=nonsense&page=999999")
    found = [
        client.get(f"/supply/cases?sort=state&q={text}").text.count("row-link") for text in ("", "decision", "%25")
    ]
    assert found == [2, 1, 0]


@pytest.mark.parametrize(
    "path",
    ["orders?plant=gone", "orders?plant=%00", "orders/timeline?order=gone", "parts/stock", "load/centre?centre=%00",
     "cases/c-gone", "data/gone", "data/gone/columns/0", "what-if/options?search=gone", "order-files/gone-1"],
)  # fmt: skip
def test_what_does_not_exist_is_not_found(path, site, client):
    cases.seed(site.context)
    assert client.get(f"/supply/{path}").status_code == 404


@pytest.mark.parametrize("days", ["-1", "1e9", "nan", "soon", ""])
def test_a_what_if_is_bounded_as_the_command_is(days, site, client):
    cases.seed(site.context)
    assert 'role="alert"' in client.get(f"/supply/what-if?late=PO-ORIGINAL&days={days}").text


def test_a_plan_that_changed_since_it_was_shown_is_not_approved(site, client):
    case = cases.plan(site.context, cases.seed(site.context).id)
    cases.plan(site.context, case.id)
    form = {"option": "economy", "expected_revision": case.revision}
    reply = client.post(f"/supply/cases/{case.id}/select", data=form).json()
    assert "nothing was approved" in reply["toast"]
    assert cases.show_case(site.context, case.id).selected is None


def test_a_dry_run_reports_the_changes_and_the_faults_and_stores_nothing(site, tmp_path):
    stored.import_plant(site.context, write_plant(tmp_path / "a", **ORANGE))
    more = write_plant(tmp_path / "b", **ORANGE | {"stock": "item,quantity\nCTRL-01,12"})
    assert all(stored.import_plant(site.context, more, dry_run=True).changed for _ in range(2))
    with pytest.raises(InputError):
        stored.import_plant(site.context, write_plant(tmp_path / "c", stock="item,quantity\nA,x"), dry_run=True)
    assert not stored.import_plant(site.context, tmp_path / "a").changed


def test_an_order_has_no_file_until_it_is_placed_and_a_barred_option_has_no_plan(site, client):
    case = cases.plan(site.context, cases.seed(site.context).id)
    assert client.post(f"/supply/cases/{case.id}/export", data={"option": "unapproved"}).status_code == 404
    (action,) = cases.select(site.context, case.id, "economy", expected_revision=case.revision).actions
    assert client.get(f"/supply/order-files/{action.id}").status_code == 409
    cases.execute(site.context, case.id)
    assert f"SIMULATED-{action.id}" in client.get(f"/supply/order-files/{action.id}").text


def test_today_names_a_plan_by_what_it_saves_and_lets_another_option_be_chosen(site, client):
    case = cases.plan(site.context, cases.seed(site.context).id)
    assert "Choose a plan" in client.get("/").text
    (waiting,) = cases.propose(site.context, case.id, "economy", expected_revision=case.revision).proposals
    today = client.get("/").text
    assert ("Save the late order" in today, "Choose a plan" in today) == (True, False)
    assert "It orders SGD\xa0360.00 now. The whole plan has SGD\xa060.00 of extra spend" in today
    assert re.findall(r'<option value="(wait|economy|priority|unapproved)"', today) == ["wait", "economy", "priority"]
    edit(site.context, waiting.id, set={"option": "priority"})
    assert "SGD\xa0140.00 of extra" in client.get("/").text
